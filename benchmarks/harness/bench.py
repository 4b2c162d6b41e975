"""Times faro and the peers on a piece of work, each once an invocation, and checks the outputs."""

import inspect
import json
import math
import os
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path

from harness import peers
from harness.build import Builder
from harness.peers import Engine
from harness.runs import Digest, Instruments, Run, Usage, best, time_limit
from harness.tables import TableStore, remove
from harness.work import Work

THREADS = len(os.sched_getaffinity(0))  # which is also how many Polars takes

# A run of a few milliseconds is at the mercy of one interrupt, and costs little to repeat.
_SHORT_ROWS = 500_000
_SHORT_FACTOR = 5
_REPORTED = ("seconds", "serial_seconds")

_Timing = tuple[Usage, dict[str, float]]


@dataclass(frozen=True)
class Settings:
    """How faro is run."""

    threads: int = THREADS
    memory_mib: int | None = None
    to_folder: bool = False
    report: bool = False


@dataclass(frozen=True)
class FaroRun(Run):
    reported: dict[str, float]  # with Settings.report, the least of each of _REPORTED


class Bench:
    def __init__(
        self, data: Path, scratch: Path, builder: Builder, *, repeat: int, reuse_peers: bool
    ) -> None:
        self.builder = builder
        self.scratch = scratch
        self.repeat = repeat
        self.tables = TableStore(data / "tables", builder.tools / "generate")
        self.instruments = Instruments(builder.tools, scratch)
        self._reuse_peers = reuse_peers
        self._peer_folder = data / "peers"
        self._peer_folder.mkdir(exist_ok=True)
        self._fresh_peers: set[Path] = set()
        self._faro_runs: dict[str, FaroRun] = {}
        self._timings: dict[str, list[_Timing]] = {}

    def faro(self, work: Work, settings: Settings | None = None) -> FaroRun:
        """Time faro's whole process. Its output must agree with DuckDB's."""
        settings = settings or Settings()
        key = repr((work, settings))
        if key not in self._faro_runs:
            for _ in range(self.runs_of(work) - 1):
                self.faro_ahead(work, settings)
            last = self._run_faro(work, settings)
            timings = [*self._timings.pop(key, []), last]
            outputs = list(self._outputs(work, settings).values())
            digest = self.instruments.digest(work.query, outputs)
            self._remove_outputs(work, settings)
            digest.require_same(self.expected(work), work.query, "faro")
            reports = [report for _, report in timings if report]
            least = {name: min(each[name] for each in reports) for name in last[1]}
            self._faro_runs[key] = FaroRun(best([usage for usage, _ in timings]), digest, least)
        return self._faro_runs[key]

    def faro_ahead(self, work: Work, settings: Settings | None = None) -> None:
        """Make one of the runs that `faro` will need, unless only the last is left.

        Runs that alternate with the other side's meet the same spells of a noisy machine.
        """
        settings = settings or Settings()
        key = repr((work, settings))
        if key in self._faro_runs:
            return
        timings = self._timings.setdefault(key, [])
        if len(timings) < self.runs_of(work) - 1:
            timings.append(self._run_faro(work, settings))
            self._remove_outputs(work, settings)

    def faro_in_turn(self, *sides: tuple[Work, Settings]) -> list[FaroRun]:
        """Time the sides of a ratio afresh, with their runs alternating."""
        for side in sides:
            self._faro_runs.pop(repr(side), None)
        for side in sides * max(self.runs_of(work) for work, _ in sides):
            self.faro_ahead(*side)
        return [self.faro(*side) for side in sides]

    def runs_of(self, work: Work) -> int:
        """How often each engine is timed."""
        is_short = self.repeat > 1 and work.rows < _SHORT_ROWS
        return self.repeat * (_SHORT_FACTOR if is_short else 1)

    def expected(self, work: Work) -> Digest:
        """The digest of DuckDB's answer, from any earlier invocation if there is one."""
        path = self._peer_path(work, Engine.DUCKDB, None).with_suffix(".digest")
        if not path.exists():
            self._run_peer(work, Engine.DUCKDB, None, hopeless_seconds=0)
        return Digest(**json.loads(path.read_text()))

    def peer(
        self,
        work: Work,
        engine: Engine,
        memory_mib: int | None = None,
        hopeless_seconds: float = math.inf,
    ) -> Usage | None:
        """Time a peer's query, or give None if it runs out of memory."""
        path = self._peer_path(work, engine, memory_mib)
        if not (path in self._fresh_peers or (self._reuse_peers and path.exists())):
            try:
                timed = asdict(self._run_peer(work, engine, memory_mib, hopeless_seconds))
            except peers.OutOfMemoryError:
                timed = None
            path.write_text(json.dumps(timed))
            self._fresh_peers.add(path)
        stored = json.loads(path.read_text())
        return None if stored is None else Usage(**stored)

    def _peer_path(self, work: Work, engine: Engine, memory_mib: int | None) -> Path:
        query = work.query
        plan = query.polars if engine is not Engine.DUCKDB else None
        asked = inspect.getsource(plan) if plan else query.sql
        tables = [(name, table.file_name) for name, table in sorted(work.inputs.items())]
        key = (asked.split(), query.column_kinds, tables, str(engine), memory_mib, THREADS)
        name = sha256(repr((key, peers.VERSIONS)).encode()).hexdigest()[:16]
        return self._peer_folder / f"{name}.usage"

    def _run_peer(
        self, work: Work, engine: Engine, memory_mib: int | None, hopeless_seconds: float
    ) -> Usage:
        inputs = {name: (t, self.tables.warm_path(t)) for name, t in work.inputs.items()}
        output = self.scratch / "peer.csv"
        request = peers.Request(
            engine,
            work.query,
            inputs,
            output,
            THREADS,
            memory_mib,
            self.runs_of(work),
            hopeless_seconds,
        )
        try:
            usage = peers.run(request)
            digest = self.instruments.digest(work.query, [output])
        finally:
            remove(output)
        if engine is Engine.DUCKDB and memory_mib is None:
            path = self._peer_path(work, engine, None).with_suffix(".digest")
            path.write_text(json.dumps(asdict(digest)))
        else:
            digest.require_same(self.expected(work), work.query, engine)
        return usage

    def _outputs(self, work: Work, settings: Settings) -> dict[str, Path]:
        ending = "" if settings.to_folder else ".csv"
        return {name: self.scratch / f"{name}{ending}" for name in work.outputs}

    def _remove_outputs(self, work: Work, settings: Settings) -> None:
        for path in self._outputs(work, settings).values():
            remove(path)

    def _run_faro(self, work: Work, settings: Settings) -> _Timing:
        self._remove_outputs(work, settings)
        report = self.scratch / "report.json"
        command = [*self.builder.command(work.program), *work.flags]
        for name, table in work.inputs.items():
            command += [f"--{name}", str(self.tables.warm_path(table))]
        for name, path in self._outputs(work, settings).items():
            command += [f"--{name}", f"{path}/" if settings.to_folder else str(path)]
        command += ["--quiet", "--threads", str(settings.threads), "--temp-dir", str(self.scratch)]
        if settings.memory_mib is not None:
            command += ["--memory", f"{settings.memory_mib}M"]
        if settings.report:
            command += ["--report", str(report)]

        usage = self.instruments.measure(command, time_limit(work.rows))
        if not settings.report:
            return usage, {}
        figures = json.loads(report.read_text())
        return usage, {name: float(figures[name]) for name in _REPORTED}
