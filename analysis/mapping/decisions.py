"""The pairs of page and record that a user has accepted or rejected."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from linkcrawl.analysis.mapping.findings import NO_PAGE, Evidence, Finding
from linkcrawl.analysis.mapping.index.catalogue import Catalogue
from linkcrawl.analysis.mapping.options import MapOptions

_EVERY_RECORD = -1


@dataclass
class Decisions:
    many: bool = False
    accepted: dict[int, int] = field(default_factory=dict)  # page -> record
    elsewhere: dict[str, int] = field(default_factory=dict)  # accepted URLs that the crawl lacks
    rejected: dict[int, set[int]] = field(default_factory=dict)  # page -> records
    rejected_pairs: list[tuple[int, str]] = field(default_factory=list)  # record and URL
    taken: set[int] = field(default_factory=set)  # the records of all accepted pairs
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, options: MapOptions, nodes: Mapping[str, int], catalogue: Catalogue) -> Decisions:
        """`nodes` has the page of each of the decisions' URLs that the crawl knows."""
        decisions = cls(options.many)
        ids = [record_id for _, record_id in (*options.accepted, *options.rejected) if record_id]
        rows = catalogue.rows_of(ids) if ids else {}
        for url, record in ((url, rows[i]) for url, i in options.accepted if i in rows):
            decisions.taken.add(record)
            if url in nodes:
                decisions.accepted[nodes[url]] = record
            else:
                decisions.elsewhere[url] = record
        decisions.rejected_pairs = [(rows[i], url) for url, i in options.rejected if i in rows]
        for url, record_id in options.rejected:
            if url in nodes and (record_id in rows or not record_id):
                refused = decisions.rejected.setdefault(nodes[url], set())
                refused.add(rows.get(record_id, _EVERY_RECORD))
        if unknown := [record_id for record_id in ids if record_id not in rows]:
            decisions.notes.append(
                f"Decisions left out because the table has no such id: {len(unknown):,}, "
                f"such as {unknown[0]!r}."
            )
        return decisions

    def rejects(self, page: int, record: int, *, or_every_record: bool = True) -> bool:
        refused = self.rejected.get(page, ())
        return record in refused or (or_every_record and _EVERY_RECORD in refused)

    def allows(self, page: int, record: int) -> bool:
        if page in self.accepted:
            return record == self.accepted[page]
        return not self.rejects(page, record) and (self.many or record not in self.taken)


def accepted_finding(record: int, found: Finding | None = None) -> Finding:
    """The user's word, followed by whatever else was found about the page."""
    found = found or Finding()
    evidence = [Evidence("decision", "accepted", NO_PAGE, 1.0), *found.evidence]
    return Finding("matched", [(record, 1.0)], evidence, "", found.profile, found.paths)
