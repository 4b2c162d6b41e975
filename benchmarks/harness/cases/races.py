"""faro against the peers."""

import math
from dataclasses import dataclass, replace

from harness.bench import Bench, Settings
from harness.cases.case import Result, WorkCase, count, mebibytes, seconds, times
from harness.peers import Engine
from harness.runs import BenchmarkError, Usage

# An engine whose first run is this many times the best peer's time gets no more runs. The second
# figure allows for its warming up, which is most of a short first run.
_HOPELESS = 2
_WARMING_SECONDS = 0.25


@dataclass(frozen=True)
class Race(WorkCase):
    """faro must be `target` times as fast as the faster peer."""

    target: float
    within_duckdb_memory: bool = False

    def prepare(self, bench: Bench) -> None:
        self._peers(bench, alternates=False)

    def measure(self, bench: Bench) -> Result:
        duckdb, polars = self._peers(bench, alternates=True)
        faro = bench.faro(self.work).usage
        speedup = min(duckdb.seconds, polars.seconds) / faro.seconds
        lean = not self.within_duckdb_memory or faro.peak_bytes <= duckdb.peak_bytes
        cells = {"rows": count(self.work.rows)}
        for name, usage in {"faro": faro, "DuckDB": duckdb, "Polars": polars}.items():
            cells[name] = f"{seconds(usage.seconds)}, {mebibytes(usage.peak_bytes)}"
        cells["speedup"] = times(speedup)
        cells["target"] = f"{self.target:g}x" + ", in DuckDB's memory" * self.within_duckdb_memory
        return Result(cells, speedup >= self.target and lean, speedup, self.target)

    def _peers(self, bench: Bench, *, alternates: bool) -> tuple[Usage, Usage]:
        """DuckDB, and the better of Polars' engines."""
        usages: list[Usage] = []
        for engine in Engine:
            if alternates:
                bench.faro_ahead(self.work)
            fastest = min((usage.seconds for usage in usages), default=math.inf)
            hopeless = _HOPELESS * fastest + _WARMING_SECONDS
            usage = bench.peer(self.work, engine, hopeless_seconds=hopeless)
            if usage is None:
                raise BenchmarkError(f"{engine} ran out of memory")
            usages.append(usage)
        duckdb, *polars = usages
        return duckdb, min(polars, key=lambda usage: usage.seconds)


@dataclass(frozen=True)
class SmallRace(Race):
    """A race that also shows how much of faro's time is the job, as `faro::run` would take it."""

    def measure(self, bench: Bench) -> Result:
        peer = min(usage.seconds for usage in self._peers(bench, alternates=True))
        _, run = bench.faro_in_turn((self.work, Settings()), (self.work, Settings(report=True)))
        job = run.reported["seconds"]
        result = super().measure(bench)
        cells = {**result.cells, "the job alone": f"{seconds(job)}, {times(peer / job)}"}
        return replace(result, cells=cells)


@dataclass(frozen=True)
class LimitedRace(WorkCase):
    """With both held to `memory_mib`, faro must be `target` times as fast as DuckDB."""

    memory_mib: int
    target: float

    def prepare(self, bench: Bench) -> None:
        bench.peer(self.work, Engine.DUCKDB, self.memory_mib)

    def measure(self, bench: Bench) -> Result:
        duckdb = bench.peer(self.work, Engine.DUCKDB, self.memory_mib)
        faro = bench.faro(self.work, Settings(memory_mib=self.memory_mib)).usage
        cells = {
            "faro": f"{seconds(faro.seconds)}, {mebibytes(faro.peak_bytes)}",
            "DuckDB": "out of memory",
            "speedup": "only faro finishes",
            "target": f"{self.target:g}x",
        }
        if duckdb is None:
            return Result(cells, met=True)
        speedup = duckdb.seconds / faro.seconds
        cells["DuckDB"] = f"{seconds(duckdb.seconds)}, {mebibytes(duckdb.peak_bytes)}"
        cells["speedup"] = times(speedup)
        return Result(cells, speedup >= self.target)
