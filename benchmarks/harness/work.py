"""A piece of work: one question, the tables it is asked of, and faro's program for it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import polars as pl

from harness.tables import Table

Frames = Mapping[str, pl.LazyFrame]


@dataclass(frozen=True)
class Query:
    """The peers' side. A query with no Polars plan serves only to check faro's output."""

    sql: str
    polars: Callable[[Frames], pl.LazyFrame] | None = None
    ordered: bool = False
    column_kinds: str = ""  # as tools/digest.cpp takes them


@dataclass(frozen=True)
class Program:
    """A target of benchmarks/CMakeLists.txt, less its prefix, and the job to pick in it."""

    target: str
    job: str | None = None
    compiler: str = "g++"


@dataclass(frozen=True)
class Work:
    program: Program
    query: Query
    inputs: Mapping[str, Table]  # by the name of faro's flag and of the SQL table
    outputs: tuple[str, ...] = ("output",)  # whose rows together answer the query
    flags: tuple[str, ...] = ()  # that tell faro how the inputs are spelled

    @property
    def rows(self) -> int:
        return sum(table.rows for table in self.inputs.values())
