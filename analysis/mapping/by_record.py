"""The same result by record: each row of the table with its page, or why it has none."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from linkcrawl.analysis.mapping.decisions import Decisions
from linkcrawl.analysis.mapping.findings import MAX_CANDIDATES, Finding
from linkcrawl.analysis.mapping.records import Records
from linkcrawl.pipelines.results import MappingRow, RecordRow

NOT_NAMED = "no page or link of the crawl is about it"
NO_NAME = "the row has no name"
# An outcome keeps every record that some page might be, and others up to this many in all.
MAX_SAVED = 5_000
_STATUSES = ("matched", "ambiguous", "none")


def without_page(record_id: str, name: str, reason: str = NOT_NAMED) -> RecordRow:
    return RecordRow(record_id, name, "", "none", 0.0, reason if name else NO_NAME)


def summary_by_record(
    findings: Iterable[tuple[MappingRow, Finding]], records: Records, decisions: Decisions
) -> dict[str, Any]:
    """As JSON: `rows` in the table's order, and the number of further ones that no page names."""
    offers: dict[int, list[RecordRow]] = defaultdict(list)
    for row, finding in findings:
        for record, offer in _offers(row, finding, records):
            offers[record].append(offer)
    rows = {record: _best(some) for record, some in offers.items()}
    for record, url in decisions.rejected_pairs:
        if record not in rows or rows[record].status == "none":
            rows[record] = without_page(*_label(record, records), f"you rejected {url}")
    unnamed = (record for record in range(len(records)) if record not in rows)
    for record in list(islice(unnamed, max(MAX_SAVED - len(rows), 0))):
        rows[record] = without_page(*_label(record, records))
    return {"rows": [list(rows[r]) for r in sorted(rows)], "left_out": len(records) - len(rows)}


def every_row(saved: Mapping[str, Any], table: Iterable[tuple[str, str]]) -> Iterator[RecordRow]:
    """A row for each id and name of the table, from a summary that leaves some out."""
    known = {cells[0]: RecordRow(*cells) for cells in saved["rows"]}
    return (known.get(record_id) or without_page(record_id, name) for record_id, name in table)


def _offers(row: MappingRow, finding: Finding, records: Records) -> Iterator[tuple[int, RecordRow]]:
    """What one page has to say to each of its candidates. Its URL stands in `candidates`."""
    candidates = finding.candidates[:MAX_CANDIDATES]
    if finding.ruled_out is not None and not candidates:
        candidates = [(finding.ruled_out, 0.0)]
    for rank, (record, confidence) in enumerate(candidates):
        offer = RecordRow(
            *_label(record, records),
            "",
            row.status,
            round(confidence, 3),
            row.evidence,
            "",
            row.url,
        )
        if row.status == "matched" and rank == 0:
            offer = offer._replace(url=row.url, profile=row.profile)
        elif row.status == "matched":
            reason = f"its likeliest page went to {row.record_id}: {row.record}"
            offer = offer._replace(status="none", evidence=reason)
        elif rank and row.status == "none":
            offer = offer._replace(evidence="not sure enough")
        yield record, offer


def _best(offers: list[RecordRow]) -> RecordRow:
    offers.sort(key=lambda offer: (_STATUSES.index(offer.status), -offer.confidence))
    others = [offer.candidates for offer in offers if offer.candidates != offers[0].url]
    return offers[0]._replace(candidates=" | ".join(others[:MAX_CANDIDATES]))


def _label(record: int, records: Records) -> tuple[str, str]:
    return records.ids[record], records.names[record]
