"""What the browser notes on each element that can be pressed, as it writes out a screen."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Final, NamedTuple

HANDLE: Final = "data-linkcrawl"  # the attribute


class Handle(NamedTuple):
    number: int
    hidden: bool = False
    disabled: bool = False
    behind: int | None = None  # It has left the page, and comes back if that one is pressed.
    codes: Mapping[str, str] = {}  # what its scripts may call it: a value, an id, a list's key


def handle_of(text: str | None) -> Handle | None:
    try:
        return Handle(**json.loads(text)) if text else None
    except (TypeError, ValueError):  # A page that no browser drew has such an attribute of its own.
        return None
