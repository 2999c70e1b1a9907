"""The pairs of page and record that a user has accepted or rejected."""

from __future__ import annotations

from dataclasses import dataclass, field

from linkcrawl.analysis.mapping.findings import NO_PAGE, Evidence, Finding
from linkcrawl.analysis.mapping.index.catalogue import Catalogue
from linkcrawl.analysis.mapping.options import MapOptions
from linkcrawl.pipelines.store import Graph

_EVERY_RECORD = -1


@dataclass
class Decisions:
    many: bool = False
    accepted: dict[int, int] = field(default_factory=dict)  # page -> record
    elsewhere: dict[str, int] = field(default_factory=dict)  # accepted URLs that the crawl lacks
    rejected: dict[int, set[int]] = field(default_factory=dict)  # page -> records
    taken: set[int] = field(default_factory=set)  # the records of all accepted pairs
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, options: MapOptions, graph: Graph, catalogue: Catalogue) -> Decisions:
        decisions = cls(options.many)
        pairs = [*options.accepted, *options.rejected]
        if not pairs:
            return decisions
        nodes = graph.nodes(url for url, _ in pairs)
        rows = catalogue.rows_of([record_id for _, record_id in pairs])
        for url, record_id in options.accepted:
            if record_id in rows:
                decisions.taken.add(rows[record_id])
                if url in nodes:
                    decisions.accepted[nodes[url]] = rows[record_id]
                else:
                    decisions.elsewhere[url] = rows[record_id]
        for url, record_id in options.rejected:
            if url in nodes and (record_id in rows or not record_id):
                decisions.rejected.setdefault(nodes[url], set()).add(
                    rows.get(record_id, _EVERY_RECORD)
                )
        if unknown := [record_id for _, record_id in pairs if record_id and record_id not in rows]:
            decisions.notes.append(
                f"Decisions left out because the table has no such id: {len(unknown):,}, "
                f"such as {unknown[0]!r}."
            )
        return decisions

    def rejects_any(self, page: int) -> bool:
        return page in self.rejected

    def allows(self, page: int, record: int) -> bool:
        if page in self.accepted:
            return record == self.accepted[page]
        refused = self.rejected.get(page, ())
        if record in refused or _EVERY_RECORD in refused:
            return False
        return self.many or record not in self.taken


def accepted_finding(record: int, found: Finding | None = None) -> Finding:
    """The user's word, followed by whatever else was found about the page."""
    found = found or Finding()
    evidence = [Evidence("decision", "accepted", NO_PAGE, 1.0), *found.evidence]
    return Finding("matched", [(record, 1.0)], evidence, "", found.profile, found.paths)
