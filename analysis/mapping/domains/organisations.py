"""Companies and other organisations, whose registered names say more than their everyday ones."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import pyarrow.compute as pc

from linkcrawl.analysis.mapping.domains.domain import (
    ANY_WORD,
    ONE_FIELD,
    SENTENCE_SALIENCE,
    Domain,
    Frequencies,
    Name,
    by_frequency,
    fold,
)
from linkcrawl.analysis.mapping.domains.fields import read_fields
from linkcrawl.analysis.mapping.domains.scripts import with_narrow_forms
from linkcrawl.analysis.mapping.domains.titles import respelled
from linkcrawl.analysis.mapping.index.postings import OPEN_END, Spelling

# Factors of the odds of the same name.
SAME_LEGAL_FORM = 2.0  # it decides nothing, but parts "Brindle AG" from "Brindle Inc"
OTHER_SPACING = 1 / 2
OTHER_ORDER = 1 / 4  # registers file "Tobin Quill & Co" as "Quill Tobin & Co"
HOLDING_LEFT_OUT = 1 / 3  # "Brindle" for "Brindle Holdings"
GENERIC_LEFT_OUT = 1 / 8  # "Brindle" for "Brindle Technologies"
# "Brindle" for "Brindle Foods". In a large table some name opens with nearly any word, so there the
# page must confirm it, by the word itself or by a key. Below `LARGE_TABLE`, the factor grows.
TRADE_LEFT_OUT, LARGE_TABLE = 1 / 80, 5_000
FIRST_WORDS_LEFT_OUT = 1 / 120  # "Quill" for "Tobin Quill": the page must confirm it
INITIALS_ONLY = 1 / 120  # likewise
WORDS_ADDED = 1 / 300  # "Brindle Robotics" is a subsidiary at best
OPENS_A_SENTENCE = 0.01  # the trust of "Brindle" in "Brindle cuts jobs"
MIN_INITIALS = 3


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


LEGAL_FORMS = _words("""
    inc incorporated corp corporation co company companies cos ltd limited llc llp lp plc pllc pbc
    pty pvt private pte bhd berhad sdn tbk gmbh mbh ag kg kgaa ug se ev eg sa sas sarl srl spa sl
    sab cv ltda lda nv bv ab publ as asa aps oy oyj kk jsc pjsc ooo oao pao zao doo sro zoo kft
    aktiengesellschaft
""")
_LEADING_FORMS = _words("the pt ooo oao pao zao jsc pjsc")
_HOLDINGS = _words("holding holdings group groupe gruppe grupo")
_GENERIC = _HOLDINGS | _words("""
    international global worldwide technologies technology systems solutions services enterprises
    industries brands platforms communications laboratories labs software networks interactive
    stores ventures partners associates foundation
""")
_SPELLED_OUT = {
    "intl": "international", "hldgs": "holdings", "hldg": "holding", "grp": "group",
    "tech": "technologies", "technology": "technologies", "sys": "systems", "svcs": "services",
    "mfg": "manufacturing", "bros": "brothers", "natl": "national", "univ": "university",
    "inst": "institute", "assn": "association", "labs": "laboratories", "saint": "st",
    "pharma": "pharmaceuticals", "pharmaceutical": "pharmaceuticals",
}  # fmt: skip
_SHORT_GENERIC = frozenset(short for short, word in _SPELLED_OUT.items() if word in _GENERIC)
_JOINERS = _words("and the of und et")
# What a list of securities or a register adds to a name.
_APPENDAGE = re.compile(
    r"\s*[/\\]\s?[a-z]{2,3}[/\\]?$|\.(?:com|net|org|io|ai)\b"
    r"|[\s,-]+(?:(?:class|series|cl) [a-c]\b|(?:new )?common (?:stock|shares)|ordinary shares?"
    r"|american deposit[ao]ry|(?:sponsored )?ad[rs]\b).*"
    r"|株式会社|有限会社|(?:股份)?有限(?:责任)?公司|주식회사",
    re.IGNORECASE,
)
_DOTTED = re.compile(r"\b(?:[A-Za-z][./]\s?){1,4}[A-Za-z]\b\.?")  # "S.A.", "A/S", "J.P."
_BRACKETS = re.compile(r"\s*\(([^()]*)\)")
_OPENING_NAME = re.compile(r"((?:[A-Z0-9][\w&.'’-]*\s(?:&\s)?){1,4})[a-z]")


class Organisations(Domain):
    """Any legal form or none, words such as "Holdings" left out, and initials."""

    kind = "organisation"
    label = "names of organisations"
    spelling = Spelling(stop_words=LEGAL_FORMS | _JOINERS | _GENERIC | _SHORT_GENERIC | {"com"})
    prefers_own_site = False

    def read(self, text: str) -> Sequence[Name]:
        names = read_fields(text, self.parse)
        if opening := _OPENING_NAME.match(text):
            name = _organisation(opening[1].strip().removesuffix("'s").removesuffix("’s"))
            names.append(name._replace(trust=OPENS_A_SENTENCE, salience=SENTENCE_SALIENCE))
        return names

    def parse(self, name: str, maker: str = "") -> Sequence[Name]:
        name = with_narrow_forms(name)
        others = (_organisation(text)._replace(trust=ONE_FIELD) for text in _BRACKETS.findall(name))
        return [_organisation(_BRACKETS.sub("", name)), *(n for n in others if _is_telling(n))]

    def queries(self, name: Name) -> list[str]:
        core = " ".join(name.words)
        return [core, core + OPEN_END] if len(name.words) == 1 else [core, name.text]

    def index_forms(self, names: Any, makers: Any) -> Iterator[Any]:
        """As the name in brackets, without what registers add, and as initials."""
        bare = pc.replace_substring_regex(names, rf"(?i){_APPENDAGE.pattern}|\s*\(.*|\.", "")
        yield pc.struct_field(pc.extract_regex(names, r"\((?P<inside>[^()]{3,})\)"), "inside")
        minor = "|".join(sorted(LEGAL_FORMS | _JOINERS))
        major = pc.replace_substring_regex(bare, rf"(?i)\b(?:{minor})\b", "")
        yield pc.if_else(pc.equal(major, names), None, major)
        initials = pc.replace_substring_regex(major, r"\W*(\w)\w*\W*", r"\1")
        yield pc.if_else(pc.less(pc.utf8_length(initials), MIN_INITIALS), None, initials)

    def odds(self, seen: Name, held: Name, frequencies: Frequencies) -> float:
        a, b = seen.words, held.words
        same = self.exact_odds(min(seen, held, key=lambda name: len(name.words)))
        if seen.mark and seen.mark == held.mark:
            same *= SAME_LEGAL_FORM
        if "".join(a) == "".join(b):
            return same * (1 if a == b else OTHER_SPACING)
        if sorted(a) == sorted(b):
            return same * OTHER_ORDER
        if _are_initials(seen, b):
            return same * INITIALS_ONLY
        return same * _in_part(a, b, frequencies) or respelled(a, b, frequencies)


def has_legal_form(text: str) -> bool:
    return bool(_organisation(text).mark or (not text.isascii() and _APPENDAGE.search(text)))


@lru_cache(maxsize=1 << 15)
def _organisation(text: str) -> Name:
    """The words that tell it from others, and its legal form.

    >>> name = _organisation("The Brindle Tool Co., S.A. - Class A Common Stock")
    >>> name.words, name.mark
    (('brindle', 'tool'), 'co')
    """
    bare = _DOTTED.sub(lambda dotted: re.sub(r"\W", "", dotted[0]), _APPENDAGE.sub("", text))
    words, form = list(fold(bare)), ""
    while len(words) > 1 and (words[-1] in LEGAL_FORMS or words[-1] in ("and", "the", "de", "com")):
        last = words.pop()
        form = last[:3] if last in LEGAL_FORMS else form
    if len(words) > 1 and words[0] in _LEADING_FORMS:
        del words[0]
    telling = [_SPELLED_OUT.get(word, word) for word in words if word not in _JOINERS]
    return Name(text.strip(), tuple(telling or words), mark=form)


def _is_telling(name: Name) -> bool:
    """True of "(Brindle)", but not of "(The)", "(UK)" or "(Holdings)"."""
    return len("".join(name.words)) > MIN_INITIALS and not _GENERIC.issuperset(name.words)


def _are_initials(seen: Name, words: tuple[str, ...]) -> bool:
    initials = "".join(word[0] for word in words)
    return len(initials) >= MIN_INITIALS and seen.words == (initials,) and seen.text.isupper()


def _in_part(seen: tuple[str, ...], held: tuple[str, ...], frequencies: Frequencies) -> float:
    """The factor when one name is the other with more words."""
    shorter, longer = sorted((seen, held), key=len)
    rest = _after("".join(shorter), longer)
    if rest and _GENERIC.issuperset(rest) and not _GENERIC.issuperset(shorter):
        return HOLDING_LEFT_OUT if _HOLDINGS.issuperset(rest) else GENERIC_LEFT_OUT
    if longer is seen:
        return WORDS_ADDED if rest else 0.0
    frequency = min(frequencies.get(word, 0) for word in seen)
    if rest:
        smallness = max(LARGE_TABLE / frequencies.get(ANY_WORD, LARGE_TABLE), 1)
        return by_frequency(min(TRADE_LEFT_OUT * smallness, GENERIC_LEFT_OUT / 2), frequency)
    return by_frequency(FIRST_WORDS_LEFT_OUT, frequency) * (held[-len(seen) :] == seen)


def _after(letters: str, words: tuple[str, ...]) -> tuple[str, ...]:
    """The words that follow those which spell these letters, if the first ones do."""
    ends = (end for end in range(1, len(words)) if "".join(words[:end]) == letters)
    return words[next(ends, len(words)) :]
