"""The questions asked of tables of many shapes: jobs/shapes.cpp."""

from dataclasses import replace

import polars as pl

from harness.work import Frames, Query


def _totals(tables: Frames) -> pl.LazyFrame:
    return tables["facts"].group_by("key").agg(pl.len(), pl.sum("amount"), pl.max("id"))


TOTALS = Query(
    "SELECT key, count(*), coalesce(sum(amount), 0)::BIGINT, max(id) FROM facts GROUP BY key",
    _totals,
)
DOUBLE_TOTALS = replace(TOTALS, column_kinds="n")

DAY_FIRST = "%d/%m/%Y"


def _day_first_totals(tables: Frames) -> pl.LazyFrame:
    return _totals({"facts": tables["facts"].with_columns(pl.col("key").str.to_date(DAY_FIRST))})


DAY_FIRST_TOTALS = Query(
    f"""SELECT strptime(key, '{DAY_FIRST}')::DATE, count(*), sum(amount)::BIGINT, max(id)
        FROM facts GROUP BY 1""",
    _day_first_totals,
)


def _sort(tables: Frames) -> pl.LazyFrame:
    return tables["facts"].sort("key", "id")


SORT = Query("SELECT * FROM facts ORDER BY key, id", _sort, ordered=True)
