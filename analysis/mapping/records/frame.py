"""A pandas or Polars data frame as a table, without importing either."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Protocol

from linkcrawl.analysis.mapping.records.raw import RawTable

LABEL = "The data frame"


class Frame(Protocol):
    @property
    def columns(self) -> Any: ...


def is_frame(value: object) -> bool:
    return hasattr(value, "columns") and (_is_pandas(value) or hasattr(value, "iter_rows"))


def frame_table(frame: Any) -> RawTable:
    """Blank rows stay, so that a row's number is its place in the frame."""
    rows = partial(frame.itertuples, False, None) if _is_pandas(frame) else frame.iter_rows
    return RawTable(LABEL, [str(name) for name in frame.columns], rows)


def with_columns(frame: Any, columns: Mapping[str, Sequence[object]]) -> Any:
    """A copy of the frame with these columns after its own."""
    if _is_pandas(frame):
        return frame.assign(**columns)
    return frame.hstack(type(frame)(columns))


def _is_pandas(frame: object) -> bool:
    return hasattr(frame, "itertuples")
