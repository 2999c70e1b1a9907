"""Tell namesakes apart by the records' other columns, and by the page's own text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from linkcrawl.analysis.mapping.combined import addresses
from linkcrawl.analysis.mapping.combined.dossiers import Dossier
from linkcrawl.analysis.mapping.combined.recognition import Recogniser
from linkcrawl.analysis.mapping.combined.verdicts import Subject
from linkcrawl.analysis.mapping.names.comparer import fold
from linkcrawl.analysis.mapping.names.decorations import year_of
from linkcrawl.analysis.mapping.names.vocabulary import FUNCTION_WORDS
from linkcrawl.analysis.mapping.records import Records
from linkcrawl.analysis.mapping.records.roles import is_about_standing

# Factors of a record's odds.
# People move, so a value that is not found costs nothing. One beside the link, in the page's title
# or in the site's name counts for more than one in the text, which also tells of the past.
VALUE_BESIDE, VALUE_IN_TEXT = 30.0, 6.0
MAX_LIFT = 2.0
MIN_SHARE_OF_WORDS = 0.6
FULLER_NAME = 5.0  # the text or the URL has a part of the name that the links leave out


class Surroundings:
    """What stands around a page's links, and on the page and its profile."""

    def __init__(self, dossiers: Sequence[Dossier], site_name: str, texts: Iterable[str]) -> None:
        links = [link for dossier in dossiers for link in dossier.links]
        self.links = links
        self.url = dossiers[0].url
        self._beside = [site_name, dossiers[0].url, *(text for link in links for text in link.card)]
        self._beside += [text for link in links for text in (link.place.heading, link.anchor.text)]
        self._beside += [m.text for d in dossiers for m in d.mentions if m.kind == "page"]
        self.lines = "\n".join(texts)

    @cached_property
    def beside(self) -> frozenset[str]:
        return frozenset(fold(" ".join(self._beside)))

    @cached_property
    def text(self) -> str:
        return f" {' '.join(fold(self.lines))} "


def apply_context(
    subject: Subject, around: Surroundings, records: Records, recogniser: Recogniser
) -> None:
    """Scale the odds of each of the subject's records by how well its other facts agree."""
    if not subject.odds:
        return
    before = max(subject.odds.values())
    for header, column in records.context.items():
        values = {record: column[record] for record in subject.odds}
        if not any(map(year_of, values.values())) and not is_about_standing(header):
            _by_value(subject, header, values, around)
    # Colleagues share an employer, so it parts namesakes but hardly mends a name that fits badly.
    if (lift := max(subject.odds.values()) / before) > MAX_LIFT:
        subject.odds = {record: odds * MAX_LIFT / lift for record, odds in subject.odds.items()}
    if recogniser.comparer.kind == "person":
        _by_login(subject, around.url, recogniser)
    if len(subject.odds) > 1:
        _by_full_name(subject, around, recogniser)


def _by_value(
    subject: Subject, header: str, values: Mapping[int, str], around: Surroundings
) -> None:
    words = {record: set(fold(value)) - FUNCTION_WORDS for record, value in values.items()}
    stated = [some for some in words.values() if some]
    shared = set.intersection(*stated) if len(stated) > 1 else set()  # "University"
    for record, value in values.items():
        best = 1.0
        for part in re.split("[|;]", value):
            if telling := set(fold(part)) - FUNCTION_WORDS - shared:
                beside = len(telling & around.beside) / len(telling)
                in_text = sum(f" {word} " in around.text for word in telling) / len(telling)
                for share, factor in (beside, VALUE_BESIDE), (in_text, VALUE_IN_TEXT):
                    if share >= MIN_SHARE_OF_WORDS:
                        best = max(best, factor ** (share * share))
        if best > 1:
            subject.scale(record, best, f"{header} {value}")


def _by_login(subject: Subject, url: str, recogniser: Recogniser) -> None:
    """The URL of "A. Lee" may tell her given name, or her middle initial: "~ann", "~abl"."""
    shown = {word for clue in subject.clues for word in clue.sighting.name.words}
    words = addresses.words_of(url)
    for record in subject.odds:
        for held in recogniser.held(record):
            given, initials = held.words[0], "".join(word[0] for word in held.words)
            spelled = len(given) > 2 and (
                given in words or any(word.startswith(given + held.words[-1]) for word in words)
            )
            initialled = len(initials) == 3 and initials in words and held.words[1] not in shown
            if (spelled and given not in shown) or (initialled and len(subject.name.words) == 2):
                subject.scale(record, FULLER_NAME, f"the URL fits {held.text}")
                break


def _by_full_name(subject: Subject, around: Surroundings, recogniser: Recogniser) -> None:
    """A page that is linked as "Ann Lee" may sign its papers "Ann B. Lee"."""
    shown = max(len(clue.sighting.name.words) for clue in subject.clues)
    for record in subject.odds:
        for held in recogniser.held(record):
            if len(held.words) > shown and f" {' '.join(held.words)} " in around.text:
                subject.scale(record, FULLER_NAME, f"the page says {held.text}")
                break
