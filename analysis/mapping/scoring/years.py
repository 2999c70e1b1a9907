"""Compare years, trusting each place where one stands as far as the site earns it.

The year beside a link may be the film's or the post's, and the first in a text may be a fact or an
aside. The pages whose names fit show which: there the year either agrees with the record or not.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from linkcrawl.analysis.mapping import weights
from linkcrawl.analysis.mapping.domains.decorations import year_of
from linkcrawl.analysis.mapping.domains.domain import LONG_NAME
from linkcrawl.analysis.mapping.evidence.lookup import GOOD_FIT, NameLookup
from linkcrawl.analysis.mapping.evidence.page_years import PageYears, read_years
from linkcrawl.analysis.mapping.evidence.url_clues import is_topic_list
from linkcrawl.analysis.mapping.records import TextColumn
from linkcrawl.analysis.mapping.scoring.disagreement import Expectation, Tally
from linkcrawl.analysis.mapping.scoring.subjects import Subject
from linkcrawl.analysis.mapping.scoring.surroundings import Surroundings
from linkcrawl.analysis.mapping.weights import Factor

MAX_YEARS_APART = 2
YEARS_IN_TEXT = 6
# The places where a year may be the subject's, the most trusted first. A place states the year if
# it disagrees no more often than remakes and namesakes explain.
PLACES = {
    "headline": Expectation(0.0, 0.2),
    "label": Expectation(0.0, 0.3),
    "card": Expectation(0.0, 0.15),
    "url": Expectation(0.8, 0.15),
    "text": Expectation(0.8, 0.15),
}
# A post's date is the film's year only on a site that reviews new films, and not always there.
DATES = Expectation(0.8, 0.1)
MAX_RATE_OF_DATES = 0.5
MAX_NAMESAKES_TO_TELL = 3  # among more, some record has nearly any year
# Where this share of the records have their year somewhere on a page, a page without it is about
# something else: a remake that the table lacks, a director, a post called "Happy New Year".
MIN_SHARE_CONFIRMED, MIN_CONFIRMED = 0.9, 20


class YearComparison(NamedTuple):
    """The years of a subject's records, and those that the site gives."""

    subject: Subject
    held: Mapping[int, int]
    shown: PageYears
    has_text: bool
    is_list: bool  # of the posts under a tag


def compare_years(
    subject: Subject,
    around: Surroundings,
    columns: Sequence[TextColumn],
    lookup: NameLookup,
    anchors: Collection[str],
) -> YearComparison | None:
    """None if no record has a year. A line that is one of the page's `anchors` is not about it."""
    spellings = [(record, name) for record in subject.factors for name in lookup.held(record)]
    held = {record: name.year for record, name in spellings if name.year}
    for column in columns:
        held = {r: year for r in subject.factors if (year := year_of(column[r]))} | held
    if not held:
        return None
    names = [(mention.text, found.name) for mention, found in subject.mentions]
    texts = {text for text, _ in names}
    lines = [t for t in around.lines if t not in anchors or t in texts or year_of(t)]
    words = {word for _, name in spellings for word in name.words}
    shown = read_years(names, words, around.url, around.links, lines, around.fields)
    return YearComparison(subject, held, shown, bool(around.contents), is_topic_list(around.url))


def add_year_factors(comparisons: Sequence[YearComparison]) -> None:
    tallies = {place: _tally(place, comparisons) for place in (*PLACES, "date")}
    states_years = _confirms_nearly_all(comparisons)
    found = [list(_factors(comparison, tallies, states_years)) for comparison in comparisons]
    for comparison, factors in zip(comparisons, found, strict=True):
        for record, factor in factors:
            comparison.subject.factors[record] += [factor] if factor.log_odds else []


def _factors(
    comparison: YearComparison, tallies: Mapping[str, Tally], states_years: bool
) -> Iterator[tuple[int, Factor]]:
    _, held, shown, *_ = comparison
    if shown.name:
        yield from _by_stated(held, shown.name, spared=())
        return
    stating = (p for p, expected in PLACES.items() if _states(tallies[p], expected))
    stated: list[int] = next(filter(None, (getattr(shown, place) for place in stating)), [])
    yield from _by_stated(held, stated, spared=shown.mentioned) if stated else ()
    if _agrees(held.values(), stated):
        return
    yield from _by_mentioned(held, shown.mentioned[:YEARS_IN_TEXT], shown.text)
    if tallies["date"].rate(DATES) <= MAX_RATE_OF_DATES:
        yield from _by_mentioned(held, shown.date, shown.date)
    if not stated:
        yield from _by_absence(comparison, tallies, states_years)


def _states(tally: Tally, expected: Expectation) -> bool:
    """Whether a place agrees so often that it states the year. One disagreement is let pass."""
    others = Tally(max(tally.disagreeing - 1, 0), tally.pages)
    return others.rate(expected) <= expected.namesakes


def _by_stated(
    held: Mapping[int, int], stated: Sequence[int], spared: Collection[int]
) -> Iterator[tuple[int, Factor]]:
    for record, year in held.items():
        nearest = min(stated, key=lambda other: abs(other - year))
        if (apart := abs(nearest - year)) == 0:
            yield record, weights.SAME_YEAR(f"year {year}")
        elif apart <= MAX_YEARS_APART:
            yield record, weights.NEAR_YEAR(f"year {nearest}", 1 / apart)
        elif year not in spared:
            yield record, weights.OTHER_YEAR(f"year {nearest}, not {year}")


def _by_mentioned(
    held: Mapping[int, int], mentioned: Sequence[int], first: Sequence[int]
) -> Iterator[tuple[int, Factor]]:
    """Any mentioned year counts for a record of that year, and the first for one beside it too.

    A remake's review mentions the original as well, but mostly later.
    """
    exact = [year for year in mentioned if year in held.values()]
    told = exact or [year for year in first if any(abs(year - h) == 1 for h in held.values())]
    for record, year in held.items():
        if near := [other for other in told if abs(other - year) <= 1]:
            best = year if year in near else near[0]
            strength = (1 if best == told[0] else 1 / 2) * (1 if best == year else 1 / 2)
            yield record, weights.MENTIONED_YEAR(f"year {best}", strength)


def _by_absence(
    comparison: YearComparison, tallies: Mapping[str, Tally], states_years: bool
) -> Iterator[tuple[int, Factor]]:
    """For a page that has none of its records' years, anywhere."""
    subject, held, shown, has_text, _ = comparison
    if _agrees(held.values(), [year for years in shown for year in years]):
        return
    may_be_chance = shown.mentioned or len(subject.name.words) < LONG_NAME
    places = {**PLACES, "date": DATES}.items()
    costs = [(tallies[p].cost(e), getattr(shown, p)[0]) for p, e in places if getattr(shown, p)]
    for record, year in held.items():
        if states_years and has_text and may_be_chance:
            yield (
                record,
                weights.YEAR_MISSING(f"no {year}, though the site's other pages have theirs"),
            )
        elif costs:
            cost, other = min(costs)
            yield record, weights.OTHER_YEAR.up_to(cost, f"year {other}, not {year}")


def _confirms_nearly_all(comparisons: Iterable[YearComparison]) -> bool:
    """Whether nearly every name that fits has a page with its year."""
    confirmed: dict[tuple[str, ...], bool] = {}
    for subject, held, shown, _, is_list in comparisons:
        if _well_fitting(subject, held) and not is_list:
            written = [year for years in shown._replace(date=[]) for year in years]
            words = subject.name.words
            confirmed[words] = confirmed.get(words, False) or _agrees(held.values(), written)
    return sum(confirmed.values()) >= max(MIN_CONFIRMED, MIN_SHARE_CONFIRMED * len(confirmed))


def _tally(place: str, comparisons: Iterable[YearComparison]) -> Tally:
    """Among the pages whose names fit well, those whose year in this place does not."""
    return Tally.of(
        not _agrees(fitting, years)
        for subject, held, shown, _, is_list in comparisons
        if (years := getattr(shown, place))
        and not (shown.name or is_list)  # Every place would only repeat a year in brackets.
        and 0 < len(fitting := _well_fitting(subject, held)) <= MAX_NAMESAKES_TO_TELL
    )


def _well_fitting(subject: Subject, held: Mapping[int, int]) -> list[int]:
    odds = subject.name_odds if subject.probability > 1 / 2 else {}
    return [year for record, year in held.items() if odds.get(record, 0) >= GOOD_FIT]


def _agrees(held: Iterable[int], shown: Sequence[int]) -> bool:
    return any(abs(year - other) <= MAX_YEARS_APART for year in held for other in shown)
