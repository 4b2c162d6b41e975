"""Times faro beside DuckDB and Polars, and checks that their outputs agree.

Exits with 1 if a case fails or gives a wrong answer. A missed target is reported, and is no error.
"""

import argparse
import fnmatch
import os
import re
import sys
import tempfile
import time
from pathlib import Path

from harness import peers
from harness.bench import THREADS, Bench
from harness.build import Builder
from harness.cases.case import Case, Result, Suite
from harness.results import Results, verdict
from harness.runs import BenchmarkError, execute
from harness.suites import all_suites

FULL_ROWS = 20_000_000
QUICK_ROWS = 400_000


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="benchmarks/run", description=__doc__)
    add = parser.add_argument
    add("patterns", nargs="*", metavar="SUITE[/CASE]", help="what to run; * and ? match")
    add("--skip", action="append", default=[], metavar="SUITE[/CASE]", help="what to leave out")
    add("--repeat", type=int, metavar="N", help="runs per engine (default: 5, or 1 with --quick)")
    add("--quick", action="store_true", help="small tables, to check answers; never published")
    add("--faro-only", action="store_true", help="reuse the peers' last times; never published")
    add("--no-build", action="store_true", help="use the programs as an earlier --build left them")
    add("--data", type=Path, required=True, help="the folder of tables, builds and results")
    add("--scratch", type=Path, help="where outputs and spills go (default: inside --data)")
    add("--arrow", type=Path, help="where Arrow is installed")
    instead = parser.add_mutually_exclusive_group().add_argument
    instead("--list", action="store_true", help="name the cases")
    instead("--build", action="store_true", help="only build the programs")
    instead("--prepare", action="store_true", help="only make the tables and run the peers")
    instead("--publish", action="store_true", help="only write the results into the docs")
    arguments = parser.parse_args()
    if arguments.repeat is None:
        arguments.repeat = 1 if arguments.quick else 5
    if arguments.repeat < 1:
        parser.error("--repeat must be at least 1")
    if arguments.publish and (arguments.quick or arguments.faro_only or arguments.patterns):
        parser.error("--publish writes every full-size result, and takes no selection")
    return arguments


def select(suites: list[Suite], wanted: list[str], skipped: list[str]) -> dict[str, Case]:
    cases = {f"{suite.name}/{case.name}": case for suite in suites for case in suite.cases}

    def matching(pattern: str) -> list[str]:
        names = fnmatch.filter(cases, pattern if "/" in pattern else f"{pattern}/*")
        if not names:
            raise BenchmarkError(f"no case matches {pattern}; --list names them")
        return names

    unwanted = {name for pattern in skipped for name in matching(pattern)}
    names = [name for pattern in wanted or ["*"] for name in matching(pattern)]
    return {name: cases[name] for name in names if name not in unwanted}


def describe_setup(repeat: int) -> str:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{models[0] if models else os.uname().machine}, {THREADS} cores, {memory:.0f} GiB; "
        f"g++ {execute(['g++', '-dumpfullversion']).strip()}, {peers.VERSIONS}; best of {repeat}"
    )


def prepare(cases: dict[str, Case], bench: Bench) -> None:
    for name, case in cases.items():
        started = time.monotonic()
        case.prepare(bench)
        print(f"{name}: prepared in {time.monotonic() - started:.1f} s", flush=True)


def measure(cases: dict[str, Case], bench: Bench, results: Results) -> list[str]:
    """Measure and record each case, and return the names of those that failed."""
    setup, failed = describe_setup(bench.repeat), []
    for name, case in cases.items():
        try:
            result = case.measure(bench)
        except BenchmarkError as error:
            print(f"{name}: {error}", file=sys.stderr)
            result = Result({"failure": "no correct result"}, met=False)
            failed.append(name)
        results.record(name, result, setup)
        cells = "; ".join(f"{heading} {cell}" for heading, cell in result.cells.items())
        print(f"{name}: {cells}: {verdict(result.met)}", flush=True)
    return failed


def main(arguments: argparse.Namespace) -> None:
    suites = all_suites(QUICK_ROWS if arguments.quick else FULL_ROWS)
    cases = select(suites, arguments.patterns, arguments.skip)
    if arguments.list:
        print(*cases, sep="\n")
        return
    data = arguments.data.resolve()
    kind = "quick" if arguments.quick else "tuning" if arguments.faro_only else "results"
    results = Results(data / f"{kind}.json")
    if arguments.publish:
        from harness.publish import publish  # Matplotlib is slow to load

        publish(results, suites)
        return

    builder = Builder(data / "build", arguments.arrow)
    if not arguments.no_build:
        builder.build([] if arguments.prepare else [p for c in cases.values() for p in c.programs])
    if arguments.build:
        return
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=arguments.scratch or data) as scratch:
        bench = Bench(
            data, Path(scratch), builder, repeat=arguments.repeat, reuse_peers=arguments.faro_only
        )
        if arguments.prepare:
            prepare(cases, bench)
            return
        failed = measure(cases, bench, results)

    for suite in suites:
        if all(f"{suite.name}/{case.name}" in cases for case in suite.cases):
            print(f"\n## {suite.name}\n\n{results.table(suite)}")
    if arguments.quick or arguments.faro_only:
        why = "the tables are small" if arguments.quick else "the peers' times may be old"
        print(f"\nNOT FOR PUBLICATION: {why}.")
    if failed:
        raise BenchmarkError(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    try:
        main(parse_arguments())
    except BenchmarkError as error:
        sys.exit(f"benchmarks/run: {error}")
