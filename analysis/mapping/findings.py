"""What any method finds out about a page, and the row and explanation that come of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from linkcrawl.analysis.graph.site import LinkPath, steps_of
from linkcrawl.analysis.mapping.records import Records
from linkcrawl.pipelines.results import MappingRow

NO_PAGE = -1
MAX_CANDIDATES = 10
PATHS_SHOWN = 3
_EVIDENCE_SHOWN = 8
_EVIDENCE_IN_ROW = 3
_MAX_QUOTE = 80
_LABELS = {"anchors": "anchor", "paths": "path", "cards": "card", "images": "image"}


class Evidence(NamedTuple):
    kind: str  # one of `options.EVIDENCE_KINDS`, or "decision"
    text: str
    source: int  # the page that says so, or NO_PAGE
    weight: float


@dataclass(slots=True)
class Finding:
    status: str = "none"
    candidates: list[tuple[int, float]] = field(
        default_factory=list
    )  # row and confidence, best first
    evidence: list[Evidence] = field(default_factory=list)  # best first
    reason: str = ""  # why it is not matched
    profile: int = NO_PAGE
    paths: Sequence[LinkPath] = ()

    def row(self, url: str, records: Records, urls: Sequence[str]) -> MappingRow:
        candidates = self.candidates[:MAX_CANDIDATES]
        match = candidates.pop(0)[0] if self.status == "matched" else None
        others = [f"{records.ids[row]}: {records.names[row]}" for row, _ in candidates]
        if (unlisted := len(self.candidates) - MAX_CANDIDATES) > 0:
            others.append(f"and {unlisted} more")
        return MappingRow(
            url=url,
            record_id="" if match is None else records.ids[match],
            record="" if match is None else records.names[match],
            status=self.status,
            confidence=round(self.candidates[0][1], 3) if self.candidates else 0.0,
            evidence="; ".join(filter(None, [self.reason, *self._quotes()])),
            profile="" if self.profile == NO_PAGE else urls[self.profile],
            candidates=" | ".join(others),
        )

    def details(self, records: Records, urls: Sequence[str]) -> dict[str, Any]:
        return {
            "paths": [steps_of(path, urls) for path in self.paths[:PATHS_SHOWN]],
            "evidence": [
                {
                    "kind": kind,
                    "text": text,
                    "source": "" if source == NO_PAGE else urls[source],
                    "weight": round(weight, 2),
                }
                for kind, text, source, weight in self.evidence[:_EVIDENCE_SHOWN]
            ],
            "candidates": [
                {
                    "record_id": records.ids[row],
                    "record": records.names[row],
                    "confidence": round(c, 3),
                    "context": ", ".join(
                        filter(None, (cells[row] for cells in records.context.values()))
                    ),
                }
                for row, c in self.candidates[:MAX_CANDIDATES]
            ],
        }

    def _quotes(self) -> list[str]:
        """The best piece of each of the strongest kinds, and any context that took part."""
        best: dict[str, str] = {}
        for kind, text, _, _ in self.evidence:
            if len(best) < _EVIDENCE_IN_ROW or kind == "context":
                best.setdefault(kind, text if len(text) <= _MAX_QUOTE else text[:_MAX_QUOTE] + "…")
        return [f'{_LABELS.get(kind, kind)} "{text}"' for kind, text in best.items()]
