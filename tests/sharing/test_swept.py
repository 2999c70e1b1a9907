import numpy as np
import pytest

from linkcrawl.analysis.sharing import swept
from linkcrawl.analysis.sharing.swept import Swept


@pytest.mark.parametrize("window", [1, 3, 4, 100])
@pytest.mark.parametrize("numbers", [[], [1, 2, 2, 2, 2, 2, 2, 5, 7, 7, 9, 9]])
def test_it_answers_as_the_array_would(monkeypatch, window, numbers):
    monkeypatch.setattr(swept, "WINDOW", window)
    array, values = np.array(numbers, np.int64), np.array([10, 2, 0, 7, 3, 9, 1, 2])
    indexes = np.arange(len(array))[::-1].repeat(2)
    assert Swept(array).searchsorted(values).tolist() == array.searchsorted(values).tolist()
    assert Swept(array)[indexes].tolist() == array[indexes].tolist()
    assert Swept(array).searchsorted(values[:0]).tolist() == []
