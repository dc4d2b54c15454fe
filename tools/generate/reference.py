"""The reference pages of docs/."""

from __future__ import annotations

import textwrap

from .c_code import prototype
from .fortran_forms import forms_of, heading
from .fortran_modules import continued
from .model import Family, Function, Library

BANNER = "<!-- Generated from spec/ by `make docs`. Do not edit. -->"
TITLES = {"hip": "HIP runtime", "rocblas": "rocBLAS", "hipblas": "hipBLAS", "hipsparse": "hipSPARSE"}


def table(headings: list[str], rows: list[list[str]]) -> list[str]:
    return ["", *(f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *rows])]


def members(library: Library, family: Family) -> list[Function]:
    return [function for owner, function in library.routines if owner.name == family.name]


def examples(functions: list[Function]) -> list[Function]:
    """One function of each batch form, in the last precision and with 32-bit integers."""
    return list({f.form: f for f in functions if not f.name.endswith("_64")}.values())


def interface_section(library: Library, functions: list[Function], level: str) -> list[str]:
    names = ", ".join(f"`{f.name}`" for f in functions if not f.name.endswith("_64"))
    wide = " Each has a `_64` twin whose integers are 64-bit." * any(f.name.endswith("_64") for f in functions)
    lines = ["", f"{level} {TITLES[library.name]}", "", *textwrap.wrap(f"{names}.{wide}", 120)]
    lines += ["", "```c", *(prototype(f) + ";" for f in examples(functions)), "```"]
    for function in examples(functions):
        forms = list(forms_of(function))
        suffixes = ", ".join(f"`{form.name.removeprefix(function.name)}`" for form in forms)
        typed = [form for form in forms if form.name.endswith(("_rank_1", "_full_rank")) and not form.by_address][-1:]
        lines += ["", f"<details><summary>Fortran: <code>{function.name}</code></summary>", ""]
        lines += [f"The generic has the [forms](../fortran.md#forms) {suffixes}.", "", "```fortran"]
        shown = [form for form in forms if form.name.endswith("_")] + typed
        lines += [part for form in shown for line in heading(library, function, form) for part in continued(line)]
        lines += ["```", "</details>"]
    return [line for line in lines if line != "  import"]


def family_section(libraries: list[Library], family: Family, level: str) -> list[str]:
    owners = [library for library in libraries if members(library, family)]
    fullest = max(members(owners[0], family), key=lambda function: len(function.params))
    lines = ["", f"{level} {family.summary}", "", f"    {family.formula}", "", family.notes]
    rows = [[f"`{p.name}`", p.lives or "by value", p.doc] for p in fullest.params[1:]]
    lines += table(["Argument", "Lives", "Meaning"], rows)
    lines += ["", "The checks, in order, after [those that all routines share](../calling.md#statuses):"]
    lines += table(["Status", "When"], [[f"`{status}`", when] for status, when in family.statuses])
    for library in owners:
        lines += interface_section(library, members(library, family), level + "#")
    return lines


def pages(libraries: list[Library]) -> dict[str, list[str]]:
    result: dict[str, list[str]] = {}
    for family in {family.name: family for library in libraries for family in library.families}.values():
        result.setdefault(family.page, [BANNER, f"# {family.page}"]).extend(family_section(libraries, family, "##"))
    result["support"] = [BANNER, "# Runtime and helper functions"]
    for library in libraries:
        rows = [
            [f"`{f.name}({', '.join(p.name for p in f.params)})`", f.doc] for f in library.functions if not f.family
        ]
        result["support"] += ["", f"## {TITLES[library.name]}", "", f"Declared in `<{library.header}>`."]
        result["support"] += table(["Function", "Purpose"], rows)
    return result
