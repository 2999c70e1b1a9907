"""Tell namesakes apart by year, trusting each place where one stands as far as the site earns it.

The year beside a link may be the film's or the post's, and the first in a text may be a fact or an
aside. The pages whose names fit show which: there the year either agrees with the record or not.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from linkcrawl.analysis.mapping.combined.addresses import is_topic_list
from linkcrawl.analysis.mapping.combined.context import Surroundings
from linkcrawl.analysis.mapping.combined.inbound import InLink
from linkcrawl.analysis.mapping.combined.recognition import GOOD_FIT, Recogniser
from linkcrawl.analysis.mapping.combined.verdicts import Subject
from linkcrawl.analysis.mapping.names.comparer import fold
from linkcrawl.analysis.mapping.names.decorations import DATE, YEAR, year_of
from linkcrawl.analysis.mapping.names.title_reading import LONG_TITLE
from linkcrawl.analysis.mapping.names.titles import label_clarity
from linkcrawl.analysis.mapping.records import Records

# Factors of a record's odds. Sources differ on a film's year by one or two.
BY_YEARS_APART = (20.0, 4.0, 2.0)
# A title with another year is another work, however long the title: it is left at these odds.
OTHER_WORK = 0.3
# A year that is only mentioned counts as this power of a stated one. A remake's review mentions
# the original as well, but mostly later.
MENTIONED_FIRST, MENTIONED_LATER = 0.8, 0.4
YEARS_IN_TEXT = 6
YEAR_WITHIN_FIELDS = 3
# How often each place is taken to agree before the site shows otherwise, and on how many pages.
EXPECTED = {"headline": 1.0, "card": 1.0, "label": 1.0, "url": 0.5, "text": 0.5, "date": 0.5}
PAGES_EXPECTED = 6
MAX_NAMESAKES_TO_TELL = 3  # among more, some record has nearly any year
MIN_AGREEMENT_TO_STATE = 0.85
MIN_AGREEMENT_OF_DATES = 0.5  # a site that reviews new films, or gives their release dates
# Where this share of the records have their year somewhere on a page, a page without it is about
# something else: a remake that the table lacks, a director, a post called "Happy New Year".
MIN_SHARE_CONFIRMED, MIN_CONFIRMED = 0.9, 20
# A line on this share of the pages is the site's: "Showing films since 1987".
MAX_SHARE_OF_LINE, MIN_COPIES_OF_LINE = 0.3, 5
_LINES_KEPT = 40

_YEAR = re.compile(rf"(?<![\w.#/]){YEAR}(?!\w)")
_DATE = re.compile(DATE, re.IGNORECASE)
_ANY_YEAR = re.compile(YEAR)
_YEAR_FIELD = re.compile(
    rf"(?:^|[(\[,|·•/]|year:?|released:?|^(?-i:[A-Z][\w/]+))\s*({YEAR})\s*(?:$|[)\],|·•/])", re.I
)
_LABELLED_YEAR = re.compile(
    rf"^(?:(?:release |production )?year|released|release date)\W+(?:[\w ,]{{0,20}} )?({YEAR})\.?$",
    re.IGNORECASE | re.MULTILINE,
)
_ENDS_IN_YEAR = re.compile(rf"\w[-_]({YEAR})(?:/|\.\w+)?$")
_COPYRIGHT = re.compile(r"(?:©|\(c\)|copyright).*", re.IGNORECASE)
_AFTER_A_NAME = re.compile(r"(\w+)\W{0,2} \($")


class Mention(NamedTuple):
    year: int
    place: str  # "text"; "date"; or "aside", in brackets after another name
    line: int  # a hash


class Dating(NamedTuple):
    """The years of a subject's records, and those that the site gives."""

    subject: Subject
    held: Mapping[int, int]
    beside: Mapping[str, list[int]]  # by place; "name" is in brackets, and always trusted
    mentions: Sequence[Mention]
    has_text: bool
    is_list: bool  # of the posts under a tag


def dating_of(
    subject: Subject, around: Surroundings, records: Records, recogniser: Recogniser
) -> Dating | None:
    """None if none of the subject's records has a year."""
    years = {r: held.year for r in subject.odds for held in recogniser.held(r) if held.year}
    for column in records.context.values():
        years = {r: year for r in subject.odds if (year := year_of(column[r]))} | years
    if not years:
        return None
    links, text = around.links, around.lines
    names = {word for record in subject.odds for n in recogniser.held(record) for word in n.words}
    stated = [
        (year, f"({year}" in text or f"{year})" in text or f"[{year}" in text)
        for (_, text, *_), sighting in subject.clues
        if (year := sighting.name.year) and str(year) not in names
    ]
    beside = {
        "name": [year for year, in_brackets in stated if in_brackets],
        "headline": [year for year, in_brackets in stated if not in_brackets],
        "card": list(_years_in_cards(subject, links, recogniser)),
        "label": [int(year) for year in _LABELLED_YEAR.findall(text)[:1]],
        "url": [int(year) for year in _ENDS_IN_YEAR.findall(around.url)],
    }
    cards = dict.fromkeys(field for link in links for field in link.card if _DATE.fullmatch(field))
    lines = [line for line in text.split("\n") if _ANY_YEAR.search(line)][:_LINES_KEPT]
    lines = [line for line in lines if not _is_another_title(line, subject, recogniser)]
    mentions = [mention for line in (*lines, *cards) for mention in _mentions(line, names)]
    return Dating(subject, years, beside, mentions, bool(text), is_topic_list(around.url))


def apply_years(datings: Sequence[Dating], *, remakes: bool) -> None:
    """Scale each record's odds by its year. With `remakes`, another year rules a record out."""
    copies = Counter(line for dating in datings for line in {m.line for m in dating.mentions})
    most = max(MIN_COPIES_OF_LINE, MAX_SHARE_OF_LINE * len(datings))
    told = [_by_place(d, (m for m in d.mentions if copies[m.line] < most)) for d in datings]
    agreement = {place: _agreement(place, datings, told) for place in EXPECTED}
    stating = [p for p in EXPECTED if p != "date" and agreement[p] >= MIN_AGREEMENT_TO_STATE]
    unconfirmed = _unconfirmed(datings, told) if remakes else []
    for dating, years in zip(datings, told, strict=True):
        if place := next((p for p in ("name", *stating) if years[p]), None):
            spared = [] if place == "name" else years["mentioned"]
            _by_stated(dating, years[place], spared, remakes)
            if place == "name" or _agrees(dating.held.values(), years[place]):
                continue
        _by_mentioned(dating, years["mentioned"][:YEARS_IN_TEXT], years["text"])
        if agreement["date"] >= MIN_AGREEMENT_OF_DATES:
            _by_mentioned(dating, years["date"], years["date"])
    for subject, held, *_ in unconfirmed:
        for record, year in held.items():
            factor = min(1.0, OTHER_WORK / subject.odds[record])
            subject.scale(record, factor, f"no {year}, though the site gives its titles' years")


def _unconfirmed(
    datings: Sequence[Dating], told: Sequence[Mapping[str, list[int]]]
) -> list[Dating]:
    """The pages that have no year of their records, if nearly all the others have."""
    titles: dict[tuple[str, ...], bool] = {}
    lacking = []
    for dating, years in zip(datings, told, strict=True):
        subject = dating.subject
        written = [year for place, some in years.items() if place != "date" for year in some]
        confirmed = _agrees(dating.held.values(), written)
        fits = subject.belief > 1 / 2 and max(subject.odds.values()) >= GOOD_FIT
        if fits and not dating.is_list:
            titles[subject.name.words] = confirmed or titles.get(subject.name.words, False)
        confirmed |= _agrees(dating.held.values(), years["date"])
        may_be_chance = years["mentioned"] or len(subject.name.words) < LONG_TITLE
        if dating.has_text and may_be_chance and not confirmed:
            lacking.append(dating)
    least = max(MIN_CONFIRMED, MIN_SHARE_CONFIRMED * len(titles))
    return lacking if sum(titles.values()) >= least else []


def _by_place(dating: Dating, mentions: Iterable[Mention]) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {"text": [], "date": [], "aside": []}
    for year, place, _ in mentions:
        found[place].append(year)
    mentioned = [
        *dating.beside["headline"],
        *found["text"],
        *dating.beside["card"],
        *found["aside"],
    ]
    firsts = {"text": found["text"][:1], "date": found["date"][:1]}
    return {**dating.beside, **firsts, "mentioned": list(dict.fromkeys(mentioned))}


def _agreement(
    place: str, datings: Sequence[Dating], told: Sequence[Mapping[str, list[int]]]
) -> float:
    """Among the pages whose names fit well, the share whose year in this place fits too."""
    verdicts = [
        _agrees(fitting, years[place])
        for (subject, held, *_), years in zip(datings, told, strict=True)
        if years[place]
        and not years["name"]  # Every place would only repeat that one.
        and subject.belief > 1 / 2
        and (fitting := [year for record, year in held.items() if subject.odds[record] >= GOOD_FIT])
        and len(fitting) <= MAX_NAMESAKES_TO_TELL
    ]
    return (sum(verdicts) + EXPECTED[place] * PAGES_EXPECTED) / (len(verdicts) + PAGES_EXPECTED)


def _agrees(held: Iterable[int], told: Sequence[int]) -> bool:
    return any(abs(year - other) < len(BY_YEARS_APART) for year in held for other in told)


def _by_stated(dating: Dating, stated: list[int], spared: list[int], remakes: bool) -> None:
    subject = dating.subject
    for record, year in dating.held.items():
        nearest = min(stated, key=lambda other: abs(other - year))
        if (apart := abs(nearest - year)) < len(BY_YEARS_APART):
            subject.scale(record, BY_YEARS_APART[apart], f"year {nearest}")
        elif remakes and year not in spared:
            factor = min(1.0, OTHER_WORK / subject.odds[record])
            subject.scale(record, factor, f"year {nearest}, not {year}")


def _by_mentioned(dating: Dating, mentioned: Sequence[int], first: Sequence[int]) -> None:
    """Any mentioned year counts for a record of that year, and the first for one beside it too."""
    exact = [year for year in mentioned if year in dating.held.values()]
    told = exact or [
        year for year in first if any(abs(year - h) == 1 for h in dating.held.values())
    ]
    for record, year in dating.held.items():
        if nearest := [other for other in told if abs(other - year) <= 1]:
            best = year if year in nearest else nearest[0]
            power = MENTIONED_FIRST if best == told[0] else MENTIONED_LATER
            dating.subject.scale(record, BY_YEARS_APART[abs(best - year)] ** power, f"year {best}")


def _is_another_title(line: str, subject: Subject, recogniser: Recogniser) -> bool:
    """Whether the line is another page's headline, in a list of recent or related ones."""
    sighting = recogniser.sighting(line)
    fits = sighting.fits if sighting and label_clarity(sighting.name) else {}
    fits = {record: odds for record, odds in fits.items() if odds >= GOOD_FIT}
    return bool(fits) and subject.odds.keys().isdisjoint(fits)


def _mentions(line: str, name_words: set[str]) -> Iterator[Mention]:
    """The years of a line, but for those that are words of the name: "1941"."""
    key, line = hash(line), _COPYRIGHT.sub("", line)
    for date in _DATE.findall(line):
        yield from (Mention(int(year), "date", key) for year in _ANY_YEAR.findall(date))
    line = _DATE.sub("", line)
    for found in _YEAR.finditer(line):
        if found[0] not in name_words:
            owner = _AFTER_A_NAME.search(line, max(found.start() - 40, 0), found.start())
            aside = owner is not None and name_words.isdisjoint(fold(owner[1]))
            yield Mention(int(found[0]), "aside" if aside else "text", key)


def _years_in_cards(
    subject: Subject, links: Sequence[InLink], recogniser: Recogniser
) -> Iterator[int]:
    """The years that stand alone in the few fields after the subject's name."""
    own = {clue.evidence.text for clue in subject.clues}
    for link in links:
        start = next((n for n, text in enumerate(link.card) if text in own), len(link.card))
        for text in link.card[start + 1 : start + 1 + YEAR_WITHIN_FIELDS]:
            sighting = recogniser.sighting(text)
            if sighting and sighting.name.year and sighting.fits and text.endswith(")"):
                break  # another title, with its own year
            if found := _YEAR_FIELD.search(_DATE.sub("", text)):
                yield int(found[1])
                break
