"""faro under a small memory budget, against itself."""

from collections.abc import Sequence
from dataclasses import dataclass

from harness.bench import THREADS, Bench, Settings
from harness.cases.case import Result, WorkCase, count, mebibytes, seconds, times
from harness.runs import MIB, BenchmarkError
from harness.work import Work

BUDGET_MIB = 64
_AMPLE_MIB = 8192
_PEAK_MIB = 96
_SLOWDOWN = 2
_GROWTH = 1.5
_PEAK_GROWTH = 1.1


@dataclass(frozen=True)
class Budget(WorkCase):
    """The same bytes as in memory, with a low peak and a bounded loss of time."""

    threads: int = THREADS

    def measure(self, bench: Bench) -> Result:
        free, held = bench.faro_in_turn(
            (self.work, Settings(memory_mib=_AMPLE_MIB)),
            (self.work, Settings(self.threads, BUDGET_MIB)),
        )
        if held.digest.spelling != free.digest.spelling:
            raise BenchmarkError("the output's bytes depend on the budget or the threads")
        slowdown = held.usage.seconds / free.usage.seconds
        # Far more threads than cores must stay right and within the budget, at any speed.
        is_timed = self.threads <= THREADS
        cells = {
            "in memory": seconds(free.usage.seconds),
            f"at {BUDGET_MIB} MiB": seconds(held.usage.seconds),
            "slowdown": times(slowdown),
            "peak": mebibytes(held.usage.peak_bytes),
            "target": "at most " + f"{_SLOWDOWN}x and " * is_timed + f"{_PEAK_MIB} MiB",
        }
        fast = slowdown <= _SLOWDOWN or not is_timed
        return Result(cells, fast and held.usage.peak_bytes <= _PEAK_MIB * MIB)


@dataclass(frozen=True)
class Growth(WorkCase):
    """On a far larger input, about the same time per row and the same peak."""

    larger: Work

    @property
    def works(self) -> Sequence[Work]:
        return [self.work, self.larger]

    def measure(self, bench: Bench) -> Result:
        runs = bench.faro_in_turn(*((work, Settings(memory_mib=BUDGET_MIB)) for work in self.works))
        small, large = (run.usage for run in runs)
        growth = (large.seconds / self.larger.rows) / (small.seconds / self.work.rows)
        peak_growth = large.peak_bytes / small.peak_bytes
        cells = {
            "rows": f"{count(self.work.rows)}, {count(self.larger.rows)}",
            "time": f"{seconds(small.seconds)}, {seconds(large.seconds)}",
            "peak": f"{mebibytes(small.peak_bytes)}, {mebibytes(large.peak_bytes)}",
            "time per row": times(growth),
            "target": f"at most {_GROWTH}x, and {_PEAK_GROWTH}x the peak",
        }
        return Result(cells, growth <= _GROWTH and peak_growth <= _PEAK_GROWTH)
