import random

import numpy as np
import pytest

from benchmarks.speed import plain_sets
from linkcrawl.analysis.facets.paper.clustering import cluster
from linkcrawl.analysis.facets.paper.sets import sets_of


def groups(cited: list[set[int]], threshold: int) -> list[int]:
    common = set.intersection(*cited)
    offsets = np.cumsum([0, *(len(each - common) for each in cited)])
    members = np.array([page for each in cited for page in each - common], np.int32)
    rest = sets_of(offsets, members, len(cited))
    return list(cluster(rest, np.array(sorted(common), np.int32), threshold).tolist())


def test_pages_join_only_when_strictly_nearer_than_the_threshold() -> None:
    numbered = [{1, 2, 3}, {0, 2, 3}, {0, 1, 3}, set()]
    assert groups(numbered, 3) == [0, 0, 0, 1]
    assert groups(numbered, 2) == [0, 1, 2, 3]


def test_a_listing_far_longer_than_the_recursion_limit_is_one_group() -> None:
    length = 20_000
    chain = [{page - 1, page + 1} - {-1, length} for page in range(length)]
    assert set(groups(chain, 5)) == {0}


@pytest.mark.parametrize("seed", range(40))
def test_groups_equal_those_of_the_recursive_algorithm(seed: int) -> None:
    draw = random.Random(seed)
    count = draw.randint(1, 120)
    menu = {draw.randrange(count) for _ in range(seed % 4)}
    cited = [
        menu | {(page + draw.randint(-4, 4)) % count for _ in range(draw.randint(0, 6))}
        for page in range(count)
    ]
    for threshold in (1, 3, 5, 7):
        group_of = plain_sets.cluster(dict(enumerate(cited)), threshold)
        firsts = sorted(set(group_of.values()))
        assert groups(cited, threshold) == [firsts.index(group_of[p]) for p in range(count)]
