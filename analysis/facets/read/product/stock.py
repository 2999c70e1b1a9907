"""Decide whether the product can be ordered."""

from __future__ import annotations

from collections.abc import Iterator

from linkcrawl.analysis.facets.read.product import words
from linkcrawl.analysis.facets.read.product.evidence import Claim, Source, Verdict, claims_of, weigh
from linkcrawl.analysis.facets.read.product.marks import Mark
from linkcrawl.analysis.facets.read.product.sheet import Sheet
from linkcrawl.analysis.facets.read.product.statement import (
    AVAILABILITIES,
    availability_of,
    best_availability,
    phrased_availability,
)

_REACH = 150  # pieces from the title
_LONGEST_PHRASE = 80
_LEVELS = 3
_NAMED = 3.5  # a phrase in an element or after a label that is for stock
_PRINTED = 2.0
_ON_EVERY_PAGE = 0.3  # perhaps a notice that only a style sheet hides
_BUTTON = 1.2  # Many shops show a working button for what they have not got.
_ANY_VARIANT = 2.0  # added, since a page prints the stock of one variant only
_FIRST_LATE = AVAILABILITIES.index("MadeToOrder")
_FIRST_GONE = AVAILABILITIES.index("OutOfStock")


def availability(sheet: Sheet) -> Verdict[str] | None:
    claims = [*_stated(sheet), *claims_of_first(_printed(sheet))]
    if sheet.button and sheet.button.enabled:
        # An order is taken for what comes later, too.
        orderable = [claim.value for claim in claims if _wait(claim.value) < 2]
        claims += [Claim(value, _BUTTON, Source.BASKET) for value in orderable or ["InStock"]]
    return weigh(claims, _wait)


def claims_of_first(claims: Iterator[Claim[str]]) -> list[Claim[str]]:
    """The strongest, and of equals the nearest."""
    return sorted(claims, key=lambda claim: -claim.weight)[:1]


def _wait(word: str) -> int:
    """0 for what is there, 1 for what will come, and 2 for what will not."""
    rank = AVAILABILITIES.index(word)
    return (rank >= _FIRST_LATE) + (rank >= _FIRST_GONE)


def _stated(sheet: Sheet) -> Iterator[Claim[str]]:
    for statement, weight in sheet.stated():
        states = {variant.availability for variant in statement.variants} - {None}
        best = best_availability(statement.variants) or statement.offer.availability
        yield from claims_of([best], weight + _ANY_VARIANT * (len(states) > 1), statement.source)


def _printed(sheet: Sheet) -> Iterator[Claim[str]]:
    scene = sheet.scene
    for index in scene.nearby(_REACH):
        piece = scene.text.pieces[index]
        if len(piece) > _LONGEST_PHRASE or not (word := phrased_availability(piece)):
            continue
        if words.CONDITION.search(piece.lower()) or scene.is_elsewhere(index):
            continue
        if scene.marks(index) & (Mark.HIDDEN | Mark.CONTROL) or Mark.LINK in scene.marks(index, 2):
            continue
        labelled = any(
            words.AVAILABILITY.match(p.lower())
            for p in scene.text.pieces[max(0, index - 1) : index + 1]
        )
        weight = _NAMED if labelled or Mark.STOCK in scene.marks(index, _LEVELS) else _PRINTED
        doubted = piece in scene.template and word != "InStock"
        yield Claim(word, _ON_EVERY_PAGE if doubted else weight, Source.TEXT)
    cells = (value for name, value in sheet.pairs if words.AVAILABILITY.match(name.lower()))
    yield from claims_of(map(availability_of, cells), _NAMED, Source.TABLE)
