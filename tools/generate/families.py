"""Expands a family's rows into their functions: every precision, batch form and integer width."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from .arguments import Argument, Variant, params_of, parse_argument
from .model import ELEMENTS, Family, Function, Param, Passing, Row

FORMS = ("", "batched", "strided_batched")


def by_routine(row: dict[str, Any], key: str, routine: str, default: str) -> str:
    """A key holds one value for the whole row, or a table of values for some of its routines."""
    value = row.get(key, default)
    return str(value.get(routine, default) if isinstance(value, dict) else value)


def stem_of(routine: str, form: str) -> str:
    """The batch form goes before _ex."""
    head, ex, tail = routine.partition("_ex")
    return f"{head}_{form}".rstrip("_") + ex + tail


def name_of(routine: str, variant: Variant) -> str:
    letters = "" if variant.is_generic else variant.precision.partition("/")[0]
    words = stem_of(routine if "?" in routine else "?" + routine, variant.form).replace("?", letters)
    if variant.library == "rocblas":
        words = "_" + words
    elif variant.library == "hipblas":
        words = "".join(word.capitalize() for word in words.split("_"))
    else:
        words = words[0].upper() + words[1:]
    return variant.library + words + "_64" * variant.wide


def constants_of(row: dict[str, Any], routine: str, variant: Variant, params: list[Param]) -> dict[str, str]:
    """The members of the call that the function's name fixes."""
    words = f"{row.get('sets', '')} {by_routine(row, 'flags', routine, '')}".split()
    constants = {name: value or "true" for word in words for name, _, value in [word.partition("=")]}
    if variant.library == "hipsparse":
        return constants | ({"type": ELEMENTS[variant.precision]} if variant.precision in ELEMENTS else {})
    if any(param.passing is Passing.ARRAY and param.type == variant.integer for param in params):
        constants["wide"] = str(variant.wide).lower()
    else:
        constants["tables"] = str(variant.form == "batched").lower()
        constants |= {} if variant.form else {"batch_count": "1"}
    for param in params:
        if param.operand and param.operand.letter:
            constants |= {member.replace(".data", ".type"): ELEMENTS[param.operand.letter] for member in param.members}
    is_solver = row.get("only") == "hipblas"  # its reports count the strides among the arguments
    return constants | ({"strided": "true"} if is_solver and variant.form == "strided_batched" else {})


def expand_row(row: dict[str, Any], family: Family, library: str, table: dict[str, Any]) -> Iterator[Function]:
    args = [parse_argument(line) for line in row["args"]]
    args += [] if any(arg.kind == "batch" for arg in args) else [parse_argument("batch")]
    first = next(iter(row["routines"])).replace("?", "")
    summary = Row(first, row["summary"], row["formula"], row.get("types", []), row.get("named_ranks", False))
    forms = row.get("forms", table.get("forms", FORMS))

    is_wide = row.get("wide", table.get("wide", True))

    def function(routine: str, variant: Variant) -> Function:
        def applies(arg: Argument) -> bool:
            return any(name in ("", library, routine, variant.form) for name in arg.only)

        params = [Param("handle", table["types"]["handle"])]
        params += [param for arg in filter(applies, args) for param in params_of(arg, variant)]
        has_twin = variant.form == "batched" and "strided_batched" in forms
        return Function(
            name_of(routine, variant),
            table["status"],
            params,
            f"{summary.summary}: {summary.formula}.",
            family,
            summary,
            constants_of(row, routine, variant, params),
            stem_of(routine.replace("?", "").removesuffix("_with_flags"), variant.form),
            variant.precision,
            variant.form,
            function(routine, replace(variant, form="strided_batched")) if has_twin else None,
        )

    for routine, precisions in row["routines"].items():
        if by_routine(row, "only", routine, library) == library:
            prefix = by_routine(row, "strides", routine, "stride")
            for precision, form, wide in itertools.product(precisions.split(), forms, {False, is_wide}):
                yield function(routine, Variant(library, table["types"], precision, form, wide, prefix))


def expand(families: list[dict[str, Any]], library: str, table: dict[str, Any]) -> Iterator[Function]:
    """A family without rows is its own one row. `types` may name another routine, whose types the row shares."""
    rows = [(entry, row) for entry in families for row in entry.get("row", [entry])]
    types = {routine: row["types"] for _, row in rows if "types" in row for routine in row["routines"]}
    for entry, row in rows:
        statuses = [(name, when) for name, when in entry["statuses"]]
        family = Family(entry["name"], entry.get("page", entry["name"]), entry["notes"], statuses)
        shared = {"types": types[row["types"]]} if isinstance(row.get("types"), str) else {}
        yield from expand_row(row | shared, family, library, table)
