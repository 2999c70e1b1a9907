"""Read a link's row or card: which of its fields belong to the link, and what its label says."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator

import numpy as np

from linkcrawl.analysis.graph.adjacency import distinct
from linkcrawl.analysis.graph.site import SiteGraph
from linkcrawl.analysis.mapping import weights
from linkcrawl.analysis.mapping.domains.person_reading import read_people
from linkcrawl.analysis.mapping.evidence.in_links import InLink
from linkcrawl.analysis.mapping.evidence.link_wording import Wording, mentions_home, wording_of
from linkcrawl.pipelines.items import text_digest

# A text in the same column of this many other cards is a genre, an employer or an adviser. The
# first column names its row, so there it takes more.
MIN_SHARED, MIN_SHARED_IF_FIRST = 3, 9

_RELATION = re.compile(
    r"(?:\b(?:advis[eo]r|supervisor|host|director|starring|with|by)s?|cast)\W*$", re.IGNORECASE
)
_BESIDE_HALF = re.compile(r"^(?:Prof(?:essor)?|Dr)\.? |\s\(.*")
_NOT_ALPHANUMERIC = re.compile(r"\W+")


class Columns:
    """How many cards hold each text in each position, and stand under each heading."""

    def __init__(self, site: SiteGraph) -> None:
        stored = site.stored
        fields = np.fromiter(
            (_digest(*f) for card in stored.cards for f in enumerate(card)), np.uint64
        )
        hashes, counts = np.unique(fields, return_counts=True)
        shared = counts > MIN_SHARED
        self._counts = dict(zip(hashes[shared].tolist(), counts[shared].tolist(), strict=True))
        numbers: dict[str, int] = {}
        headings = [numbers.setdefault(place.heading, len(numbers)) for place in site.places]
        under = np.array(headings, np.int64)[stored.place_ids] << 32 | stored.card_ids
        cards_under = Counter((distinct(under) >> 32).tolist())
        self._list_headings = {text for text, n in numbers.items() if cards_under[n] > MIN_SHARED}

    def heads_one_entry(self, heading: str) -> bool:
        return heading not in self._list_headings

    def own_fields(
        self, link: InLink, wrapped: range, own_cards: Collection[tuple[str, ...]]
    ) -> dict[int, str]:
        """The fields in or beside a link by position, less those that other pages' cards share."""
        fields = {position: link.card[position] for position in wrapped or fields_beside(link)}
        return {n: text for n, text in fields.items() if not self._is_shared(n, text, own_cards)}

    def _is_shared(self, position: int, text: str, own_cards: Collection[tuple[str, ...]]) -> bool:
        count = self._counts.get(_digest(position, text), 0)
        least = MIN_SHARED if position else MIN_SHARED_IF_FIRST
        own = (card[position : position + 1] == (text,) for card in own_cards)
        return count > least and bool(count - sum(own) >= least)


def _digest(position: int, text: str) -> int:
    return text_digest(f"{position} {text}")


def own_position(link: InLink) -> int | None:
    """Where the link's own text stands in its card."""
    text = link.anchor.text
    places = [n for n, field in enumerate(link.card) if field == text or field + "/" == text]
    return places[min(link.turn, len(places) - 1)] if places else None


def wrapped_fields(link: InLink) -> range:
    """The positions of the link's own fields, if it wraps several: a name, a role, a topic."""
    card, text = link.card, link.anchor.text
    if len(card) < 2 or link.wording != Wording.OTHER or text in card:
        return range(0)
    if not any(field in text for field in card):
        return range(0)
    whole = _NOT_ALPHANUMERIC.sub("", text)
    bare = [_NOT_ALPHANUMERIC.sub("", field) for field in card]
    for first in range(len(card)):
        joined, end = "", first
        while end < len(card) and whole.startswith(joined + bare[end]):
            joined, end = joined + bare[end], end + 1
        if joined == whole and end - first > 1:
            return range(first, end)
    return range(0)


def fields_beside(link: InLink) -> list[int]:
    """The positions of a card's fields, less other entries' and those labelled as other people."""
    card, position = link.card, own_position(link)
    positions = range(len(card))
    if position is not None and card.count(card[position]) > 1:
        earlier = [n for n in range(position) if card[n] == card[position]]
        positions = range(earlier[-1] + 1 if earlier else 0, position)
    others = [n for n in positions if n != position and not (n and _RELATION.search(card[n - 1]))]
    others = [n for n in others if not _ends_a_sentence(card, n)]
    # "300" and "Her" are titles where they come first, and else a count and a button.
    return [
        n
        for n in others
        if wording_of(card[n]) in (Wording.OTHER, Wording.NOTHING if n == others[0] else None)
    ]


def _ends_a_sentence(card: tuple[str, ...], position: int) -> bool:
    """Whether a field is only the marked-up last word of one sentence among several."""
    between = 0 < position < len(card) - 1
    return between and card[position - 1][-1].islower() and card[position + 1].startswith(". ")


def split_names(link: InLink) -> Iterator[tuple[int, str]]:
    """Names whose given name and surname have a field each, and where they begin."""
    card = [_BESIDE_HALF.sub("", text) for text in link.card]
    halves = [len(text) < 30 and _is_half_a_name(text) for text in card]
    position = 0
    while position < len(halves) - 1:
        if halves[position] and halves[position + 1]:
            # "Professor Lee", "Ann B."
            is_inverted = not link.card[position].startswith(card[position])
            yield position, (", " if is_inverted else " ").join(card[position : position + 2])
            position += 1
        position += 1


def name_before_bracket(text: str) -> str:
    """The name that ends a sentence's first part, "A talk by Ann Lee (", or else the whole text."""
    names = read_people(text) if text.endswith(("(", "[")) else []
    return names[-1].text if names and text[:-1].rstrip().endswith(names[-1].text) else text


def pointer_strength(link: InLink, named: bool) -> float:
    """How strongly the link, or the label before it, calls its target somebody's own page."""
    if link.wording == Wording.HOME or (named and mentions_home(link.anchor.text)):
        return weights.SAYS_HOME
    position = own_position(link)
    label = link.card[position - 1] if position else link.place.caption
    if (link.wording != Wording.OTHER or label.endswith(":")) and wording_of(label) == Wording.HOME:
        return weights.SAYS_HOME
    # A number that opens its row is the row's. A later one is a year or a count.
    says_other = link.wording == Wording.OTHER or (position and link.anchor.text.isdigit())
    return weights.SAYS_OTHER if says_other else weights.SAYS_NOTHING


def _is_half_a_name(text: str) -> bool:
    """One capitalised word, with any initials or particles: "Ann B.", "van Loan"."""
    words = [word for word in text.split() if len(word.rstrip(".")) > 1 and not word.islower()]
    return len(words) == 1 and words[0][0].isupper() and bool(read_people(words[0]))
