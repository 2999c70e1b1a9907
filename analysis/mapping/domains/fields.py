"""Read the name of a thing off a text that may have other fields: "Brindle Tools | Jobs"."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence

from linkcrawl.analysis.mapping.domains.domain import (
    FIELD_SALIENCE,
    ONE_FIELD,
    SEPARATOR,
    WITHOUT_FILLER,
    Name,
)
from linkcrawl.analysis.mapping.domains.scripts import runs_of_one_script, with_narrow_forms

_FIELD_END = re.compile(rf"{SEPARATOR.pattern}|:\s|\s\(")
_SECTION_NUMBER = re.compile(r"^(?:\d+\.)+\s+")
# What a picture's alt text or a button says around a name.
_FILLER = re.compile(
    r"^(?:(?:logo|photo|picture|image) (?:of|for)|about|visit|view|buy|read more about)\s+"
    r"|\s+(?:logo|icon|photo|image|thumbnail|website|homepage|profile|overview|review)$",
    re.IGNORECASE,
)


def read_fields(text: str, parse: Callable[[str], Sequence[Name]]) -> list[Name]:
    """The whole text as a name, and then each of its fields."""
    text = with_narrow_forms(text)
    names = list(parse(text))
    for field, is_first in _fields(text):
        trust, salience = (WITHOUT_FILLER, 1.0) if is_first else (ONE_FIELD, FIELD_SALIENCE)
        names += [
            name._replace(trust=name.trust * trust, salience=salience) for name in parse(field)
        ]
    return names


def _fields(text: str) -> Iterator[tuple[str, bool]]:
    for position, field in enumerate(_FIELD_END.split(_SECTION_NUMBER.sub("", text))):
        for form in dict.fromkeys((field, _FILLER.sub("", field), *runs_of_one_script(field))):
            if form != text:
                yield form, position == 0
