"""How much of a crawl is left, in requests and in time."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Final

_REVISION_SECONDS: Final = 0.25  # A forecast looks at every listing, and rounds can be far quicker.
_LEAST_REQUESTS: Final = 5  # before which the site's pace is unknown
_MINUTE: Final = 60
_HOUR: Final = 3_600


class Outlook:
    def __init__(self) -> None:
        self._in_all = 0
        self._began = time.monotonic()
        self._revised = -_REVISION_SECONDS

    def revise(self, requests_in_all: Callable[[], int], *, now: bool = False) -> None:
        if now or time.monotonic() - self._revised >= _REVISION_SECONDS:
            self._in_all, self._revised = requests_in_all(), time.monotonic()

    def in_words(self, pages: int, requests: int) -> str:
        """`pages` are stored, and `requests` were sent by this run. Empty if nothing is known."""
        left = self._in_all - pages
        if left <= 1 or requests < _LEAST_REQUESTS:
            return ""
        seconds = left * (time.monotonic() - self._began) / requests
        return f"about {_roughly(left):,} requests and {_duration(seconds)} to go"


def _roughly(number: float) -> int:
    return max(1, round(float(f"{number:.2g}")))


def _duration(seconds: float) -> str:
    if seconds >= 2 * _HOUR:
        return f"{_roughly(seconds / _HOUR):,} h"
    return f"{round(seconds / _MINUTE)} min" if seconds >= 2 * _MINUTE else f"{_roughly(seconds)} s"
