"""The user's records together with the indexes of their names and keys."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linkcrawl.analysis.graph.adjacency import Ints, offsets_of
from linkcrawl.analysis.mapping.domains.choice import AUTO, domain_of
from linkcrawl.analysis.mapping.domains.domain import Name
from linkcrawl.analysis.mapping.index.postings import MAX_NAMES, Postings
from linkcrawl.analysis.mapping.keys.index import KeyIndex
from linkcrawl.analysis.mapping.keys.types import KEY_TYPES
from linkcrawl.analysis.mapping.records import ALIAS_SEPARATOR, Records
from linkcrawl.pipelines.errors import InputError


class Catalogue:
    """Finds the records whose name or alias is near a text."""

    def __init__(self, records: Records, kind: str = AUTO) -> None:
        self.records = records
        self.domain = domain_of(kind, records.names, records.column, records.headers)

    @cached_property
    def index(self) -> tuple[Postings, Ints]:
        """The index of all spellings, and the row that each belongs to."""
        spellings, rows = zip(*self._spellings(), strict=True)
        if (size := sum(map(len, rows))) >= MAX_NAMES:
            raise InputError(f"The table has {size:,} names; at most {MAX_NAMES:,} can be indexed.")
        return Postings.of(pa.chunked_array(spellings), self.domain.spelling), np.concatenate(rows)

    @cached_property
    def key_indexes(self) -> dict[str, KeyIndex]:
        """By the column's header."""
        return {
            key.header: KeyIndex.of(key.cells, KEY_TYPES[key.type]) for key in self.records.keys
        }

    def find(self, texts: Sequence[str], limit: int, *, any_word: bool = False) -> list[list[int]]:
        """For each text, the rows of the nearest records."""
        postings, rows = self.index
        hits = postings.search(pa.array(texts, pa.large_string()), limit, any_word=any_word)
        offsets, found = offsets_of(hits.text, len(texts)).tolist(), rows[hits.name].tolist()
        return [list(dict.fromkeys(found[offsets[n] : offsets[n + 1]])) for n in range(len(texts))]

    def frequencies(self, words: Sequence[str]) -> list[int]:
        """How common each word is in the names."""
        counts: list[int] = self.index[0].frequencies(list(words)).tolist()
        return counts

    def names_of(self, rows: Sequence[int]) -> list[list[str]]:
        """Each record's name and then its aliases."""
        names, aliases = self.records.names.take(rows), self.records.aliases.take(rows)
        return [
            [name, *others.split(ALIAS_SEPARATOR)] if others else [name]
            for name, others in zip(names, aliases, strict=True)
        ]

    def spellings_of(self, rows: Sequence[int]) -> list[list[Name]]:
        """Each record's names as the domain reads them."""
        column = self.records.makers
        makers = [""] * len(rows) if column is None else column.take(rows)
        return [
            [held for name in names for held in self.domain.parse(name, maker) if held.words]
            for names, maker in zip(self.names_of(rows), makers, strict=True)
        ]

    def rows_of(self, ids: Sequence[str]) -> dict[str, int]:
        """The row of each id that the table has."""
        known = self.records.ids.array
        rows = pc.indices_nonzero(pc.is_in(known, pa.array(ids, pa.large_string())))
        return dict(zip(known.take(rows).to_pylist(), rows.to_pylist(), strict=True))

    def _spellings(self) -> Iterator[tuple[Any, Ints]]:
        """Arrow arrays of names, of aliases and of their other forms, each with its rows."""
        records = self.records
        aliased = pc.indices_nonzero(pc.not_equal(records.aliases.array, ""))
        aliases = pc.split_pattern(records.aliases.array.take(aliased), ALIAS_SEPARATOR)
        alias_rows = aliased.take(pc.list_parent_indices(aliases)).to_numpy().astype(np.int32)
        every_row = np.arange(len(records), dtype=np.int32)
        for names, rows in (records.names.array, every_row), (pc.list_flatten(aliases), alias_rows):
            yield names, rows
            makers = None if records.makers is None else records.makers.array.take(rows)
            for forms in self.domain.index_forms(names, makers) if len(rows) else ():
                yield forms.drop_null(), rows[forms.is_valid().to_numpy(zero_copy_only=False)]
