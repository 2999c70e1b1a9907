"""Look-ups all over a mapped array, which leave only a window of it in memory."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from linkcrawl.analysis.sharing.maps import release_pages

WINDOW: Final = 1 << 20  # numbers, so 8 MB at most


class Swept:
    """Stands in for an array that is indexed or searched for many values at once.

    A few hundred scattered reads would bring most of it in, since the system maps the pages around
    each. So they are answered window by window, and each window is given back before the next.
    """

    def __init__(self, numbers: NDArray[Any]) -> None:
        self._numbers = numbers
        self._firsts = numbers[WINDOW::WINDOW].copy()  # of each window after the first

    def __getitem__(self, indexes: NDArray[Any]) -> NDArray[Any]:
        found = np.empty(len(indexes), self._numbers.dtype)
        for _, inside in _by_window(indexes // WINDOW):
            found[inside] = self._numbers[indexes[inside]]
        return found

    def searchsorted(self, values: NDArray[Any]) -> NDArray[np.intp]:
        found = np.empty(len(values), np.intp)
        for first, inside in _by_window(self._firsts.searchsorted(values)):
            window = self._numbers[first : first + WINDOW]
            found[inside] = first + window.searchsorted(values[inside])
        return found


def _by_window(windows: NDArray[Any]) -> Iterator[tuple[int, NDArray[np.bool_]]]:
    """Where each window begins, and which of the look-ups fall into it."""
    for window in np.flatnonzero(np.bincount(windows)).tolist():
        yield window * WINDOW, windows == window
        release_pages()
