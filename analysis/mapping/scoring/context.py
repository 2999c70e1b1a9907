"""Compare the records' other columns with the page: an affiliation, an author, a brand.

A value that agrees counts by how rare it is in the table, as term frequencies do in record
linkage. One that is not there costs what the site's other pages make it cost.
"""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from linkcrawl.analysis.mapping import weights
from linkcrawl.analysis.mapping.domains.decorations import year_of
from linkcrawl.analysis.mapping.domains.domain import SAME_NAME, fold
from linkcrawl.analysis.mapping.domains.vocabulary import FUNCTION_WORDS
from linkcrawl.analysis.mapping.evidence import url_clues
from linkcrawl.analysis.mapping.evidence.lookup import GOOD_FIT
from linkcrawl.analysis.mapping.records import Records, TextColumn
from linkcrawl.analysis.mapping.records.roles import is_about_standing, is_changeable
from linkcrawl.analysis.mapping.scoring.disagreement import Expectation, Tally
from linkcrawl.analysis.mapping.scoring.scored_page import ScoredPage
from linkcrawl.analysis.mapping.scoring.surroundings import Passage, Surroundings
from linkcrawl.analysis.mapping.weights import Factor

MIN_SHARE_OF_WORDS = 0.6  # by their rarity: "Saltmarsh" is most of "Saltmarsh University"
SAMPLE = 20_000  # rows that stand for the table
COMMON_VALUES = 300  # those that are sought on every page, as rivals of a record's own
MIN_TABLE = 30  # rows; in a smaller table, a value is rarer than its share makes it look
# Most pages do not state a given fact, and few state another record's.
MISSING = Expectation(0.9)
CONTRADICTED = Expectation(0.125)
# A label is believed unless hardly any page agrees, in which case it means something else.
LABELLED = Expectation(0.0, namesakes=0.75)
MIN_DISTINCTIVE = 8  # with this many pages whose names are long, the short ones have no vote
DISTINCTIVE = 5 * SAME_NAME

_PARTS = re.compile(r"\s*[|;,/]\s*|\s(?:and|&)\s")


class Level(IntEnum):
    LABELLED_OTHER = 0  # the page gives another value, under the column's own name
    OTHER = 1  # another of the column's values stands beside the name
    MISSING = 2
    IN_TEXT = 3
    BESIDE = 4


class Comparison(NamedTuple):
    record: int
    column: str
    level: Level
    value: str  # the record's, or the page's other one
    chance: float = 1.0  # that the value of a random row would agree as well


class ContextColumn:
    """One column, with the frequencies of its words and its commonest values."""

    def __init__(self, header: str, cells: TextColumn) -> None:
        self.header, self._cells = header, cells
        sample = Counter(cells.sample(SAMPLE))
        self._rows = max(sample.total(), MIN_TABLE)
        self._word_counts: Counter[str] = Counter()
        for value, count in sample.items():
            self._word_counts.update(dict.fromkeys(fold(value), count))
        self._common: dict[str, list[tuple[str, int]]] = defaultdict(list)
        for value, count in sample.most_common(COMMON_VALUES):
            for words in self._parts(value)[:1]:
                self._common[max(words, key=words.__getitem__)].append((value, count))
        self._label = _label_key(header)

    def compare(self, records: Collection[int], around: Surroundings) -> Iterator[Comparison]:
        labelled = [text for label, text in around.fields if _label_key(label) == self._label]
        passages = [(Level.BESIDE, around.beside), (Level.IN_TEXT, around.text)]
        if labelled:  # Beside its own statement, only the page's name can speak for another value.
            passages = [(Level.BESIDE, Passage([*labelled, *around.names]))]
        common = [self._common_in(passage) for _, passage in passages]
        for record in records:
            if self._parts(value := self._cells[record]):
                found = self._sought(value, passages, common) or _absent(value, labelled, common[0])
                yield Comparison(record, self.header, *found)

    def _sought(
        self,
        value: str,
        passages: Sequence[tuple[Level, Passage]],
        common: Sequence[dict[str, int]],
    ) -> tuple[Level, str, float] | None:
        for (level, passage), others in zip(passages, common, strict=True):
            if chance := self._chance(value, passage):
                # A menu of all brands agrees with every row.
                return level, value, max(chance, sum(others.values()) / self._rows)
        return None

    def _chance(self, value: str, passage: Passage) -> float:
        """The frequency of the rarest part of a value that the passage has, or else 0."""
        found = (p for p in self._parts(value) if passage.share_of(p) >= MIN_SHARE_OF_WORDS)
        return min((min(map(self._frequency, words)) for words in found), default=0.0)

    def _common_in(self, passage: Passage) -> dict[str, int]:
        """The column's common values that the passage has, with their counts."""
        return {
            value: count
            for word in sorted(self._common.keys() & passage.places.keys())
            for value, count in self._common[word]
            if passage.share_of(self._parts(value)[0]) == 1
        }

    def _parts(self, value: str) -> list[dict[str, float]]:
        """Each of several authors or places, as the weight of each of its words."""
        parts = ([w for w in fold(part) if w not in FUNCTION_WORDS] for part in _PARTS.split(value))
        telling = ([word for word in words if len(word) > 1] for words in parts)
        return [
            {word: math.log1p(1 / self._frequency(word)) for word in words}
            for words in telling
            if words
        ]

    def _frequency(self, word: str) -> float:
        return max(self._word_counts[word], 1) / self._rows


def _absent(value: str, labelled: Sequence[str], others: Iterable[str]) -> tuple[Level, str, float]:
    if labelled:
        return Level.LABELLED_OTHER, labelled[0], 1.0
    other = next(iter(others), "")
    return Level.OTHER if other else Level.MISSING, other or value, 1.0


def context_columns(records: Records) -> list[ContextColumn]:
    """Years have rules of their own, and a count of votes or a price is on no page as it stands."""
    return [
        ContextColumn(header, cells)
        for header, cells in records.context.items()
        if not (is_about_standing(header) or is_changeable(header) or is_of_years(cells))
    ]


def is_of_years(cells: TextColumn) -> bool:
    values = list(filter(None, cells.sample(COMMON_VALUES)))
    return 2 * sum(year_of(value) is not None for value in values) > len(values)


def add_context_factors(
    pages: Mapping[int, ScoredPage], comparisons: Mapping[int, Sequence[Comparison]]
) -> None:
    """Pages of one kind, such as those of one folder, show together whether they state a fact."""
    votes: dict[object, list[_Vote]] = defaultdict(list)
    for node, some in comparisons.items():
        for column, vote in _votes(pages[node], some).items():
            votes[column, _kind_of(pages[node])].append(vote)
    costs = defaultdict(lambda: _costs([]), {key: _costs(some) for key, some in votes.items()})
    for node, some in comparisons.items():
        for comparison in some:
            factor = _factor(comparison, costs[comparison.column, _kind_of(pages[node])])
            pages[node].add(comparison.record, factor)


class _Vote(NamedTuple):
    level: Level
    name_odds: float


def _votes(page: ScoredPage, comparisons: Sequence[Comparison]) -> dict[str, _Vote]:
    """By column, how well the best of the records agrees whose names fit the page well."""
    fitting = {
        record: odds
        for subject in page.subjects
        if subject.support > weights.STRONG_MENTION
        for record, odds in subject.odds.items()
        if odds >= GOOD_FIT
    }
    best: dict[str, _Vote] = {}
    for record, column, level, *_ in comparisons:
        if record in fitting:
            vote = _Vote(level, fitting[record])
            best[column] = max(vote, best.get(column, vote))
    return best


def _costs(votes: Sequence[_Vote]) -> dict[Level, float]:
    """A worse level costs at least as much as a better one."""
    distinctive = [vote for vote in votes if vote.name_odds >= DISTINCTIVE]
    voters = distinctive if len(distinctive) >= MIN_DISTINCTIVE else votes
    costs, cost = {}, 0.0
    expectations = {
        Level.MISSING: MISSING,
        Level.OTHER: CONTRADICTED,
        Level.LABELLED_OTHER: LABELLED,
    }
    for level, expected in expectations.items():
        cost = min(cost, Tally.of(vote.level <= level for vote in voters).cost(expected))
        costs[level] = cost
    return costs


def _factor(comparison: Comparison, costs: Mapping[Level, float]) -> Factor:
    _, column, level, value, chance = comparison
    if level == Level.MISSING:
        return weights.VALUE_MISSING.up_to(costs[level], f"the page lacks its {column}, {value}")
    if level < Level.MISSING:
        return weights.OTHER_VALUE.up_to(costs[level], f"the site gives {column} {value}")
    rule = weights.VALUE_BESIDE if level == Level.BESIDE else weights.VALUE_IN_TEXT
    return rule.up_to(-math.log(chance), f"{column} {value}")


def _kind_of(page: ScoredPage) -> object:
    evidence = page.evidence
    return evidence.fetched, None if evidence.offsite else url_clues.shape(page.url)


def _label_key(label: str) -> str:
    return "".join(fold(label)).removesuffix("s")
