"""People, whose names have given names, initials and a surname."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rapidfuzz.distance import OSA

from linkcrawl.analysis.mapping.domains.domain import (
    ANY_WORD,
    CONFLICT,
    MIN_TELLING_LETTERS,
    SAME_NAME,
    Domain,
    Frequencies,
    Name,
    by_frequency,
)
from linkcrawl.analysis.mapping.domains.given_names import (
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
from linkcrawl.analysis.mapping.domains.person_reading import AS_WRITTEN, parse_person, read_people
from linkcrawl.analysis.mapping.domains.vocabulary import PARTICLES
from linkcrawl.analysis.mapping.index.postings import Spelling

# Factors of `SAME_NAME`, like those of given names.
MIDDLE_AGREES = 5.0  # about one namesake in ten shares a middle initial
MIDDLE_ON_ONE_SIDE = 1 / 3
OTHER_ORDER = 1 / 3  # "Li Wei" for "Wei Li", with no comma to say so
AFTER_AN_INITIAL = 1 / 3  # "Gregory Lee" for "J. Gregory Lee"
GOES_BY_MIDDLE_NAME = 1 / 10  # loose: "Gregory Lee" for "John Gregory Lee"
SPELLED_OTHERWISE = 1 / 20  # an initial fits, but the record also spells it out, as another name
ANOTHER_LETTER = 1 / 150  # Hartman and Hartmen are mostly two families: listed, but not matched
# A common surname costs a usual difference, such as a nickname, this much less than a loose one.
USUAL_DIFFERENCE = 40

# Capitalised words that begin with no known given name are as often a topic or a place.
DOUBTFUL_NAME = 0.5
UNLIKELY_NAME = 0.15  # and with an English ending, or within a longer phrase, nearly always
MIN_GIVEN_NAME_FREQUENCY = 8  # in the table; below it, "Data" and "Site" are somebody's name too
_ENGLISH_ENDING = re.compile(
    r"\w{3}(?:[ts]ions?|ments?|ics?|ity|ness|ive|ous|ally|ers|\wing|[ai]ble)\b"
)

# The share of full support when a URL has only the given name or the initials.
PART_OF_NAME = 0.6
LOGIN_LETTERS = 6  # old logins cut a surname short
# A word has about this many postings for each name that holds it, and its own record has a few.
_POSTINGS_PER_NAME, _OWN_POSTINGS = 1.5, 3

_SAME_SOUND = str.maketrans("yjwc", "iivk")
_DOUBLED = re.compile(r"([^aeou])\1")

_Words = tuple[str, ...]


class People(Domain):
    """Any order, initials, nicknames, honorifics, accents, particles and number suffixes."""

    kind = "person"
    label = "people's names"
    spelling = Spelling(digits=False, stop_words=frozenset({"jr", "sr", "prof", "dr", "phd"}))
    personal = True

    def read(self, text: str) -> Sequence[Name]:
        return read_people(text)

    def parse(self, name: str, maker: str = "") -> Sequence[Name]:
        return (parse_person(name),)

    def queries(self, name: Name) -> list[str]:
        first, *rest = name.words
        queries = [" ".join([form, *rest]) for form in (first, *other_initials(first))]
        if "-" in name.text:  # The index has "Yi-An" as two words.
            queries.append(name.text)
        return [*queries, *other_umlaut_form(name.text)]

    def plausibility(self, name: Name, frequencies: Frequencies) -> float:
        if len(name.words) < 2 or name.trust < 1:
            return 0.0
        first = name.words[0]
        familiar = is_given_name(first) or frequencies.get(first, 0) >= MIN_GIVEN_NAME_FREQUENCY
        if (familiar and len(first) > 1) or (len(first) == 1 and name.salience > DOUBTFUL_NAME):
            return 1.0
        if any(len(word) == 1 for word in name.words[1:-1]):
            return 1.0
        if name.text.islower():
            return 0.0
        unlikely = name.salience < DOUBTFUL_NAME or _ENGLISH_ENDING.search(" ".join(name.words))
        return UNLIKELY_NAME if unlikely else DOUBTFUL_NAME

    def odds(self, seen: Name, held: Name, frequencies: Frequencies) -> float:
        a, b = seen.words, held.words
        if seen.mark == AS_WRITTEN:
            return SAME_NAME / seen.trust if seen.text == held.text else 0.0
        if len(a) < 2 or len(b) < 2:
            return SAME_NAME * INITIAL_ONLY if a == b else 0.0
        odds = _in_order(seen, held, frequencies) or _in_other_order(a, b)
        if odds > 0 and _differ(seen.mark, held.mark):
            return CONFLICT
        if odds > 0 and seen.mark != held.mark:
            return odds * MIDDLE_ON_ONE_SIDE
        return odds

    def exact_odds(self, name: Name) -> float:
        return SAME_NAME

    def spelling_odds(
        self, seen: Name, spellings: Sequence[Name], frequencies: Frequencies
    ) -> list[float]:
        odds = super().spelling_odds(seen, spellings, frequencies)
        return _discount_initials(seen, spellings, odds) if len(odds) > 1 and any(odds) else odds

    def chance_namesakes(self, name: Name, frequencies: Frequencies) -> float:
        """As if given names and surnames were drawn apart."""
        given, *others = (
            max(frequencies.get(word, 0) - _OWN_POSTINGS, 0) / _POSTINGS_PER_NAME
            for word in (name.words[0], name.words[-1], *(w for w in name.words[1:] if len(w) > 1))
        )
        surname = min(others)
        return given * surname / frequencies[ANY_WORD] / MIDDLE_AGREES ** (len(name.words) > 2)

    def url_support(self, url_words: Sequence[str], name: Name) -> float:
        letters = "".join(url_words)

        def has(word: str) -> bool:
            telling = len(word) >= MIN_TELLING_LETTERS
            return word in url_words or (telling and word[:LOGIN_LETTERS] in letters)

        given, surname = name.words[0], name.words[-1]
        if any(has(word) for word in name.words[1:] if len(word) > 1):
            return 1.0
        if given[0] + surname in url_words or given + surname in letters:
            return 1.0
        short = (w for w in url_words if len(w) <= 3 and w not in ("www", "com", "edu", "org"))
        initialled = any(word[0] + word[-1] == given[0] + surname[0] for word in short)
        return PART_OF_NAME * (initialled or (len(given) > 2 and has(given)))


def _discount_initials(seen: Name, spellings: Sequence[Name], odds: list[float]) -> list[float]:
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
    frequency = max(frequencies.get(a[-1], 0), frequencies.get(b[-1], 0))
    if len(a) != len(b) and "".join(a) == "".join(b):
        return SAME_NAME
    if a == b and len(a[0]) == 1:  # both sides know the person by initials
        return by_frequency(
            SAME_NAME * min(1.0, SAME_INITIAL * (len(a) - 1)), frequency // USUAL_DIFFERENCE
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
        return by_frequency(odds, frequency)
    return odds if given >= 1 else by_frequency(odds, frequency // USUAL_DIFFERENCE)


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
