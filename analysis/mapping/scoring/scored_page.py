"""A page with its subjects and its factors, as the rules for the whole site add to them."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from linkcrawl.analysis.mapping import weights
from linkcrawl.analysis.mapping.evidence.page_evidence import PageEvidence
from linkcrawl.analysis.mapping.scoring.subjects import Subject
from linkcrawl.analysis.mapping.weights import Factor, total


@dataclass(slots=True)
class ScoredPage:
    evidence: PageEvidence
    subjects: list[Subject]  # the likeliest first; may be empty
    factors: list[Factor] = field(default_factory=list)  # that it is its subject's own page
    naming: float = 0.0  # the part of their sum that holds whatever other pages there are
    profile: ScoredPage | None = None  # the page that presents this one as its subject's site
    missing: bool = False
    on_a_service: bool = False
    out_of_place: bool = False

    @property
    def node(self) -> int:
        return self.evidence.node

    @property
    def url(self) -> str:
        return self.evidence.url

    @property
    def subject(self) -> Subject:
        return self.subjects[0]

    @property
    def score(self) -> float:
        return total(self.factors)

    @property
    def eligible(self) -> bool:
        return self.naming >= weights.MIN_NAMING

    def candidates(self) -> list[tuple[int, float]]:
        """Records with their confidence, the best first."""
        summed: Counter[int] = Counter()
        for subject in self.subjects:
            summed.update(subject.confidences())
        return sorted(summed.items(), key=lambda pair: (-pair[1], pair[0]))

    def subject_of(self, record: int) -> Subject:
        """The subject that speaks most for one of the candidates."""
        return max(self.subjects, key=lambda subject: subject.confidences().get(record, -1))

    def add(self, record: int, factor: Factor) -> None:
        """Add a factor for a record, under every name that fits it."""
        for subject in self.subjects if factor.log_odds else ():
            if record in subject.factors:
                subject.factors[record].append(factor)

    def add_to_all(self, factor: Factor) -> None:
        for record in {record for subject in self.subjects for record in subject.factors}:
            self.add(record, factor)
