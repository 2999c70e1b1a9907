"""An inverted index of names, searched for thousands of texts at once."""

from __future__ import annotations

from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from linkcrawl.analysis.graph.adjacency import Ints, distinct, run_starts, spans
from linkcrawl.analysis.mapping.index.words import Bits, Words, word_keys
from linkcrawl.analysis.sharing.maps import release_pages

# A posting is one integer: 30 bits of a word's hash, 6 for a neighbour's initial, 27 for the name.
_NAME_BITS, _INITIAL_BITS, _HASH_BITS = 27, 6, 30
_NAME_MASK = (1 << _NAME_BITS) - 1
_COST_BITS = 8
_WHOLE_TEXT = 63  # in place of an initial: the hash is of the name's letters or endings
MAX_NAMES = 1 << _NAME_BITS
OPEN_END = "…"  # a text that ends so is cut short, and its first word may have any neighbour

_NAMES_AT_ONCE = 20_000  # so that the arrays of one step stay in the processor's cache
_PAIRS_AT_ONCE = 200_000
# Sites shorten names more often than they add to them, so a letter pair that the name lacks costs
# twice as much as one that the text lacks.
_MISSING_PAIR_COST = 2
# A name this much dearer than a text's cheapest is no rival: about two further words.
COST_SLACK = 16
# Namesakes all tie for the lowest cost, and only context can part them, so they pass the limit.
MAX_NAMESAKES = 500


class Spelling(NamedTuple):
    """What counts as a word of a name."""

    digits: bool = True
    stop_words: frozenset[str] = frozenset()

    def words(self, texts: Any) -> Words:
        return Words.of(texts, digits=self.digits).without(word_keys(sorted(self.stop_words)))


class Hits(NamedTuple):
    """Pairs of a text and a name, by text and then by cost."""

    text: Ints
    cost: Ints
    name: Ints


@dataclass(frozen=True)
class Postings:
    """Each name, filed under each of its words together with the initial of a neighbouring word.

    "Mitchell Wand" is under (mitchell, w) and (wand, m), so "Mitch Wand", "Wand, M." and a slip in
    either word all find it, without reading every other Wand. A 64-bit signature of letter pairs
    then ranks what was found. Building takes O(W log W) for W words. A search reads only its own
    buckets.
    """

    keys: Ints
    signatures: Bits  # by name
    spelling: Spelling

    @classmethod
    def of(cls, names: Any, spelling: Spelling) -> Postings:
        """Index an Arrow string array, whole or in chunks, of fewer than `MAX_NAMES` names."""
        keys = array("q")  # It grows in place, where joining parts would hold them twice.
        signatures = np.zeros(len(names), np.uint64)
        for first in range(0, len(names), _NAMES_AT_ONCE):
            words = spelling.words(names.slice(first, _NAMES_AT_ONCE))
            buckets, owners = _buckets(words)
            keys.frombytes((buckets << _NAME_BITS | owners + first).tobytes())
            signatures[first : first + _NAMES_AT_ONCE] = words.signature
            release_pages()  # The names may be mapped from a file.
        joined = np.frombuffer(keys, np.int64)
        joined.sort()
        return cls(joined, signatures, spelling)

    def search(self, texts: Any, limit: int, *, any_word: bool = False) -> Hits:
        """The `limit` names nearest to each text. `any_word` tries all that share a word."""
        words = self.spelling.words(texts)
        if any_word:
            wide = np.ones(len(words.text), bool)
        else:
            open_ended = pc.ends_with(texts, OPEN_END).to_numpy(zero_copy_only=False)
            wide = open_ended[words.text] & run_starts(words.text)
        buckets, owners = _buckets(words)
        ranges = self._ranges(buckets, 1), self._ranges(_bucket(words.key[wide], 0), _WHOLE_TEXT)
        owners = np.concatenate([owners, words.text[wide]])
        order = np.argsort(owners, kind="stable")
        owners = owners[order]
        begins, ends = (np.concatenate(edges)[order] for edges in zip(*ranges, strict=True))
        found = [
            self._rank(words.signature, owners[part], begins[part], ends[part], limit)
            for part in _batches(owners, ends - begins)
        ]
        return _unpack(np.concatenate([np.zeros(0, np.int64), *found]))

    def frequencies(self, words: list[str]) -> Ints:
        """How many postings each word has: between one and three for each name that holds it."""
        begins, ends = self._ranges(_bucket(word_keys(words), 0), _WHOLE_TEXT)
        return ends - begins

    def _ranges(self, buckets: Ints, width: int) -> tuple[Ints, Ints]:
        return (
            self.keys.searchsorted(buckets << _NAME_BITS),
            self.keys.searchsorted(buckets + width << _NAME_BITS),
        )

    def _rank(self, signatures: Bits, owners: Ints, begins: Ints, ends: Ints, limit: int) -> Ints:
        texts = np.repeat(owners, ends - begins)
        names = self.keys[spans(begins, ends)] & _NAME_MASK
        asked, held = signatures[texts], self.signatures[names]
        cost = np.bitwise_count(asked & ~held) * _MISSING_PAIR_COST
        cost += np.bitwise_count(held & ~asked)
        return _cheapest(Hits(texts, cost.astype(np.int64), names), limit)


def _bucket(hashes: Bits, initials: Ints | int) -> Ints:
    short = (hashes >> np.uint64(64 - _HASH_BITS)).astype(np.int64)
    return short << _INITIAL_BITS | initials


def _buckets(words: Words) -> tuple[Ints, Ints]:
    """The buckets that texts belong in, and the text of each."""
    after, before, leading = words.partners()
    telling = (words.length > 1) | (after == 0)  # an initial alone would file half the table
    whole = distinct(words.text)
    buckets, owners = [_bucket(words.letters[whole], _WHOLE_TEXT)], [whole]
    several = distinct(words.text[telling & (after != 0)])
    buckets.append(_bucket(words.endings[several], _WHOLE_TEXT))
    owners.append(several)
    for initials, wanted in (
        (after, telling),
        (before, telling & (before != after)),
        (leading, telling & (leading != after) & (leading != before)),
    ):
        buckets.append(_bucket(words.key[wanted], initials[wanted]))
        owners.append(words.text[wanted])
    return np.concatenate(buckets), np.concatenate(owners)


def _batches(owners: Ints, sizes: Ints) -> Iterator[slice]:
    """Cut buckets into runs of about `_PAIRS_AT_ONCE` postings, never within one text's."""
    firsts = np.flatnonzero(run_starts(owners))
    before = (np.cumsum(sizes) - sizes)[firsts]
    cuts = [*firsts[run_starts(before // _PAIRS_AT_ONCE)].tolist(), len(owners)]
    return map(slice, cuts, cuts[1:])


def _cheapest(hits: Hits, limit: int) -> Ints:
    """Each text's cheapest distinct names, packed in integers. The hits are sorted by text."""
    text, cost, name = hits
    firsts = np.flatnonzero(run_starts(text))
    lowest = np.repeat(np.minimum.reduceat(cost, firsts), np.diff(firsts, append=len(text)))
    near = np.flatnonzero(cost <= lowest + COST_SLACK)
    packed = distinct((text[near] << _COST_BITS | cost[near]) << _NAME_BITS | name[near])

    text, cost, _ = _unpack(packed)
    firsts = np.flatnonzero(run_starts(text))
    first = np.repeat(firsts, np.diff(firsts, append=len(text)))
    allowed = np.where(cost == cost[first], max(limit, MAX_NAMESAKES), limit)
    return packed[np.arange(len(text)) - first < allowed]


def _unpack(packed: Ints) -> Hits:
    ranked = packed >> _NAME_BITS
    return Hits(ranked >> _COST_BITS, ranked & (1 << _COST_BITS) - 1, packed & _NAME_MASK)
