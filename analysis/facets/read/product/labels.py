"""Values that a page prints after a label, such as "Item no.: 4711"."""

from __future__ import annotations

import re
from collections.abc import Iterator

from linkcrawl.analysis.facets.read.product.scene import Scene

_REACH = 2_500  # pieces from the title: details may stand under a long description
_FURNITURE_REACH = 60
_PUNCTUATION = " :：#.-–|)]〉】"
_SIGNS = re.compile(r"\s*[:：#]")


def labelled(
    scene: Scene, label: re.Pattern[str], colon: bool = False
) -> Iterator[tuple[str, int]]:
    """Each value that follows the label, with its piece, nearest to the title first.

    With `colon`, a value in the label's own piece must be set off from it.
    """
    pieces = scene.text.pieces
    for index in scene.nearby(_REACH, label):
        match = label.match(pieces[index].lower())
        rest = pieces[index][match.end() :] if match else ""
        if value := rest.strip(_PUNCTUATION):
            place = index if not colon or _SIGNS.match(rest) else None
        else:
            place, value = _next_value(pieces, index)
        if place is not None and _is_about_the_product(scene, place):
            yield value, place


def marked(
    scene: Scene, mark: int, reach: int, shape: re.Pattern[str]
) -> Iterator[tuple[str, int]]:
    """The pieces of some shape near the title, whose own element is named for what they are."""
    for index in scene.nearby(reach, shape):
        if scene.marks(index, 2) & mark and not scene.is_elsewhere(index):
            yield scene.text.pieces[index], index


def _is_about_the_product(scene: Scene, index: int) -> bool:
    """Breadcrumbs and bars near the title may hold its code."""
    near = scene.distance(index) < _FURNITURE_REACH
    return not (scene.is_among_others(index) if near else scene.is_elsewhere(index))


def _next_value(pieces: list[str], index: int) -> tuple[int | None, str]:
    """The next piece, or the one after it if that is the colon. Another label is no value."""
    for place in range(index + 1, min(index + 3, len(pieces))):
        if value := pieces[place].strip(_PUNCTUATION):
            return (None, "") if pieces[place].endswith((":", "：")) else (place, value)
    return None, ""
