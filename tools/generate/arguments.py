"""Reads a line of a row's `args`, and turns it into the parameters that it stands for in one function."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from .model import Extent, Operand, Param, Passing

BY_MODE = "host or device, by pointer mode"
REAL_PARTS = {"c": "s", "z": "d"}
PITCHES = {"matrix": "ld", "triangle": "ld", "vector": "inc"}
DENSE = (*PITCHES, "packed", "array", "numbers", "pivots")
ENUMS = {
    "operation": "none, transpose or conjugate transpose",
    "side": "left or right",
    "fill": "the triangle that is stored: upper or lower",
    "diagonal": "unit or non-unit",
}
GRAMMAR = re.compile(
    r"(?:(?P<only>[\w|]+): )?(?:(?P<role>in|out|inout|optional) )?(?P<real>real )?(?P<kind>\S+)"
    r"(?: (?P<star>\*)?(?P<name>\w+)(?:/(?P<hip_name>\w+))?(?:=(?P<members>[\w.,]+))?"
    r"(?:\((?P<shape>.*?)\)(?:\^(?P<turned>\w+))?)?)?(?:: (?P<doc>.*))?"
)


@dataclass(frozen=True)
class Argument:
    only: list[str]  # the libraries, routines or batch forms that have it; "" for all
    role: str
    real: bool
    kind: str
    pointer: bool
    name: str
    hip_name: str
    members: list[str]  # of the call struct; all get the same value
    shape: list[Extent]
    doc: str


@dataclass(frozen=True)
class Variant:
    """What one function fixes of its family."""

    library: str
    types: dict[str, str]
    precision: str
    form: str
    wide: bool
    stride_prefix: str

    @property
    def integer(self) -> str:
        return "int64_t" if self.wide else self.types["int"]

    @property
    def is_generic(self) -> bool:
        """Its types are arguments."""
        return self.precision in ("any", "one")

    def letter(self, arg: Argument) -> str:
        """The precision of an argument; "" if an argument names it."""
        if self.is_generic:
            return ""
        name = {"bf": "t", "sc": "c", "dz": "z", "cs": "c/s", "zd": "z/d"}.get(self.precision, self.precision)
        read, scalar, written = name[0], name[-1], name[0]
        if len(name) == 3 and "/" not in name:
            read, scalar, written = name[0], name[1], name[2]
        letter = scalar if arg.kind.startswith("scalar") else read if arg.role == "in" else written
        return REAL_PARTS.get(letter, letter) if arg.real else letter

    def element(self, arg: Argument) -> str:
        return {"": "void", "s": "float", "d": "double", **self.types}[self.letter(arg)]

    def spell(self, name: str) -> str:
        return re.sub(r"_([a-z])", lambda match: match[1].upper(), name) if self.library == "hipblas" else name


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()


def parse_extent(text: str) -> Extent:
    if choice := re.fullmatch(r"(\w+) \? (\w+) : (\w+)", text):
        return Extent("choice", choice[2], choice[3], choice[1])
    words = text.split()
    return Extent(*words) if len(words) == 3 else Extent("constant" if text.isdigit() else "size", text)


def parse_argument(line: str) -> Argument:
    match = GRAMMAR.fullmatch(line)
    if not match:
        raise ValueError(f"cannot read the argument {line!r}")
    part = match.groupdict("")
    shape = [parse_extent(text) for text in part["shape"].split(", ") if text]
    if part["turned"]:
        rows, cols = (extent.first for extent in shape)
        shape = [Extent("choice", cols, rows, part["turned"]), Extent("choice", rows, cols, part["turned"])]
    members = (part["members"] or snake_case(part["name"])).split(",")
    return Argument(
        part["only"].split("|"), part["role"], bool(part["real"]), part["kind"], bool(part["star"]), part["name"],
        part["hip_name"], members, shape, part["doc"],
    )  # fmt: skip


def members_of(arg: Argument, part: str) -> tuple[str, ...]:
    return tuple(f"{member}.{part}" for member in arg.members)


def datatype_params(arg: Argument, variant: Variant) -> Iterator[Param]:
    if variant.precision == "any":
        name = variant.spell(f"{arg.members[0]}_type")
        yield Param(name, variant.types["datatype"], members=members_of(arg, "type"), kind="datatype", doc="its type")


def described(arg: Argument) -> str:
    size = " by ".join(map(str, arg.shape))
    size = f"of order {size}" if arg.kind in ("triangle", "packed") else size
    size = f"{size} elements" if arg.kind in ("vector", "array", "numbers", "pivots") else size
    return f"{size}: {arg.doc}" if arg.doc else size


def dense_params(arg: Argument, variant: Variant) -> Iterator[Param]:
    """An operand's address, and as they apply, its type, its pitch and its stride."""
    hipblas, matrix = variant.library == "hipblas", arg.kind in ("matrix", "triangle", "packed")
    suffix = "P" * (matrix and hipblas and not variant.is_generic and len(arg.name) == 1)
    name = arg.hip_name if hipblas and arg.hip_name else arg.name + suffix
    label = "P" if arg.kind == "pivots" else arg.name.removesuffix("P")
    pitch = PITCHES.get(arg.kind, "") and PITCHES[arg.kind] + (label.lower() if len(label) == 1 else label)
    table = variant.form == "batched" and arg.kind != "pivots"
    passing = Passing.TABLE if table else Passing.SCALAR if arg.kind in ("numbers", "pivots") else Passing.ARRAY
    is_one_number = variant.form == "" and arg.shape[0].first == "1"
    yield Param(
        name,
        "int" if arg.kind == "pivots" else variant.element(arg),
        Passing.OPAQUE if variant.is_generic else passing,
        "*const {}[]" if table and not variant.is_generic else "*{}",
        const=arg.role == "in",
        members=members_of(arg, "data"),
        kind="operand",
        rank=0 if is_one_number else 2 if PITCHES.get(arg.kind) == "ld" else 1,
        operand=Operand(arg.kind, arg.role, "i32" if arg.kind == "pivots" else variant.letter(arg), arg.shape, pitch),
        lives=BY_MODE if arg.kind == "numbers" else "device",
        doc=described(arg),
    )
    yield from datatype_params(arg, variant)
    if pitch:
        doc = f"{'leading dimension' if matrix else 'increment'} of {arg.name}"
        yield Param(pitch, variant.integer, members=members_of(arg, PITCHES[arg.kind]), kind="size", doc=doc)
    if variant.form == "strided_batched":
        name = f"stride{label}" if hipblas else variant.stride_prefix + label
        doc = f"elements from one {arg.name} to the next"
        yield Param(name, variant.types["stride"], members=members_of(arg, "stride"), kind="size", doc=doc)


def sparse_params(arg: Argument, variant: Variant) -> Iterator[Param]:
    """A CSR matrix (`csr`), its structure (`pattern`) or only its row pointers (`rows`)."""
    name, given = arg.name, arg.role == "in"

    def array(label: str, base: str, part: str, const: bool, doc: str) -> Param:
        members = members_of(arg, part)
        return Param(f"csr{label}{name}", base, Passing.ARRAY, "*{}", const, members=members, lives="device", doc=doc)

    yield Param(f"descr{name}", "hipsparseMatDescr_t", members=members_of(arg, "descr"), doc=f"{name}, {arg.doc}")
    if given:
        yield Param(f"nnz{name}", "int", members=members_of(arg, "nnz"), doc=f"entries of {name}")
    if arg.kind == "csr":
        yield array("Val", variant.element(arg), "values", given, f"values of {name}")
    yield array("RowPtr", "int", "row_ptr", arg.kind != "rows", f"row pointers of {name}")
    if arg.kind != "rows":
        yield array("ColInd", "int", "col", given, f"column indices of {name}")


def sorted_params(arg: Argument, variant: Variant) -> Iterator[Param]:
    """A CSR matrix as the solvers take it: its count comes separately, and a factorisation overwrites its values."""
    for param in sparse_params(replace(arg, kind="csr", role="in"), variant):
        is_output = arg.role == "inout" and param.members == members_of(arg, "values")
        name = param.name.replace("csr", "csrSorted") + "_valM" * is_output
        if param.members != members_of(arg, "nnz"):
            yield replace(param, name=name, const=param.const and not is_output)


def list_param(arg: Argument, variant: Variant) -> Param:
    """An array of hipSPARSE's, of `values` or of `ints`."""
    base = "int" if arg.kind == "ints" else variant.element(arg)
    passing = Passing.OPAQUE if variant.is_generic and base == "void" else Passing.ARRAY
    members = tuple(arg.members)
    return Param(arg.name, base, passing, "*{}", arg.role == "in", members=members, lives="device", doc=arg.doc)


def typed_param(arg: Argument, variant: Variant) -> Param:
    """A scalar, a result, or a grouped routine's table."""
    kind, sparse = arg.kind.removesuffix("[]"), variant.library == "hipsparse"
    letter = ("i64" if variant.wide else "i32") if kind == "index" else variant.letter(arg)
    param = Param(
        arg.name,
        variant.integer if kind == "index" else variant.element(arg),
        Passing.OPAQUE if variant.is_generic or kind == "table" else Passing.SCALAR,
        "*const {}[]" if kind == "table" else "*{}",
        const=kind == "scalar" or arg.role == "in",
        members=tuple(arg.members) if sparse else members_of(arg, "data"),
        kind="scalar" if arg.kind == "scalar" else "result" if kind in ("result", "index") else "pointer",
        rank=int(kind != "scalar" and variant.form != ""),
        operand=None if sparse else Operand(kind, arg.role, letter, [], "", arg.real),
        optional=arg.role == "optional",
        lives="device" if kind == "table" else BY_MODE,
        doc=arg.doc or "a pointer per problem, the groups end to end" * (kind == "table"),
    )
    if kind != arg.kind and not variant.is_generic:
        param = replace(param, passing=Passing.ARRAY, declarator="{}[]", rank=1)
    return param


def simple_param(arg: Argument, variant: Variant) -> Param:
    kind = arg.kind.removesuffix("[]")
    name = arg.hip_name if variant.library == "hipblas" and arg.hip_name else arg.name
    c_type = variant.integer if kind == "size" else variant.types.get(kind, kind)
    doc = arg.doc or ENUMS.get(kind, "")
    param = Param(name, c_type, members=tuple(arg.members), kind="pointer", doc=doc)
    if kind != arg.kind:
        return replace(param, passing=Passing.ARRAY, declarator="{}[]", const=True, lives="host")
    if kind in ("count", "codes"):
        lives, rank = (BY_MODE, 0) if kind == "count" else ("device", int(variant.form != ""))
        return replace(param, type="int", passing=Passing.SCALAR, declarator="*{}", kind=kind, rank=rank, lives=lives)
    if kind in ("buffer", "list"):
        c_type, lives = ("void", "device") if kind == "buffer" else ("int", "host")
        const = arg.role == "in"
        return replace(param, type=c_type, passing=Passing.OPAQUE, declarator="*{}", const=const, lives=lives)
    if arg.pointer:
        return replace(param, passing=Passing.REFERENCE, declarator="*{}", kind="report", lives="host")
    if kind in ("datatype", "compute"):
        member = arg.members[0].replace("execution_type", "compute").replace("compute_type", "compute")
        return replace(param, name=variant.spell(name), members=(member.replace("_type", ".type"),), kind="datatype")
    return replace(param, kind="size" if kind in ("size", "stride") else "letter" if kind in ENUMS else "number")


def params_of(arg: Argument, variant: Variant) -> list[Param]:
    if arg.kind == "batch":
        name, doc = variant.spell("batch_count"), "number of problems"
        return [Param(name, variant.integer, members=("batch_count",), kind="size", doc=doc)] if variant.form else []
    if arg.kind in DENSE:
        return list(dense_params(arg, variant))
    if arg.kind in ("csr", "pattern", "rows"):
        return list(sparse_params(arg, variant))
    if arg.kind == "sorted":
        return list(sorted_params(arg, variant))
    if arg.kind in ("values", "ints"):
        return [list_param(arg, variant)]
    if arg.kind == "tolerance":
        return [Param(arg.name, variant.element(arg), members=tuple(arg.members), kind=arg.kind, doc=arg.doc)]
    if arg.kind == "threshold":
        return [replace(typed_param(arg, variant), type="double")]
    if arg.kind in ("scalar", "scalar[]", "result", "index"):
        return [typed_param(arg, variant)]
    if arg.kind == "table":
        return [typed_param(arg, variant), *datatype_params(arg, variant)]
    return [simple_param(arg, variant)]
