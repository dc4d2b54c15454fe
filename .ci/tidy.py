"""Usage: python3 .ci/tidy.py BUILD. Runs clang-tidy on every C, C++ and CUDA file that is written by hand."""

from __future__ import annotations

import json
import os
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# The CPU's kernels are built 15 times. These builds reach each kind of type and each instruction set.
KERNEL_BUILDS = ("kernels_f16_avx2", "kernels_c64_avx512", "kernels_f32_baseline")
# The analyzer would take minutes to follow every path through the unrolled kernels.
BUDGET = ["-Xclang", "-analyzer-config", "-Xclang", "max-nodes=15000"]


def c_jobs(build: Path) -> list[list[str]]:
    jobs = []
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        path, command = Path(entry["file"]), entry["command"]
        is_chosen = "-DISA=" not in command or any(name in command for name in KERNEL_BUILDS)
        if path.suffix in (".c", ".cpp") and build not in path.parents and is_chosen:
            flags = [
                flag for flag in shlex.split(command)[1:-4] if not flag.startswith(("-fopenmp", "-fvect", "-mmemset"))
            ]
            jobs.append([str(path), "--", *flags, *(["-idirafter", omp_folder()] if "-fopenmp" in command else [])])
    return jobs


def omp_folder() -> str:
    return subprocess.check_output(["cc", "-print-file-name=include"], text=True).strip()


def cuda_jobs() -> list[list[str]]:
    nvcc = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")
    if not nvcc:
        print("No CUDA toolkit: skipping src/cuda")
        return []
    toolkit = Path(nvcc).resolve().parents[1]
    flags = ["-xcuda", "-std=c++20", "--cuda-device-only", "--cuda-gpu-arch=sm_90a", f"--cuda-path={toolkit}"]
    flags += ["-Wno-unknown-cuda-version", "-isystem", f"{toolkit}/include/cccl", "-DHOPPER=1", f"-I{Path.cwd()}/src"]
    return [[str(path.resolve()), "--", *flags] for path in Path("src").rglob("*.cu")]


def passes(job: list[str]) -> bool:
    result = subprocess.run(["clang-tidy", "--quiet", *job, *BUDGET], capture_output=True, text=True, check=False)
    if result.returncode:
        print(result.stdout, result.stderr)
    return result.returncode == 0


def main() -> None:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(passes, cuda_jobs() + c_jobs(Path(sys.argv[1]).resolve())))
    print(f"clang-tidy: {sum(results)} of {len(results)} files pass")
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
