"""The words around a page's links and on the page, in which a record's other facts are sought."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA

from linkcrawl.analysis.mapping.domains.domain import fold
from linkcrawl.analysis.mapping.evidence.content import Content
from linkcrawl.analysis.mapping.evidence.page_evidence import PageEvidence

LINES_BESIDE_HEADING = 4  # a byline, a brand or an employer stands this near
MIN_SLIP_LENGTH = 7  # from here on, one other letter leaves a word the same: "Dostoyevsky"
MIN_ABBREVIATION = 4  # "Univ."
_WORDS_BETWEEN = 3  # that may part those of one value: a middle name, "of the"


class Passage:
    """Folded words, with the places of each."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.words = fold("\n".join(texts))
        self.places: dict[str, list[int]] = defaultdict(list)
        for place, word in enumerate(self.words):
            self.places[word].append(place)

    @cached_property
    def joined(self) -> str:
        return f" {' '.join(self.words)} "

    def share_of(self, weights: Mapping[str, float]) -> float:
        """The largest share of these words, by weight, that stand together around a heavy one."""
        reach = len(weights) + _WORDS_BETWEEN
        best = 0.0
        heaviest = sorted(weights, key=weights.__getitem__)[-2:]
        for place in (place for word in heaviest for place in self._places_like(word)):
            near = self.words[max(place - reach, 0) : place + reach + 1]
            best = max(best, sum(w for word, w in weights.items() if _is_among(word, near)))
        return best / sum(weights.values())

    def _places_like(self, word: str) -> Sequence[int]:
        if word in self.places or len(word) < MIN_SLIP_LENGTH:
            return self.places.get(word, ())
        like = process.extractOne(word, self.places.keys(), scorer=OSA.distance, score_cutoff=1)
        return self.places[like[0]] if like else ()


def _is_among(word: str, others: Sequence[str]) -> bool:
    """Also as an initial, an abbreviation or with a slip."""

    def is_like(other: str) -> bool:
        short, long = sorted((word, other), key=len)
        if len(short) >= MIN_ABBREVIATION and long.startswith(short):
            return True
        return len(word) >= MIN_SLIP_LENGTH and OSA.distance(word, other, score_cutoff=1) <= 1

    return word in others or word[0] in others or any(map(is_like, others))


class Surroundings:
    """Of a page, and of the profiles that link on to it."""

    def __init__(
        self, pages: Sequence[PageEvidence], contents: Mapping[int, Content], site_name: str
    ) -> None:
        self.url = pages[0].url
        self.links = [link for page in pages for link in page.links]
        self.contents = [contents[page.node] for page in pages if page.node in contents]
        self.lines = [line for content in self.contents for line in content.lines]
        self._titles = [m.text for page in pages for m in page.mentions if m.kind == "page"]
        self._site_name = site_name
        self.names = [*self._titles, *(link.anchor.text for link in self.links)]

    @cached_property
    def beside(self) -> Passage:
        """What labels the page: its links' cards and headings, its title, and its site's name."""
        texts = [self._site_name, self.url, *self._titles, *self._around_heading()]
        for link in self.links:
            texts += [*link.card, link.place.heading, link.anchor.text]
        return Passage(dict.fromkeys(texts))

    @cached_property
    def text(self) -> Passage:
        values = (value for _, value in self.fields)
        return Passage([*(content.text for content in self.contents), *values])

    @cached_property
    def own_text(self) -> Passage:
        return Passage([*self.lines, *(value for _, value in self.fields)])

    @cached_property
    def fields(self) -> list[tuple[str, str]]:
        return [field for content in self.contents for field in content.fields()]

    def _around_heading(self) -> list[str]:
        at = next((n for n, line in enumerate(self.lines) if line in self._titles), None)
        if at is None:
            return []
        near = self.lines[max(at - 1, 0) : at + 1 + LINES_BESIDE_HEADING]
        return [line for line in near if line.count(" ") < 2 * LINES_BESIDE_HEADING + 4]
