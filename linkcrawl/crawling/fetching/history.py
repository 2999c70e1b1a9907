"""Tell URLs that always fail from a site that fails at random, by how retries have gone."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

# This many URLs of a kind must have outlasted every retry before others of it get fewer.
_PERSISTENT_FROM = 3
# Where a tenth of responses fail, 99.5% of crawls see a retry succeed within this many answers.
_STEADY_FROM = 50


@dataclass(slots=True)
class _Kind:
    """The URLs with the same names in their query, since what the site cannot digest is there."""

    given_up: Counter[int] = field(default_factory=Counter)  # by status
    answered: bool = False  # since its first failure


@dataclass(slots=True)
class HostHistory:
    answers: int = 0
    _recovered: bool = False  # whether a retry has ever helped
    _failing: dict[frozenset[str], _Kind] = field(default_factory=dict)

    def note_answer(self, query: str, *, retried: bool) -> None:
        self.answers += 1
        self._recovered |= retried
        if self._failing and (kind := self._failing.get(_names(query))):
            kind.answered = True

    def note_giving_up(self, query: str, status: int) -> None:
        self._kind(query).given_up[status] += 1

    def retries_worth_making(self, query: str, status: int, most: int) -> int:
        """All of them, unless the failure is likely to last. With two signs of that, none."""
        kind = self._kind(query)
        if kind.given_up[status] < _PERSISTENT_FROM:
            return most
        host_is_steady = self.answers >= _STEADY_FROM and not self._recovered
        if host_is_steady and not kind.answered:
            return 0
        return min(1, most) if host_is_steady or not kind.answered else most

    def _kind(self, query: str) -> _Kind:
        return self._failing.setdefault(_names(query), _Kind())


def _names(query: str) -> frozenset[str]:
    return frozenset(parameter.partition("=")[0] for parameter in query.split("&"))
