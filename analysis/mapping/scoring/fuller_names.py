"""Links shorten a name. The page's text or its URL may have the rest."""

from __future__ import annotations

import math
from collections.abc import Iterator

from linkcrawl.analysis.mapping import weights
from linkcrawl.analysis.mapping.domains.domain import SAME_NAME, Name
from linkcrawl.analysis.mapping.evidence import url_clues
from linkcrawl.analysis.mapping.evidence.lookup import NameLookup
from linkcrawl.analysis.mapping.scoring.subjects import Subject
from linkcrawl.analysis.mapping.scoring.surroundings import Surroundings
from linkcrawl.analysis.mapping.weights import Factor


def fuller_names(
    subject: Subject, around: Surroundings, lookup: NameLookup
) -> Iterator[tuple[int, Factor]]:
    if lookup.domain.personal:
        yield from _by_login(subject, around.url, lookup)
        yield from _by_signature(subject, around, lookup)
    else:
        yield from _by_rest_of_name(subject, around, lookup)


def _by_login(subject: Subject, url: str, lookup: NameLookup) -> Iterator[tuple[int, Factor]]:
    """The URL of "A. Lee" may tell her given name, or her middle initial: "~ann", "~abl"."""
    shown = {word for _, found in subject.mentions for word in found.name.words}
    words = url_clues.words_of(url)

    def fits(held: Name) -> bool:
        given, initials = held.words[0], "".join(word[0] for word in held.words)
        spelled = given in words or any(word.startswith(given + held.words[-1]) for word in words)
        initialled = len(initials) == 3 and initials in words and held.words[1] not in shown
        return (spelled and len(given) > 2 and given not in shown) or (
            initialled and len(subject.name.words) == 2
        )

    for record in subject.factors:
        if held := next(filter(fits, lookup.held(record)), None):
            yield record, weights.FULLER_NAME(f"the URL fits {held.text}")


def _by_signature(
    subject: Subject, around: Surroundings, lookup: NameLookup
) -> Iterator[tuple[int, Factor]]:
    """A page that is linked as "Ann Lee" may sign its papers "Ann B. Lee"."""
    for record in subject.factors if len(subject.factors) > 1 else ():
        if held := _written_out(subject, record, around, lookup):
            yield record, weights.FULLER_NAME(f"the page says {held.text}")


def _by_rest_of_name(
    subject: Subject, around: Surroundings, lookup: NameLookup
) -> Iterator[tuple[int, Factor]]:
    """The page of "Brindle" may say "Brindle Foods". Beside an exact fit, that is a relative."""
    fits = subject.name_odds
    for record, odds in fits.items() if max(fits.values(), default=0) < SAME_NAME / 2 else ():
        if held := _written_out(subject, record, around, lookup):
            lost = math.log(SAME_NAME / odds)
            yield record, weights.REST_OF_NAME.up_to(lost, f"the page says {held.text}")


def _written_out(
    subject: Subject, record: int, around: Surroundings, lookup: NameLookup
) -> Name | None:
    shown = max(len(f.name.words) for _, f in subject.mentions if record in f.fits)
    longer = (held for held in lookup.held(record) if len(held.words) > shown)
    is_in = lookup.domain.is_written_in
    return next((held for held in longer if is_in(held, around.own_text.joined)), None)
