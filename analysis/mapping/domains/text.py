"""Names of no particular kind: places, software, codes."""

from __future__ import annotations

from collections.abc import Sequence

from linkcrawl.analysis.mapping.domains.domain import SAME_NAME, Domain, Frequencies, Name, fold
from linkcrawl.analysis.mapping.domains.fields import read_fields
from linkcrawl.analysis.mapping.domains.titles import respelled
from linkcrawl.analysis.mapping.index.postings import Spelling

# Factors of `SAME_NAME`. Where names are codes, punctuation parts them: "_thread" and "thread".
SAME_PUNCTUATION = 5.0
OTHER_SPACING = 1 / 2
OTHER_ORDER = 1 / 8
WITH_MORE_WORDS = 1 / 200  # "Using Widgets": never enough alone, but no rival to "Widgets"

_OPTIONAL = frozenset({"the", "and", "inc", "ltd", "llc", "gmbh", "plc", "corp", "co"})


class Text(Domain):
    """The same words, in the whole text or in one of its fields. Numbers must agree."""

    kind = "text"
    label = "plain text"
    spelling = Spelling(stop_words=_OPTIONAL)

    def read(self, text: str) -> Sequence[Name]:
        return read_fields(text, self.parse)

    def parse(self, name: str, maker: str = "") -> Sequence[Name]:
        words = fold(name.replace("++", " plus plus").replace("#", " sharp"))
        words = tuple(word for word in words if word not in _OPTIONAL) or words
        return [Name(name.strip(" ¶"), words)] if words else []

    def exact_odds(self, name: Name) -> float:
        return SAME_NAME * SAME_PUNCTUATION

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
