"""The CPU rivals, and what each needs to run at its best. `python3 -m bench.rivals [BUILD]` installs them."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

# One conda-forge environment each, since they bring different OpenMP runtimes.
PACKAGES = {
    "mkl": ["mkl=2026.1"],
    "mkl-2024": ["mkl=2024.2"],
    "openblas": ["openblas=0.3.34=*openmp*"],
    "blis": ["blis=2.0=*openmp*"],
    "libxsmm": ["libxsmm=2.0", "sysroot_linux-64=2.39"],
    "graphblas": ["graphblas=9.4"],
}


@dataclass
class Contender:
    command: list[str]
    environment: dict[str, str]
    prefix: str = ""  # of its routes' names


def cpu_contenders(build: Path, pattern: str) -> list[Contender]:
    """Outcrop, a plain loop, and the installed rivals. OUTCROP_ISA=avx2 holds them all to AVX2."""
    avx2 = os.environ.get("OUTCROP_ISA") == "avx2" or "avx512f" not in Path("/proc/cpuinfo").read_text(encoding="utf-8")
    common = {"OUTCROP_DEVICE": "cpu"}
    if avx2:
        common |= {"MKL_ENABLE_INSTRUCTIONS": "AVX2", "OPENBLAS_CORETYPE": "Haswell", "LIBXSMM_TARGET": "hsw"}

    def driver(name: str, *arguments: str | Path) -> list[str]:
        return [str(build.resolve() / "bin" / f"bench_{name}"), *map(str, arguments)]

    def library(environment: str, name: str) -> Path | None:
        return next(iter(sorted((build.resolve() / "rivals" / environment).glob(name))), None)

    contenders = [Contender(driver("outcrop"), common), Contender(driver("plain"), common, "plain/")]
    for name, environment, program, file, settings in [
        ("mkl", "mkl", "cblas", "lib/libmkl_rt.so*", {"MKL_THREADING_LAYER": "GNU"}),
        # This version runs its best kernels on AMD's processors too, if the program says that they are Intel's.
        ("mkl-2024", "mkl-2024", "cblas", "lib/libmkl_rt.so*", {"MKL_THREADING_LAYER": "GNU", "BENCH_AS_INTEL": "1"}),
        ("openblas", "openblas", "cblas", "lib/libopenblas.so*", {}),
        ("blis", "blis", "cblas", "lib/libblis.so*", {"BLIS_ARCH_TYPE": "haswell" if avx2 else "skx"}),
        ("libxsmm", "libxsmm", "libxsmm", "lib/libxsmm.so*", {}),
        ("graphblas", "graphblas", "graphblas", "lib/libgraphblas.so*", {}),
    ]:
        path = library(environment, file)
        if not path:
            print(f"{name} is not installed: run python3 -m bench.rivals {build}", file=sys.stderr)
            continue
        command = driver(program, path)
        if loader := library(environment, "*/sysroot/lib64/ld-linux-x86-64.so.2"):  # libxsmm needs a newer glibc
            command = [str(loader), "--library-path", f"{loader.parent}:{path.parent}", *command]
        contenders.append(Contender(command, common | settings, f"{name}/"))
    return [c for c in contenders if not c.prefix or re.search(pattern, c.prefix)]


def main() -> None:
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "build").resolve() / "rivals"
    if not shutil.which("micromamba"):
        sys.exit("The rivals come from conda-forge: install micromamba first")
    for name, packages in PACKAGES.items():
        if not (folder / name).exists():
            command = ["micromamba", "create", "-qy", "-p", str(folder / name), "-c", "conda-forge", *packages]
            subprocess.run(command, check=True)


if __name__ == "__main__":
    main()
