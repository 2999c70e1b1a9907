"""Decide whether the product can be ordered."""

from __future__ import annotations

from collections.abc import Iterator

from linkcrawl.analysis.facets.read.product import words
from linkcrawl.analysis.facets.read.product.basket import Button
from linkcrawl.analysis.facets.read.product.evidence import Claim, Source, Verdict, claims_of, weigh
from linkcrawl.analysis.facets.read.product.marks import Mark
from linkcrawl.analysis.facets.read.product.scene import Scene
from linkcrawl.analysis.facets.read.product.sheet import Sheet
from linkcrawl.analysis.facets.read.product.statement import (
    Wait,
    availability_of,
    best_availability,
    phrased_availability,
    wait_for,
)
from linkcrawl.analysis.facets.read.product.text import LONGEST_PHRASE

_REACH = 150  # pieces from the title
_LEVELS = 3
# A page often holds notices that only its style sheet hides, so a working button outweighs a
# phrase. But many shops show that button for what they have not got, and say so after a label.
_LABELLED = 4.0
_BUTTON = 2.6
_NAMED = 2.5  # in an element that is named for stock
_PRINTED = 1.5
_ON_EVERY_PAGE = 0.3
_DEAD_BUTTON = 1.0  # only in support, since a button may also wait for a size to be chosen
_OTHER_VARIANTS = 7.0  # Every other source then speaks of the one variant that is shown.
_ANY_VARIANT = 2.0  # added, since a page prints the stock of one variant only


def availability(sheet: Sheet) -> Verdict[str] | None:
    printed = sorted(_printed(sheet), key=lambda claim: -claim.weight)[:1]  # of equals, the nearest
    claims = [*_stated(sheet), *printed]
    if not any(claim.weight >= _LABELLED for claim in printed):
        claims += _by_the_button(sheet.button, [claim.value for claim in claims])
    return weigh(claims, wait_for)


def _by_the_button(button: Button | None, claimed: list[str]) -> list[Claim[str]]:
    if button is None:
        return []
    if not button.enabled:
        return [
            Claim(word, _DEAD_BUTTON, Source.BASKET)
            for word in claimed
            if wait_for(word) == Wait.NEVER
        ]
    orderable = [word for word in claimed if wait_for(word) != Wait.NEVER]
    return [Claim(word, _BUTTON, Source.BASKET) for word in orderable or ["InStock"]]


def _stated(sheet: Sheet) -> Iterator[Claim[str]]:
    for statement, weight in sheet.stated():
        states = {variant.availability for variant in statement.variants} - {None}
        best = best_availability(statement.variants) or statement.offer.availability
        yield from claims_of([best], weight + _ANY_VARIANT * (len(states) > 1), statement.source)


def _printed(sheet: Sheet) -> Iterator[Claim[str]]:
    scene = sheet.scene
    for index in scene.nearby(_REACH):
        piece = scene.text.pieces[index]
        word = phrased_availability(piece) if len(piece) <= LONGEST_PHRASE else None
        if word and _is_a_notice(scene, index):
            doubted = piece in scene.template and word != "InStock"
            weight = _weight(scene, index)
            yield Claim(
                word, _ON_EVERY_PAGE if doubted and weight < _LABELLED else weight, Source.TEXT
            )
    if any(_is_a_notice(scene, index) for index in scene.nearby(_REACH, words.OTHER_VARIANTS)):
        yield Claim("InStock", _OTHER_VARIANTS, Source.TEXT)
    cells = (value for name, value in sheet.pairs if words.AVAILABILITY.fullmatch(name.lower()))
    yield from claims_of(map(availability_of, cells), _NAMED, Source.TABLE)


def _is_a_notice(scene: Scene, index: int) -> bool:
    """Whether a phrase is shown, and is about this product as a whole."""
    if words.CONDITION.search(scene.text.pieces[index].lower()) or scene.is_elsewhere(index):
        return False
    unseen = scene.marks(index) & (Mark.HIDDEN | Mark.CONTROL)
    return not unseen and not scene.marks(index, 2) & Mark.LINK


def _weight(scene: Scene, index: int) -> float:
    before = scene.text.pieces[max(0, index - 1) : index + 1]
    if any(words.AVAILABILITY.match(piece.lower()) for piece in before):
        return _LABELLED
    return _NAMED if scene.marks(index, _LEVELS) & Mark.STOCK else _PRINTED
