"""The classes that Spark calls."""

import dataclasses
import os
import sys
from collections.abc import Iterator
from typing import Any

from pyspark.sql.datasource import DataSource, DataSourceReader, InputPartition
from pyspark.sql.pandas.types import from_arrow_schema

from .._errors import Error
from ._batches import read_run
from ._conditions import may_hold, window_of
from ._plan import Window, prune_by_time, share_out
from ._table import Table, describe


class _Reader(DataSourceReader):
    def __init__(self, table: Table):
        self.table = table
        self.window = Window()

    def partitions(self) -> list[Any]:
        table = self.table
        shares = share_out(table.job, table.captures, self.window, table.partition_samples)
        return [InputPartition(runs) for runs in shares or [[]]]

    def read(self, partition: Any) -> Iterator[Any]:
        for run in partition.value:
            yield from read_run(self.table.job, run, self.table.schema, self.table.properties)

    def __getstate__(self) -> dict[str, object]:
        """Executors get their own captures with their partitions, and no others."""
        return {"table": dataclasses.replace(self.table, captures=[]), "window": self.window}


class _PruningReader(_Reader):
    def pushFilters(self, filters: list[Any]) -> list[Any]:
        """Only prunes: Spark applies every filter to the rows that are left."""
        table = self.table
        captures = [
            capture
            for capture in table.captures
            if all(may_hold(each, capture.properties, table.properties) for each in filters)
        ]
        for condition in filters:
            self.window = self.window.within(window_of(condition))
        if self.window != Window():
            captures = prune_by_time(table.job, captures, self.window)
        self.table = dataclasses.replace(table, captures=captures)
        if len(captures) < len(table.captures) or self.window != Window():
            print(
                f"stackreel: the query's filters leave {len(captures)} of {len(table.captures)} "
                "captures. Spark 4.1 keeps that for later queries on the same DataFrame, so "
                "load() it again for each",
                file=sys.stderr,
            )
        return filters


class Source(DataSource):
    """Takes `per`, `columns`, `partition_samples`, and the command's filters and input options."""

    _table: Table | None = None

    @classmethod
    def name(cls) -> str:
        return "stackreel"

    def schema(self) -> Any:
        self._table = self._table or describe(self.options)
        return from_arrow_schema(self._table.schema)

    def reader(self, schema: Any) -> _Reader:
        if schema.simpleString() != self.schema().simpleString() or not self._table:
            raise Error("the source has a schema of its own; the option columns chooses from it")
        # With pushdown off, Spark refuses a reader that has pushFilters. Only the caller shows it.
        is_pushing = "pushdown" in os.path.basename(sys._getframe(1).f_code.co_filename)
        return (_PruningReader if is_pushing else _Reader)(self._table)
