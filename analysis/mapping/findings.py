"""What any method finds out about a page, and the row and explanation that come of it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from linkcrawl.analysis.graph.site import LinkPath, steps_of
from linkcrawl.analysis.mapping.records import Records
from linkcrawl.analysis.mapping.weights import Factor
from linkcrawl.pipelines.results import MappingRow

NO_PAGE = -1
MAX_CANDIDATES = 10
PATHS_SHOWN = 3
_EVIDENCE_SHOWN = 8
_TEXTS_IN_ROW = 3
_MAX_QUOTE = 80
_LABELS = {"anchors": "anchor", "paths": "path", "cards": "card", "images": "image", "keys": "key"}
_FACTS = ("keys", "context", "against")


class Evidence(NamedTuple):
    kind: str  # one of `options.EVIDENCE_KINDS`, "against" or "decision"
    text: str
    source: int  # the page that says so, or NO_PAGE
    weight: float


@dataclass(slots=True)
class Finding:
    status: str = "none"
    candidates: list[tuple[int, float]] = field(default_factory=list)  # rows and confidences
    evidence: list[Evidence] = field(default_factory=list)  # both with the best first
    reason: str = ""  # why it is not matched
    profile: int = NO_PAGE
    paths: Sequence[LinkPath] = ()
    factors: list[Factor] = field(default_factory=list)  # sum to the best candidate's log odds
    ruled_out: int | None = None  # a row whose name fits, but which another fact speaks against

    def pages(self) -> Iterator[int]:
        """The other pages that its row and its details name."""
        nodes = [self.profile, *(each.source for each in self.evidence[:_EVIDENCE_SHOWN])]
        nodes += [node for path, _ in self.paths[:PATHS_SHOWN] for node in path]
        return (node for node in nodes if node != NO_PAGE)

    def row(self, url: str, records: Records, urls: Mapping[int, str]) -> MappingRow:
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
            profile=urls.get(self.profile, ""),
            candidates=" | ".join(others),
        )

    def details(self, records: Records, urls: Mapping[int, str]) -> dict[str, Any]:
        return {
            "paths": [steps_of(path, urls) for path in self.paths[:PATHS_SHOWN]],
            "evidence": [
                {
                    "kind": kind,
                    "text": text,
                    "source": urls.get(page, ""),
                    "weight": round(weight, 2),
                }
                for kind, text, page, weight in self.evidence[:_EVIDENCE_SHOWN]
            ],
            "factors": [[round(log_odds, 3), *rest] for log_odds, *rest in self.factors],
            "candidates": [
                {
                    "record_id": records.ids[row],
                    "record": records.names[row],
                    "confidence": round(confidence, 3),
                    "context": records.context_of(row),
                }
                for row, confidence in self.candidates[:MAX_CANDIDATES]
            ],
        }

    def _quotes(self) -> list[str]:
        """The best text of each of the strongest kinds, and the best fact of each kind."""
        best: dict[str, str] = {}
        for kind, text, _, _ in self.evidence:
            is_wanted = kind in _FACTS or len(best.keys() - _FACTS) < _TEXTS_IN_ROW
            if is_wanted and not (kind == "against" and text in self.reason):
                best.setdefault(kind, text if len(text) <= _MAX_QUOTE else text[:_MAX_QUOTE] + "…")
        return [f'{_LABELS.get(kind, kind)} "{text}"' for kind, text in best.items()]
