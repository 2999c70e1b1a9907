"""The best of 3 million names for each of 20,000 anchors.

The anchors are names from the table: as they are, surname first, without the middle initial, with
a slip, or of people that the table lacks. Both sides answer one question: which name has the
highest token-sort ratio, if that is at least 90? Ours asks the product's index and scores what it
returns. The peer is `rapidfuzz.process.cdist` at its fastest: words sorted beforehand, the plain
ratio, a cut-off, bytes for scores. It is timed on the first 640 anchors and scaled. They agree on
an anchor when their best scores are equal. The main figure includes building our index,
and sorting the peer's words.
"""

from __future__ import annotations

import random
import string
from pathlib import Path

import numpy as np
from rapidfuzz import fuzz, process, utils

from benchmarks.measuring import Figure, speedup, timed
from benchmarks.speed.campus import NAMES, invented_names
from linkcrawl.analysis.mapping.evidence.lookup import RECORDS_PER_NAME
from linkcrawl.analysis.mapping.index.catalogue import Catalogue
from linkcrawl.analysis.mapping.records import Records

ANCHORS, SAMPLE, AT_ONCE, CUTOFF = 20_000, 640, 128, 90
MIN_AGREEMENT = 0.98


def as_anchor(name: str, rng: random.Random) -> str:
    words = name.rstrip("0123456789 ").split()
    whole = " ".join(words)
    at = rng.randrange(len(whole))
    slip = whole[:at] + rng.choice(["", rng.choice(string.ascii_lowercase)]) + whole[at + 1 :]
    inverted = f"{words[-1]}, {' '.join(words[:-1])}"
    return rng.choice([whole, inverted, f"{words[0]} {words[-1]}", slip])


def sorted_words(text: str) -> str:
    return " ".join(sorted(utils.default_process(text.rstrip("0123456789 ")).split()))


def best_by_index(catalogue: Catalogue, anchors: list[str]) -> list[int]:
    found = catalogue.find(anchors, RECORDS_PER_NAME)
    names = iter(
        catalogue.records.names.array.take([r for rows in found for r in rows]).to_pylist()
    )
    best = []
    for anchor, rows in zip(map(sorted_words, anchors), found, strict=True):
        scores = [fuzz.ratio(anchor, sorted_words(next(names)), score_cutoff=CUTOFF) for _ in rows]
        best.append(int(max(scores, default=0) + 0.5))
    return best


def best_by_cdist(choices: list[str], anchors: list[str]) -> list[int]:
    best = []
    for first in range(0, len(anchors), AT_ONCE):
        queries = [sorted_words(anchor) for anchor in anchors[first : first + AT_ONCE]]
        scores = process.cdist(
            queries, choices, scorer=fuzz.ratio, score_cutoff=CUTOFF, dtype=np.uint8
        )
        best += scores.max(axis=1).tolist()
    return best


def run(workdir: Path) -> list[Figure]:
    rng = random.Random(0)
    everyone = invented_names(NAMES + ANCHORS // 5)
    names, strangers = everyone[:NAMES], everyone[NAMES:]
    anchors = [as_anchor(n, rng) for n in strangers + rng.sample(names, ANCHORS - len(strangers))]
    rng.shuffle(anchors)

    catalogue = Catalogue(Records.of(names), "person")
    _, indexing = timed(lambda: catalogue.index)
    ours, our_time = timed(lambda: best_by_index(catalogue, anchors))
    choices, sorting = timed(lambda: [sorted_words(name) for name in names])
    theirs, sampled = timed(lambda: best_by_cdist(choices, anchors[:SAMPLE]))

    agreement = float(np.mean(np.array(ours[:SAMPLE]) == theirs))
    if agreement < MIN_AGREEMENT:
        raise AssertionError(f"Only {agreement:.1%} of the best matches agree")
    peer_time = sampled * ANCHORS / SAMPLE
    work = f"{ANCHORS:,} anchors, {NAMES:,} names, agreeing on {agreement:.1%} of {SAMPLE}"
    alone = (
        f"with the index saved, and the words sorted: {our_time:.2g} s against {peer_time:.3g} s"
    )
    ours_in_all, peer_in_all = indexing + our_time, sorting + peer_time
    return [
        speedup("match_vs_cdist", ours=ours_in_all, peer=peer_in_all, at_least=100, work=work),
        Figure("match_search_alone", peer_time / our_time, "×", alone),
    ]
