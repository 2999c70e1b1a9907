"""Which name is a page about, and which records can that name be?"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from linkcrawl.analysis.mapping import weights
from linkcrawl.analysis.mapping.domains.domain import CONFLICT, SAME_NAME, Name
from linkcrawl.analysis.mapping.domains.person_reading import MERELY_MENTIONED
from linkcrawl.analysis.mapping.evidence import url_clues
from linkcrawl.analysis.mapping.evidence.lookup import GOOD_FIT, MIN_ODDS, FoundName, NameLookup
from linkcrawl.analysis.mapping.evidence.page_evidence import Card, Mention, PageEvidence
from linkcrawl.analysis.mapping.weights import Factor, total

# A URL has lost the accents and punctuation of a name, so it cannot outbid another spelling.
MAX_URL_ODDS = SAME_NAME / 3
# A spelling prefers a record that it gives this many times the odds of another.
PLAINLY_BETTER = 10
MIN_AUTHORS = 3  # two names may be a student and an adviser
_NEGLIGIBLE = 0.05  # log odds that are not worth a line of the explanation


class NamedMention(NamedTuple):
    mention: Mention
    found: FoundName


@dataclass(slots=True)
class Subject:
    """One person or thing that a page may be about, in all the spellings that name it."""

    mentions: list[NamedMention]  # the strongest first
    factors: dict[int, list[Factor]] = field(default_factory=dict)  # for each record it may be
    in_url: float = 0.0
    probability: float = 0.0  # that the page is about this subject

    @property
    def name(self) -> Name:
        return self.mentions[0].found.name

    @property
    def odds(self) -> dict[int, float]:
        """Of each record, against one that the table lacks."""
        return {record: math.exp(total(some)) for record, some in self.factors.items()}

    @property
    def name_odds(self) -> dict[int, float]:
        """The same by the spelling alone."""
        rules = weights.SAME_NAME.name, weights.OTHER_SPELLING.name, weights.OTHER_TEXTS.name
        return {
            record: math.exp(total(factor for factor in some if factor.rule in rules))
            for record, some in self.factors.items()
        }

    @property
    def support(self) -> float:
        """The best mention of each kind, and a little for the next two."""
        by_kind: dict[str, list[float]] = {"url": [weights.MENTIONS["url"] * self.in_url]}
        for mention, _ in self.mentions:
            by_kind.setdefault(mention.kind, []).append(mention.weight)
        in_url = max(by_kind.pop("url"))
        return in_url + sum(
            best + weights.REPEAT * sum(rest[:2]) for best, *rest in by_kind.values()
        )

    def confidences(self) -> dict[int, float]:
        """The probability that the page is about each record."""
        odds = self.odds
        whole = 1 + sum(odds.values())
        return {record: self.probability * each / whole for record, each in odds.items()}

    def resembles(self, other: Subject) -> bool:
        """Whether another page's subject shares a record or a spelling with this one."""
        if not self.factors.keys().isdisjoint(other.factors):
            return True
        mine, theirs = (
            {(found.name.words[0], found.name.words[-1]) for _, found in subject.mentions}
            for subject in (self, other)
        )
        return not mine.isdisjoint(theirs)


def find_subjects(
    page: PageEvidence, lookup: NameLookup, without: Collection[str]
) -> list[Subject]:
    """The subjects that a page may have, the likeliest first.

    A name that fits no record is a subject like any other, so it takes probability from a
    bystander whose name does fit.
    """
    mentions = [named for named in _named(page, lookup) if named.mention.kind not in without]
    mentions.sort(key=lambda named: (-named.mention.weight, named.mention.text))
    subjects = _group(mentions, lookup)
    for subject in subjects:
        subject.factors = dict(_name_factors(subject, mentions, lookup))
        if "url" not in without:
            subject.in_url = max(
                url_clues.support(page.url, name, lookup.domain, with_host=page.apart)
                for name in {found.name for _, found in subject.mentions}
            )
    return ranked(subjects)


def ranked(subjects: Sequence[Subject]) -> list[Subject]:
    """Share the page among its subjects, by their support."""
    odds = [math.exp(subject.support) for subject in subjects]
    for subject, own in zip(subjects, odds, strict=True):
        subject.probability = own / (math.exp(weights.NOBODY) + sum(odds))
    return sorted(subjects, key=lambda subject: -subject.probability)


def _named(page: PageEvidence, lookup: NameLookup) -> Iterator[NamedMention]:
    for mention in page.mentions:
        found = lookup.found(mention.text)
        if found and (found.fits or not mention.is_guess):
            yield _weighed(mention, found)
    for card in page.cards:
        yield from _named_in_card(card, lookup)


def _named_in_card(card: Card, lookup: NameLookup) -> Iterator[NamedMention]:
    """Each name takes weight from those after it."""
    weight, personal = card.weight, lookup.domain.personal
    of_authors = personal and card.kind == "cards" and _opens_with_people(card, lookup)
    for position, text in enumerate(_fields(card, lookup)):
        if found := lookup.found(text):
            if of_authors:
                found = found._replace(name=found.name._replace(salience=MERELY_MENTIONED))
            scale = 1.0 if personal or found.fits else weights.UNKNOWN_FIELD
            place = f"{card.place}#{position}"
            yield _weighed(Mention(card.kind, text, card.source, weight * scale, place), found)
            sureness = scale * found.plausibility * found.name.salience
            weight *= 1 - sureness * (1 - weights.LATER_NAME)


def _fields(card: Card, lookup: NameLookup) -> list[str]:
    """With the first two as one, if that fits a record better than either does."""
    whole = lookup.found(card.joined)
    if whole is None or whole.best < GOOD_FIT or not card.joined.endswith(whole.name.text):
        return card.fields
    alone = (found.best for text in card.fields[:2] if (found := lookup.found(text)))
    return [card.joined, *card.fields[2:]] if whole.best > max(alone, default=0) else card.fields


def _opens_with_people(card: Card, lookup: NameLookup) -> bool:
    run = filter(None, map(lookup.found, card.fields[:MIN_AUTHORS]))
    names = [f for f in run if f.name.salience == 1 and (f.fits or f.plausibility == 1)]
    return len(names) == MIN_AUTHORS


def _weighed(mention: Mention, found: FoundName) -> NamedMention:
    """A name within a sentence counts half: the page may only mention it."""
    scale = found.plausibility * (1 + found.name.salience) / 2
    return NamedMention(mention._replace(weight=mention.weight * scale), found)


def _group(mentions: Iterable[NamedMention], lookup: NameLookup) -> list[Subject]:
    subjects: list[Subject] = []
    by_text: dict[str, Subject] = {}
    for named in mentions:
        subject = by_text.get(named.mention.text) or next(
            (s for s in subjects if _agree(s.mentions[0].found, named.found, lookup)), None
        )
        if subject is None:
            subjects.append(subject := Subject([]))
        subject.mentions.append(named)
        by_text[named.mention.text] = subject
    return subjects


def _agree(a: FoundName, b: FoundName, lookup: NameLookup) -> bool:
    if a.name.words == b.name.words or not a.fits.keys().isdisjoint(b.fits):
        return True
    odds, frequencies = lookup.domain.odds, lookup.frequencies
    return odds(a.name, b.name, frequencies) > 0 or odds(b.name, a.name, frequencies) > 0


def _name_factors(
    subject: Subject, on_page: Sequence[NamedMention], lookup: NameLookup
) -> Iterator[tuple[int, list[Factor]]]:
    """Each record by the spelling that fits it best, unless a fuller spelling rules it out."""
    own = {named.mention.text: named for named in reversed(subject.mentions)}
    strong = {
        named.mention.text: named
        for named in reversed(on_page)
        if named.mention.weight >= weights.STRONG_MENTION
    }
    spelled_out = any(f.best >= SAME_NAME / 2 and not f.name.cut for _, f in own.values())
    best_odds = [found.best for _, found in subject.mentions]
    for record in sorted({record for _, found in own.values() for record in found.fits}):
        fitting = [named for named in own.values() if record in named.found.fits]
        best = max(fitting, key=lambda named: _fit(named, record))
        fit, agreement = _fit(best, record), _agreement(subject, best_odds, best, record) ** 2
        fullest = max(_fullness(named) for named in fitting if 2 * _fit(named, record) > fit)
        fuller = (named for named in strong.values() if _fullness(named) > fullest)
        if spelled_out and all(found.name.cut for _, found in fitting):
            fit = min(fit, 1.0)
        # A link to a thing's page says all sorts of things after its name.
        is_titled = not lookup.domain.personal and any(m.kind == "page" for m, _ in fitting)
        if not lookup.domain.personal and _is_linked_by_its_title(subject, record):
            fuller = (named for named in fuller if named.mention.kind == "page")
        binding = {text for text, (m, _) in own.items() if m.kind == "page" or not is_titled}
        if fit * agreement >= MIN_ODDS and not _ruled_out(record, fuller, binding, lookup):
            yield record, _factors(best.found.name, record, fit, agreement, lookup)


def _is_linked_by_its_title(subject: Subject, record: int) -> bool:
    """Then another link that says more, such as "Select options for …", names no other thing."""
    titles, anchors = (
        {
            found.name.words
            for m, found in subject.mentions
            if m.kind == kind and record in found.fits
        }
        for kind in ("page", "anchors")
    )
    return not titles.isdisjoint(anchors)


def _ruled_out(
    record: int, fuller: Iterable[NamedMention], own: Collection[str], lookup: NameLookup
) -> bool:
    """Whether a fuller name conflicts with the record, or is the subject's and does not fit it."""
    for mention, found in fuller:
        if record not in found.fits:
            odds = lookup.odds(found.name, record)
            if odds == CONFLICT or (odds == 0 and mention.text in own):
                return True
    return False


def _factors(
    name: Name, record: int, fit: float, agreement: float, lookup: NameLookup
) -> list[Factor]:
    exact = max(lookup.domain.exact_odds(name), fit)
    chance = lookup.domain.chance_namesakes(name, lookup.frequencies)
    # The rule only limits the odds, since a loose fit has paid for a common word already.
    most = max(SAME_NAME * math.exp(weights.COMMON_NAME.weight), 1 / (1 / fit + chance))
    against = [
        weights.OTHER_SPELLING.up_to(math.log(fit / exact), f"of {lookup.held(record)[0].text}"),
        weights.OTHER_TEXTS.up_to(math.log(agreement), ""),
        weights.COMMON_NAME.up_to(math.log(most / fit), "the name is a common one"),
    ]
    same = weights.SAME_NAME.up_to(math.log(exact), name.text)
    return [same, *(factor for factor in against if factor.log_odds < -_NEGLIGIBLE)]


def _fit(named: NamedMention, record: int) -> float:
    odds = named.found.fits[record]
    return min(odds, MAX_URL_ODDS) if named.mention.kind == "url" else odds


def _agreement(
    subject: Subject, best_odds: Sequence[float], best: NamedMention, record: int
) -> float:
    """The share of the evidence that does not plainly prefer another record.

    A spelling shorter than the record's best one cannot: it just leaves something out.
    """
    whole = against = 0.0
    for (mention, found), its_best in zip(subject.mentions, best_odds, strict=True):
        whole += mention.weight
        outbid = found.fits.get(record, 0) * PLAINLY_BETTER < its_best
        as_full = len(found.name.words) >= len(best.found.name.words)
        against += mention.weight * (outbid and (record not in found.fits or as_full))
    return 1 - against / whole


def _fullness(named: NamedMention) -> tuple[int, bool, int, float]:
    name = named.found.name
    return len(name.words), not name.cut, sum(len(w) > 1 for w in name.words), named.mention.weight
