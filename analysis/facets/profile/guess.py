"""One entry of a site's profile."""

from __future__ import annotations

from typing import Final, Generic, NamedTuple, TypeVar

Value = TypeVar("Value")

STATED: Final = 1.0  # by the user
TESTED: Final = 0.95  # an experiment confirmed it
LIKELY: Final = 0.7  # the markup suggests it


class Guess(NamedTuple, Generic[Value]):
    value: Value
    confidence: float
    because: str
