"""The C that the tables define: public headers, names of enumerators and export lists."""

from __future__ import annotations

import textwrap

from .model import Function, Library, Param

BANNER = "/* Generated from Outcrop's spec tables. Do not edit. */"


def declaration(param: Param, defaults: bool) -> str:
    default = f" OUTCROP_DEFAULT({param.default})" if defaults and param.default else ""
    return f"{'const ' * param.const}{param.type} {param.declarator.format(param.name)}{default}"


def prototype(function: Function, defaults: bool = False) -> str:
    """Wrapped between parameters."""
    params = ", ".join(declaration(p, defaults).replace(" ", "\0") for p in function.params) or "void"
    params += ", ..." * function.variadic
    text = f"{function.returns} {function.name}({params})".replace("* ", "*")
    return textwrap.fill(text, 116, subsequent_indent="    ", break_long_words=False).replace("\0", " ")


def guarded(name: str, lines: list[str]) -> list[str]:
    guard = "OUTCROP_" + "".join(c if c.isalnum() else "_" for c in name.upper())
    return [BANNER, f"#ifndef {guard}", f"#define {guard}", "", *lines, "", "#endif"]


def public_header(library: Library) -> list[str]:
    lines = [f"#include <{name}>" for name in library.includes] + [""]
    lines += [f"#define {old} {new}" for old, new in library.renames.items()]
    lines += [f"#define {name} {value:#x}" for name, value in library.constants.items()]
    for tag, values in library.enums.items():
        lines += ["", f"typedef enum {tag} {{", *(f"    {k} = {v}," for k, v in values.items()), f"}} {tag};"]
    for tag, fields in library.structs.items():
        lines += ["", f"typedef struct {tag} {{", *(f"    {text};" for text in fields), f"}} {tag};"]
    lines += ["", "#ifdef __cplusplus", 'extern "C" {', "#endif"]
    for function in library.functions:
        lines += ["", f"/** {function.doc} */", prototype(function, defaults=True) + ";"]
    lines += ["", "#ifdef __cplusplus", "}", "#endif"]
    return guarded(library.header, lines + [f"#include <{name}>" for name in library.includes_after])


def names_header(library: Library) -> list[str]:
    """name_of_<enum>(value) is NULL for a value that the enum lacks. Of two names for one value, the first wins."""
    lines = ["#include <stddef.h>"]
    for tag, values in library.enums.items():
        first = {value: name for name, value in reversed(values.items())}
        lines += ["", f"static inline const char *name_of_{tag}(int value)", "{", "    switch (value) {"]
        lines += [f'    case {value}: return "{name}";' for value, name in sorted(first.items())]
        lines += ["    default: return NULL;", "    }", "}"]
    return guarded(f"{library.name}_names.h", lines)


def version_script(library: Library) -> list[str]:
    """Exports the table's functions and nothing else."""
    later = {name: version for version, names in library.versions.items() for name in names}
    versions = list(library.versions) or [""]
    lines = [BANNER]
    for version in versions:
        names = [library.symbol(f) for f in library.functions if later.get(f.name, versions[0]) == version]
        lines += [f"{version} {{", "global:", *(f"    {name};" for name in names)]
        lines += ["local: *;"] * (version == versions[0]) + ["};"]
    return lines
