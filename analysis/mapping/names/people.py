"""Compare the names of people."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rapidfuzz.distance import OSA

from linkcrawl.analysis.mapping.index.postings import Spelling
from linkcrawl.analysis.mapping.index.words import SYLLABIC
from linkcrawl.analysis.mapping.names.comparer import (
    CONFLICT,
    SAME_NAME,
    Comparer,
    Frequencies,
    Name,
    among_crowd,
)
from linkcrawl.analysis.mapping.names.given_names import (
    INITIAL_ONLY,
    MIN_LENGTH_FOR_EDITS,
    RESPELLED,
    SAME_INITIAL,
    SHORTENED,
    agreement,
    are_umlaut_forms,
    is_given_name,
    other_initials,
    other_umlaut_form,
)
from linkcrawl.analysis.mapping.names.person_reading import parse_person, read_people
from linkcrawl.analysis.mapping.names.vocabulary import PARTICLES

# Factors of `SAME_NAME`, like those of given names.
MIDDLE_AGREES = 5.0  # about one namesake in ten shares a middle initial
MIDDLE_ON_ONE_SIDE = 1 / 3
OTHER_ORDER = 1 / 3  # "Li Wei" for "Wei Li", with no comma to say so
AFTER_AN_INITIAL = 1 / 3  # "Gregory Lee" for "J. Gregory Lee"
GOES_BY_MIDDLE_NAME = 1 / 10  # loose: "Gregory Lee" for "John Gregory Lee"
SPELLED_OTHERWISE = 1 / 20  # an initial fits, but the record also spells it out, as another name
ANOTHER_LETTER = 1 / 150  # Hartman and Hartmen are mostly two families: listed, but not matched
# A usual difference, such as a nickname, feels the surname's crowd this much less than a loose one.
USUAL_DIFFERENCE = 40

# Capitalised words that begin with no known given name are as often a topic or a place.
DOUBTFUL_NAME = 0.5
UNLIKELY_NAME = 0.15  # and with an English ending, or within a longer phrase, nearly always
MIN_GIVEN_NAME_FREQUENCY = 8  # in the table; below it, "Data" and "Site" are somebody's name too
_ENGLISH_ENDING = re.compile(
    r"\w{3}(?:[ts]ions?|ments?|ics?|ity|ness|ive|ous|ally|ers|\wing|[ai]ble)\b"
)

_SAME_SOUND = str.maketrans("yjwc", "iivk")
_DOUBLED = re.compile(r"([^aeou])\1")

_Words = tuple[str, ...]


class PersonComparer(Comparer):
    """Any order, initials, nicknames, honorifics, accents, particles and number suffixes."""

    kind = "person"
    spelling = Spelling(digits=False, stop_words=frozenset({"jr", "sr", "prof", "dr", "phd"}))
    fits_by_chance = False

    def read(self, text: str) -> Sequence[Name]:
        return read_people(text)

    def parse(self, name: str) -> Sequence[Name]:
        return (parse_person(name),)

    def queries(self, name: Name) -> list[str]:
        first, *rest = name.words
        queries = [" ".join([form, *rest]) for form in (first, *other_initials(first))]
        if "-" in name.text:  # The index has "Yi-An" as two words.
            queries.append(name.text)
        return [*queries, *other_umlaut_form(name.text)]

    def clarity(self, name: Name, frequencies: Frequencies) -> float:
        if len(name.words) < 2 or name.trust < 1:
            return 0.0
        first = name.words[0]
        familiar = is_given_name(first) or frequencies.get(first, 0) >= MIN_GIVEN_NAME_FREQUENCY
        if (familiar and len(first) > 1) or (len(first) == 1 and name.purity > DOUBTFUL_NAME):
            return 1.0
        if any(len(word) == 1 for word in name.words[1:-1]):
            return 1.0
        if name.text.islower():
            return 0.0
        unlikely = name.purity < DOUBTFUL_NAME or _ENGLISH_ENDING.search(" ".join(name.words))
        return UNLIKELY_NAME if unlikely else DOUBTFUL_NAME

    def odds(self, seen: Name, held: Name, frequencies: Frequencies) -> float:
        a, b = seen.words, held.words
        if len(a) < 2 or len(b) < 2:
            return SAME_NAME * INITIAL_ONLY if a == b else 0.0
        odds = _in_order(seen, held, frequencies) or _in_other_order(a, b)
        if odds > 0 and (_differ(seen.mark, held.mark) or _are_homophones(seen.text, held.text)):
            return CONFLICT
        if odds > 0 and seen.mark != held.mark:
            return odds * MIDDLE_ON_ONE_SIDE
        return odds


def discount_initials(seen: Name, spellings: Sequence[Name], odds: list[float]) -> list[float]:
    """A record's alias "D. Lund" says little for "Dana Lund" if its name is "Derek Lund"."""
    given = seen.words[0]
    fuller = (o for s, o in zip(spellings, odds, strict=True) if _spells_out(s, given[0]))
    if len(given) == 1 or max(fuller, default=1) > 0:
        return odds
    return [
        o * SPELLED_OTHERWISE if o > 0 and given not in s.words and len(s.words[0]) == 1 else o
        for s, o in zip(spellings, odds, strict=True)
    ]


def _spells_out(name: Name, initial: str) -> bool:
    return len(name.words[0]) > 1 or any(len(w) > 1 and w[0] == initial for w in name.words[:-1])


def _in_order(seen: Name, held: Name, frequencies: Frequencies) -> float:
    """Compare two names that both end in the surname."""
    a, b = seen.words, held.words
    crowd = max(frequencies.get(a[-1], 0), frequencies.get(b[-1], 0))
    if len(a) != len(b) and "".join(a) == "".join(b):
        return SAME_NAME
    if a == b and len(a[0]) == 1:  # both sides know the person by initials
        return among_crowd(
            SAME_NAME * min(1.0, SAME_INITIAL * (len(a) - 1)), crowd // USUAL_DIFFERENCE
        )
    surname, given_a, given_b = _surnames(_without_particles(a), _without_particles(b))
    if not surname:
        return 0.0
    given, loose = _given_names(given_a, given_b)
    if given <= 0:
        return 0.0 if surname < 1 else given
    if surname == 1 and ((seen.main and a[-2] not in b) or (held.main and b[-2] not in a)):
        surname = SHORTENED  # "Smith" for "Barr-Smith"
    odds = SAME_NAME * surname * (min(given, 1) if surname == ANOTHER_LETTER else given)
    if loose or surname < 1:
        return among_crowd(odds, crowd)
    return odds if given >= 1 else among_crowd(odds, crowd // USUAL_DIFFERENCE)


def _in_other_order(a: _Words, b: _Words) -> float:
    """One name has its surname first: "Lee Ann B.", "Lee A."."""
    for turned, other in (a, b), (b, a):
        if turned[0] == other[-1] and len(turned[0]) > 1:
            given = turned[1:]
            if "".join(given) == "".join(other[:-1]):
                return SAME_NAME * OTHER_ORDER
            if all(len(word) == 1 for word in given):
                return max(_given_names(given, other[:-1])[0], 0) * SAME_NAME * OTHER_ORDER
    return SAME_NAME * OTHER_ORDER if sorted(a) == sorted(b) else 0.0


def _without_particles(words: _Words) -> _Words:
    if len(words) == 2:
        return words
    return (words[0], *(word for word in words[1:-1] if word not in PARTICLES), words[-1])


def _surnames(a: _Words, b: _Words) -> tuple[float, _Words, _Words]:
    """How well the surnames agree, and the given names that are left."""
    if len(a[-1]) == 1 or len(b[-1]) == 1:
        return float(a == b), a[:-1], b[:-1]
    if a[-1] == b[-1] or are_umlaut_forms(a[-1], b[-1]):
        return 1.0, a[:-1], b[:-1]
    if len(a) > 2 and a[-2] == b[-1]:
        return SHORTENED, a[:-2], b[:-1]
    if len(b) > 2 and b[-2] == a[-1]:
        return SHORTENED, a[:-1], b[:-2]
    if min(len(a[-1]), len(b[-1])) > MIN_LENGTH_FOR_EDITS[0] and OSA.distance(a[-1], b[-1]) == 1:
        slip = sorted(a[-1]) == sorted(b[-1]) or _sound(a[-1]) == _sound(b[-1])
        return RESPELLED if slip else ANOTHER_LETTER, a[:-1], b[:-1]
    return 0.0, (), ()


def _sound(surname: str) -> str:
    """Without what transliterations and typists differ on: "Kowalsky", "Kovalski"."""
    return _DOUBLED.sub(r"\1", surname.translate(_SAME_SOUND))


def _given_names(a: _Words, b: _Words) -> tuple[float, bool]:
    """How well the given names agree, and whether that is loose."""
    if len(a) != len(b) and "".join(a) == "".join(b):
        return 1.0, False
    first, loose = agreement(a[0], b[0])
    if first:
        middle = _middle_names(a[1:], b[1:])
        if middle < 1 and any(len(n) > 1 and len(n[0]) == 1 and len(n[1]) > 1 for n in (a, b)):
            first *= AFTER_AN_INITIAL  # "E. Mitchell" is known as Mitchell, not by the E
        return (CONFLICT if middle == CONFLICT else first * middle), loose
    for short, full in (a, b), (b, a):
        if len(full) == len(short) + 1 and len(short[0]) > 1 and len(full[1]) > 1:
            second, loose = agreement(short[0], full[1])
            if second and not loose and _middle_names(short[1:], full[2:]) > 0:
                spelled = len(full[0]) > 1
                return second * (GOES_BY_MIDDLE_NAME if spelled else AFTER_AN_INITIAL), spelled
    return 0.0, False


def _middle_names(a: _Words, b: _Words) -> float:
    if not a or not b:
        return MIDDLE_ON_ONE_SIDE if a or b else 1.0
    fewer, more = sorted((a, b), key=len)
    if all(any(agreement(word, other)[0] for other in more) for word in fewer):
        return MIDDLE_AGREES
    return CONFLICT


def _differ(a: str, b: str) -> bool:
    return bool(a and b and a != b)


def _are_homophones(a: str, b: str) -> bool:
    """Both names are in Chinese or Korean script, in different characters."""
    if a.isascii() or b.isascii():
        return False
    return _differ("".join(sorted(SYLLABIC.findall(a))), "".join(sorted(SYLLABIC.findall(b))))
