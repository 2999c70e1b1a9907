"""Find the rows that hold a key."""

from __future__ import annotations

from array import array
from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from linkcrawl.analysis.graph.adjacency import Ints
from linkcrawl.analysis.mapping.keys.recognition import keys_in_cell
from linkcrawl.analysis.mapping.keys.types import KeyType

MAX_ROWS = 8  # a value that more rows share is a placeholder, or their employer's


class KeyIndex(NamedTuple):
    """One column's keys as sorted 64-bit hashes, each with its row: 12 bytes a key."""

    hashes: Ints
    rows: Ints

    @classmethod
    def of(cls, cells: Iterable[str], key_type: KeyType) -> KeyIndex:
        hashes, rows = array("Q"), array("i")
        for row, cell in enumerate(cells):
            for key in set(keys_in_cell(cell, key_type)) if cell else ():
                hashes.append(_hash(key))
                rows.append(row)
        order = np.argsort(np.asarray(hashes), kind="stable")
        return cls(np.asarray(hashes)[order], np.asarray(rows)[order])

    def rows_of(self, keys: Collection[str]) -> dict[str, tuple[int, ...]]:
        """The rows of each key that the column has."""
        asked = np.fromiter(map(_hash, keys), np.uint64, len(keys))
        begins, ends = (
            self.hashes.searchsorted(asked, side).tolist() for side in ("left", "right")
        )
        return {
            key: tuple(self.rows[begin:end].tolist())
            for key, begin, end in zip(keys, begins, ends, strict=True)
            if 0 < end - begin <= MAX_ROWS
        }


def _hash(key: str) -> int:
    return xxh3_64_intdigest(key.encode("utf-8", "replace"))
