"""Decide the SKU and the GTIN.

The SKU is the code by which the shop knows the product. People take the one that is printed under
a label, so that comes before a declared one. A page with neither has the number in its address.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import parse_qsl, unquote, urlsplit

from linkcrawl.analysis.facets.read.product import words
from linkcrawl.analysis.facets.read.product.evidence import Claim, Source, Verdict, claims_of, weigh
from linkcrawl.analysis.facets.read.product.labels import labelled, marked
from linkcrawl.analysis.facets.read.product.marks import Mark
from linkcrawl.analysis.facets.read.product.sheet import Sheet
from linkcrawl.analysis.facets.read.product.statement import Statement, wait_for

_LABELLED = 4.5
_FURTHER = -0.3  # for each code of the same kind that stands nearer to the title
_MARKED = 2.5  # printed without a label, but named by its element or repeated by the address
_ON_THE_FORM = 2.0
_LEAST_STATED = 1.6  # A script's "sku" is surer than its other keys.
_URL_CODE = 1.5
_MAKERS = 1.4  # a model or part number, which other shops use too
_A_VARIANTS = 1.3
_OTHER_DECLARED = 1.2
_IN_THE_URL = 1.0  # added to a code that is known from elsewhere
_HIDDEN = -2.0
_MOST_OF_A_KIND = 3
_GTIN_LABELLED = 2.5
_MARKED_REACH = 60
_LONGEST_CODE = 40
_MOST_WORDS = 4
_SHORT_CODE = 5
_GTIN_LENGTHS = (8, 12, 13, 14)
# A shorter number in an address is as likely a page, a size or a year.
_CODE_IN_URL = re.compile(
    r"(?<![A-Za-z\d])(?:[A-Za-z]{0,3}\d{5,}[A-Za-z]?|(?=[A-Z]*\d)[A-Z\d]{8,})(?![A-Za-z\d])"
)
_LONE_CODE = re.compile(r"\(?((?=(?:\D*\d){4})[A-Z\d][A-Z\d./-]{4,18}[A-Z\d])\)?")
_LIKE_A_CODE = re.compile(r"(?m)^\w[\w./]*[\d-]\w")
_SKU_FIELD = re.compile(r"(?:data-)?(?:product[-_]?)?sku", re.IGNORECASE)
_ID_PARAMETER = re.compile(r"(?:p|prod|products?|item|goods|article)?_?(?:id|sku|no|code)", re.I)


def sku(sheet: Sheet, is_product: bool) -> Verdict[str] | None:
    # A page that shows one variant may print its code: the declared one, and a suffix.
    stems = tuple(
        f"{s.offer.sku}{joint}" for s in sheet.statements if s.offer.sku for joint in "-_"
    )
    printed = (claim for claim in _printed(sheet) if not claim.value.startswith(stems))
    claims = [*printed, *_stated(sheet), *_on_the_form(sheet)]
    if not is_product:  # Whatever else a page is about, its "Model" or "ID" is no SKU.
        claims = [claim for claim in claims if claim.weight > _MARKED]
    claims += [Claim(c.value, _IN_THE_URL, Source.URL) for c in claims if _in_url(c.value, sheet)]
    if is_product:
        claims += claims_of(
            _url_codes(sheet.identity.canonical or sheet.url), _URL_CODE, Source.URL
        )
    return weigh(claims, str.casefold)


def has_labelled_sku(sheet: Sheet) -> bool:
    return any(_code(text) for text, _ in labelled(sheet.scene, words.SKU))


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
        own = claims_of([statement.offer.sku, only], max(weight, _LEAST_STATED), statement.source)
        yield from own or claims_of([_of_variants(statement)], _A_VARIANTS, statement.source)
        yield from claims_of(statement.other_codes, _OTHER_DECLARED, statement.source)


def _of_variants(statement: Statement) -> str | None:
    """The code that all the variants' SKUs extend or, if none, that of the one a page opens on."""
    coded = [variant for variant in statement.variants if variant.sku]
    if not coded:
        return None
    stems = (c for c in statement.other_codes if all(str(v.sku).startswith(c) for v in coded))
    shown = min(coded, key=lambda variant: wait_for(variant.availability or "InStock"))
    return next(stems, shown.sku)


def _on_the_form(sheet: Sheet) -> list[Claim[str]]:
    form = sheet.button and sheet.button.form
    if not form or form.tag != "form":
        return []
    fields = [(node.attrs.get("name"), node.attrs.get("value")) for node in form.css("input")]
    named = {
        value
        for name, value in (*form.attributes.items(), *fields)
        if _SKU_FIELD.fullmatch(name or "")
    }
    return claims_of(named if len(named) == 1 else (), _ON_THE_FORM, Source.BASKET)


def _printed(sheet: Sheet) -> Iterator[Claim[str]]:
    scene = sheet.scene
    for found, weight in (
        (labelled(scene, words.SKU), _LABELLED),
        (marked(scene, Mark.CODE, _MARKED_REACH, _LIKE_A_CODE), _MARKED),
        (_repeated_by_the_url(sheet), _MARKED),
        (labelled(scene, words.CODE), _MAKERS),
    ):
        own = ((text, i) for text, i in found if scene.text.pieces[i] not in scene.template)
        codes = ((code, index) for text, index in own if (code := _code(text)))
        for rank, (code, index) in enumerate(islice(codes, _MOST_OF_A_KIND)):
            hidden = bool(scene.marks(index) & Mark.HIDDEN)
            yield Claim(code, weight + _FURTHER * rank + _HIDDEN * hidden, Source.TEXT)


def _repeated_by_the_url(sheet: Sheet) -> Iterator[tuple[str, int]]:
    """Codes that stand alone below the title, and are no model in the product's name."""
    for index in sheet.scene.nearby(_MARKED_REACH):
        code = _LONE_CODE.fullmatch(sheet.scene.text.pieces[index])
        if code and code[1] not in sheet.heading and _in_url(code[1], sheet):
            yield code[1], index


def _in_url(code: str, sheet: Sheet) -> bool:
    """Whether a word of the address is the code, less its punctuation. A long one may be padded."""
    parts = re.findall(r"[^\W_]+", code.casefold())
    text = unquote(f" {sheet.url} {sheet.identity.canonical}").casefold()
    if not parts or parts[0] not in text:
        return False
    may_be_padded = sum(map(len, parts)) > _SHORT_CODE
    return any(
        (may_be_padded or not text[start - 1].isalnum()) and _ends_a_word(parts, text[start:])
        for start in range(len(text))
        if text.startswith(parts[0], start)
    )


def _ends_a_word(parts: list[str], text: str) -> bool:
    """Whether a text opens with the parts, each at most one mark after the last, and no more."""
    for part in parts:
        text = text if text[:1].isalnum() else text[1:]
        if not text.startswith(part):
            return False
        text = text[len(part) :]
    return not text[:1].isalnum()


def _code(text: str) -> str | None:
    """The code that opens a text: it has a digit, or is one word in capitals or with dashes."""
    text = re.split(r"\s[|/–•·-]\s|[,;]\s|\s[(;]|\s\S+:", text)[0].strip()
    parts = text.split()
    if len(parts) > _MOST_WORDS or any(part.isalpha() and not part.isupper() for part in parts[1:]):
        text = parts[0]
    coded = any(map(str.isdigit, text)) or (" " not in text and (text.isupper() or "-" in text))
    fits = (
        1 < len(text) <= _LONGEST_CODE and text[0].isalnum() and text != "N/A" and ":" not in text
    )
    return text if coded and fits else None


def _url_codes(url: str) -> list[str]:
    """The codes in an address, the likeliest first."""
    parts = urlsplit(url)
    named = [value for name, value in parse_qsl(parts.query) if _ID_PARAMETER.fullmatch(name)]
    return [
        *filter(_CODE_IN_URL.fullmatch, named),
        *reversed(_CODE_IN_URL.findall(unquote(parts.path))),
    ]
