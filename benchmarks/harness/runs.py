"""What a timed run leaves behind: its time, its memory and a digest of its output."""

import json
import math
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.tables import files_of
from harness.work import Query

MIB = 1 << 20


class BenchmarkError(Exception):
    """A case could not be measured, or its outputs disagree."""


@dataclass(frozen=True)
class Usage:
    seconds: float
    peak_bytes: int
    busy_seconds: float = 0  # of all processors; not measured for the peers


def time_limit(rows: int) -> int:
    """Seconds after which a run is taken to be stuck."""
    return 30 + 2 * rows // 1_000_000


def best(usages: Sequence[Usage]) -> Usage:
    """The shortest run, with the highest peak."""
    shortest = min(usages, key=lambda usage: usage.seconds)
    return replace(shortest, peak_bytes=max(usage.peak_bytes for usage in usages))


@dataclass(frozen=True)
class Digest:
    """The fields are those of tools/digest.cpp."""

    rows: int
    bag: int
    sequence: int
    spelling: int
    sums: list[float]

    def require_same(self, other: "Digest", query: Query, who: str) -> None:
        if self.rows != other.rows:
            problem = f"{self.rows} rows against {other.rows}"
        elif self.bag != other.bag:
            problem = "other rows"
        elif query.ordered and self.sequence != other.sequence:
            problem = "another order"
        elif not all(map(math.isclose, self.sums, other.sums)):
            problem = f"weighted sums {self.sums} against {other.sums}"
        else:
            return
        raise BenchmarkError(f"{who} disagrees with DuckDB: {problem}")


@dataclass(frozen=True)
class Run:
    usage: Usage
    digest: Digest


def execute(command: Sequence[str | Path]) -> str:
    """Run a command that must succeed, and return what it printed."""
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode != 0:
        words = " ".join(map(str, command))
        raise BenchmarkError(f"exit {done.returncode} from {words}\n{done.stderr.strip()}")
    return done.stdout


@dataclass(frozen=True)
class Instruments:
    """The programs of tools/ that observe a run."""

    folder: Path
    scratch: Path

    def measure(self, command: Sequence[str | Path], limit_seconds: int) -> Usage:
        result = self.scratch / "usage.json"
        execute([self.folder / "measure", result, str(limit_seconds), *command])
        return Usage(**json.loads(result.read_text()))

    def digest(self, query: Query, outputs: Sequence[Path]) -> Digest:
        files = [file for output in outputs for file in files_of(output)]
        return Digest(**json.loads(execute([self.folder / "digest", query.column_kinds, *files])))
