"""The generated input tables: their columns, and the files that hold them."""

import enum
import itertools
import math
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import duckdb

Schema = dict[str, str]

_MONEY = "DECIMAL(15,2)"


def _schema(columns: str, **types: str) -> Schema:
    return {name: types.get(name, "VARCHAR") for name in columns.split()}


def _keyed(key: str) -> Schema:
    return {"id": "BIGINT", "key": key, "amount": "BIGINT"}


_ORDERS = {"order_id": "BIGINT", "customer_id": "VARCHAR", "order_date": "DATE", "amount": _MONEY}
_TEXT_KEYED = """uuid_keys url_keys chinese_keys distinct_keys ten_keys hot_key presorted_keys
                 reversed_keys crlf all_quoted mostly_null day_first_keys"""
_WIDE = " ".join({0: "id", 17: "key", 38: "amount"}.get(at, f"c{at}") for at in range(40))

# Columns that no query reads are left as text, which costs the peers nothing to skip.
SCHEMAS: dict[str, Schema] = {
    "customers": _schema("customer_id customer_name city country"),
    "orders": _ORDERS,
    "hot_orders": _ORDERS,
    "actions": _schema("user_id brand_id type visit_datetime", type="TINYINT"),
    "words": _schema("text"),
    "clicks": _schema("user_id time url", time="TIMESTAMP"),
    "int64_keys": _keyed("BIGINT"),
    "double_keys": _keyed("DOUBLE"),
    "boolean_keys": _keyed("BOOLEAN"),
    "decimal_keys": _keyed("DECIMAL(38,18)"),
    **{kind: _keyed("VARCHAR") for kind in _TEXT_KEYED.split()},
    "wide": _schema(_WIDE, id="BIGINT", amount="BIGINT"),
    "long_values": _schema("id key text", id="BIGINT"),
    "json_values": _schema("id key text", id="BIGINT"),
    "tpch_lineitem": _schema(
        """l_orderkey l_partkey l_suppkey l_linenumber l_quantity l_extendedprice l_discount l_tax
           l_returnflag l_linestatus l_shipdate l_commitdate l_receiptdate l_shipinstruct
           l_shipmode l_comment""",
        l_quantity="BIGINT",
        l_extendedprice=_MONEY,
        l_discount=_MONEY,
        l_tax=_MONEY,
        l_shipdate="DATE",
    ),
    "tpch_customer": _schema(
        "c_custkey c_name c_address c_nationkey c_phone c_acctbal c_mktsegment c_comment",
        c_custkey="INTEGER",
    ),
    "tpch_orders": _schema(
        """o_orderkey o_custkey o_orderstatus o_totalprice o_orderdate o_orderpriority o_clerk
           o_shippriority o_comment""",
        o_custkey="INTEGER",
    ),
    "h2o_groups": _schema("id1 id2 id3")
    | dict.fromkeys(["id4", "id5", "id6", "v1", "v2"], "INTEGER")
    | {"v3": "DOUBLE"},
    "h2o_left": dict.fromkeys(["id1", "id2", "id3"], "INTEGER")
    | _schema("id4 id5 id6 v1", v1="DOUBLE"),
    "h2o_right": {"id": "INTEGER", "label": "VARCHAR", "v2": "DOUBLE"},
}


class Format(enum.Enum):
    """How a table is stored. The value ends its file's name."""

    CSV = ".csv"
    TEXT = ".txt"
    GZIP = ".csv.gz"
    ZSTD = ".csv.zst"
    PARQUET = ".parquet"
    SMALL_FILES = "-files"


@dataclass(frozen=True)
class Table:
    """A table of tools/generate.cpp. The rows of `words` are its words."""

    kind: str
    rows: int
    format: Format = Format.CSV

    @property
    def schema(self) -> Schema:
        return SCHEMAS[self.kind]

    @property
    def file_name(self) -> str:
        return f"{self.kind}-{self.rows}{self.format.value}"

    def duckdb_scan(self, path: Path) -> str:
        """The SQL that reads this table at `path`, with nothing left to detect."""
        source = sql_text(path / "*.csv" if self.format is Format.SMALL_FILES else path)
        if self.format is Format.PARQUET:
            return f"read_parquet({source})"
        dialect = "header=true, quote='\"', escape='\"'"
        if self.format is Format.TEXT:
            dialect = "header=false, quote='', escape=''"
        return f"read_csv({source}, columns={self.schema}, auto_detect=false, {dialect})"


def sql_text(path: Path) -> str:
    return "'" + str(path).replace("'", "''") + "'"


def files_of(path: Path) -> list[Path]:
    """A file, or the CSV files of a folder in name order."""
    return sorted(path.glob("*.csv")) if path.is_dir() else [path]


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


class TableStore:
    """A folder in which each table is made once and kept."""

    SMALL_FILE_COUNT = 10_000

    def __init__(self, folder: Path, generator: Path) -> None:
        self._folder = folder
        self._generator = generator
        folder.mkdir(parents=True, exist_ok=True)

    def path(self, table: Table) -> Path:
        path = self._folder / table.file_name
        if not path.exists():
            unfinished = path.with_name(f"unfinished-{path.name}")
            remove(unfinished)
            self._make(table, unfinished)
            unfinished.rename(path)
            os.sync()  # or the disk would be busy during the first timings
        return path

    def warm_path(self, table: Table) -> Path:
        """The table's path, after a reading that leaves it in the page cache."""
        path = self.path(table)
        block = bytearray(1 << 18)
        for part in files_of(path):
            with part.open("rb", buffering=0) as file:
                while file.readinto(block):
                    pass
        return path

    def _make(self, table: Table, path: Path) -> None:
        if table.format in {Format.CSV, Format.TEXT}:
            with path.open("wb") as file:
                command = [str(self._generator), table.kind, str(table.rows)]
                subprocess.run(command, stdout=file, check=True)
            return
        plain = Table(table.kind, table.rows)
        if table.format is Format.SMALL_FILES:
            self._split(plain, path)
            return
        with duckdb.connect() as database:  # which takes the format from the extension
            database.execute(
                f"COPY (FROM {plain.duckdb_scan(self.path(plain))}) TO {sql_text(path)}"
            )

    def _split(self, table: Table, folder: Path) -> None:
        folder.mkdir()
        rows_per_file = math.ceil(table.rows / self.SMALL_FILE_COUNT)
        with self.path(table).open("rb") as file:
            header = file.readline()
            for number, lines in enumerate(itertools.batched(file, rows_per_file)):
                (folder / f"{number:05}.csv").write_bytes(header + b"".join(lines))
