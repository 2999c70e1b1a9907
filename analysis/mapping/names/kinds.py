"""Choose the comparer that suits a column of names."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from linkcrawl.analysis.mapping.names.comparer import Comparer, Name, fold
from linkcrawl.analysis.mapping.names.given_names import is_given_name
from linkcrawl.analysis.mapping.names.people import PersonComparer
from linkcrawl.analysis.mapping.names.person_reading import read_people
from linkcrawl.analysis.mapping.names.plain import PlainComparer
from linkcrawl.analysis.mapping.names.titles import TitleComparer
from linkcrawl.analysis.mapping.names.vocabulary import FUNCTION_WORDS

COMPARERS: dict[str, Comparer] = {
    comparer.kind: comparer for comparer in (PersonComparer(), TitleComparer(), PlainComparer())
}

SAMPLE_SIZE = 500
MIN_SAMPLE = 10  # fewer titles may all be shaped like names by chance
# Nearly all people's names have a name's shape. With familiar given names, most will do.
MIN_SHAPED_SHARE, MIN_SHAPED_SHARE_IF_FAMILIAR, MIN_FAMILIAR_SHARE = 0.9, 0.7, 0.15
# Four film titles in ten hold a word such as "the" or "of"; few other names do.
MIN_PHRASE_SHARE = 0.15
_PHRASE_WORDS = FUNCTION_WORDS - {"a", "an", "to", "you", "my", "we"}  # these are names too
_NAMESAKE_NUMBER = re.compile(r" 0\d{3}$")
_TITLE_HEADERS = frozenset({"title", "primarytitle", "originaltitle", "film", "movie", "book"})
_THING_HEADERS = frozenset({"product", "company", "brand", "city", "place", "package", "model"})


def kind_of(names: Sequence[str], header: str = "", context: Iterable[str] = ()) -> str:
    """Whether the names are those of people ("person"), of works ("title") or other ("text").

    `header` is that of the names, and `context` holds those of the other columns in use.
    """
    step = max(1, len(names) // SAMPLE_SIZE)
    sample = [name for row in range(0, len(names), step) if (name := names[row])]
    header_words = set(fold(header))
    if header_words & _TITLE_HEADERS:
        return "title"
    if not sample or header_words & _THING_HEADERS:
        return "text"

    phrases = sum(not _PHRASE_WORDS.isdisjoint(fold(name)) for name in sample) / len(sample)
    people = [person for text in sample if (person := _as_person(text))]
    familiar = sum(is_given_name(name.words[0]) for name in people) / len(sample)
    dated = any("year" in column.lower() for column in context)
    if familiar >= MIN_FAMILIAR_SHARE and len(people) >= MIN_SHAPED_SHARE_IF_FAMILIAR * len(sample):
        return "person"
    if phrases >= MIN_PHRASE_SHARE:
        return "title"
    shaped = sum(not name.text.islower() for name in people) / len(sample)
    if shaped >= MIN_SHAPED_SHARE and (not dated or len(sample) >= MIN_SAMPLE):
        return "person"
    return "title" if dated else "text"


def _as_person(text: str) -> Name | None:
    found = read_people(_NAMESAKE_NUMBER.sub("", text))
    return found[0] if found and len(found[0].words) > 1 and found[0].purity == 1 else None
