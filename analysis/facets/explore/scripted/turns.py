"""Learn how a request asks for the next page, from the requests for two pages in a row."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any, Final, NamedTuple

from linkcrawl.analysis.facets.read.scripted.documents import Trail, at, walk
from linkcrawl.analysis.facets.read.scripted.fields import Path, Request, fields_of, request_of

_NUMBERS: Final = re.compile(r"(\d{1,9})")
_LEAST_CURSOR: Final = 4  # characters
_MAX_STEP: Final = 1_000  # A number that grows by more is a clock's.


class Constant(NamedTuple):
    """A field that only later pages have."""

    value: Any

    def after(self, own: Any, document: Any) -> Any:
        return self.value if own is None else own


class Count(NamedTuple):
    """A page number, an offset or a growing size, which may stand in a longer text."""

    place: int  # among the numbers in the text, counted from its end
    step: int
    second: Any  # the whole field on the second page, for a first that lacks it

    def after(self, own: Any, document: Any) -> Any:
        parts = _NUMBERS.split(str(own))
        if len(parts) < -self.place:
            return self.second
        parts[self.place] = str(int(parts[self.place]) + self.step)
        return int(parts[self.place]) if type(own) is int else "".join(parts)


class Cursor(NamedTuple):
    """A value that each reply gives for the next request."""

    trail: Trail

    def after(self, own: Any, document: Any) -> Any:
        return at(document, self.trail)


@dataclass(frozen=True)
class Turning:
    changes: dict[Path, Constant | Count | Cursor]

    def after(self, request: Request, document: Any) -> Request | None:
        """None if the reply gives no cursor, since it is the last."""
        fields = fields_of(request)
        changed = {path: x.after(fields.get(path), document) for path, x in self.changes.items()}
        cursors = (changed[path] for path, x in self.changes.items() if isinstance(x, Cursor))
        return request_of(fields | changed) if all(cursors) else None


def turning_of(before: Request, document: Any, after: Request, size: int) -> Turning | None:
    """`document` is the reply to `before`, and it had `size` results."""
    old, new = fields_of(before), fields_of(after)
    changes = {
        path: change
        for path, value in new.items()
        if value != old.get(path) and (change := _change(old.get(path), value, document, size))
    }
    return Turning(changes) if any(type(x) is not Constant for x in changes.values()) else None


def _change(old: Any, new: Any, document: Any, size: int) -> Constant | Count | Cursor | None:
    is_opaque = isinstance(new, str) and len(new) >= _LEAST_CURSOR and not new.isdecimal()
    if is_opaque and (trail := _last_trail(document, new)):
        return Cursor(trail)
    olds, news = _NUMBERS.split(str(old)), _NUMBERS.split(str(new))
    if old in (None, ""):
        step = _first_step(news, size)
        return Count(-2, step, new) if step else Constant(new)
    if len(olds) != len(news):
        return None
    places = [index - len(news) for index, part in enumerate(news) if part != olds[index]]
    if len(places) != 1 or not (olds[places[0]].isdecimal() and news[places[0]].isdecimal()):
        return None
    step = int(news[places[0]]) - int(olds[places[0]])
    return Count(places[0], step, new) if 0 < step <= _MAX_STEP else None


def _first_step(parts: list[str], size: int) -> int | None:
    """The second page is number 1 or 2, or begins after the first one's results."""
    number = int(parts[1]) if len(parts) == 3 and not (parts[0] or parts[2]) else None
    return 1 if number in (1, 2) else size if number in (size, size + 1) else None


def _last_trail(document: Any, value: str) -> Trail | None:
    """A cursor beside the list, rather than the same one on its last record."""
    trails = (trail for trail, other in walk(document) if other == value)
    return min(trails, key=lambda trail: sum(type(key) is int for key in trail), default=None)
