"""The reference pages of docs/."""

from __future__ import annotations

import textwrap

from .c_code import prototype
from .fortran_forms import forms_of, heading
from .fortran_modules import continued
from .model import Family, Function, Library, Row

BANNER = "<!-- Generated from spec/ by `make docs`. Do not edit. -->"
TITLES = {"hip": "HIP runtime", "rocblas": "rocBLAS", "hipblas": "hipBLAS", "hipsparse": "hipSPARSE"}


def table(headings: list[str], rows: list[list[str]]) -> list[str]:
    return ["", *(f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *rows])]


def fortran_section(library: Library, function: Function) -> list[str]:
    forms = list(forms_of(function))
    suffixes = ", ".join(f"`{form.name.removeprefix(function.name)}`" for form in forms)
    typed = [form for form in forms if form.name.endswith(("_rank_1", "_full_rank")) and not form.by_address][-1:]
    lines = ["", f"<details><summary>Fortran: <code>{function.name}</code></summary>", ""]
    lines += [f"The generic has the [forms](../fortran.md#forms) {suffixes}.", "", "```fortran"]
    shown = [form for form in forms if form.name.endswith("_")] + typed
    lines += [part for form in shown for line in heading(library, function, form) for part in continued(line)]
    return [line for line in [*lines, "```", "</details>"] if line != "  import"]


def row_section(row: Row, owned: list[tuple[Library, list[Function]]]) -> list[str]:
    """A routine's other batch forms follow from its first by one rule, so only the headline rows show them."""
    lines = ["", f"## {row.summary}", "", f"    {row.formula}"]
    for library, functions in owned:
        narrow = [f for f in functions if not f.name.endswith("_64")]
        first = [f for f in narrow if f.form == narrow[0].form]
        others = [f"`{form}`" for form in dict.fromkeys(f.form for f in narrow if f not in first)]
        others += ["`_64`"] * (len(narrow) < len(functions))
        names = ", ".join(f"`{f.name}`" for f in first) + f"; also {', '.join(others)}" * bool(others)
        shown = list({f.form: f for f in narrow}.values()) if row.named_ranks else first[-1:]
        shown = list({f.stem: f for f in narrow}.values()) if library.name == "hipsparse" else shown
        lines += ["", *textwrap.wrap(f"{TITLES[library.name]}: {names}.", 120)]
        if row.named_ranks or library is owned[0][0] or row.types:
            lines += ["", "```c", *(prototype(f) + ";" for f in shown), "```"]
        lines += [line for f in shown if row.named_ranks for line in fortran_section(library, f)]

    first_library, its_functions = owned[0]
    listed = its_functions if first_library.name == "hipsparse" else its_functions[:1]  # whose steps differ
    params = list({p.name: p for f in listed for p in f.params}.values())
    lines += table(
        ["Argument", "Lives", "Meaning"],
        [[f"`{p.name}`", p.lives or "by value", p.doc] for p in params if p.lives or (p.doc and row.named_ranks)],
    )
    if row.types:
        lines += table([f"`{p.name}`" for p in params if p.kind == "datatype"], [text.split() for text in row.types])
    return lines


def family_section(libraries: list[Library], family: Family) -> list[str]:
    lines = []
    routines = [(library, f) for library in libraries for owner, f in library.routines if owner == family]
    for row in {f.row.summary: f.row for _, f in routines if f.row}.values():
        owned = [(library, [f for owner, f in routines if owner is library and f.row == row]) for library in libraries]
        lines += row_section(row, [(library, functions) for library, functions in owned if functions])
    names = dict.fromkeys(f.stem for _, f in routines if "batched" not in f.stem or "grouped" in f.stem)
    lines += ["", f"## Rules of {', '.join(names)}", "", family.notes]
    lines += ["", "The checks, in order, after [those that all routines share](../calling.md#statuses):"]
    return lines + table(["Status", "When"], [[f"`{status}`", when] for status, when in family.statuses])


def pages(libraries: list[Library]) -> dict[str, list[str]]:
    result: dict[str, list[str]] = {}
    for family in {family.name: family for library in libraries for family in library.families}.values():
        result.setdefault(
            family.page, [BANNER, f"# {family.page.replace('level', 'Level ').replace('sparse_', 'Sparse ')}"]
        ).extend(family_section(libraries, family))
    result["support"] = [BANNER, "# Runtime and helper functions"]
    for library in libraries:
        rows = [
            [f"`{f.name}({', '.join(p.name for p in f.params)})`", f.doc] for f in library.functions if not f.family
        ]
        result["support"] += ["", f"## {TITLES[library.name]}", "", f"Declared in `<{library.header}>`."]
        result["support"] += table(["Function", "Purpose"], rows)
    return result
