"""Which given names can be one person's: initials, nicknames, short forms and respellings."""

from __future__ import annotations

import re
from functools import cache, lru_cache

from nicknames import NickNamer
from rapidfuzz.distance import OSA

# Each factor is how often one person's two spellings differ in that way, against how often two
# people's do. A loose one is also shrunk by the number of records that share the surname.
NICKNAME = 1 / 4
SHORTENED = 1 / 3  # loose: "Shri" for "Shriram", or one half of a double surname
INITIAL_ONLY = 1 / 10  # loose
SAME_INITIAL = 1 / 4  # loose: neither side spells the name out
RESPELLED = 1 / 8  # loose: a slip, or another transliteration

# The length from which one, and two, edits leave a name the same. Jian is not Jiang.
MIN_LENGTH_FOR_EDITS = (6, 8)

# The nickname table is a genealogist's, and also has Bill for Robert. Of its pairs that differ in
# their initial, only these and plain endings ("Beth") are in common use.
_IRREGULAR = {
    "robert": "bob bobby",
    "william": "bill billy",
    "richard": "dick",
    "edward": "ted ned",
    "margaret": "peggy",
    "anthony": "tony",
    "elizabeth": "liz betty betsy",
    "rebecca": "becky",
    "alexander": "sandy sasha",
}
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe"})
_UMLAUT = re.compile(r"(?<=[aou])e")


def is_given_name(word: str) -> bool:
    return word in _nickname_table()


@lru_cache(maxsize=1 << 14)
def other_initials(given: str) -> list[str]:
    """One common form of the name for each other initial that it may have."""
    forms = sorted(_nickname_table().get(given, ()))
    return list({f[0]: f for f in forms if f[0] != given[0] and _is_common(given, f)}.values())


def agreement(a: str, b: str) -> tuple[float, bool]:
    """How well two given names agree, from 0 to 1, and whether that is loose."""
    shorter, longer = (a, b) if len(a) <= len(b) else (b, a)
    if len(shorter) == 1:
        return (SAME_INITIAL if a == b else INITIAL_ONLY * (longer[0] == shorter)), True
    if a == b or are_umlaut_forms(a, b):
        return 1.0, False
    forms = _nickname_table()
    if b in forms.get(a, ()):
        return (NICKNAME, False) if _is_common(a, b) else (RESPELLED, True)
    if a[0] != b[0] or (longer[-1] in "ae" and longer.rstrip("ae") == shorter):  # Daniel, Daniela
        return 0.0, False
    if len(shorter) >= 3 and longer.startswith(shorter) and len(longer) > len(shorter) + 1:
        return SHORTENED, True
    edits = sum(len(longer) >= length for length in MIN_LENGTH_FOR_EDITS)
    if a in forms and b in forms and a[:5] != b[:5]:  # Steven is Stephen; Michael is not Michelle
        edits = 2 * (a[:3] == b[:3] and a[-2:] == b[-2:])
    if edits and OSA.distance(a, b, score_cutoff=edits) <= edits:
        return RESPELLED, True
    return 0.0, False


def are_umlaut_forms(a: str, b: str) -> bool:
    """Müller is also written Mueller. Xu and Xue are too short to be such a pair."""
    if len(a) == len(b) or a[0] != b[0] or a[-1] != b[-1] or min(len(a), len(b)) <= 3:
        return False
    return _UMLAUT.sub("", a) == _UMLAUT.sub("", b)


def other_umlaut_form(name: str) -> list[str]:
    """A name with several umlauts, written the other way. With one, its other words find it."""
    lower = name.lower()
    others = lower.translate(_SPELLED_OUT), _UMLAUT.sub("", lower)
    return [other for other in others if abs(len(other) - len(lower)) > 1]


def _is_common(a: str, b: str) -> bool:
    return any(
        full[0] == short[0]
        or (len(short) > 3 and full.endswith(short))
        or short in _IRREGULAR.get(full, "").split()
        for full, short in ((a, b), (b, a))
    )


@cache
def _nickname_table() -> dict[str, frozenset[str]]:
    """Each given name's nicknames and each nickname's given names."""
    pairs = [(name, short) for name, some in NickNamer().nickname_lookup.items() for short in some]
    pairs += [(name, short) for name, some in _IRREGULAR.items() for short in some.split()]
    forms: dict[str, set[str]] = {}
    for name, short in pairs:
        if short.isalpha():
            forms.setdefault(name, set()).add(short)
            forms.setdefault(short, set()).add(name)
    return {name: frozenset(others) for name, others in forms.items()}
