"""Times Outcrop beside its rivals on a file of cases, checks every result, and prints a table.

The ratio is the time of the fastest rival with a right result over Outcrop's. On a GPU the floor is the largest of:
the least bytes over a copy's bandwidth, the operations over the best rate that the run reached in that precision, and
the time of a 4-byte copy.
"""

from __future__ import annotations

import argparse
import os
import re
import statistics
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from bench.rivals import Contender, cpu_contenders

ASIDE = "/optimised"


@dataclass
class Case:
    group: str
    text: str
    flops: float = 0
    least_bytes: float = 0
    times: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    wrong: set[str] = field(default_factory=set)

    def median(self, route: str) -> float:
        return statistics.median(self.times[route])

    def peer(self, without: str | None = None) -> str | None:
        routes = [r for r in self.times if r.split("/")[0] not in ("outcrop", without) and r not in self.wrong]
        return min((r for r in routes if not r.endswith(ASIDE)), key=self.median, default=None)

    def aside(self) -> float | None:
        """The ratio to MKL with an optimised handle, whose set-up is not timed."""
        times = [self.median(r) for r in self.times if r.endswith(ASIDE) and r not in self.wrong]
        return min(times) / self.median("outcrop") if times else None

    def ratio(self, without: str | None = None) -> float | None:
        peer = self.peer(without)
        return self.median(peer) / self.median("outcrop") if peer else None

    def width(self) -> int:
        """The bits of an input, which decide the peak rate. Single and double precision have the same."""
        if "i8_r" in self.text:
            return 8
        is_half = "gemm_ex" in self.text or (self.text.startswith("gemm") and not re.search("type=[sdcz]", self.text))
        return 16 if is_half else 32


class Driver:
    """A process that times its routes on each case that it is sent."""

    def __init__(self, contender: Contender) -> None:
        self.contender = contender
        self.start()

    def start(self) -> None:
        inherited = {key: value for key, value in os.environ.items() if not key.startswith("OPENBLAS_")}
        self.process = subprocess.Popen(
            self.contender.command,
            env=inherited | self.contender.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        assert self.process.stdout
        self.greeting = self.process.stdout.readline().rstrip("\n").split("\t")
        if len(self.greeting) < 2:
            sys.exit(f"{' '.join(self.contender.command)} did not start")

    def measure(self, case: Case) -> None:
        assert self.process.stdin and self.process.stdout
        print(os.path.expandvars(case.text), file=self.process.stdin, flush=True)
        while (line := self.process.stdout.readline()).strip():
            route, microseconds, right, flops, least_bytes = line.split("\t")
            route = self.contender.prefix + route
            case.times[route].append(float(microseconds))
            case.flops, case.least_bytes = float(flops), float(least_bytes)
            if right != "1":
                case.wrong.add(route)
        if not line:
            print(f"{self.greeting[1]} stopped with status {self.process.wait()} on: {case.text}", file=sys.stderr)
            self.start()


def read_cases(path: Path, pattern: str) -> list[Case]:
    cases, group = [], "cases"
    for line in path.read_text(encoding="utf-8-sig").splitlines():
        text = " ".join(line.partition("#")[0].split())
        if text.startswith("["):
            group = text.strip("[]")
        elif text and re.search(pattern, f"{group}: {text}"):
            cases.append(Case(group, text))
    return cases


def floors(cases: list[Case], greeting: list[str]) -> list[float | None]:
    if len(greeting) < 4:
        return [None] * len(cases)
    bandwidth, launch = float(greeting[2]), float(greeting[3])
    peak: dict[int, float] = defaultdict(float)
    for case in cases:
        peak[case.width()] = max(peak[case.width()], case.flops / min(map(case.median, case.times)))
    return [max(launch, case.least_bytes / bandwidth * 1e6, case.flops / (peak[case.width()] or 1)) for case in cases]


def shown(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}" if value < 10 else f"{value:.1f}" if value < 100 else f"{value:.0f}"


def table(cases: list[Case], greeting: list[str]) -> list[list[str]]:
    rows = [["class", "case", "outcrop_us", "peer_us", "ratio", "floor_us", "over_floor", "optimised", "peer", "wrong"]]
    for case, floor in zip(cases, floors(cases, greeting), strict=True):
        ours, peer = case.median("outcrop"), case.peer()
        figures = [ours, case.median(peer) if peer else None, case.ratio(), floor, ours / floor if floor else None]
        figures.append(case.aside())
        rows.append([case.group, case.text, *map(shown, figures), peer or "", " ".join(sorted(case.wrong))])
    return rows


def print_summary(cases: list[Case]) -> None:
    for group in dict.fromkeys(case.group for case in cases):
        members = [case for case in cases if case.group == group]
        ratios = [ratio for case in members if (ratio := case.ratio())]
        to_libraries = [ratio for case in members if (ratio := case.ratio(without="plain"))]
        if ratios:
            line = f"{group}: geomean {statistics.geometric_mean(ratios):.2f}, least {min(ratios):.2f}"
            if to_libraries and to_libraries != ratios:
                line += f", geomean to libraries alone {statistics.geometric_mean(to_libraries):.2f}"
            print(f"{line} ({len(ratios)} of {len(members)} cases have a peer)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cpu", "gpu"])
    parser.add_argument("--build", type=Path, default=Path("build"), help="a build with OUTCROP_RIVALS on")
    parser.add_argument("--cases", type=Path, help="by default bench/cases-DEVICE.txt")
    parser.add_argument("--only", default="", metavar="REGEX", help="keep the cases whose 'class: case' matches")
    parser.add_argument("--rivals", default="", metavar="REGEX", help="keep the CPU rivals whose name matches")
    parser.add_argument("--runs", type=int, default=1, help="report each route's median over this many runs")
    parser.add_argument("--tsv", type=Path, help="also write the table here")
    options = parser.parse_args()

    cases = read_cases(options.cases or Path(__file__).with_name(f"cases-{options.device}.txt"), options.only)
    if "MATRICES" not in os.environ and any("$MATRICES" in case.text for case in cases):
        print("Skipping the cases that need MATRICES to name a folder of Matrix Market files", file=sys.stderr)
        cases = [case for case in cases if "$MATRICES" not in case.text]
    if options.device == "gpu":
        contenders = [Contender([str(options.build / "bin/bench_nvidia")], {"OUTCROP_DEVICE": "cuda"})]
    else:
        contenders = cpu_contenders(options.build, options.rivals)
    drivers = [Driver(contender) for contender in contenders]
    for done, case in enumerate(cases * options.runs):
        if sys.stderr.isatty():
            print(f"\33[K[{done + 1}/{len(cases) * options.runs}] {case.text}", end="\r", file=sys.stderr)
        for driver in drivers:
            driver.measure(case)

    timed = [case for case in cases if "outcrop" in case.times]
    rows = table(timed, drivers[0].greeting)
    heading = [f"# {drivers[0].greeting[0]}; runs: {options.runs}", *(f"# {driver.greeting[1]}" for driver in drivers)]
    if options.tsv:
        options.tsv.write_text("\n".join([*heading, *("\t".join(row) for row in rows)]) + "\n", encoding="utf-8")
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print(*heading, sep="\n")
    for row in rows:
        print(
            " ".join(row[i].rjust(widths[i]) if 2 <= i <= 7 else row[i].ljust(widths[i]) for i in range(1, 10)).rstrip()
        )
    print_summary(timed)
    if len(timed) < len(cases) or any("outcrop" in case.wrong for case in timed):
        sys.exit("Outcrop failed, or gave a wrong result")


if __name__ == "__main__":
    main()
