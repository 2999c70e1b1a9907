"""Products, whose names are a maker, a model and some words, in any order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, repeat, zip_longest
from math import prod
from typing import Any

import pyarrow as pa
from rapidfuzz.distance import OSA, LCSseq

from linkcrawl.analysis.mapping.domains.domain import (
    CONFLICT,
    MIN_TELLING_LETTERS,
    SAME_NAME,
    Domain,
    Frequencies,
    Name,
    fold,
)
from linkcrawl.analysis.mapping.domains.fields import read_fields
from linkcrawl.analysis.mapping.domains.product_reading import (
    has_digit,
    is_measure,
    product_words,
    read_products,
    record_products,
    uninverted,
)
from linkcrawl.analysis.mapping.index.postings import Spelling

OTHER_SPACING = 1 / 4  # of an exact fit, since a shop may sell both "B210" and "B-210"
# A product's siblings share most of its name, so a near fit gains little from a long one.
NEAR_FIT = 4 * SAME_NAME
# Factors of those odds.
OTHER_ORDER = 1 / 2
RESPELLED = 1 / 4  # for each word with a slip, a plural or an abbreviation
# For words that only one name has:
LEADING_WORDS = 1 / 6  # a maker or a range, all together
MAYBE_ANOTHER_MAKER = 1 / 60  # and again, where the table gives a maker that they are not
MEASURE = 1 / 8  # "128 GB", where the other name gives no size
SITE_WORD = 1 / 4  # after the name, and one that the table never uses to tell its records apart
WORD_BESIDE_MODEL = 1 / 3  # any word, where a model number agrees
OTHER_WORD = 1 / 400  # "Slim": the page must confirm it
MODEL_LEFT_OUT = 1 / 800  # a number, or a word such as "Pro", that the site does not give
MAX_LEADING_WORDS = 3
MIN_MODEL_LENGTH = 4  # "X200" is one product's; "A5" is many makers'
MIN_SLIP_LENGTH = 6
MIN_ABBREVIATION = 3

_VARIANTS = frozenset(
    "pro max plus lite mini ultra air neo prime edge se fe xl xs ii iii iv for".split()
)
_Words = tuple[str, ...]


class Products(Domain):
    """Any order and spacing, with or without the maker. Model numbers and sizes must agree."""

    kind = "product"
    label = "names of products"
    spelling = Spelling()
    prefers_own_site = False
    has_makers = True

    def read(self, text: str) -> Sequence[Name]:
        """Of readings with the same words, the first has the trust that brackets deserve."""
        names: dict[_Words, Name] = {}
        for name in read_fields(text, read_products):
            names.setdefault(name.words, name)
        return list(names.values())

    def parse(self, name: str, maker: str = "") -> Sequence[Name]:
        return record_products(name, maker)

    def is_written_in(self, name: Name, words: str) -> bool:
        """In any order, unless a variant is at stake: every page names the other models too."""
        if not _VARIANTS.isdisjoint(name.words):
            return super().is_written_in(name, words)
        return all(f" {word} " in words for word in name.words)

    def queries(self, name: Name) -> list[str]:
        """The name, and the name less a first word that may be the maker's."""
        return [" ".join(name.words[skipped:]) for skipped in range(min(len(name.words), 2))]

    def index_forms(self, names: Any, makers: Any) -> Iterator[Any]:
        """Each reading, with its maker and without."""
        brands = repeat("") if makers is None else makers.to_pylist()
        forms = map(_index_forms, names.to_pylist(), brands)
        return (pa.array(column, pa.large_string()) for column in zip_longest(*forms))

    def odds(self, seen: Name, held: Name, frequencies: Frequencies) -> float:
        a, b = (_without_maker(name, held.mark) for name in (seen, held))
        if _squashed(a) in (_squashed(b), _squashed(_without_maker(uninverted(held), held.mark))):
            return self.exact_odds(seen) * (1 if _spaced_alike(seen, held) else OTHER_SPACING)
        other_maker = bool(held.mark) and a == seen.words
        odds = _near_fit(_joined_like(a, b), _joined_like(b, a), other_maker, frequencies)
        if odds <= 0 and (later := _from_maker_on(seen, held.mark)) != seen:
            return max(self.odds(later, held, frequencies) * LEADING_WORDS, 0) or odds
        return odds


def _near_fit(a: _Words, b: _Words, other_maker: bool, frequencies: Frequencies) -> float:
    """`a` is the site's. With `other_maker`, the record has a maker that the site does not name."""
    if set(a).isdisjoint(b):
        return 0.0
    only_a, only_b, respelled = _differences(a, b)
    shared = [word for word in a if word not in only_a]
    if not shared or all(map(is_measure, shared)):
        return 0.0
    same_model = any(map(_is_model, shared))
    # "9 Pro" is many makers' and many ranges'.
    is_bare = all(map(_is_code, shared)) and (other_maker or not same_model)
    extra = [word for word in (*only_a, *only_b) if not is_measure(word)]
    if _conflict(only_a, only_b) or (
        is_bare and (extra or shared != [word for word in b if word not in only_b])
    ):
        return CONFLICT if 2 * len(shared) >= min(len(a), len(b)) else 0.0
    if a[0] in only_a and b[0] in only_b and not same_model:
        return 0.0  # two makers, or two ranges
    odds = (NEAR_FIT if len(shared) > 1 or same_model else SAME_NAME / 4) * RESPELLED**respelled
    if not only_a and not only_b:
        return odds * OTHER_ORDER
    if other_maker and a[0] in only_a and not same_model:
        odds *= MAYBE_ANOTHER_MAKER
    odds *= _left_over(a, only_a, same_model, frequencies)
    return odds * _left_over(b, only_b, same_model, None)


def _index_forms(text: str, maker: str) -> list[str]:
    bare = (" ".join(_without_maker(name, name.mark)) for name in record_products(text, maker))
    return list(dict.fromkeys(form for b in bare for form in (b, f"{maker} {b}".strip())))


@lru_cache(maxsize=1 << 14)
def _without_maker(name: Name, maker: str) -> _Words:
    """The maker goes from the text, since its letters may have joined a number: "LG 440"."""
    if not (own := maker.split()):
        return name.words
    rest = [word for word in name.words if word not in own and not _is_short_for(word, own)]
    if len(rest) == len(name.words) and has_digit(rest[0]) and rest[0].startswith(own[0]):
        rest[:1] = product_words(rest[0].removeprefix(own[0]))
    return tuple(rest) or name.words


def _is_short_for(word: str, maker: Sequence[str]) -> bool:
    """Its words run together, or their beginning: "Velt" for "Veltra Works"."""
    return len(word) >= MIN_TELLING_LETTERS and "".join(maker).startswith(word)


def _from_maker_on(name: Name, maker: str) -> Name:
    """What stands before a maker is its parent company, or the site's own words."""
    first = maker.partition(" ")[0]
    at = name.words.index(first) if first in name.words else 0
    return name._replace(words=name.words[at:])


@lru_cache(maxsize=1 << 14)
def _squashed(words: _Words) -> str:
    """Without spaces, but for one between two numbers."""
    gaps = (" " * (a[-1].isdigit() and b[0].isdigit()) + b for a, b in pairwise(words))
    return words[0] + "".join(gaps)


def _spaced_alike(seen: Name, held: Name) -> bool:
    """Either may have the maker as well."""
    a, b = set(fold(seen.text)), set(fold(held.text))
    return a <= b or b <= a


def _joined_like(words: _Words, other: _Words) -> _Words:
    """With "rain coat" as one word, if the other name has "raincoat"."""
    joined: list[str] = []
    for word in words:
        if joined and word not in other and joined[-1] + word in other and word.isalpha():
            joined[-1] += word
        else:
            joined.append(word)
    return tuple(joined)


def _differences(a: _Words, b: _Words) -> tuple[list[str], list[str], int]:
    """The words that only one name has, and how many others are spelled differently."""
    only_a, only_b = [word for word in a if word not in b], [word for word in b if word not in a]
    before = len(only_a)
    for word in list(only_a):
        if other := next((other for other in only_b if _are_one_word(word, other)), None):
            only_a.remove(word)
            only_b.remove(other)
    return only_a, only_b, before - len(only_a)


def _are_one_word(a: str, b: str) -> bool:
    """A plural, a slip, or an abbreviation: "Blk", "Stnlss"."""
    if a[0] != b[0]:
        return False
    short, long = sorted((a, b), key=len)
    if not (a + b).isalpha() or len(short) < MIN_ABBREVIATION or short in _VARIANTS:
        return False
    if long in (short + "s", short + "es"):
        return True
    if len(long) >= MIN_SLIP_LENGTH and OSA.distance(a, b) == 1:
        return True
    without_vowels = not set("aeiou").intersection(short[1:])
    return without_vowels and LCSseq.similarity(short, long) == len(short)


def _conflict(only_a: Sequence[str], only_b: Sequence[str]) -> bool:
    """Whether the site names a model that the record does not, or another amount of one unit."""
    units_a, units_b = (
        {word.lstrip("0123456789.") for word in words if is_measure(word)}
        for words in (only_a, only_b)
    )
    return bool(units_a & units_b) or any(map(_decides, only_a))


def _decides(word: str) -> bool:
    return word in _VARIANTS or len(word) == 1 or (has_digit(word) and not is_measure(word))


def _is_code(word: str) -> bool:
    return _decides(word) or is_measure(word)


def _is_model(word: str) -> bool:
    mixed = has_digit(word) and not word.isdigit() and not is_measure(word)
    return mixed and len(word) >= MIN_MODEL_LENGTH


def _left_over(
    words: _Words, own: Sequence[str], same_model: bool, frequencies: Frequencies | None
) -> float:
    """The factor for the words that only this name has. `frequencies` is for the site's name."""
    leading = next(n for n, word in enumerate([*words, ""]) if word not in own or _decides(word))
    leading *= leading <= MAX_LEADING_WORDS

    def cost(word: str) -> float:
        if is_measure(word):
            return MEASURE
        if _decides(word):
            return MODEL_LEFT_OUT
        if same_model:
            return WORD_BESIDE_MODEL
        is_after = all(later in own for later in words[words.index(word) :])
        unused = frequencies is not None and not frequencies.get(word)
        return SITE_WORD if is_after and unused else OTHER_WORD

    rest = (word for word in own if word not in words[:leading])
    return (LEADING_WORDS if leading else 1.0) * prod(map(cost, rest))
