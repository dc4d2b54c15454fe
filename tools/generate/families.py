"""Expands one row of a family table into its functions: every precision, batch form and integer width."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from .model import Family, Function, Param, Passing

ELEMENTS = {"h": "ELEMENT_F16", "s": "ELEMENT_F32", "d": "ELEMENT_F64", "c": "ELEMENT_C32", "z": "ELEMENT_C64"}
BY_MODE = "host or device, by pointer mode"


@dataclass(frozen=True)
class Argument:
    """One line of a row's `args`. An operand stands for several parameters."""

    kind: str
    name: str
    doc: str
    role: str  # "in", "out", "optional" or ""


@dataclass(frozen=True)
class Variant:
    """What one function fixes of its family."""

    library: str
    types: dict[str, str]
    precision: str
    form: str
    wide: bool

    @property
    def element(self) -> str:
        return {"s": "float", "d": "double", **self.types}[self.precision]

    @property
    def integer(self) -> str:
        return "int64_t" if self.wide else self.types["int"]

    def function_name(self, routine: str) -> str:
        words = f"{self.precision}{routine}_{self.form}".rstrip("_")
        if self.library == "rocblas":
            words = "_" + words
        elif self.library == "hipblas":
            words = "".join(word.capitalize() for word in words.split("_"))
        else:
            words = words[0].upper() + words[1:]
        return self.library + words + "_64" * self.wide


def parse_argument(line: str) -> Argument:
    match = re.fullmatch(r"(?:(in|out|optional) )?(\S+) (\*?\w+): (.*)", line)
    if not match:
        raise ValueError(f"cannot read the argument {line!r}")
    role, kind, name, doc = match.groups("")
    return Argument(kind, name, doc, role)


def dense_params(arg: Argument, variant: Variant, row: dict[str, Any]) -> Iterator[Param]:
    """A matrix or vector: its address, its pitch and, in the strided form, its stride."""
    matrix, hipblas, member = arg.kind == "matrix", variant.library == "hipblas", arg.name.lower()
    pitch = ("ld" if matrix else "inc") + member
    table = variant.form == "batched"
    yield Param(
        arg.name + "P" * (matrix and hipblas),
        variant.element,
        Passing.TABLE if table else Passing.ARRAY,
        "*const {}[]" if table else "*{}",
        const=arg.role == "in",
        member=f"{member}.data",
        rank=1 + matrix,
        pitch=pitch,
        extent=row["extents"][arg.name],
        lives="device",
        doc=arg.doc,
    )
    doc = f"{'leading dimension' if matrix else 'increment'} of {arg.name}"
    yield Param(pitch, variant.integer, member=f"{member}.{'ld' if matrix else 'inc'}", doc=doc)
    if variant.form == "strided_batched":
        name = f"stride{arg.name}" if hipblas else row.get("stride_names", {}).get(arg.name, f"stride_{member}")
        doc = f"elements from one {arg.name} to the next (strided form)"
        yield Param(name, variant.types["stride"], member=f"{member}.stride", doc=doc)


def sparse_params(arg: Argument, variant: Variant) -> Iterator[Param]:
    """A CSR matrix (`csr`), its structure (`pattern`) or only its row pointers (`rows`)."""
    name, member, given = arg.name, arg.name.lower(), arg.role == "in"

    def array(label: str, base: str, part: str, const: bool, doc: str) -> Param:
        return Param(
            f"csr{label}{name}", base, Passing.ARRAY, "*{}", const, member=f"{member}.{part}", lives="device", doc=doc
        )

    yield Param(f"descr{name}", "hipsparseMatDescr_t", member=f"{member}.descr", doc=f"{name}, {arg.doc}")
    if given:
        yield Param(f"nnz{name}", "int", member=f"{member}.nnz", doc=f"entries of {name}")
    if arg.kind == "csr":
        yield array("Val", variant.element, "values", given, f"values of {name}")
    yield array("RowPtr", "int", "row_ptr", arg.kind != "rows", f"row pointers of {name}")
    if arg.kind != "rows":
        yield array("ColInd", "int", "col", given, f"column indices of {name}")


def simple_param(arg: Argument, variant: Variant) -> Param:
    name, kind = arg.name.lstrip("*"), arg.kind.removesuffix("[]")
    param = Param(name, kind, member=snake_case(name), doc=arg.doc)
    if kind == "scalar":
        param = replace(param, type=variant.element, passing=Passing.SCALAR, declarator="*{}", const=True)
        param = replace(param, optional=arg.role == "optional", lives=BY_MODE)
    elif kind == "count":
        param = replace(param, type="int", passing=Passing.SCALAR, declarator="*{}", lives=BY_MODE)
    elif kind == "table":
        param = replace(param, type=variant.element, passing=Passing.OPAQUE, declarator="*const {}[]")
        param = replace(param, const=arg.role == "in", lives="device")
    elif kind == "buffer":
        param = replace(param, type="void", passing=Passing.OPAQUE, declarator="*{}", lives="device")
    elif name != arg.name:
        param = replace(param, passing=Passing.REFERENCE, declarator="*{}", lives="host")
    else:
        param = replace(param, type=variant.integer if kind == "size" else variant.types.get(kind, kind))
    if kind != arg.kind:
        param = replace(param, passing=Passing.ARRAY, declarator="{}[]", const=True, lives=param.lives or "host")
    return param


def params_of(arg: Argument, variant: Variant, row: dict[str, Any]) -> list[Param]:
    if arg.kind in ("matrix", "vector"):
        return list(dense_params(arg, variant, row))
    if arg.kind in ("csr", "pattern", "rows"):
        return list(sparse_params(arg, variant))
    return [simple_param(arg, variant)]


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()


def member_type(arg: Argument) -> str:
    """The widened type, which serves every variant."""
    if arg.kind in ("scalar", "scalar[]", "size[]", "operation[]", "table"):
        return "const void *"
    if arg.kind in ("matrix", "vector"):
        return f"struct {arg.kind}_argument "
    if arg.kind in ("csr", "pattern", "rows"):
        return "struct csr_argument "
    widened = {"size": "int64_t ", "operation": "int ", "side": "int ", "count": "int *", "buffer": "void *"}
    return widened.get(arg.kind, arg.kind + (" *" if arg.name.startswith("*") else " "))


def expand(row: dict[str, Any], library: str, types: dict[str, str], status: str) -> Iterator[Function]:
    args = [parse_argument(line) for line in row["args"]]
    batches, flags = row.get("batches", False), row.get("flags", {})
    size_arrays = any(arg.kind == "size[]" for arg in args)
    typed = "x" not in row["routines"].values()

    members = {"type": "enum element type"} if typed else {}
    members |= {flag: f"bool {flag}" for flag in [*flags.values(), *["tables"] * batches, *["wide"] * size_arrays]}
    members |= {"batch_count": "int64_t batch_count"} if batches else {}
    members |= {name: member_type(arg) + name for arg in args for name in [snake_case(arg.name.lstrip("*"))]}
    statuses = [(name, when) for name, when in row["statuses"]]
    page = row.get("page", row["name"])
    family = Family(row["name"], page, row["summary"], row["formula"], row["notes"], statuses, members)

    def function(routine: str, variant: Variant) -> Function:
        params = [Param("handle", types["handle"])] + [p for arg in args for p in params_of(arg, variant, row)]
        constants = {"type": ELEMENTS[variant.precision]} if typed else {}
        constants |= {flags[routine]: "true"} if routine in flags else {}
        constants |= {"wide": "true"} if size_arrays and variant.wide else {}
        constants |= {"tables": "true"} if variant.form == "batched" else {}
        if variant.form:
            name = "batchCount" if library == "hipblas" else "batch_count"
            params.append(Param(name, variant.integer, member="batch_count", doc="number of problems (batch forms)"))
        elif batches:
            constants["batch_count"] = "1"
        twin = function(routine, replace(variant, form="strided_batched")) if variant.form == "batched" else None
        doc = f"{family.summary}: {family.formula}."
        return Function(variant.function_name(routine), status, params, doc, family, constants, variant.form, twin)

    forms = ("", "batched", "strided_batched") if batches else ("",)
    widths = (False,) if library == "hipsparse" else (False, True)
    for routine, precisions in row["routines"].items():
        for precision, form, wide in itertools.product(precisions, forms, widths):
            yield function(routine, Variant(library, types, precision, form, wide))
