"""Fit the weights to the user's decisions, so that a few reviewed matches mend others like them.

It is a logistic regression. A pair's features are the rules that spoke on it and the folder of its
page, and its present log odds are the offset. The features are centred on the present matches, so a
typical match stays as it is: users review the doubtful ones, and may note only what is wrong.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from linkcrawl.analysis.mapping import weights
from linkcrawl.analysis.mapping.decisions import Decisions
from linkcrawl.analysis.mapping.evidence import url_clues
from linkcrawl.analysis.mapping.scoring.scored_page import ScoredPage
from linkcrawl.analysis.mapping.weights import Factor, log_odds
from linkcrawl.pipelines.urls import split

MIN_DECISIONS = 3
# The standard deviation of the prior on a weight's change. One decision moves it by about this.
PRIOR_SPREAD = 1.25
MIN_SHOWN = 0.5  # log odds; a smaller change is left out of the note
_ROUNDS = 4  # what is typical changes with each fit
_NEWTON_STEPS = 25
_MAX_STEP = 1.0
_CHANGES_NAMED = 3
_NEGLIGIBLE = 0.05

_Floats = NDArray[np.float64]


def fit_to_decisions(pages: Mapping[int, ScoredPage], decisions: Decisions) -> list[str]:
    """Add the fitted change of weights to each candidate as a factor. Gives notes for the user."""
    decided = list(_decided(pages, decisions))
    if len(decided) < MIN_DECISIONS:
        return []
    pairs = [(page, *pair) for page in pages.values() for pair in page.candidates()]
    features = [_features(page, record) for page, record, _ in pairs]
    names = sorted(set[str]().union(*features))
    every = _matrix(features, names)
    before = np.array([log_odds(sure) if page.eligible else -np.inf for page, _, sure in pairs])
    reviewed = _matrix([_features(page, record) for page, record, *_ in decided], names).toarray()
    offsets = np.array([log_odds(confidence) for _, _, confidence, _ in decided])
    accepted = np.array([verdict for *_, verdict in decided])
    changes = np.zeros(len(pairs))
    for _ in range(_ROUNDS):
        likely = _probability(before + changes)
        centre = likely @ every / max(likely.sum(), 1)
        fitted = _logistic_fit(reviewed - centre, offsets, accepted)
        changes = every @ fitted - centre @ fitted
    for (page, record, _), change in zip(pairs, changes.tolist(), strict=True):
        if abs(change) > _NEGLIGIBLE:
            verb = "accepted" if change > 0 else "rejected"
            page.add(record, Factor(change, weights.DECISIONS, f"like matches that you {verb}"))
    return [_note(len(decided), dict(zip(names, fitted.tolist(), strict=True)))]


def _decided(
    pages: Mapping[int, ScoredPage], decisions: Decisions
) -> Iterator[tuple[ScoredPage, int, float, bool]]:
    """Each reviewed pair that the method had considered, its confidence, and the verdict."""
    reviewed = pages.keys() & {*decisions.accepted, *decisions.rejected}
    for page in sorted((pages[node] for node in reviewed), key=lambda page: page.url):
        for rank, (record, confidence) in enumerate(page.candidates()):
            if decisions.accepted.get(page.node) == record:
                yield page, record, confidence, True
            elif decisions.rejects(page.node, record, or_every_record=rank == 0):
                yield page, record, confidence, False


def _features(page: ScoredPage, record: int) -> set[str]:
    subject = page.subject_of(record)
    rules = {factor.rule for factor in (*subject.factors[record], *page.factors)}
    if page.evidence.offsite:
        return rules
    shape = url_clues.shape(page.url)
    steps = [shape.folder, *"*" * (shape.depth - 1)] if shape.folder else ["*"]
    query = f"?{shape.parameters}" if split(page.url)[3] else ""
    return rules | {f"pages like {shape.host}/{'/'.join(steps)}{query}"}


def _matrix(features: Sequence[set[str]], names: Sequence[str]) -> Any:
    """A sparse row for each pair, with 1 in the column of each of its features."""
    column_of = {name: column for column, name in enumerate(names)}
    columns = [column_of[name] for some in features for name in sorted(some)]
    starts = np.cumsum([0, *map(len, features)])
    return csr_array((np.ones(len(columns)), columns, starts), shape=(len(features), len(names)))


def _logistic_fit(rows: _Floats, offsets: _Floats, accepted: NDArray[np.bool_]) -> _Floats:
    """The likeliest changes under a normal prior, by Newton's method with a bounded step."""
    changes, precision = np.zeros(rows.shape[1]), np.eye(rows.shape[1]) / PRIOR_SPREAD**2
    for _ in range(_NEWTON_STEPS):
        predicted = _probability(offsets + rows @ changes)
        gradient = rows.T @ (accepted - predicted) - precision @ changes
        curvature = (rows.T * predicted * (1 - predicted)) @ rows + precision
        step = np.linalg.solve(curvature, gradient)
        changes += step * _MAX_STEP / max(np.abs(rows @ step).max(), _MAX_STEP)
    return changes


def _probability(scores: _Floats) -> _Floats:
    probabilities: _Floats = (1 + np.tanh(scores / 2)) / 2
    return probabilities


def _note(decisions: int, changes: Mapping[str, float]) -> str:
    largest = sorted(changes, key=lambda name: (-abs(changes[name]), name))[:_CHANGES_NAMED]
    named = [
        f"{name!r} {changes[name]:+.1f}" for name in largest if abs(changes[name]) >= MIN_SHOWN
    ]
    result = f"The largest changes: {', '.join(named)}." if named else "They changed little."
    return f"Fitted the weights to {decisions:,} of your decisions. {result}"
