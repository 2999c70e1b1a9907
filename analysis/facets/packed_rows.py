"""A long table of rows, kept compressed and unpacked a run at a time."""

from __future__ import annotations

import pickle
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from operator import eq
from typing import Final, overload

from linkcrawl.pipelines.results import AttributeRow
from linkcrawl.pipelines.store.serialisation import compress, unpack

# Enough for the evidence to repeat, and few enough to unpack for the sake of one item's rows.
_RUN: Final = 1024
_row_of: Final = partial(tuple.__new__, AttributeRow)  # `_make`, less its Python frame


class PackedRows(Sequence[AttributeRow]):
    """It only grows. A row takes some 15 bytes, where a list of rows takes 200 for each."""

    def __init__(self) -> None:
        self._runs: list[bytes] = []
        self._tail: list[AttributeRow] = []

    def extend(self, rows: Iterable[AttributeRow]) -> None:
        self._tail += rows
        while len(self._tail) >= _RUN:
            columns = list(zip(*self._tail[:_RUN], strict=True))
            self._runs.append(compress(pickle.dumps(columns)))
            del self._tail[:_RUN]

    def __len__(self) -> int:
        return _RUN * len(self._runs) + len(self._tail)

    def __iter__(self) -> Iterator[AttributeRow]:
        return self._from(0)

    @overload
    def __getitem__(self, index: int) -> AttributeRow: ...
    @overload
    def __getitem__(self, index: slice) -> list[AttributeRow]: ...
    def __getitem__(self, index: int | slice) -> AttributeRow | list[AttributeRow]:
        wanted = range(len(self))[index]
        if isinstance(wanted, int):
            return self._run(wanted // _RUN)[wanted % _RUN]
        if not wanted or wanted.step != 1:
            return list(self)[index] if wanted else []
        first, skipped = divmod(wanted.start, _RUN)
        return list(islice(self._from(first), skipped, skipped + len(wanted)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PackedRows | list):
            return NotImplemented
        return len(self) == len(other) and all(map(eq, self, other))

    def _from(self, number: int) -> Iterator[AttributeRow]:
        return chain.from_iterable(map(self._run, range(number, len(self._runs) + 1)))

    def _run(self, number: int) -> list[AttributeRow]:
        if number == len(self._runs):
            return self._tail
        return list(map(_row_of, zip(*pickle.loads(unpack(self._runs[number])), strict=True)))
