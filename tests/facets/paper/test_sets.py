from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkcrawl.analysis.facets.paper import sets
from linkcrawl.analysis.facets.paper.sets import Integers, Sets

UNIVERSE = 200


def families(min_size: int) -> st.SearchStrategy[list[set[int]]]:
    members = st.integers(0, 5) | st.integers(0, UNIVERSE - 1)
    return st.lists(st.sets(members, min_size=min_size), min_size=1, max_size=8)


def packed(family: list[set[int]]) -> tuple[Sets, Integers, Integers]:
    """The sets, and every ordered pair of them."""
    offsets = np.cumsum([0, *map(len, family)])
    members = np.array([member for each in family for member in each], np.int32)
    second, first = np.array(list(product(range(len(family)), repeat=2))).T
    return sets.sets_of(offsets, members, UNIVERSE), first, second


@settings(max_examples=60, derandomize=True, deadline=None)
@given(families(min_size=0))
def test_distances_are_exact_and_sketches_never_exceed_them(family: list[set[int]]) -> None:
    matrix, first, second = packed(family)
    expected = [len(family[a] ^ family[b]) for a, b in zip(first, second, strict=True)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sets, "_STEP", 7)
        sketch = sets.sketches(matrix)
        assert sets.distances(matrix, first, second).tolist() == expected
    assert (np.bitwise_count(sketch[first] ^ sketch[second]) <= expected).all()


@settings(max_examples=60, derandomize=True, deadline=None)
@given(families(min_size=1), st.integers(1, 4))
def test_includes_is_the_subset_test_whatever_the_table_holds(
    family: list[set[int]], height: int
) -> None:
    matrix, outer, inner = packed(family)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sets, "_STEP", 7)
        patch.setattr(sets, "_TABLE_BYTES", height * UNIVERSE)
        found = sets.includes(matrix, outer, inner).tolist()
    assert found == [family[b] <= family[a] for a, b in zip(outer, inner, strict=True)]
