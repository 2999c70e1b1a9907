"""How right a mapping is: precision, recall, mean reciprocal rank, and sweeps of its thresholds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeAlias

from linkcrawl.analysis.mapping.job import map_pages
from linkcrawl.analysis.mapping.options import MapOptions
from linkcrawl.analysis.mapping.records import Records, RecordSource, read_table
from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.results import MappingRow, Outcome
from linkcrawl.pipelines.store import Reader
from linkcrawl.pipelines.urls import page_key, user_url

Truth: TypeAlias = Mapping[str, str]  # record id by URL; empty for a page that has no record

LAMBDAS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
CONFIDENCES = (0.1, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


class MappingScore(NamedTuple):
    """Counts, so that the scores of several sites can be pooled."""

    right: int
    judged: int  # the mappings whose page or record the truth lists
    possible: int  # the truth's pages that have a record
    mapped: int = 0  # the truth's pages that were given any record
    pages: int = 0  # all the truth's pages
    reciprocal_ranks: float = 0.0

    @property
    def precision(self) -> float:
        return self.right / self.judged if self.judged else 0.0

    @property
    def recall(self) -> float:
        return self.right / self.possible if self.possible else 0.0

    @property
    def coverage(self) -> float:
        """The share of pages mapped, rightly or not, which the link-paths paper calls recall."""
        return self.mapped / self.pages if self.pages else 0.0

    @property
    def mrr(self) -> float:
        """The mean of 1 / the right record's rank among a page's candidates, or of 0."""
        return self.reciprocal_ranks / self.possible if self.possible else 0.0


def score(truth: Truth, rows: Iterable[MappingRow]) -> MappingScore:
    """Judge each mapping whose page or record the truth lists.

    So it is wrong to map a page that has no record, and wrong to give a known record some other
    page. A page's candidates are its match, and then those of its `candidates` column.
    """
    real = {_key(url): record_id for url, record_id in truth.items()}
    known = set(real.values())
    by_page = [(_key(row.url), row) for row in rows]
    found = {(page, row.record_id) for page, row in by_page if row.record_id}
    judged = [(page, record) for page, record in found if page in real or record in known]
    ranks = {page: _reciprocal_rank(real[page], row) for page, row in by_page if real.get(page)}
    return MappingScore(
        right=sum(real.get(page) == record for page, record in judged),
        judged=len(judged),
        possible=sum(map(bool, real.values())),
        mapped=len({page for page, _ in found} & real.keys()),
        pages=len(real),
        reciprocal_ranks=sum(ranks.values()),
    )


def whole_score(truth: Truth, rows: Iterable[MappingRow]) -> MappingScore:
    """Judge every mapping, for a truth that lists all the pages that have a record.

    A record is found if any one of its pages is. A page that is about several records lists their
    ids with "|" between, and any one of them is right.
    """
    real = {_key(url): ids for url, ids in truth.items()}
    found = {(_key(row.url), row.record_id) for row in rows if row.record_id}
    right = {real[page] for page, record in found if record in real.get(page, "").split("|")}
    wrong = sum(record not in real.get(page, "").split("|") for page, record in found)
    return MappingScore(len(right), len(right) + wrong, len(set(real.values()) - {""}))


def pooled(scores: Iterable[MappingScore]) -> MappingScore:
    """One score from the sums of the counts, not an average of averages."""
    return MappingScore(*map(sum, zip(MappingScore(0, 0, 0), *scores, strict=True)))


def at_least(rows: Iterable[MappingRow], confidence: float) -> list[MappingRow]:
    """The rows as they would be if less confident matches were withheld."""
    return [row if row.confidence >= confidence else _withheld(row) for row in rows]


def sweep(
    reader: Reader, records: RecordSource | Records, options: MapOptions, truth: Truth
) -> Iterator[tuple[float, MappingScore]]:
    """A baseline's score at each λ, as in the paper's Figure 6; ours at each least confidence.

    One run at the loosest setting serves for all.
    """
    loosest = replace(options, max_distance=max(LAMBDAS), min_confidence=min(CONFIDENCES))
    outcome: Outcome[MappingRow] = map_pages(reader, records, loosest)
    if options.method == "combined":
        return ((least, score(truth, at_least(outcome.rows, least))) for least in CONFIDENCES)
    # A baseline's confidence is 1 less its word distance.
    return ((most, score(truth, at_least(outcome.rows, round(1 - most, 3)))) for most in LAMBDAS)


def read_truth(path: Path) -> dict[str, str]:
    """A table with the columns url and record_id. URLs come back normalised."""
    table = read_table(path, ["url", "record_id"])
    return dict(zip(_urls(table["url"], path), table["record_id"], strict=True))


def read_rows(path: Path) -> list[MappingRow]:
    """An output of `linkcrawl map`, as far as scoring needs it."""
    table = read_table(path, ["url", "record_id"], ["confidence", "candidates"])
    blank = [""] * len(table["url"])
    columns = (
        table["record_id"],
        table.get("confidence") or blank,
        table.get("candidates") or blank,
    )
    try:
        return [
            MappingRow(
                url, record, "", "matched" if record else "none", float(sure or 1), "", "", others
            )
            for url, record, sure, others in zip(_urls(table["url"], path), *columns, strict=True)
        ]
    except ValueError as error:
        raise InputError(f"{path}: a confidence is not a number ({error}).") from None


def _urls(texts: Iterable[str], path: Path) -> list[str]:
    try:
        return [user_url(text) for text in texts]
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _key(url: str) -> str:
    return page_key(user_url(url))


def _withheld(row: MappingRow) -> MappingRow:
    if not row.record_id:
        return row
    candidates = " | ".join(filter(None, [f"{row.record_id}: {row.record}", row.candidates]))
    return row._replace(record_id="", record="", status="none", candidates=candidates)


def _reciprocal_rank(record_id: str, row: MappingRow) -> float:
    ranked = _withheld(row).candidates.split(" | ")
    return next(
        (1 / n for n, text in enumerate(ranked, 1) if text.startswith(f"{record_id}: ")), 0.0
    )
