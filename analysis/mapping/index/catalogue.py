"""The user's records together with the index of their names."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linkcrawl.analysis.graph.adjacency import Ints, offsets_of
from linkcrawl.analysis.mapping.index.postings import MAX_NAMES, Hits, Postings, Spelling, merge
from linkcrawl.analysis.mapping.names.kinds import COMPARERS, kind_of
from linkcrawl.analysis.mapping.records import ALIAS_SEPARATOR, Records
from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.store import Reader

# On a cluster, a worker indexes at most this many names at a time: about 100 MB.
_NAMES_PER_SHARD = 1_000_000


class Found(NamedTuple):
    records: list[list[int]]  # for each text, the rows of the nearest records
    frequencies: dict[str, int]


class _Request(NamedTuple):
    texts: Any
    words: list[str]
    limit: int
    any_word: bool


class Catalogue:
    """Finds the records whose name or alias is near a text."""

    def __init__(self, records: Records, kind: str = "auto") -> None:
        self.records = records
        self.comparer = COMPARERS[
            kind_of(records.names, records.column, records.context) if kind == "auto" else kind
        ]

    @cached_property
    def index(self) -> tuple[Postings, Ints]:
        """The index of all spellings, and the row that each belongs to."""
        spellings, rows = self._spellings()
        return Postings.of(spellings, self.comparer.spelling), rows

    def find(
        self,
        texts: Sequence[str],
        limit: int,
        *,
        words: Sequence[str] = (),
        any_word: bool = False,
        reader: Reader | None = None,
    ) -> Found:
        """Look up texts, and count words. If the reader has a cluster, its workers do that."""
        request = _Request(pa.array(texts, pa.large_string()), list(words), limit, any_word)
        if reader is not None and reader.workers > 1:
            hits, counts, rows = self._search_in_shards(request, reader)
        else:
            postings, rows = self.index
            hits, counts = _search(postings, request)
        offsets, found = offsets_of(hits.text, len(texts)).tolist(), rows[hits.name].tolist()
        return Found(
            [list(dict.fromkeys(found[offsets[n] : offsets[n + 1]])) for n in range(len(texts))],
            dict(zip(words, counts.tolist(), strict=True)),
        )

    def names_of(self, rows: Sequence[int]) -> list[list[str]]:
        """Each record's name and then its aliases."""
        wanted = pa.array(rows, pa.int64())
        names = self.records.names.array.take(wanted).to_pylist()
        aliases = self.records.aliases.array.take(wanted).to_pylist()
        return [
            [name, *others.split(ALIAS_SEPARATOR)] if others else [name]
            for name, others in zip(names, aliases, strict=True)
        ]

    def rows_of(self, ids: Sequence[str]) -> dict[str, int]:
        """The row of each id that the table has."""
        known = self.records.ids.array
        rows = pc.indices_nonzero(pc.is_in(known, pa.array(ids, pa.large_string())))
        return dict(zip(known.take(rows).to_pylist(), rows.to_pylist(), strict=True))

    def _spellings(self) -> tuple[Any, Ints]:
        aliased = pc.indices_nonzero(pc.not_equal(self.records.aliases.array, ""))
        aliases = pc.split_pattern(self.records.aliases.array.take(aliased), ALIAS_SEPARATOR)
        alias_rows = aliased.take(pc.list_parent_indices(aliases)).to_numpy().astype(np.int32)
        spellings = pa.concat_arrays([self.records.names.array, pc.list_flatten(aliases)])
        rows = np.concatenate([np.arange(len(self.records), dtype=np.int32), alias_rows])
        if (short := self.comparer.short_forms(spellings)) is not None:
            has_one = short.is_valid().to_numpy(zero_copy_only=False)
            spellings = pa.concat_arrays([spellings, short.drop_null()])
            rows = np.concatenate([rows, rows[has_one]])
        if len(rows) >= MAX_NAMES:
            raise InputError(
                f"The table has {len(rows):,} names; at most {MAX_NAMES:,} can be indexed."
            )
        return spellings, rows

    def _search_in_shards(self, request: _Request, reader: Reader) -> tuple[Hits, Ints, Ints]:
        spellings, rows = self._spellings()
        size = max(1, min(_NAMES_PER_SHARD, -(-len(rows) // reader.workers)))
        firsts = range(0, max(len(rows), 1), size)
        # A slice is copied, or it would travel with the buffer of the whole column.
        shards = (pa.concat_arrays([spellings.slice(first, size)]) for first in firsts)
        task = partial(_search_shard, request=request, spelling=self.comparer.spelling)
        parts, counts = [], np.zeros(len(request.words), np.int64)
        for first, (hits, shard_counts) in zip(firsts, reader.map(task, shards), strict=True):
            parts.append(hits._replace(name=hits.name + first))
            counts += shard_counts
        return merge(parts, request.limit), counts, rows


def _search(postings: Postings, request: _Request) -> tuple[Hits, Ints]:
    hits = postings.search(request.texts, request.limit, any_word=request.any_word)
    return hits, postings.frequencies(request.words)


def _search_shard(
    _: Reader, names: Any, *, request: _Request, spelling: Spelling
) -> tuple[Hits, Ints]:
    return _search(Postings.of(names, spelling), request)
