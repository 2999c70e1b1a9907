"""Films, books and other works, which are known by their titles."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import pyarrow.compute as pc
from rapidfuzz.distance import OSA

from linkcrawl.analysis.mapping.domains.domain import (
    CONFLICT,
    LONG_NAME,
    SAME_NAME,
    Domain,
    Frequencies,
    Name,
    by_frequency,
)
from linkcrawl.analysis.mapping.domains.title_reading import (
    ABBREVIATIONS,
    COUNTERS,
    NUMERALS,
    SUBTITLE,
    read_titles,
    record_titles,
)
from linkcrawl.analysis.mapping.domains.vocabulary import (
    AROUND_TITLES,
    ARTICLES,
    FUNCTION_WORDS,
    TITLE_SIDE_PAGES,
)
from linkcrawl.analysis.mapping.index.postings import OPEN_END, Spelling

# Factors of `SAME_NAME`. Those marked "loose" also shrink with the frequency of the rarest word.
ARTICLE_ON_ONE_SIDE = 1 / 8
OTHER_SPACING = 1 / 3
CUT_OFF = 1 / 2
SUBTITLE_LEFT_OUT = 1 / 6  # loose
# "Alien: Covenant" is seldom "Alien", so this needs a year to agree before it matches.
SUBTITLE_ADDED = 1 / 80
RESPELLED = 1 / 12  # loose

MIN_CUT_LETTERS = 6
MIN_UNMARKED_CUT_LETTERS = 16  # a cut with no ellipsis is made at some generous width
LETTERS_PER_SLIP = 12
_INDEX_FORMS = (
    rf"^(?P<form>.+?)(?:{SUBTITLE}|\s[(\[]|\s/\s)",  # before a subtitle or a second title
    r"[(\[](?:a\.k\.a\. )?(?P<form>[^()\[\]]*[^\d()\[\]][^()\[\]]*)[)\]]",  # that second title
    r"^[Ll]['’](?P<form>[^(:]+)",
    r"^(?P<form>[^\p{Latin}]*[^\p{Latin}\P{L}][^\p{Latin}(]*)\p{Latin}{2}",  # one script of two
    r"[^\p{Latin}\P{L}][^\p{Latin}]*(?P<form>\p{Latin}[^(]+)",
)


class Titles(Domain):
    """Moved articles, years, sequel numbers, subtitles, and second or cut-off titles."""

    kind = "title"
    label = "titles"
    accepts_services = True
    names_any_word = True
    spelling = Spelling(
        stop_words=ARTICLES
        | FUNCTION_WORDS
        | COUNTERS
        | {*ABBREVIATIONS, *ABBREVIATIONS.values()}
        | {*NUMERALS, *map(str, range(100)), *map(str, range(1880, 2050))}
    )

    def read(self, text: str) -> Sequence[Name]:
        return read_titles(text)

    def parse(self, name: str, maker: str = "") -> Sequence[Name]:
        return record_titles(name)

    def queries(self, name: Name) -> list[str]:
        queries = [name.text + OPEN_END * name.cut]
        if name.main or name.mark == "l":  # The index reads "L'Orage" as one word.
            queries.append(" ".join(name.words[: name.main or None]))
        return queries

    def index_forms(self, names: Any, makers: Any) -> Iterator[Any]:
        for pattern in _INDEX_FORMS:
            yield pc.struct_field(pc.extract_regex(names, pattern), "form")

    def odds(self, seen: Name, held: Name, frequencies: Frequencies) -> float:
        a, b = seen.words, held.words
        if seen.cut and not held.cut:
            return _cut_off(seen, held)
        if "".join((seen.mark, *a)) == "".join((held.mark, *b)):
            return _same_title(min(a, b, key=len)) * (1 if len(a) == len(b) else OTHER_SPACING)
        if "".join(a) == "".join(b):
            return (
                _same_title(a)
                * ARTICLE_ON_ONE_SIDE
                * (ARTICLE_ON_ONE_SIDE if seen.mark and held.mark else 1)
            )
        if _essence(a) == _essence(b):
            return _same_title(a) * ARTICLE_ON_ONE_SIDE
        return _in_part(seen, held, frequencies) or respelled(a, b, frequencies)


def respelled(a: tuple[str, ...], b: tuple[str, ...], frequencies: Frequencies) -> float:
    """The odds of names that differ by a slip. Differing numbers are no slip, but a conflict."""
    (letters_a, numbers_a), (letters_b, numbers_b) = (
        _letters_and_numbers(a),
        _letters_and_numbers(b),
    )
    if numbers_a != numbers_b:
        return CONFLICT if letters_a == letters_b and letters_a else 0.0
    slips = min(len(letters_a), len(letters_b)) // LETTERS_PER_SLIP
    if len(a) != len(b) or OSA.distance(letters_a, letters_b, score_cutoff=slips) > slips:
        return 0.0
    # A differing word that the table knows well is another word: "House" is not "Horse".
    frequency = max((frequencies.get(word, 0) for word in a if word not in b), default=0)
    return by_frequency(SAME_NAME * RESPELLED, frequency)


def _same_title(words: tuple[str, ...]) -> float:
    """The odds of an exact fit."""
    return SAME_NAME * min(len(words), LONG_NAME) ** 2


def _cut_off(seen: Name, held: Name) -> float:
    shown, whole = "".join(seen.words), "".join(held.words)
    # A cut may fall within a numeral or a word that reads as one: "Rocky I…", "The Ten…".
    raw_shown, raw_whole = ("".join(filter(str.isalnum, n.text)).lower() for n in (seen, held))
    if len(shown) < MIN_CUT_LETTERS or not (
        whole.startswith(shown) or raw_whole.startswith(raw_shown)
    ):
        return 0.0
    # A site does not cut a title that fits.
    return _same_title(seen.words) * CUT_OFF * (ARTICLE_ON_ONE_SIDE if shown == whole else 1)


def _in_part(seen: Name, held: Name, frequencies: Frequencies) -> float:
    """The odds when one title is a part of the other."""
    a, b = seen.words, held.words
    head = a[: seen.main or None]
    if AROUND_TITLES.issuperset(head) or TITLE_SIDE_PAGES.issuperset(head):
        return 0.0  # "Trailer", "Interview: Ed Varn"
    frequency = min(frequencies.get(word, 0) for word in a)
    left_out = by_frequency(SAME_NAME * SUBTITLE_LEFT_OUT, frequency)
    if seen.main and a[: seen.main] == b:
        if a[seen.main : seen.main + 1] and a[seen.main].isdigit():
            return CONFLICT
        return SAME_NAME if b[-1].isdigit() and len(b) > 1 else SAME_NAME * SUBTITLE_ADDED
    if held.main and b[: held.main] == a:
        return SAME_NAME if a[-1].isdigit() and len(a) > 1 else left_out
    if held.main and len(a) > 1 and len(a) <= len(b) - held.main and b[-len(a) :] == a:
        return left_out  # known by its subtitle alone
    if seen.main and held.main and a[seen.main :] == b[held.main :] and a[0] == b[0]:
        numbers = _letters_and_numbers(a)[1], _letters_and_numbers(b)[1]
        return CONFLICT if all(numbers) and numbers[0] != numbers[1] else left_out
    shown, whole = "".join(a), "".join(b)
    if len(shown) >= MIN_UNMARKED_CUT_LETTERS and whole.startswith(shown):
        if whole[len(shown)].isdigit():
            return CONFLICT
        return SAME_NAME * SUBTITLE_ADDED if b[: len(a)] == a else left_out
    return 0.0


@lru_cache(maxsize=1 << 16)
def _essence(words: tuple[str, ...]) -> tuple[str, ...]:
    """Without "the", "or", and the number that the first of a series gets only in hindsight."""
    words = words[:-1] if len(words) > 1 and words[-1] in ("1", "i") else words
    return (words[0], *(word for word in words[1:] if word not in ("the", "or")))


@lru_cache(maxsize=1 << 16)
def _letters_and_numbers(words: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
    return "".join(filter(str.isalpha, words)), tuple(w for w in words if not w.isalpha())
