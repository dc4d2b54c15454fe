"""The C between an exported routine and its family's check: the call structs and the entry points."""

from __future__ import annotations

from collections.abc import Iterator

from .c_code import BANNER, guarded, prototype
from .model import ELEMENTS, Function, Library, Param, Passing
from .signatures import described_functions, key_of


def member_type(param: Param, part: str) -> str:
    """The widened type, which serves every variant."""
    if param.operand:
        return "struct array_argument " if param.operand.shape else "struct typed_argument "
    if part:
        return "struct csr_argument "
    if param.passing is not Passing.VALUE:
        return "const " * param.const + (
            f"{param.type} *" if param.type in ("int", "rocblas_int", "size_t") else "void *"
        )
    widened = {"size": "int64_t ", "datatype": "enum element ", "tolerance": "double "}
    return "void *" if param.type.endswith("Info_t") else widened.get(param.kind, "int ")


def members_of(function: Function) -> dict[str, str]:
    fixed = {"type": "enum element ", "batch_count": "int64_t "}
    members = {
        name: fixed.get(name, "bool " if value in ("true", "false") else "int ")
        for name, value in function.constants.items()
        if "." not in name
    }
    for param in function.params:
        for name, _, part in (member.partition(".") for member in param.members):
            if part in ("", "data", "descr", "col"):
                members[name] = member_type(param, part)
    return members | ({"unsupported": "bool "} if function.row and function.row.types else {})


def support_test(function: Function) -> list[str]:
    """Says whether the types of a call are among those of its row."""
    assert function.family and function.row

    def code(values: list[str]) -> str:
        return " | ".join(f"{value} << {4 * place}" for place, value in enumerate(values))

    given = code([f"call->{p.members[0]}" for p in function.params if p.kind == "datatype"])
    lines = ["", f"static inline bool supports_{function.row.name}(const struct {function.family.name}_call *call)"]
    lines += ["{", f"    switch ({given}) {{"]
    lines += [f"    case {code([ELEMENTS[name] for name in text.split()])}:" for text in function.row.types]
    return [*lines, "        return true;", "    default:", "        return false;", "    }", "}"]


def calls_header(libraries: list[Library], table: str) -> list[str]:
    """The widened arguments of each family, and the one function that checks and runs them."""
    routines = [routine for library in reversed(libraries) for routine in library.routines]
    handle, status = libraries[0].routines[0][1].params[0].type, libraries[0].status
    lines = [f'#include "api/{table}/arguments.h"']
    for name in dict.fromkeys(family.name for family, _ in routines):
        given = [item for family, f in routines if family.name == name for item in members_of(f).items()]
        members = dict(given) | {k: v for k, v in given if v.startswith("const ")}  # if any routine only reads it
        lines += ["", f"struct {name}_call {{", *(f"    {text}{member};" for member, text in members.items()), "};"]
        lines += [f"{status} outcrop_{name}({handle} handle, const struct {name}_call *call);"]
    for function in {f.row.name: f for _, f in routines if f.row and f.row.types}.values():
        lines += support_test(function)
    return guarded(f"{table}_calls.h", lines)


def enum_checks(library: Library, function: Function) -> Iterator[str]:
    """hipBLAS refuses an unknown enumerator before it looks at anything else."""
    for param in function.params:
        if param.type in library.enums or param.type == "hipDataType":
            array = param.passing is Passing.ARRAY
            known = f"are_operations({param.name}, group_count)" if array else f"name_of_{param.type}({param.name})"
            yield f"    if (!{known})"
            yield "        return HIPBLAS_STATUS_INVALID_ENUM;"


def values_of(function: Function) -> dict[str, str]:
    """The initialisers of the call. What has no datatype of its own takes the scalars', or else the compute type."""

    def value(param: Param) -> str:
        if param.kind == "tolerance":
            return param.name + ".x" * ("Complex" in param.type)
        extra = ", aType" * (param.type == "hipblasComputeType_t")
        return f"element_of_{param.type}({param.name}{extra})" if param.kind == "datatype" else param.name

    values = function.constants | {member: value(p) for p in function.params for member in p.members}
    usual = values.get("s.type", values.get("compute"))
    for param in function.params:
        for member in param.members if param.operand and usual else ():
            real = param.operand and param.operand.real
            values.setdefault(member.replace(".data", ".type"), f"real_part_of({usual})" if real else f"{usual}")
    return values


def entry_points(library: Library, table: str, blas: list[Library]) -> list[str]:
    hipblas = library.name == "hipblas"
    places = {key_of(function): place for place, function in enumerate(described_functions(blas))}
    lines = [BANNER, f"#include <{library.header}>", f'#include "{table}_calls.h"']
    lines += [f'#include "api/{"hipblas/convert" if hipblas else "blas/observe"}.h"'] * (table == "blas")
    for family, function in library.routines:
        assert function.row
        run = f"outcrop_{family.name}(handle, &call)"
        if table == "blas":
            observed = f"handle, {places[key_of(function)]}, &call"
            run = f"refusal ? refusal : end_call({observed}, {run})"
        lines += ["", prototype(function), "{", *(enum_checks(library, function) if hipblas else ())]
        lines += [f"    struct {family.name}_call call = {{"]
        lines += [*(f"        .{k} = {v}," for k, v in values_of(function).items()), "    };"]
        lines += [f"    call.unsupported = !supports_{function.row.name}(&call);"] * bool(function.row.types)
        lines += [f"    const rocblas_status refusal = begin_call({observed});"] if table == "blas" else []
        lines += [f"    return {f'hipblas_status({run})' if hipblas else run};", "}"]
    return lines
