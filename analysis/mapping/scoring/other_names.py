"""A thing may have two names, of which the table knows one: a code name, a translation.

The unknown one would take the page from the known one, as a student's name takes a page from the
adviser's beside it. It does not where the known name stands in a place that names records all over
the site, such as the first column of its list.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator

from linkcrawl.analysis.mapping import weights
from linkcrawl.analysis.mapping.domains.domain import is_label
from linkcrawl.analysis.mapping.evidence import url_clues
from linkcrawl.analysis.mapping.evidence.lookup import GOOD_FIT
from linkcrawl.analysis.mapping.evidence.page_evidence import MIN_SALIENCE
from linkcrawl.analysis.mapping.scoring.scored_page import ScoredPage
from linkcrawl.analysis.mapping.scoring.subjects import Subject, ranked

MIN_PAGES, MIN_SHARE_FITTING = 3, 0.3

_Slot = tuple[object, str, str]  # the shape of the pages' URLs, the kind of mention, and its place


def merge_other_names(pages: Collection[ScoredPage]) -> None:
    """Drop each subject that is only another name of one that fits a record."""
    shapes = Counter[object](url_clues.shape(page.url) for page in pages)
    fitting = Counter(
        slot
        for page in pages
        for slot in {slot for s in page.subjects if _fits(s, GOOD_FIT) for slot in _slots(page, s)}
    )
    filled = Counter(
        slot for page in pages for slot in {slot for s in page.subjects for slot in _slots(page, s)}
    )

    def names_records(slot: _Slot) -> bool:
        # A URL that fits no record is not kept as a mention.
        pages_with_it = shapes[slot[0]] if slot[1] == "url" else filled[slot]
        return fitting[slot] >= max(MIN_PAGES, MIN_SHARE_FITTING * pages_with_it)

    for page in pages:
        for known in (
            subject
            for subject in page.subjects[1:]
            if _fits(subject, 1) and not is_label(subject.name)
        ):
            slots = list(_slots(page, known))
            if any(slot[1] == "page" or names_records(slot) for slot in slots):
                _merge_into(known, page)
                break


def _fits(subject: Subject, odds: float) -> bool:
    return max(subject.odds.values(), default=0) >= odds


def _slots(page: ScoredPage, subject: Subject) -> Iterator[_Slot]:
    """Where it stands as the page's name, and not only beside a link or on the way."""
    for mention, found in subject.mentions:
        is_whole = mention.kind == "url" or mention.weight >= weights.STRONG_MENTION
        if (
            mention.kind not in ("cards", "paths")
            and is_whole
            and found.name.salience > MIN_SALIENCE
        ):
            yield url_clues.shape(page.url), mention.kind, mention.place


def _merge_into(known: Subject, page: ScoredPage) -> None:
    """A name that shares words with the known one is no translation, but a sequel or a variant."""
    words = set(known.name.words)
    stronger = [subject for subject in page.subjects if subject.probability > known.probability]
    if any(_fits(s, 1) or words.issubset(s.name.words) for s in stronger):
        return
    others = [s for s in page.subjects if s is not known and not _fits(s, 1)]
    known.mentions += stronger[0].mentions if stronger else []
    page.subjects = ranked([s for s in page.subjects if all(s is not other for other in others)])
