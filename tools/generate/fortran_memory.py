"""hipfort's typed allocation and copies, for every type and rank. Their logic is in fortran/outcrop_memory.f90."""

from __future__ import annotations

import itertools
from collections import defaultdict

from .fortran_modules import generic, indented, module

ELEMENTS = {
    "l": "logical(c_bool)",
    "i2": "integer(c_int16_t)",
    "i4": "integer(c_int)",
    "i8": "integer(c_int64_t)",
    "r4": "real(c_float)",
    "r8": "real(c_double)",
    "c4": "complex(c_float_complex)",
    "c8": "complex(c_double_complex)",
}
LENGTHS = ("c_int", "c_size_t")
ALLOCATORS = {"hipMalloc": "DEVICE", "hipHostMalloc": "PINNED", "hipMallocManaged": "MANAGED"}


class Procedures:
    """Functions that return a status, gathered under their generic names."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.generics: dict[str, list[str]] = defaultdict(list)

    def add(self, name: str, suffix: str, dummies: dict[str, str], body: list[str]) -> None:
        """`dummies` maps each dummy, with its dimensions, to its type."""
        self.generics[name].append(f"{name}_{suffix}")
        names = ", ".join(dummy.partition("(")[0] for dummy in dummies)
        declarations = ["integer(c_int) :: outcome", *(f"{kind} :: {dummy}" for dummy, kind in dummies.items())]
        self.lines += [f"function {name}_{suffix}({names}) result(outcome)"]
        self.lines += [*indented([*declarations, *body]), "end function"]

    def module(self, name: str) -> list[str]:
        generics = [line for name, specifics in self.generics.items() for line in generic(name, specifics)]
        declarations = ["private", f"public :: {', '.join(self.generics)}", *generics]
        return module(name, ["hipfort_auxiliary", "outcrop_memory"], declarations, self.lines)


def shape(rank: int) -> str:
    return f"({','.join(':' * rank)})" if rank else ""


def add_allocator(out: Procedures, name: str, tag: str, rank: int) -> None:
    element, suffix, memory = ELEMENTS[tag], f"{tag}_{rank}", "OUTCROP_" + ALLOCATORS[name]
    pointer = {f"ptr{shape(rank)}": f"{element}, pointer, intent(inout)"}
    flags = {"flags": "integer(c_int), optional, intent(in)"} if name != "hipMalloc" else {}
    bounds = {
        f"{what}{kind}({rank})": f"integer({'c_int64_t' if kind else 'c_int'}), optional, intent(in)"
        for what, kind in itertools.product(("dims", "lbounds"), ("", "8"))
        if rank
    }
    models = {
        f"dsource{shape(rank)}": f"{element}, target, optional, intent(in)",
        f"source{shape(rank)}": f"{element}, target, optional, intent(in){', contiguous' * bool(rank)}",
        **({f"mold{shape(rank)}": f"{element}, optional, intent(in)"} if rank else {}),
    }
    given = ", ".join(f"{n}={n}" for dummy in bounds | models | flags for n in [dummy.partition("(")[0]])
    body = [f"integer(c_int64_t) :: lower({rank}), upper({rank})", "type(c_ptr) :: memory"]
    body += [f"{element}, pointer :: flat(:)"] * bool(rank)
    body += [f"outcome = outcrop_allocate(memory, lower, upper, {memory}, storage_size(ptr), {given})"]
    body += ["nullify (ptr)", "if (outcome /= 0) return"]
    if rank:
        remapping = ", ".join(f"lower({i}):upper({i})" for i in range(1, rank + 1))
        body += ["call c_f_pointer(memory, flat, [product(upper - lower + 1)])", f"ptr({remapping}) => flat"]
    else:
        body += ["call c_f_pointer(memory, ptr)"]
    out.add(name, f"{suffix}_source", pointer | bounds | models | flags, body)

    for kind in LENGTHS if rank else ():
        lengths = {f"length{i}": f"integer({kind}), intent(in)" for i in range(1, rank + 1)}
        arguments = f"dims8=[integer(c_int64_t) :: {', '.join(lengths)}]" + ", flags=flags" * bool(flags)
        out.add(
            name, f"{suffix}_{kind}", pointer | lengths | flags, [f"outcome = {name}_{suffix}_source(ptr, {arguments})"]
        )


def add_free(out: Procedures, name: str, tag: str, rank: int) -> None:
    """A null pointer is never an error, so only_if_allocated has nothing to change."""
    dummies = {
        f"ptr{shape(rank)}": f"{ELEMENTS[tag]}, pointer, intent(inout)",
        "only_if_allocated": "logical, optional, intent(in)",
    }
    body = ["outcome = 0", "if (present(only_if_allocated)) continue"]
    body += ["if (associated(ptr)) outcome = hipFree_(c_loc(ptr))", "if (outcome == 0) nullify (ptr)"]
    out.add(name, f"{tag}_{rank}", dummies, body)


def malloc_module() -> list[str]:
    out = Procedures()
    for tag, rank in itertools.product(ELEMENTS, range(8)):
        for name in ALLOCATORS:
            add_allocator(out, name, tag, rank)
        for name in ("hipFree", "hipHostFree"):
            add_free(out, name, tag, rank)
    return out.module("hipfort_hipmalloc")


def memcpy_module() -> list[str]:
    out = Procedures()
    for (tag, element), queued in itertools.product(ELEMENTS.items(), (False, True)):
        dest, src = {"dest(..)": f"{element}, target"}, {"src(..)": f"{element}, target, intent(in)"}
        last = {"myKind": "integer(c_int), intent(in)"} | ({"stream": "type(c_ptr), intent(in)"} if queued else {})
        name, name_2d = "hipMemcpy" + "Async" * queued, "hipMemcpy2D" + "Async" * queued
        each, rest = "(storage_size(dest, c_size_t) / 8)", ", ".join(last)

        body = ["outcome = outcrop_whole_arrays(is_contiguous(dest) .and. is_contiguous(src))"]
        body += [f"if (outcome == 0) outcome = {name}_{tag}_c_size_t(dest, src, size(dest, kind=c_size_t), {rest})"]
        out.add(name, tag, dest | src | last, body)
        for kind in LENGTHS:
            count = f"integer({kind}), intent(in)"
            body = [f"outcome = {name}_(c_loc(dest), c_loc(src), length * {each}, {rest})"]
            out.add(name, f"{tag}_{kind}", dest | src | {"length": count} | last, body)
            dummies = dest | {"dpitch": count} | src | dict.fromkeys(("spitch", "width", "height"), count) | last
            lines = f"c_loc(dest), dpitch * {each}, c_loc(src), spitch * {each}, width * {each}, int(height, c_size_t)"
            out.add(name_2d, f"{tag}_{kind}", dummies, [f"outcome = {name_2d}_({lines}, {rest})"])
    return out.module("hipfort_hipmemcpy")
