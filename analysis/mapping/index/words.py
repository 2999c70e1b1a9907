"""Split many texts into words and hash them, all in NumPy."""

from __future__ import annotations

import hashlib
import re
import string
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from anyascii import anyascii
from numpy.typing import NDArray

from linkcrawl.analysis.graph.adjacency import Ints, offsets_of

Bits = NDArray[np.uint64]

_SYMBOLS = string.ascii_lowercase + string.digits
_CODES = 64  # room for the symbols, after 0 for a gap
_DROPPED = 255  # "O'Neil" is one word
_POSITIONS = 32
# Chinese and Korean names are transliterated as capitalised syllables with nothing between.
_SYLLABLE_GAP = re.compile(r"(?<=[a-z])(?=[A-Z])")
# These would be spelled out: "¶" as "P", "™" as "TM", an emoji by its name.
_ORNAMENT = re.compile("[§¶©®™\u2190-\u2bff\U0001f000-\U0001faff]")
SYLLABIC = re.compile("[\u3400-\u9fff\uac00-\ud7af]")


def _noise(label: str, size: int) -> Bits:
    """Fixed random numbers. Saved indexes depend on them, so they come from a standard hash."""
    return np.frombuffer(hashlib.shake_128(label.encode()).digest(8 * size), "<u8")


_AT_POSITION = _noise("position", _POSITIONS * _CODES)
_ANYWHERE = _noise("anywhere", _CODES) * (np.arange(_CODES) > 0)
_PAIR_BIT = np.uint64(1) << _noise("pair", _CODES * _CODES) % np.uint64(64)
_PAIR_BIT[0] = 0


def to_ascii(text: str) -> str:
    """Transliterate accents and other scripts."""
    if text.isascii():
        return text
    plain = anyascii(_ORNAMENT.sub(" ", text))
    return _SYLLABLE_GAP.sub(" ", plain) if SYLLABIC.search(text) else plain


@dataclass(frozen=True)
class Words:
    """The words of some texts, in order, and three summaries of each whole text."""

    text: Ints  # by word: the text that it is in
    key: Bits  # by word: a 64-bit hash
    initial: Ints  # by word: its first symbol, from 1
    length: Ints  # by word
    letters: Bits  # by text: a hash of its letters that ignores their order and spacing
    endings: Bits  # by text: a hash of how its words end, which survives a slip at their start
    signature: Bits  # by text: one of 64 bits for each pair of neighbouring letters

    @classmethod
    def of(cls, texts: Any, *, digits: bool = True) -> Words:
        """Read an Arrow string array. Without `digits`, they count as gaps."""
        codes, text_starts = _codes(texts, digits)
        inside = codes != 0
        edges = np.flatnonzero(inside[1:] != inside[:-1]) + 1
        begins, length = edges[::2], edges[1::2] - edges[::2]
        firsts = np.cumsum(length) - length
        position = np.arange(length.sum()) - np.repeat(firsts, length)
        hashed = _AT_POSITION[position % _POSITIONS * _CODES + codes[inside]]
        pairs = _PAIR_BIT[codes[:-1].astype(np.intp) * _CODES + codes[1:]]
        text = np.searchsorted(text_starts, begins, "right") - 1
        ends = edges[1::2]
        last = [_AT_POSITION[back * _CODES :][codes[ends - back]] for back in (1, 2, 3)]
        endings = np.zeros(len(text_starts), np.uint64)
        np.add.at(endings, text, last[0] * last[1] * last[2] * (length > 1))
        return cls(
            text=text,
            endings=endings,
            key=np.add.reduceat(hashed, firsts),
            initial=codes[begins].astype(np.int64),
            length=length,
            letters=np.add.reduceat(_ANYWHERE[codes], text_starts),
            signature=np.bitwise_or.reduceat(pairs, text_starts),
        )

    def without(self, stop_keys: Bits) -> Words:
        """Leave out these words, except from texts that have no others."""
        if not len(stop_keys):
            return self
        wanted = ~np.isin(self.key, stop_keys)
        wanted |= np.bincount(self.text[wanted], minlength=len(self.letters))[self.text] == 0
        by_word = ("text", "key", "initial", "length")
        return replace(self, **{name: getattr(self, name)[wanted] for name in by_word})

    def partners(self) -> tuple[Ints, Ints, Ints]:
        """For each word, the initials of the next, the previous and the first other word.

        The last word is next to the first. A word that stands alone has 0 for each.
        """
        offsets = offsets_of(self.text, len(self.letters))
        first, last = offsets[self.text], offsets[self.text + 1] - 1
        own = np.arange(len(self.text))
        after = np.where(own == last, first, own + 1)
        before = np.where(own == first, last, own - 1)
        leading = np.where(own == first, after, first)
        accompanied = first != last
        return (
            self.initial[after] * accompanied,
            self.initial[before] * accompanied,
            self.initial[leading] * accompanied,
        )


def word_keys(words: Iterable[str]) -> Bits:
    """The hash of each of these single words."""
    found = Words.of(pa.array(words, pa.large_string()))
    keys = np.zeros(len(found.letters), np.uint64)
    keys[found.text] = found.key
    return keys


def _codes(texts: Any, digits: bool) -> tuple[NDArray[np.uint8], Ints]:
    """A code for each symbol of the texts, a gap around each text, and where each begins."""
    if not len(texts):
        return np.zeros(1, np.uint8), np.zeros(0, np.int64)
    texts = texts.cast(pa.large_string())
    texts = texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts
    foreign = pc.invert(pc.string_is_ascii(texts))
    plain = pa.array(map(to_ascii, texts.filter(foreign).to_pylist()), pa.large_string())
    texts = pc.replace_with_mask(texts, foreign, plain)
    gap, nothing = (pa.scalar(text, pa.large_string()) for text in (" ", ""))
    texts = pc.binary_join_element_wise(gap, texts, gap, nothing)
    _, offset_buffer, data = texts.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64, len(texts) + 1)
    codes = _code_table(digits)[np.frombuffer(data, np.uint8, offsets[-1])]
    dropped = np.flatnonzero(codes == _DROPPED)
    return np.delete(codes, dropped), offsets[:-1] - np.searchsorted(dropped, offsets[:-1])


def _code_table(digits: bool) -> NDArray[np.uint8]:
    table = np.zeros(256, np.uint8)
    for code, symbol in enumerate(_SYMBOLS if digits else string.ascii_lowercase, 1):
        table[[ord(symbol), ord(symbol.upper())]] = code
    table[ord("'")] = _DROPPED
    return table
