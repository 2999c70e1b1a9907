"""One saved catalogue for the command and all the workers of a cluster."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from linkcrawl.analysis.mapping.index.catalogue import Catalogue
from linkcrawl.analysis.mapping.records import TextColumn
from linkcrawl.analysis.sharing.maps import release_pages
from linkcrawl.analysis.sharing.shared import Shared, share
from linkcrawl.pipelines.store import Reader

# A text's search touches about a megabyte of the file, and a word or a row a tenth of that.
_TEXTS_AT_ONCE, _CELLS_AT_ONCE = 32, 256

_Asked = TypeVar("_Asked")
_Found = TypeVar("_Found")


def share_catalogue(reader: Reader, catalogue: Catalogue) -> Shared[Catalogue]:
    """On a cluster, no process holds more of it than its latest look-ups have read."""
    return share(
        reader, catalogue if reader.shared_folder is None else _SparingCatalogue(catalogue)
    )


class _SparingCatalogue(Catalogue):
    """Gives back the pages of its file as it goes."""

    def __init__(self, whole: Catalogue) -> None:
        records = whole.records
        sparing = replace(
            records,
            ids=_SparingColumn(records.ids),
            names=_SparingColumn(records.names),
            aliases=_SparingColumn(records.aliases),
            context={header: _SparingColumn(cells) for header, cells in records.context.items()},
            keys=tuple(key._replace(cells=_SparingColumn(key.cells)) for key in records.keys),
            sites=records.sites and _SparingColumn(records.sites),
        )
        super().__init__(sparing, whole.domain.kind)
        self.index, self.key_indexes = whole.index, whole.key_indexes

    def find(self, texts: Sequence[str], limit: int, *, any_word: bool = False) -> list[list[int]]:
        search = partial(super().find, limit=limit, any_word=any_word)
        return _in_steps(search, texts, _TEXTS_AT_ONCE)

    def frequencies(self, words: Sequence[str]) -> list[int]:
        return _in_steps(super().frequencies, words, _CELLS_AT_ONCE)


class _SparingColumn(TextColumn):
    def __init__(self, whole: TextColumn) -> None:
        super().__init__(whole.array)
        self._reads = 0

    def __getitem__(self, index: int | slice) -> Any:
        self._reads += 1
        if self._reads % _CELLS_AT_ONCE == 0:
            release_pages()
        return super().__getitem__(index)

    def take(self, rows: Sequence[int]) -> list[str]:
        return _in_steps(super().take, rows, _CELLS_AT_ONCE)


def _in_steps(
    look_up: Callable[[Sequence[_Asked]], list[_Found]], asked: Sequence[_Asked], size: int
) -> list[_Found]:
    found = []
    for first in range(0, len(asked), size):
        found += look_up(asked[first : first + size])
        release_pages()
    return found
