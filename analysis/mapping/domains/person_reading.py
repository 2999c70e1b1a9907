"""Find people's names in anchors, titles and the fields of cards."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from linkcrawl.analysis.mapping.domains.domain import SEPARATOR, Name, fold
from linkcrawl.analysis.mapping.domains.given_names import is_given_name
from linkcrawl.analysis.mapping.domains.scripts import may_be_personal_name, with_narrow_forms
from linkcrawl.analysis.mapping.domains.vocabulary import (
    DEGREES,
    HOME_FILLERS,
    HOME_WORDS,
    HONORIFICS,
    INSTITUTIONS,
    NOT_PEOPLE,
    PARTICLES,
    ROLES,
    SIDE_PAGES,
)
from linkcrawl.analysis.mapping.index.words import SYLLABIC

MAX_NAME_WORDS = 6
MAX_OTHER_WORDS = 8  # a role or an employer is no longer than this
# The salience of a name with other words: in another field ("Ann Lee | Physics"), or in its own
# ("Ann Lee wins prize", "Ann Lee: Publications").
BESIDE_OTHER_FIELDS = 0.8
BESIDE_A_TOPIC = 0.5  # "Ann Lee: Advances in Sorting" is mostly a talk
MIN_TALK_WORDS = 3
MERELY_MENTIONED = 0.25
# "Larry Page" and "Dean Hall" hold ordinary words, so only such a record confirms them.
HOLDS_ORDINARY_WORD = 0.3
# Marks characters that may be an ordinary word, so that only a record in those characters fits.
AS_WRITTEN = "as written"

_GENERATIONS = {"jr": "jr", "sr": "sr", "ii": "ii", "iii": "iii", "iv": "iv"}
_HARMLESS = ROLES | HOME_FILLERS | {"about", "at"}
_ADDRESS = re.compile(r"\S+@\S+|\S+://\S+|www\.\S+")
_NICKNAME = re.compile(r"""(?<=\w\s|\.\s)(?:\(\w+\)|["“]\w+["”])\s(?=\w)""")
_DOTTED_DEGREE = re.compile(
    r"\b(?:rer|nat|med|phil|techn|h\.\s?c)\."
    r"|\b(?:Ph\.\s?D|D\.\s?Phil|[MB]\.\s?Sc)\b\.?|(?<=, )[MJB]\.[DSA]\.?$"
)
_FIELD_END = re.compile(
    rf"(?=\W)(?:{SEPARATOR.pattern}|[:;()\[\]!?\"“”@&/]|\s-|-\s|['’`]s?(?=\s|$))"
)
_SCRIPT_CHANGE = re.compile(
    rf"(?<={SYLLABIC.pattern})\s*(?=[A-Za-z])|(?<=[A-Za-z])\s*(?={SYLLABIC.pattern})"
)
_SPACED_NAME = re.compile(
    rf"(?<!\w)({SYLLABIC.pattern}{{1,2}})\s+({SYLLABIC.pattern}{{1,2}})(?!\w)"
)
# These follow a name with no space: "professor", "doctor", "teacher", "'s home page".
_SYLLABIC_ROLE = re.compile(
    r"\s*(?:[副助]?理?教授|[博硕碩]士[生后]?|老[师師]|副?研究[员員]|[讲講][师師]|先生|的?(?:个人|個人)?主[页頁]"
    r"|[부조]?교수님?|[박석]사(?:과정)?)"
)
_POSITIONS = ROLES | HOME_WORDS | INSTITUTIONS | {"home"}
_TALK_MARK = re.compile(r":\s|\s[-–—]\s")
_COURSE_CODE = re.compile(r"^\W*[A-Z]{2,4} ?\d{3}")
_GREETING = re.compile(r"(?i:welcome,?(?: back)?) (?!(?i:to|page|from)\b)[A-Z]")
_PLAIN_NAME = re.compile(r"((?:[A-Z](?:[a-z]+|\.) )+[A-Z][a-z]+)(?: \d{4})?")
_NOT_NAME_WORDS = HONORIFICS | DEGREES | _GENERATIONS.keys()
_NOT_PLAIN_WORDS = NOT_PEOPLE | _NOT_NAME_WORDS
_TOKEN = re.compile(r"[^\W_]+(?:['’\-‐\u0300-\u036f]+[^\W_]*)*")


def read_people(text: str) -> list[Name]:
    """The names in a text, in order.

    >>> [name.words for name in read_people("Prof. Dr. Ilse Varnholt, MSc")]
    [('ilse', 'varnholt')]
    """
    if (plain := _PLAIN_NAME.fullmatch(text)) and plain[1] == text:
        lower = text.lower().replace(".", "").split()
        if len(lower) <= MAX_NAME_WORDS and _NOT_PLAIN_WORDS.isdisjoint(lower):
            return [Name(text, tuple(lower))]
    text = _DOTTED_DEGREE.sub(" PhD", _NICKNAME.sub("", _ADDRESS.sub("|", text)))
    if not text.isascii():
        text = _SCRIPT_CHANGE.sub("|", _SYLLABIC_ROLE.sub("|", with_narrow_forms(text)))
        text = _SPACED_NAME.sub(r"\1\2", text)
    found = [name for field in _FIELD_END.split(text) for name in _read_field(field)]
    if not found:
        return []
    if sum(map(_is_familiar, found)) > 1 and len({name.words[-1] for name in found}) > 1:
        return [name._replace(salience=MERELY_MENTIONED) for name in found]  # a list of authors
    words = [_folded(token) for token in _TOKEN.findall(text)]
    return [name._replace(salience=_salience(name, words, text)) for name in found]


def parse_person(text: str) -> Name:
    """A text that is known to be one name, such as "Quill Jr., Tobin" or "Mira Tolland 0002"."""
    if plain := _PLAIN_NAME.fullmatch(text):  # Most are, and this takes a tenth of the time.
        words = plain[1].lower().replace(".", "").split()
        if _NOT_NAME_WORDS.isdisjoint(words):
            return Name(text, tuple(words))
    text = _DOTTED_DEGREE.sub("", _NICKNAME.sub("", text)).partition("(")[0].strip()
    text = text if text.isascii() else _SPACED_NAME.sub(r"\1\2", text)
    parts = [_TOKEN.findall(part) for part in text.split(",")]
    parts = [part for part in parts if not all(map(_is_appendage, part))]
    tokens = [*parts[1], *parts[0]] if len(parts) > 1 else parts[0] if parts else []
    marks = (_GENERATIONS.get(_folded(token), "") for token in _TOKEN.findall(text)[1:])
    return _name(text, tokens)._replace(mark=max(marks, default=""))


def _is_familiar(name: Name) -> bool:
    first = name.words[0] if len(name.words) > 1 and name.trust == 1 else ""
    return len(first) == 1 or is_given_name(first)


def _read_field(field: str) -> Iterator[Name]:
    parts = [tokens for part in field.split(",") if (tokens := _TOKEN.findall(part))]
    if _is_inverted(parts):
        if len((name := parse_person(",".join(map(" ".join, parts[:3])))).words) > 1:
            yield name._replace(text=field.strip())
        return
    for tokens in parts:
        cased = any(not token.islower() for token in tokens)
        flags = [_may_be_name(token, cased) for token in tokens]
        # After "Home page of" or "Dr.", if the field has such an opening.
        openers = [
            n for n, t in enumerate(tokens) if t in ("of", "for") or _folded(t) in HONORIFICS
        ]
        begin = openers[-1] + 1 if openers else 0
        last = tokens[begin:]
        if 2 <= len(last) <= 4 and flags[begin:].count(False) == 1 and _could_all_be_names(last):
            yield _name(" ".join(last), last)._replace(trust=HOLDS_ORDINARY_WORD)
        for is_name, group in groupby(zip(flags, tokens, strict=True), key=lambda pair: pair[0]):
            if is_name and (run := _read_run([token for _, token in group], len(tokens))):
                yield run


def _read_run(tokens: list[str], field_size: int) -> Name | None:
    while tokens and tokens[-1] in PARTICLES:
        tokens.pop()
    name = _name(" ".join(tokens), tokens)
    if len(name.words) > MAX_NAME_WORDS or all(len(word) == 1 for word in name.words):
        return None
    if SYLLABIC.match(name.text) and not may_be_personal_name(name.text):
        return name._replace(trust=HOLDS_ORDINARY_WORD, mark=AS_WRITTEN)
    if len(tokens) == 1 and not SYLLABIC.match(name.text):  # "Barr-Smith" is only a surname
        name = name._replace(words=("".join(name.words),))
    return name if len(name.words) > 1 or (field_size == 1 and not name.text.islower()) else None


def _is_inverted(parts: list[list[str]]) -> bool:
    """Whether comma-separated parts begin "Surname, Given" and not "Given Surname, Another"."""
    if len(parts) < 2:
        return False
    surname, given = ([t for t in part if not _is_appendage(t)] for part in parts[:2])
    if not given or not surname or not _could_all_be_names([*surname, *given]):
        return False
    if _folded(surname[0]) in SIDE_PAGES:  # "Congratulations, Ann Lee"
        return False
    ordinary = sum(not _may_be_name(token, True) for token in [*surname, *given])
    family, spelled = (
        sum(len(token) > 1 and _folded(token) not in PARTICLES for token in part)
        for part in (surname, given)
    )
    if family <= 1:
        return ordinary <= 1 and len(given) < MAX_NAME_WORDS
    return family == 2 and spelled <= 1 and not ordinary and len(parts) == 2


def _could_all_be_names(tokens: list[str]) -> bool:
    return all(
        (token in PARTICLES or not token[0].islower())
        and not token[0].isdigit()
        and _folded(token) not in HONORIFICS
        for token in tokens
    )


def _may_be_name(token: str, cased: bool) -> bool:
    word = _folded(token)
    if word in PARTICLES or (len(token) == 1 and token.isupper()):
        return True
    if not word.isalpha() or (word in NOT_PEOPLE and token != "An"):
        return False
    return not cased or not token.islower()


def _is_appendage(token: str) -> bool:
    word = _folded(token)
    return word in DEGREES or word in _GENERATIONS or word.isdigit()


def _name(text: str, tokens: list[str]) -> Name:
    mark = _GENERATIONS.get(_folded(tokens[-1]), "") if len(tokens) > 1 else ""
    tokens = [token for token in tokens if not _is_appendage(token)] or tokens
    while len(tokens) > 2 and fold(tokens[0])[:1] and fold(tokens[0])[0] in HONORIFICS:
        tokens = tokens[1:]
    if len(tokens) == 1 and SYLLABIC.match(tokens[0]):  # the family name is the first syllable
        family, *given = fold(tokens[0]) or ("",)
        return Name(text, ("".join(given), family) if given else (family,))
    words: list[str] = []
    for position, token in enumerate(tokens):
        if position == 0 and len(token) == 2 and token.isupper() and not text.isupper():
            words += fold(" ".join(token))  # "JK Rowling"
        elif position == 0 and len(tokens) > 1 and len(_folded(token)) > 2:
            words.append(_folded(token))  # "Hai-Bin" is one given name
        else:
            words += fold(token)
    halves = fold(tokens[-1]) if len(tokens) > 1 else ()
    double = len(halves) > 1 and halves[-2] not in PARTICLES
    return Name(text, tuple(words), mark=mark, main=(len(words) - 1) * double)


def _salience(name: Name, words: list[str], text: str) -> float:
    own = {_folded(token) for token in _TOKEN.findall(name.text)}
    others = [word for word in words if word not in own and word.removesuffix("s") not in own]
    others = [word for word in others if word not in _HARMLESS]
    if _GREETING.match(text):
        return MERELY_MENTIONED
    if not others:
        return 1.0
    if (
        not SIDE_PAGES.isdisjoint(others[:3])
        or _COURSE_CODE.search(text)
        or f"({name.text}" in text
    ):
        return MERELY_MENTIONED
    if len(others) > MAX_OTHER_WORDS and ROLES.isdisjoint(words):
        return MERELY_MENTIONED  # a citation
    # The name must open or close its field: "Ann Lee, Physics", "Ann Lee Professor of Physics".
    for field in re.split(rf"{SEPARATOR.pattern}|[:,(@]", text):
        inside = [_folded(token) for token in _TOKEN.findall(field)]
        rest = [word for word in inside if word not in own and word.removesuffix("s") not in own]
        if len(rest) < len(inside) and (
            all(word in _HARMLESS for word in rest)
            or (inside[0] not in rest and (rest[0] in ROLES or rest[0] == "at"))
        ):
            is_talk = len(others) >= MIN_TALK_WORDS and _is_talk(name, text)
            return BESIDE_A_TOPIC if is_talk else BESIDE_OTHER_FIELDS
    return MERELY_MENTIONED


def _is_talk(name: Name, text: str) -> bool:
    """Whether a colon or a dash parts the name from words that are no role and no employer."""
    fields = _TALK_MARK.split(text, maxsplit=1)
    topics = [field for field in fields if name.text not in field]
    return len(fields) == 2 and len(topics) == 1 and _POSITIONS.isdisjoint(fold(topics[0]))


@lru_cache(maxsize=1 << 17)
def _folded(token: str) -> str:
    return "".join(fold(token))
