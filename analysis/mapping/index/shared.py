"""One saved catalogue for all the workers of a cluster."""

from __future__ import annotations

import mmap
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from linkcrawl.analysis.mapping.index.cache import load_entry, map_file, write_entry
from linkcrawl.analysis.mapping.index.catalogue import Catalogue
from linkcrawl.pipelines.errors import LinkcrawlError

# A text's search touches about a megabyte of the files, and a word or a row a tenth of that.
_TEXTS_AT_ONCE, _CELLS_AT_ONCE = 32, 256

_Asked = TypeVar("_Asked")
_Found = TypeVar("_Found")


class SharedCatalogue:
    """A catalogue for `Reader.map`. Given a shared folder, it travels as a path there."""

    def __init__(self, catalogue: Catalogue, folder: Path | None) -> None:
        self._place: Catalogue | Path = catalogue
        if folder is not None:
            try:
                self._place = Path(tempfile.mkdtemp(prefix="records-", dir=folder))
                write_entry(catalogue, self._place, stamp="")
            except OSError as error:
                raise LinkcrawlError(f"Cannot write the records to {folder}: {error}.") from None
            del catalogue.index, catalogue.key_indexes  # Only the workers search them.

    def open(self) -> Catalogue:
        return _WorkersCatalogue(self._place) if isinstance(self._place, Path) else self._place


class _WorkersCatalogue(Catalogue):
    """Gives back the pages of its files as it goes, since Dask counts them as a worker's memory."""

    def __init__(self, folder: Path) -> None:
        self._files: list[mmap.mmap] = []
        saved = load_entry(folder, "", self._map)
        super().__init__(saved.records, saved.domain.kind)
        self.index, self.key_indexes = saved.index, saved.key_indexes

    def find(self, texts: Sequence[str], limit: int, *, any_word: bool = False) -> list[list[int]]:
        search = partial(super().find, limit=limit, any_word=any_word)
        return self._in_steps(search, texts, _TEXTS_AT_ONCE)

    def frequencies(self, words: Sequence[str]) -> list[int]:
        return self._in_steps(super().frequencies, words, _CELLS_AT_ONCE)

    def names_of(self, rows: Sequence[int]) -> list[list[str]]:
        return self._in_steps(super().names_of, rows, _CELLS_AT_ONCE)

    def _map(self, path: Path) -> mmap.mmap:
        self._files.append(map_file(path))
        return self._files[-1]

    def _in_steps(
        self,
        look_up: Callable[[Sequence[_Asked]], list[_Found]],
        asked: Sequence[_Asked],
        size: int,
    ) -> list[_Found]:
        found = []
        for first in range(0, len(asked), size):
            found += look_up(asked[first : first + size])
            for file in self._files if hasattr(mmap, "MADV_DONTNEED") else ():
                file.madvise(mmap.MADV_DONTNEED)
        return found
