"""Decide the name, the brand and the picture."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

from selectolax.lexbor import LexborNode

from linkcrawl.analysis.facets.read.product import words
from linkcrawl.analysis.facets.read.product.evidence import Claim, Source, Verdict, claims_of, weigh
from linkcrawl.analysis.facets.read.product.labels import labelled, marked
from linkcrawl.analysis.facets.read.product.marks import Mark
from linkcrawl.analysis.facets.read.product.scene import is_card
from linkcrawl.analysis.facets.read.product.sheet import Sheet, whole_url

_HEADING = 2.2
_NAME_IN_A_TABLE = 2.5  # A record's page may be headed "View record".
_CARD = 1.0  # Cards cut long names short.
_BRAND_LABELLED = 2.5
_BRAND_MARKED = 0.8
_BRAND_REACH = 15
_LIKE_A_BRAND = re.compile(r"(?m)^[^\s\d]+(?: \S+){,2}$")  # More words are a sentence about it.
_LONGEST_BRAND = 50
_PICTURE = 1.0
_SMALLEST_PICTURE = 100  # pixels
_PICTURE_LEVELS = 3  # out from the title
_MOST_PICTURES = 150
_NAMED_PICTURE = 0.8  # similarity
_NO_PHOTO = re.compile(
    r"logo|icon|sprite|placeholder|spinner|loading|badge|\.svg|\.gif", re.IGNORECASE
)
_LATE_SOURCE = re.compile(r"data-(?:\w+-)?(?:src|original|hires|zoom(?:-image)?)")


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
        unlabelled = _brands(marked(sheet.scene, Mark.BRAND, _BRAND_REACH, _LIKE_A_BRAND))
        claims += claims_of(unlabelled, _BRAND_MARKED, Source.TEXT)
    return weigh(claims, str.casefold)


def image(sheet: Sheet) -> Verdict[str] | None:
    stated = [c for c in sheet.claims("image") if c.value not in sheet.scene.template]
    return weigh(
        Claim(url, claim.weight, claim.source)
        for claim in stated or claims_of(_pictures(sheet), _PICTURE, Source.TEXT)
        if (url := whole_url(claim.value, sheet.base or sheet.url))
    )


def _brands(found: Iterator[tuple[str, int]]) -> Iterator[str]:
    short = (text for text, _ in found if len(text) <= _LONGEST_BRAND)
    return (text for text in short if not words.BRAND.match(text.lower()))


def _pictures(sheet: Sheet) -> Iterator[str]:
    """The photographs that bear the product's name, and then any right beside its title."""
    scene = sheet.scene
    around = [] if scene.title is None else list(scene.text.around(scene.title))
    named = (
        node
        for node in (around[-1].node.css("img[alt]")[:_MOST_PICTURES] if around else ())
        if sheet.identity.similarity(node.attrs.get("alt") or "") >= _NAMED_PICTURE
    )
    beside = (node for element in around[:-1][:_PICTURE_LEVELS] for node in element.node.css("img"))
    for node in filter(_is_photo, chain(named, beside)):
        holders = [e for e in scene.text.element(node).upwards() if e not in around]
        if not any(e.marks & (Mark.FURNITURE | Mark.BRAND) or is_card(e.node) for e in holders):
            yield _source(node)


def _source(image: LexborNode) -> str:
    """A picture that loads late has a blank in `src`, and one that zooms has a larger copy."""
    attributes = image.attributes
    names = [*filter(_LATE_SOURCE.fullmatch, attributes), "src"]
    return next(filter(None, map(attributes.get, names)), "").strip()


def _is_photo(image: LexborNode) -> bool:
    source, width = _source(image), image.attrs.get("width") or ""
    small = width.isdecimal() and len(width) < 4 and int(width) < _SMALLEST_PICTURE
    return bool(source) and not (small or source.startswith("data:") or _NO_PHOTO.search(source))
