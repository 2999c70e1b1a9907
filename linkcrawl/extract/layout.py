"""Tag paths, and the signature of the template that a page's paths add up to."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Final

from xxhash import xxh3_64_intdigest

from linkcrawl.extract.blocks import signed

# Classes that tell one entry of a list from the next, and so are no part of its path.
_CHOSEN: Final = r"(?:^|[-_])(?:active|selected|current|chosen|checked|applied)(?:$|[-_])"
_STATE: Final = re.compile(
    rf"{_CHOSEN}|(?:^|[-_])(?:odd|even)$"
    r"|^(?:is-|has-|first|last|open|show$|collapsed?$|disabled$|alt$|row\d)"
)
_SELECTED: Final = re.compile(_CHOSEN)
_TITLE: Final = re.compile(r"title|head(?!less)|caption|legend|toggle|(?:^|[-_])(?:name|label)$")
_UNSEEN: Final = re.compile(
    r"(?<!not-)sr[-_]?only|visually[-_]?hidden|hidden-visually|screen[-_]?reader|off-?screen"
    r"|element-invisible|^clipped$|assistive|a11y[-_]?(?:hidden|only)|show-for-sr"
)
_COUNT: Final = re.compile(r"(?<!dis)(?<!ac)count(?!ry)|badge|total|magnitude|qty|num")
_ICON: Final = re.compile(r"material-(?:icons|symbols)")
_GRID_COLUMN: Final = re.compile(r"(?:col|span)[-\w]*\d")
_TITLE_TAGS: Final = frozenset("legend dt summary caption button th h1 h2 h3 h4 h5 h6".split())
_MAX_STEP: Final = 40
_LANE: Final = 20  # bits for each of a SimHash's 64 counters


@dataclass(frozen=True, slots=True)
class Step:
    """What an element's tag and classes say about it."""

    name: str  # its part of a path
    selected: bool
    titles: bool  # it is marked up as the title of what follows
    unseen: bool  # its text is for screen readers
    counts: bool  # it is marked up as a count
    icon: bool  # its text is the name of a glyph


@lru_cache(maxsize=8192)
def step_of(tag: str, classes: str | None) -> Step:
    names = (classes or "").lower().split()
    # Later classes mostly describe the one entry ("sale", "colour-red"), the first its role.
    role = next((name for name in names if not _STATE.search(name)), "")
    if not _GRID_COLUMN.match(role):
        role = re.sub(r"[\d/]+", "", role.partition("--")[0])
    return Step(
        f"{tag}.{role}"[:_MAX_STEP] if role else tag[:_MAX_STEP],
        any(map(_SELECTED.search, names)),
        tag in _TITLE_TAGS or any(map(_TITLE.search, names)),
        any(map(_UNSEEN.search, names)),
        any(map(_COUNT.search, names)),
        any(map(_ICON.search, names)),
    )


@lru_cache(maxsize=4096)
def step_under(path: str, tag: str, classes: str | None) -> tuple[str, Step]:
    """An element's path, given its parent's, and its step."""
    step = step_of(tag, classes)
    return f"{path}/{step.name}" if path else step.name, step


def template_signature(paths: Iterable[str]) -> int:
    """A SimHash (Charikar, 2002): the more paths two pages share, the fewer bits differ."""
    return _simhash(frozenset(paths))


@lru_cache(maxsize=64)
def _simhash(paths: frozenset[str]) -> int:
    counters = sum(map(_spread, paths))
    mask = (1 << _LANE) - 1
    ones = (bit for bit in range(64) if 2 * (counters >> bit * _LANE & mask) > len(paths))
    return signed(sum(1 << bit for bit in ones))


@lru_cache(maxsize=8192)
def _spread(path: str) -> int:
    """A path's hash with each bit in a lane of its own, so that one addition counts all 64."""
    digest = xxh3_64_intdigest(path.encode("utf-8", "replace"))
    return sum(1 << bit * _LANE for bit in range(64) if digest >> bit & 1)
