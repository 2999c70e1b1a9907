"""Compare names of any other kind: products, companies, places, software."""

from __future__ import annotations

import re
from collections.abc import Sequence

from linkcrawl.analysis.mapping.index.postings import Spelling
from linkcrawl.analysis.mapping.names.comparer import (
    SAME_NAME,
    SEPARATOR,
    Comparer,
    Frequencies,
    Name,
    fold,
)
from linkcrawl.analysis.mapping.names.title_reading import FIELD_PURITY, ONE_FIELD, WITHOUT_FILLER
from linkcrawl.analysis.mapping.names.titles import label_clarity, respelled

# Factors of `SAME_NAME`. Where names are codes, punctuation parts them: "_thread" and "thread".
SAME_PUNCTUATION = 5.0
OTHER_SPACING = 1 / 2
OTHER_ORDER = 1 / 8
WITH_MORE_WORDS = 1 / 200  # "Using Widgets": never enough alone, but no rival to "Widgets"

_OPTIONAL = frozenset({"the", "and", "inc", "ltd", "llc", "gmbh", "plc", "corp", "co"})
_FIELD_END = re.compile(rf"{SEPARATOR.pattern}|:\s|\s\(")
_SECTION_NUMBER = re.compile(r"^(?:\d+\.)+\s+")


class PlainComparer(Comparer):
    """The same words, in the whole text or in one of its fields. Numbers must agree."""

    kind = "text"
    spelling = Spelling(stop_words=_OPTIONAL)

    def read(self, text: str) -> Sequence[Name]:
        names = list(self.parse(text))
        fields = _FIELD_END.split(_SECTION_NUMBER.sub("", text))
        for position, field in enumerate(fields if fields != [text] else ()):
            trust, purity = (ONE_FIELD, FIELD_PURITY) if position else (WITHOUT_FILLER, 1.0)
            names += [name._replace(trust=trust, purity=purity) for name in self.parse(field)]
        return names

    def parse(self, name: str) -> Sequence[Name]:
        words = fold(name.replace("++", " plus plus").replace("#", " sharp"))
        words = tuple(word for word in words if word not in _OPTIONAL) or words
        return [Name(name.strip(" ¶"), words)] if words else []

    def clarity(self, name: Name, frequencies: Frequencies) -> float:
        return label_clarity(name)

    def odds(self, seen: Name, held: Name, frequencies: Frequencies) -> float:
        a, b = seen.words, held.words
        if a == b:
            return SAME_NAME * (SAME_PUNCTUATION if seen.text.lower() == held.text.lower() else 1)
        if "".join(a) == "".join(b):
            return SAME_NAME * OTHER_SPACING
        if sorted(a) == sorted(b):
            return SAME_NAME * OTHER_ORDER
        if len(b) < len(a) <= 2 * len(b) and b in (a[: len(b)], a[-len(b) :]):
            return SAME_NAME * WITH_MORE_WORDS
        return respelled(a, b, frequencies)
