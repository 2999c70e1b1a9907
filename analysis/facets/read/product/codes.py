"""Decide the SKU and the GTIN.

The SKU is the code by which the shop knows the product. People take the one that is printed under
a label, so that comes before a declared one. A page with neither has the number in its address.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, unquote, urlsplit

from linkcrawl.analysis.facets.read.product import words
from linkcrawl.analysis.facets.read.product.evidence import Claim, Source, Verdict, claims_of, weigh
from linkcrawl.analysis.facets.read.product.labels import labelled, marked
from linkcrawl.analysis.facets.read.product.marks import Mark
from linkcrawl.analysis.facets.read.product.sheet import Sheet

_LABELLED = 4.5
_MARKED = 2.5  # printed without a label, in an element that is named for it
_MAKERS = 1.4  # a model or part number, which other shops use too
_OTHER_DECLARED = 1.2
_HIDDEN = -2.0
_IN_THE_URL = 1.0
_GTIN_LABELLED = 2.5
_MARKED_REACH = 60
_LONGEST_CODE = 40
_MOST_WORDS = 4
_GTIN_LENGTHS = (8, 12, 13, 14)
# A shorter number in an address is as likely a page, a size or a year.
_URL_CODE = re.compile(
    r"(?<![A-Za-z\d])(?:[A-Za-z]{0,3}\d{5,}[A-Za-z]?|(?=[A-Z]*\d)[A-Z\d]{8,})(?![A-Za-z\d])"
)
_ID_PARAMETER = re.compile(r"(?:p|prod|products?|item|goods|article)?_?(?:id|sku|no|code)", re.I)


def sku(sheet: Sheet, is_product: bool) -> Verdict[str] | None:
    claims = [*_printed(sheet), *_stated(sheet)]
    claims = [claim for claim in claims if claim.value not in sheet.scene.template]
    addresses = unquote(f"{sheet.url} {sheet.identity.canonical}").casefold()
    claims += [
        Claim(claim.value, _IN_THE_URL, Source.URL)
        for claim in claims
        if re.search(rf"(?<![a-z\d]){re.escape(claim.value.casefold())}(?![a-z\d])", addresses)
    ]
    if is_product:
        claims += claims_of(
            _url_codes(sheet.identity.canonical or sheet.url), _IN_THE_URL, Source.URL
        )
        return weigh(claims, str.casefold)
    # Whatever else a page is about, its "Model" or "ID" is no SKU.
    return weigh([claim for claim in claims if claim.weight > _MAKERS], str.casefold)


def gtin(sheet: Sheet) -> Verdict[str] | None:
    printed = (_digits(value) for value, _ in labelled(sheet.scene, words.GTIN))
    claims = claims_of((code for code in printed if is_gtin(code)), _GTIN_LABELLED, Source.TEXT)
    for statement, weight in sheet.stated():
        only = statement.variants[0].gtin if len(statement.variants) == 1 else None
        digits = _digits(statement.offer.gtin or only or "")
        # What is declared a GTIN stays one with a wrong check digit, as the shop has it so.
        if is_gtin(digits) or (
            statement.source is Source.STRUCTURED and len(digits) in _GTIN_LENGTHS
        ):
            claims.append(Claim(digits, weight, statement.source))
    return weigh(claims, lambda digits: digits.lstrip("0"))


def is_gtin(digits: str) -> bool:
    """Whether a number has a GTIN's length and check digit."""
    if len(digits) not in _GTIN_LENGTHS or not digits.strip("0"):
        return False
    return sum(int(d) * (3 if i % 2 else 1) for i, d in enumerate(reversed(digits))) % 10 == 0


def _digits(text: str) -> str:
    number = re.match(r"[0-9][0-9 -]*", text)
    return re.sub("[ -]", "", number[0]) if number else ""


def _stated(sheet: Sheet) -> Iterator[Claim[str]]:
    for statement, weight in sheet.stated():
        only = statement.variants[0].sku if len(statement.variants) == 1 else None
        yield from claims_of([statement.offer.sku, only], weight, statement.source)
        yield from claims_of(statement.other_codes, _OTHER_DECLARED, statement.source)


def _printed(sheet: Sheet) -> Iterator[Claim[str]]:
    scene = sheet.scene
    for found, weight in (
        (labelled(scene, words.SKU), _LABELLED),
        (marked(scene, Mark.CODE, _MARKED_REACH), _MARKED),
        (labelled(scene, words.CODE), _MAKERS),
    ):
        codes = ((code, index) for text, index in found if (code := _code(text)))
        for code, index in codes:
            hidden = Mark.HIDDEN in scene.marks(index)
            yield Claim(code, weight + _HIDDEN * hidden, Source.TEXT)
            if not hidden:
                break


def _code(text: str) -> str | None:
    """The code that opens a text: it has a digit, or is one word in capitals or with dashes."""
    text = re.split(r"\s[|/–•·-]\s|[,;(]\s|\s\(|\s\S+:", text)[0].strip()
    parts = text.split()
    if len(parts) > 1 and (len(parts) > _MOST_WORDS or any(part.islower() for part in parts[1:])):
        text = parts[0]
    coded = any(map(str.isdigit, text)) or (" " not in text and (text.isupper() or "-" in text))
    return (
        text
        if coded and 1 < len(text) <= _LONGEST_CODE and text != "N/A" and ":" not in text
        else None
    )


def _url_codes(url: str) -> list[str]:
    """The codes in an address, the likeliest first."""
    parts = urlsplit(url)
    named = [value for name, value in parse_qsl(parts.query) if _ID_PARAMETER.fullmatch(name)]
    return [*filter(_URL_CODE.fullmatch, named), *reversed(_URL_CODE.findall(unquote(parts.path)))]
