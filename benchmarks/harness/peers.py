"""Runs a query on DuckDB or Polars, in a process of its own."""

import enum
import multiprocessing
import re
import signal
import time
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from pathlib import Path

import duckdb
import polars as pl

from harness.runs import BenchmarkError, Usage, time_limit
from harness.tables import Format, Table, files_of, remove, sql_text
from harness.work import Query

VERSIONS = f"DuckDB {duckdb.__version__}, Polars {pl.__version__}"

# Polars is faster on floats than on decimals, and the digests allow for the rounding.
_POLARS_TYPES: dict[str, type[pl.DataType]] = {
    "VARCHAR": pl.String,
    "BOOLEAN": pl.Boolean,
    "TINYINT": pl.Int8,
    "INTEGER": pl.Int32,
    "BIGINT": pl.Int64,
    "DOUBLE": pl.Float64,
    "DECIMAL(15,2)": pl.Float64,
    "DECIMAL(38,18)": pl.Float64,
    "DATE": pl.Date,
    "TIMESTAMP": pl.Datetime,
}


class Engine(enum.StrEnum):
    DUCKDB = "DuckDB"
    POLARS_STREAMING = "Polars, streaming"
    POLARS_IN_MEMORY = "Polars, in memory"


class OutOfMemoryError(BenchmarkError):
    """DuckDB could not run the query within its memory limit."""


@dataclass(frozen=True)
class Request:
    engine: Engine
    query: Query
    inputs: Mapping[str, tuple[Table, Path]]
    output: Path
    threads: int
    memory_mib: int | None
    repeat: int
    hopeless_seconds: float  # a run slower than this is not repeated


def run(request: Request) -> Usage:
    """The best query time, and what the first run added to the interpreter's memory."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        try:
            return process.submit(_run_here, request).result()
        except BrokenProcessPool as error:
            raise BenchmarkError(f"{request.engine} was killed, or ran out of time") from error
        except (duckdb.Error, pl.exceptions.PolarsError) as error:
            raise BenchmarkError(f"{request.engine} failed: {error}") from error


def _run_here(request: Request) -> Usage:
    once = _duckdb_seconds if request.engine is Engine.DUCKDB else _polars_seconds
    signal.alarm(request.repeat * time_limit(sum(t.rows for t, _ in request.inputs.values())))
    idle_bytes = _status_bytes("VmRSS")
    remove(request.output)
    seconds = once(request)
    peak_bytes = _status_bytes("VmHWM") - idle_bytes
    if seconds <= request.hopeless_seconds:
        for _ in range(request.repeat - 1):
            remove(request.output)
            seconds = min(seconds, once(request))
    return Usage(seconds, peak_bytes)


def _status_bytes(field: str) -> int:
    status = Path("/proc/self/status").read_text()
    return int(re.findall(rf"{field}:\s+(\d+) kB", status)[0]) << 10


def _duckdb_seconds(request: Request) -> float:
    with duckdb.connect() as database:
        database.execute(f"SET threads = {request.threads}")
        database.execute("SET enable_progress_bar = false")
        database.execute(f"SET preserve_insertion_order = {request.query.ordered}")
        database.execute(f"SET temp_directory = {sql_text(request.output.with_name('spill'))}")
        # It cannot know a CSV file's row count, so each query names the side to hash: the right.
        database.execute("SET disabled_optimizers = 'join_order,build_side_probe_side'")
        if request.memory_mib is not None:
            database.execute(f"SET memory_limit = '{request.memory_mib}MiB'")
        for name, (table, path) in request.inputs.items():
            database.execute(f'CREATE VIEW "{name}" AS FROM {table.duckdb_scan(path)}')
        start = time.perf_counter()
        try:
            database.execute(f"COPY ({request.query.sql}) TO {sql_text(request.output)} (HEADER)")
        except duckdb.OutOfMemoryException as error:
            raise OutOfMemoryError(str(error)) from None
        return time.perf_counter() - start


def _polars_scan(table: Table, path: Path) -> pl.LazyFrame:
    if table.format is Format.PARQUET:
        return pl.scan_parquet(path)
    schema = {name: _POLARS_TYPES[kind] for name, kind in table.schema.items()}
    if table.format is Format.TEXT:
        return pl.scan_csv(path, schema=schema, has_header=False, quote_char=None)
    return pl.scan_csv(files_of(path), schema=schema, glob=False)


def _polars_seconds(request: Request) -> float:
    if request.query.polars is None:
        raise BenchmarkError("the query has no Polars plan")
    plan = request.query.polars({name: _polars_scan(*at) for name, at in request.inputs.items()})
    start = time.perf_counter()
    if request.engine is Engine.POLARS_STREAMING:
        plan.sink_csv(request.output, maintain_order=request.query.ordered, engine="streaming")
    else:
        plan.collect(engine="in-memory").write_csv(request.output)
    return time.perf_counter() - start
