"""Values that a page prints after a label, such as "Item no.: 4711"."""

from __future__ import annotations

import re
from collections.abc import Iterator

from linkcrawl.analysis.facets.read.product.marks import Mark
from linkcrawl.analysis.facets.read.product.text import Scene

_REACH = 2_500  # pieces from the title: details may stand under a long description
_LONGEST_PIECE = 90
_PUNCTUATION = " :：#.-–|)]〉】"
_SIGNS = re.compile(r"\s*[:：#]")


def labelled(
    scene: Scene, label: re.Pattern[str], colon: bool = False
) -> Iterator[tuple[str, int]]:
    """Each value that follows the label, with its piece, nearest to the title first.

    With `colon`, a value in the label's own piece must be set off from it.
    """
    pieces = scene.text.pieces
    for index in scene.nearby(_REACH):
        piece = pieces[index]
        if len(piece) > _LONGEST_PIECE or not (match := label.match(piece.lower())):
            continue
        rest = piece[match.end() :]
        if value := rest.strip(_PUNCTUATION):
            place = index if not colon or _SIGNS.match(rest) else None
        else:
            place, value = _next_value(pieces, index)
        if place is not None and not scene.is_elsewhere(place):
            yield value, place


def marked(scene: Scene, mark: Mark, reach: int) -> Iterator[tuple[str, int]]:
    """The pieces near the title whose own element is named for what they are."""
    for index in scene.nearby(reach):
        if mark in scene.marks(index, 2) and not scene.is_elsewhere(index):
            yield scene.text.pieces[index], index


def _next_value(pieces: list[str], index: int) -> tuple[int | None, str]:
    """The next piece, or the one after it if that is the colon. Another label is no value."""
    for place in range(index + 1, min(index + 3, len(pieces))):
        if value := pieces[place].strip(_PUNCTUATION):
            return (None, "") if pieces[place].endswith((":", "：")) else (place, value)
    return None, ""
