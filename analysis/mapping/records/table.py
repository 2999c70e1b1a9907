"""The user's records in memory, a column at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast, overload

import numpy as np
import pyarrow as pa
from pyarrow import compute

from linkcrawl.analysis.mapping.keys.recognition import asked_type
from linkcrawl.analysis.mapping.records.cells import column_text
from linkcrawl.analysis.mapping.records.roles import is_maker
from linkcrawl.pipelines.errors import InputError

_DUPLICATES_NAMED = 5
# How many cells become Python strings at once while a column is iterated.
_SLICE = 65_536
_KEY_SAMPLE = 1_000


class TextColumn(Sequence[str]):
    """Strings in one Arrow buffer: 8 bytes a cell beside the text, where a list takes 57."""

    def __init__(self, cells: Iterable[str] | pa.Array | pa.ChunkedArray = ()) -> None:
        if isinstance(cells, pa.ChunkedArray):
            cells = cells.combine_chunks()
        if not isinstance(cells, pa.Array):
            cells = pa.array(cells, pa.large_string())
        self.array: Any = cells.cast(pa.large_string())  # a LargeStringArray without nulls

    def __len__(self) -> int:
        return len(self.array)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> Any:
        cells = self.array[index]
        return cells.to_pylist() if isinstance(index, slice) else cells.as_py()

    def __iter__(self) -> Iterator[str]:
        for start in range(0, len(self), _SLICE):
            yield from self[start : start + _SLICE]

    def take(self, rows: Sequence[int]) -> list[str]:
        cells: list[str] = self.array.take(pa.array(rows, pa.int64())).to_pylist()
        return cells

    def sample(self, most: int) -> list[str]:
        """Cells from all over the column."""
        return self.take(range(0, len(self), len(self) // most + 1))

    def distinct(self) -> TextColumn:
        return TextColumn(self.array.unique())

    def filled(self) -> TextColumn:
        return TextColumn(self.array.filter(compute.not_equal(self.array, "")))


class KeyColumn(NamedTuple):
    header: str
    type: str  # a key of `KEY_TYPES`
    cells: TextColumn

    @classmethod
    def of(cls, header: str, cells: TextColumn, key_type: str | None = None) -> KeyColumn:
        """Without `key_type`, the header and the values tell it."""
        return cls(
            header, key_type or asked_type(header, cells.filled().sample(_KEY_SAMPLE)), cells
        )


@dataclass(frozen=True)
class Records:
    """Columns of equal length. Cells are trimmed text, and "" where there is no value."""

    ids: TextColumn  # distinct, never empty
    names: TextColumn
    aliases: TextColumn  # a record's other names, joined by ALIAS_SEPARATOR
    context: Mapping[str, TextColumn] = field(default_factory=dict)
    column: str = "name"  # the header of `names`
    notes: tuple[str, ...] = ()  # sentences on what was guessed or left out while reading
    keys: tuple[KeyColumn, ...] = ()
    sites: TextColumn | None = None  # the site that each row is tied to
    headers: tuple[str, ...] = ()  # all the table's, which tell what kind of records it holds

    @classmethod
    def of(
        cls,
        names: Iterable[object],
        *,
        ids: Iterable[object] | None = None,
        aliases: Iterable[object] | None = None,
        context: Mapping[str, Iterable[object]] | None = None,
        keys: Mapping[str, Iterable[object]] | None = None,
    ) -> Records:
        """Records from lists, or from the columns of a data frame. Every cell becomes text.

        Rows without a name are left out. Without `ids`, a record's id is its row number, from 1.
        """
        all_names = _column("names", names)
        size = len(all_names)
        has_name = compute.not_equal(all_names, "")
        named = TextColumn(all_names.filter(has_name))
        if not named:
            raise InputError("Records.of was given no names.")

        def kept(label: str, cells: Iterable[object]) -> TextColumn:
            column = _column(label, cells)
            if len(column) != size:
                raise InputError(
                    f"Records.of needs one cell for each name: `names` has {size:,}, "
                    f"and `{label}` has {len(column):,}."
                )
            return TextColumn(column.filter(has_name))

        context, keys = _by_name("context", context, "city"), _by_name("keys", keys, "isbn")
        records = cls(
            kept("ids", map(str, range(1, size + 1)) if ids is None else ids),
            named,
            kept("aliases", [""] * size if aliases is None else aliases),
            {name: kept(name, cells) for name, cells in context.items()},
            notes=(left_out(size - len(named)),) if len(named) < size else (),
            keys=tuple(KeyColumn.of(name, kept(name, cells)) for name, cells in keys.items()),
            headers=(*context, *keys),
        )
        if ids is not None:
            check_ids(records, "`ids`", "leave out `ids` to number the records")
        return records

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def makers(self) -> TextColumn | None:
        """The column of context that names each product's brand, if there is one."""
        return next((cells for header, cells in self.context.items() if is_maker(header)), None)

    def context_of(self, row: int) -> str:
        return ", ".join(filter(None, (cells[row] for cells in self.context.values())))


def _by_name(label: str, columns: Any, example: str) -> dict[str, Iterable[object]]:
    if columns is not None and not hasattr(columns, "items"):
        raise InputError(f'Records.of takes `{label}` as columns by name: {{"{example}": [...]}}.')
    return {} if columns is None else dict(columns.items())


def _column(label: str, cells: Any) -> Any:
    is_table = isinstance(cells, Mapping) or len(getattr(cells, "shape", ())) > 1
    if is_table or isinstance(cells, str | bytes) or not isinstance(cells, Iterable):
        raise InputError(
            f"Records.of takes `{label}` as a list or one column, not {type(cells).__name__}."
        )
    is_arrow = isinstance(cells, pa.Array | pa.ChunkedArray)
    values = cast("Any", cells).to_pylist() if is_arrow else list(cells)
    return pa.array(column_text(values), pa.large_string())


def left_out(nameless: int) -> str:
    return f"Left out {nameless:,} {'row' if nameless == 1 else 'rows'} without a name."


def check_ids(records: Records, place: str, way_out: str) -> None:
    """Refuse blank and repeated ids. `way_out` is what else the user could do."""
    blank = compute.index(records.ids.array, "").as_py()
    if blank >= 0:
        raise InputError(
            f"{place} is empty for {records.names[blank]!r}. Every record needs an id: fill it in, "
            f"or {way_out}."
        )
    # Sorting hashes takes a tenth of the memory that a set of the ids would.
    hashes = np.fromiter(map(hash, records.ids), np.int64, len(records))
    ordered = np.sort(hashes)
    suspects = np.flatnonzero(np.isin(hashes, ordered[1:][ordered[1:] == ordered[:-1]]))
    rows_of: dict[str, list[int]] = {}
    for row in suspects.tolist():
        rows_of.setdefault(records.ids[row], []).append(row)
    repeated = [(id_, rows) for id_, rows in rows_of.items() if len(rows) > 1]
    if repeated:
        named = "; ".join(
            f"{id_!r} ({records.names[rows[0]]} and {records.names[rows[1]]})"
            for id_, rows in repeated[:_DUPLICATES_NAMED]
        )
        more = len(repeated) - _DUPLICATES_NAMED
        raise InputError(
            f"{place} has duplicate ids: {named}{f'; and {more:,} more' if more > 0 else ''}. "
            f"Make them distinct, or {way_out}."
        )
