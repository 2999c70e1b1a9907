"""Parquet files."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa

from linkcrawl.analysis.mapping.records.opening import InputFile
from linkcrawl.analysis.mapping.records.raw import RawTable, Row
from linkcrawl.pipelines.errors import InputError

_BATCH_ROWS = 16_384


def parquet_table(file: InputFile) -> RawTable:
    def rows() -> Iterator[Row]:
        with _opened(file) as parquet:
            for batch in parquet.iter_batches(_BATCH_ROWS):
                blank = (None,) * batch.num_columns
                columns = (column.to_pylist() for column in batch.columns)
                yield from filter(blank.__ne__, zip(*columns, strict=True))

    with _opened(file) as parquet:
        return RawTable(file.label, parquet.schema_arrow.names, rows)


@contextmanager
def _opened(file: InputFile) -> Iterator[Any]:
    from pyarrow.parquet import ParquetFile

    with file.open() as stream:
        try:
            yield ParquetFile(stream)
        except (pa.ArrowException, ValueError, OverflowError) as error:
            raise InputError(f"{file.label} is not a readable Parquet file: {error}") from error
