"""Each BLAS function's parameters as data, for what is written once for all: logs, checks of numbers, and replay.
src/api/blas/signature.h has the structs."""

from __future__ import annotations

from .c_code import BANNER
from .model import ELEMENTS, Extent, Function, Library, Param

PRECISIONS = {"h": "f16_r", "bf": "bf16_r", "s": "f32_r", "d": "f64_r", "c": "f32_c", "z": "f64_c"}
PRECISIONS |= {"cs": "f32_c", "sc": "f32_c", "c/s": "f32_c", "zd": "f64_c", "dz": "f64_c", "z/d": "f64_c"}


def key_of(function: Function) -> tuple[str, str, bool]:
    return function.stem, function.precision, function.name.endswith("_64")


def described_functions(libraries: list[Library]) -> list[Function]:
    """hipBLAS's functions are described as rocBLAS's, where it has them."""
    functions: dict[tuple[str, str, bool], Function] = {}
    for library in libraries:
        for _, function in library.routines:
            functions.setdefault(key_of(function), function)
    return list(functions.values())


def flag_of(function: Function, param: Param) -> str:
    """As rocblas-bench has it. It letters the datatypes of vector routines in their order."""
    member, _, part = param.members[0].partition(".")
    if part == "type" and member not in "abcd":
        return "abcd"[[p for p in function.params if p.kind == "datatype"].index(param)] + "_type"
    if part in ("ld", "inc", "stride", "type"):
        return {"stride": f"stride_{member}", "type": f"{member}_type"}.get(part, part + member)
    return {"trans_a": "transposeA", "trans_b": "transposeB", "compute": "compute_type"}.get(member, member)


def field_of(function: Function, param: Param) -> str:
    def at(member: str) -> str:
        assert function.family
        return f"offsetof(struct {function.family.name}_call, {member})"

    def at_name(name: str) -> str:
        return at(next(p.members[0] for p in function.params if p.name == name)) if name else "0"

    def extent(e: Extent) -> str:
        sizes = [e.first] if e.rule == "constant" else map(at_name, (e.first, e.second, e.chooser))
        return f"{{EXTENT_{e.rule.upper()}, {', '.join(sizes)}}}"

    member = param.members[0].removesuffix(".data")
    values = [f'"{flag_of(function, param)}"', f"FIELD_{param.kind.upper()}", f".at = {at(member)}"]
    if operand := param.operand:
        values += [f".type = {ELEMENTS.get(operand.letter, 'ELEMENT_UNKNOWN')}"]
    if operand and operand.shape:
        band = function.constants.get("storage") == "BAND" and operand.layout in ("matrix", "triangle")
        values += [f".layout = LAYOUT_{'BAND_' * band}{operand.layout.upper()}"]
        values += [".is_read = true"] * (operand.role != "out") + [".is_written = true"] * (operand.role != "in")
        values += [f".rows = {extent(operand.shape[0])}", f".cols = {extent(operand.shape[-1])}"]
    return f"    {{{', '.join(values)}}},"


def signatures(libraries: list[Library]) -> list[str]:
    lists: dict[tuple[str, ...], str] = {}
    rows = []
    for function in described_functions(libraries):
        fields = tuple(field_of(function, param) for param in function.params[1:])
        name = lists.setdefault(fields, f"fields_{len(lists)}")
        # rocblas-bench tells these from their siblings by the flags for types, which Outcrop folds into the name.
        stem = function.stem
        if function.precision in ("cs", "zd") or function.precision[:2] in ("hs", "ts"):
            stem = function.name.removeprefix("rocblas_").removesuffix("_64")
        tables, wide = (str(flag).lower() for flag in (function.form == "batched", function.name.endswith("_64")))
        precision = PRECISIONS.get(function.precision, "")
        rows.append(f'    {{"{function.name}", "{stem}", "{precision}", {name}, {len(fields)}, {tables}, {wide}}},')
    lines = [BANNER, '#include "api/blas/signature.h"', '#include "blas_calls.h"']
    for fields, name in lists.items():
        lines += ["", f"static const struct field {name}[] = {{", *fields, "};"]
    return [*lines, "", "const struct signature outcrop_signatures[] = {", *rows, "    {0},", "};"]
