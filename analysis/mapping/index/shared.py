"""One saved catalogue for the command and all the workers of a cluster."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

from linkcrawl.analysis.mapping.index.catalogue import Catalogue
from linkcrawl.analysis.mapping.index.postings import Postings
from linkcrawl.analysis.mapping.records import Records, RecordSource, TextColumn, load_records
from linkcrawl.analysis.sharing.maps import release_pages
from linkcrawl.analysis.sharing.shared import Shared, share
from linkcrawl.analysis.sharing.swept import Swept
from linkcrawl.pipelines.store import Reader

_CELLS_AT_ONCE = 128  # Reading one maps about 100 kB of the file.


def load_shared(reader: Reader, source: RecordSource) -> Records:
    """On a cluster they are mapped from a file, which leaves room to build their index."""
    return share(reader, load_records(source)).load(reader)


def share_catalogue(reader: Reader, catalogue: Catalogue) -> Shared[Catalogue]:
    """On a cluster, no process holds more of it than its latest look-ups have read."""
    return share(reader, catalogue if reader.shared_folder is None else _sparing(catalogue))


def _sparing(whole: Catalogue) -> Catalogue:
    """The same catalogue, which gives back the pages of its file as it goes."""
    records = replace(
        whole.records,
        ids=_SparingColumn(whole.records.ids),
        names=_SparingColumn(whole.records.names),
        aliases=_SparingColumn(whole.records.aliases),
        context={header: _SparingColumn(c) for header, c in whole.records.context.items()},
        keys=tuple(key._replace(cells=_SparingColumn(key.cells)) for key in whole.records.keys),
        sites=whole.records.sites and _SparingColumn(whole.records.sites),
    )
    postings, rows = whole.index
    keys, signatures, rows = (
        cast("Any", Swept(numbers)) for numbers in (postings.keys, postings.signatures, rows)
    )
    catalogue = Catalogue(records, whole.domain.kind)
    catalogue.index = Postings(keys, signatures, postings.spelling), rows
    catalogue.key_indexes = whole.key_indexes
    return catalogue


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
        cells = []
        for first in range(0, len(rows), _CELLS_AT_ONCE):
            cells += super().take(rows[first : first + _CELLS_AT_ONCE])
            release_pages()
        return cells
