"""The hipfort modules that bind each library."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Iterator

from .fortran_forms import POINTER, c_form, definition, forms_of, fortran_type
from .model import Library


def module(name: str, uses: Iterable[str], declarations: list[str], procedures: list[str]) -> list[str]:
    inner = ["use, intrinsic :: iso_c_binding", *(f"use {used}" for used in uses), "implicit none", *declarations]
    lines = ["! Generated from Outcrop's spec tables. Do not edit.", f"module {name}", *indented(inner)]
    lines += ["contains", *indented(procedures)] if procedures else []
    return [part for line in [*lines, "end module"] for part in continued(line)]


def indented(lines: Iterable[str]) -> list[str]:
    return ["  " + line for line in lines]


def continued(line: str) -> list[str]:
    indent = " " * (len(line) - len(line.lstrip()) + 4)
    parts = textwrap.wrap(line, 116, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False)
    return [part + " &" for part in parts[:-1]] + parts[-1:]


def generic(name: str, specifics: Iterable[str]) -> list[str]:
    return [f"interface {name}", *(f"  procedure {specific}" for specific in specifics), "end interface"]


def prefix(library: Library) -> str:
    return "hipfort" if library.name == "hip" else f"hipfort_{library.name}"


def enums_module(library: Library) -> list[str]:
    lines = [
        f"integer(c_int), parameter :: {name} = {'ibset(0, 31)' if value == 1 << 31 else value}"
        for name, value in library.constants.items()
    ]
    for values in library.enums.values():
        lines += ["enum, bind(c)", *(f"  enumerator :: {k} = {v}" for k, v in values.items()), "end enum"]
    return module(f"{prefix(library)}_enums", [], lines, [])


def components(library: Library, text: str) -> Iterator[str]:
    c_type, names = text.split(" ", 1)
    if ":" in names:
        yield "integer(c_int) :: bits"  # Fortran has no bit fields
        return
    for name in names.split(", "):
        kind = POINTER if name.startswith("*") else fortran_type(library, c_type)
        yield f"{kind} :: " + re.sub(r"\[(\d+)\]", r"(\1)", name.lstrip("*"))


def types_module(library: Library) -> list[str]:
    lines = []
    for tag, fields in library.structs.items():
        inner = [line for text in fields for line in components(library, text)]
        lines += [f"type, bind(c) :: {tag}", *indented(inner), "end type"]
    return module(f"{prefix(library)}_types", [], lines, [])


def bindings_module(library: Library, name: str) -> list[str]:
    interfaces: list[str] = []
    generics: list[str] = []
    procedures: list[str] = []
    for function in (function for function in library.functions if not function.variadic):
        forms, raw = list(forms_of(function)), c_form(function)
        if raw not in forms:
            interfaces += definition(library, function, raw)
            generics.append(f"private :: {raw.name}")
        for form in forms:
            (interfaces if form.bound else procedures).extend(definition(library, function, form))
        generics += generic(function.name, (form.name for form in forms))
    uses = [f"{prefix(library)}_enums", *[f"{prefix(library)}_types"] * bool(library.structs)]
    uses += ["outcrop_batches"] * any(function.strided_twin for function in library.functions)
    return module(name, uses, ["interface", *indented(interfaces), "end interface", *generics], procedures)


def check_module(libraries: list[Library]) -> list[str]:
    """It spells the names itself, so that using it links no library."""
    procedures = []
    for library in libraries:
        status = f"{library.name}Error_t"
        names = {value: name for name, value in reversed(library.enums[library.status].items()) if value}
        cases = [line for value, name in sorted(names.items()) for line in (f"case ({value})", f'  name = "{name}"')]
        body = [f"integer(c_int), intent(in) :: {status}", "character(64) :: name", f"select case ({status})"]
        body += ["case (0)", "  return", *cases, "case default", '  name = "unknown"', "end select"]
        body += [f"print '(a, i0, 3a)', '{library.name.upper()} ERROR: code ', {status}, ' (', trim(name), ')'"]
        body += [f"stop {status}, quiet=.true."]
        procedures += [f"subroutine {library.name}Check({status})", *indented(body), "end subroutine"]
    return module("hipfort_check", [], [], procedures)
