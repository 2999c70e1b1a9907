import pickle

import pytest

from linkcrawl.analysis.sharing.packed import Packed
from linkcrawl.pipelines.items import Anchor

ANCHORS = [Anchor("Wool (12)", "Wool", 12), Anchor(), Anchor("李\0é", title="x" * 70_000)]


def test_values_come_back_as_they_were():
    packed = pickle.loads(pickle.dumps(Packed(Anchor, ANCHORS)))
    assert list(packed) == ANCHORS
    assert (len(packed), packed[0].number, packed[2].text) == (3, 12, "李\0é")
    with pytest.raises(IndexError):
        packed[3]


def test_a_value_that_is_taken_twice_is_one_object():
    first, other, again = Packed(Anchor, ANCHORS).take([0, 1, 0])
    assert (first, other) == (ANCHORS[0], ANCHORS[1])
    assert again is first


def test_it_may_be_empty():
    assert list(Packed(str, [])) == []
