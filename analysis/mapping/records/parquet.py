"""Parquet files."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa

from linkcrawl.analysis.mapping.records.input_file import FORMAT_ADVICE, InputFile
from linkcrawl.analysis.mapping.records.raw import RawTable, Row
from linkcrawl.pipelines.errors import InputError

_BATCH_ROWS = 16_384


def parquet_table(file: InputFile) -> RawTable:
    def rows() -> Iterator[Row]:
        with _opened(file) as parquet:
            for batch in parquet.iter_batches(_BATCH_ROWS):
                blank = (None,) * batch.num_columns
                columns = map(_values, batch.columns)
                yield from filter(blank.__ne__, zip(*columns, strict=True))

    with _opened(file) as parquet:
        return RawTable(file.label, parquet.schema_arrow.names, rows)


def _values(column: Any) -> Any:
    """Times that Python cannot hold, finer than a microsecond or past 9999, come as text."""
    try:
        return column.cast(_with_times(column.type, _in_microseconds)).to_pylist()
    except (ValueError, OverflowError):
        return column.cast(_with_times(column.type, lambda _: pa.string())).to_pylist()


def _with_times(kind: Any, replace: Callable[[Any], Any]) -> Any:
    """A column's type, with each type of date or time in it replaced."""
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_with_times(field.type, replace)) for field in kind])
    if pa.types.is_map(kind):
        return pa.map_(kind.key_type, _with_times(kind.item_type, replace))
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        return pa.large_list(_with_times(kind.value_type, replace))
    return replace(kind) if pa.types.is_temporal(kind) else kind


def _in_microseconds(kind: Any) -> Any:
    if pa.types.is_timestamp(kind):
        return pa.timestamp("us", kind.tz)
    if pa.types.is_duration(kind):
        return pa.duration("us")
    return pa.time64("us") if pa.types.is_time64(kind) else kind


@contextmanager
def _opened(file: InputFile) -> Iterator[Any]:
    from pyarrow.parquet import ParquetFile

    with file.open() as stream:
        try:
            yield ParquetFile(stream)
        except (pa.ArrowException, ValueError, OverflowError) as error:
            raise InputError(
                f"{file.label} is not a readable Parquet file ({error}). {FORMAT_ADVICE}"
            ) from error
