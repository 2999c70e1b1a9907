"""Decide the name, the brand and the picture."""

from __future__ import annotations

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from linkcrawl.analysis.facets.read.product import words
from linkcrawl.analysis.facets.read.product.evidence import Claim, Source, Verdict, claims_of, weigh
from linkcrawl.analysis.facets.read.product.identity import SAME_NAME
from linkcrawl.analysis.facets.read.product.labels import labelled, marked
from linkcrawl.analysis.facets.read.product.marks import Mark
from linkcrawl.analysis.facets.read.product.sheet import Sheet, whole_url

_HEADING = 2.2
_NAME_IN_A_TABLE = 2.5  # A record's page may be headed "View record".
_CARD = 1.0  # Cards cut long names short.
_BRAND_LABELLED = 2.5
_BRAND_MARKED = 0.8
_BRAND_REACH = 15
_LONGEST_BRAND = 50
_PICTURE = 1.0
_SMALLEST_PICTURE = 100  # pixels
_PICTURE_LEVELS = 6  # out from the title
_NO_PHOTO = re.compile(
    r"logo|icon|sprite|placeholder|spinner|loading|badge|\.svg|\.gif", re.IGNORECASE
)
_SOURCES = ("data-src", "data-lazy-src", "data-original", "src")  # a lazy one's `src` is a blank


def name(sheet: Sheet, subject: str) -> Verdict[str] | None:
    """`subject` is the declared name of a thing that is no product."""
    # A title for sharing often adds the site's name.
    claims = [
        Claim(sheet.heading, claim.weight, claim.source)
        if claim.source is Source.OPEN_GRAPH and sheet.heading and sheet.heading in claim.value
        else claim
        for claim in sheet.claims("name")
    ]
    cells = (value for key, value in sheet.pairs if key.casefold() == "name")
    claims += claims_of([subject], _NAME_IN_A_TABLE, Source.STRUCTURED)
    claims += claims_of([sheet.heading], _HEADING, Source.HEADING)
    claims += claims_of(cells, _NAME_IN_A_TABLE, Source.TABLE)
    claims += claims_of([sheet.known.name], _CARD, Source.CARD)
    own = [claim for claim in claims if claim.value not in sheet.scene.template]
    return weigh(own or claims, str.casefold)


def brand(sheet: Sheet, is_product: bool) -> Verdict[str] | None:
    claims = sheet.claims("brand")
    cells = (value for key, value in sheet.pairs if key.casefold() == "brand")
    claims += claims_of(cells, _BRAND_LABELLED, Source.TABLE)
    if is_product:
        printed = _brands(labelled(sheet.scene, words.BRAND, colon=True))
        claims += claims_of(printed, _BRAND_LABELLED, Source.TEXT)
        unlabelled = _brands(marked(sheet.scene, Mark.BRAND, _BRAND_REACH))
        claims += claims_of(unlabelled, _BRAND_MARKED, Source.TEXT)
    return weigh(claims, str.casefold)


def image(sheet: Sheet, is_product: bool) -> Verdict[str] | None:
    if not is_product:
        return None
    claims = [*sheet.claims("image"), *claims_of(_pictures(sheet), _PICTURE, Source.TEXT)]
    return weigh(
        Claim(url, claim.weight, claim.source)
        for claim in claims
        if claim.value not in sheet.scene.template
        and (url := whole_url(claim.value, sheet.base or sheet.url))
    )


def _brands(found: Iterator[tuple[str, int]]) -> Iterator[str]:
    return (
        text
        for text, _ in found
        if len(text) <= _LONGEST_BRAND and not words.BRAND.match(text.lower())
    )


def _pictures(sheet: Sheet) -> Iterator[str]:
    """The photographs around the title, from the nearest out. One that bears the name leads."""
    scene = sheet.scene
    around = [] if scene.title is None else list(scene.text.around(scene.title))
    for element in around[:_PICTURE_LEVELS]:
        photos = [node for node in element.node.css("img") if _is_photo(node)]
        named = (
            n for n in photos if sheet.identity.likeness(n.attrs.get("alt") or "") >= SAME_NAME
        )
        for node in (*named, *photos):
            holders = [e for e in scene.text.element(node).upwards() if e not in around]
            if not any(e.marks & (Mark.OTHERS | Mark.FURNITURE | Mark.BRAND) for e in holders):
                yield _source(node)


def _source(image: LexborNode) -> str:
    return next(filter(None, map(image.attrs.get, _SOURCES)), "").strip()


def _is_photo(image: LexborNode) -> bool:
    source, width = _source(image), image.attrs.get("width") or ""
    small = width.isdecimal() and len(width) < 4 and int(width) < _SMALLEST_PICTURE
    return bool(source) and not (small or source.startswith("data:") or _NO_PHOTO.search(source))
