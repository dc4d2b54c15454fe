"""Usage: python3 -m tools.generate (code | docs) FOLDER"""

from __future__ import annotations

import argparse
from pathlib import Path

from . import c_calls, c_code, fortran_memory, fortran_modules, reference, signatures
from .model import Library
from .tables import LIBRARIES, read_library


def code(libraries: list[Library]) -> dict[str, list[str]]:
    hip, *blas, hipsparse = libraries
    files = {
        "src/blas_calls.h": c_calls.calls_header(blas, "blas"),
        "src/blas_signatures.c": signatures.signatures(blas),
        "src/hipsparse_calls.h": c_calls.calls_header([hipsparse], "hipsparse"),
        "fortran/hipfort_types.f90": fortran_modules.types_module(hip),
        "fortran/hipfort_check.f90": fortran_modules.check_module(libraries),
        "fortran/hipfort_hipmalloc.f90": fortran_memory.malloc_module(),
        "fortran/hipfort_hipmemcpy.f90": fortran_memory.memcpy_module(),
    }
    for library in libraries:
        prefix = fortran_modules.prefix(library)
        bindings = "hipfort_auxiliary" if library is hip else prefix
        files[f"include/{library.header}"] = c_code.public_header(library)
        files[f"src/{library.name}_names.h"] = c_code.names_header(library)
        files[f"src/{library.name}.map"] = c_code.version_script(library)
        files[f"fortran/{prefix}_enums.f90"] = fortran_modules.enums_module(library)
        files[f"fortran/{bindings}.f90"] = fortran_modules.bindings_module(library, bindings)
        if library.routines:
            calls = "hipsparse" if library is hipsparse else "blas"
            files[f"src/{library.name}_entries.c"] = c_calls.entry_points(library, calls, blas)
    return files


def main() -> None:
    parser = argparse.ArgumentParser(description="Writes what the tables in spec/ define.")
    parser.add_argument("what", choices=["code", "docs"])
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()

    libraries = [read_library(Path(__file__).parents[2] / "spec", name) for name in LIBRARIES]
    if options.what == "code":
        files = code(libraries)
    else:
        files = {f"{page}.md": lines for page, lines in reference.pages(libraries).items()}
    for name, lines in files.items():
        path, text = options.folder / name, "\n".join(lines) + "\n"
        if not path.exists() or path.read_text(encoding="utf-8") != text:  # or the build would redo all that uses it
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
