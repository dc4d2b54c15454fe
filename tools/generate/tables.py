"""Reads a library's table: its enums, structs and plain functions."""

from __future__ import annotations

import re
import tomllib
from pathlib import Path
from typing import Any

from .families import expand
from .model import Function, Library, Param, Passing

LIBRARIES = ("hip", "rocblas", "hipblas", "hipsparse")


def parse_enum(text: str) -> dict[str, int]:
    """As in C, a name without a value follows the one before."""
    values, value = {}, -1
    for word in text.split():
        name, _, given = word.partition("=")
        values[name] = value = int(given) if given else value + 1
    return values


def parse_param(text: str) -> Param:
    match = re.fullmatch(r"(const )?(\w+) (\**)(\w+)(\[\])?(?: = (\w+))?", text)
    if not match:
        raise ValueError(f"cannot read the parameter {text!r}")
    const, base, stars, name, brackets, default = match.groups("")
    if brackets or (stars == "*" and base in ("void", "rocblas_device_malloc_base")):
        passing = Passing.OPAQUE
    else:
        passing = Passing.REFERENCE if stars else Passing.VALUE
    return Param(name, base, passing, stars + "{}" + brackets, bool(const), default)


def parse_prototype(text: str, doc: str) -> Function:
    match = re.fullmatch(r"(.*?) ?(\w+)\((.*)\)", text)
    if not match:
        raise ValueError(f"cannot read the prototype {text!r}")
    returns, name, params = match.groups()
    named = [parse_param(p) for p in params.split(", ") if p not in ("void", "...")]
    return Function(name, returns, named, doc, variadic=params.endswith("..."))


def read_table(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def read_library(spec: Path, name: str) -> Library:
    table = read_table(spec / f"{name}.toml")
    functions = [parse_prototype(text, doc) for text, doc in table["functions"].items()]
    families = [entry for part in table.get("families", []) for entry in read_table(spec / f"{part}.toml")["family"]]
    functions += expand(families, name, table)
    return Library(
        name=name,
        header=table["header"],
        includes=table["includes"],
        includes_after=table.get("includes_after", []),
        status=table["status"],
        opaque=table["opaque"],
        renames=table.get("renames", {}),
        versions=table.get("versions", {}),
        constants=table.get("constants", {}),
        enums={tag: parse_enum(text) for tag, text in table["enums"].items()},
        structs={tag: " ".join(text.split()).rstrip(";").split("; ") for tag, text in table.get("structs", {}).items()},
        functions=functions,
    )
