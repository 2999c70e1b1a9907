"""The types of key: how each is spelled in a cell, and how it is found in a text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import cycle
from typing import NamedTuple
from urllib.parse import unquote

from linkcrawl.pipelines.urls import MalformedUrlError, normalise, page_key

MIN_CODE_LENGTH = 5  # a shorter code is also a size, a price or a word
MIN_NUMBER_LENGTH = 7  # likewise, for one of digits alone
_MAX_CODE_PIECES = 5

_DIGIT_RUN = re.compile(r"(?<![\dA-Za-z])\d(?:[-‐‑– ]?\d){6,12}(?:[-‐‑– ]?[\dXx])(?![\dA-Za-z])")
_PLAIN_DIGITS = re.compile(r"(?<!\d)\d{7,13}[\dXx](?!\d)")
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"<>?#&]+")
_ORCID = re.compile(r"(?<![\w-])\d{4}-?\d{4}-?\d{4}-?\d{3}[\dX](?![\w-])", re.IGNORECASE)
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@(?:[^\W_][\w-]{0,62}\.){1,8}[^\W\d_]{2,24}\b")
# "ann [at] example [dot] edu", and "ann at cs dot example dot edu".
_BRACKETED_AT = re.compile(r" ?[\[({<] ?(?:at|@) ?[\])}>] ?", re.IGNORECASE)
_BRACKETED_DOT = re.compile(r" ?[\[({<] ?(?:dot|\.) ?[\])}>] ?", re.IGNORECASE)
_SPELLED_EMAIL = re.compile(r"\b([\w.]{1,64}) at ((?:[\w.-]{1,63} dot ){1,8}[a-z]{2,6})\b", re.I)
_WEBSITE = re.compile(
    r"(?<![\w@./-])(?:https?://[^\s\"<>]+|(?:[a-z0-9][\w-]{0,62}\.){1,6}[a-z]{2,24}(?:/[^\s\"<>]*)?)"
    r"(?![\w@])",
    re.IGNORECASE,
)
_SYMBOL = r"[A-Z0-9]{1,6}(?:[.-][A-Z]{1,2})?"
_TICKER_CELL = re.compile(rf"(?:\w+ ?: ?|\$)?({_SYMBOL})", re.IGNORECASE)
# Capitals alone are any abbreviation, so something must mark them: "$ORB", "(ORB)", "NYSE: ORB".
_TICKER = re.compile(
    rf"(?:[$(（]|[·|•] |\b(?:[A-Z][A-Za-z]{{2,9}} ?[:：]|(?i:ticker|symbol):?) ?)({_SYMBOL})"
    r"(?=$|[)）,;.]| ?[·|•/(-])|\$([A-Z]{1,5})\b"
)
_CODE = re.compile(r"[A-Za-z0-9]+(?:[-_./][A-Za-z0-9]+)*")
_PIECE = re.compile(r"[a-z0-9]+")


class KeyType(NamedTuple):
    """Keys are compared in their normal spelling."""

    name: str
    labels: str  # a regular expression for the headers, labels and properties that hold one
    normal: Callable[[str], str]  # of a cell; empty if it holds no such key
    find: Callable[[str], Iterable[str]]  # the keys in a text, in their normal spelling
    self_evident: bool  # its form proves a column of them, whatever the header
    of_a_thing: bool  # only a thing's own page has it as a field, unlike a contact's address
    rate_of_others: float  # how often a record's own page shows another key of this type


def _gtin(text: str) -> str:
    """An ISBN-10 becomes its ISBN-13. Leading zeros go, since spreadsheets drop them."""
    digits = re.sub(r"(?i)^isbn(?:-1[03]:)?:?|[-‐‑– ]", "", text).upper()
    if not re.fullmatch(r"[0-9]{7,13}[0-9X]", digits):
        return ""
    if 8 < len(digits) <= 10 and _is_isbn10(isbn := digits.zfill(10)):
        return f"978{isbn[:9]}{_gtin_check(f'978{isbn[:9]}')}"
    valid = len(digits) not in (9, 10) and digits[-1] == _gtin_check(digits[:-1])
    return digits.lstrip("0") if valid else ""


def _is_isbn10(digits: str) -> bool:
    values = (10 if digit == "X" else int(digit) for digit in digits)
    return sum(place * value for place, value in enumerate(values, 1)) % 11 == 0


def _gtin_check(digits: str) -> str:
    return str(-sum(int(d) * weight for d, weight in zip(digits[::-1], cycle((3, 1)))) % 10)


def _gtins(text: str) -> Iterator[str]:
    return filter(None, map(_gtin, [*_DIGIT_RUN.findall(text), *_PLAIN_DIGITS.findall(text)]))


def _dois(text: str) -> Iterator[str]:
    for doi in _DOI.findall(unquote(text).lower()):
        bare = doi.rstrip(".,;:/]")
        yield bare.removesuffix(")") if bare.count(")") > bare.count("(") else bare


def _orcids(text: str) -> Iterator[str]:
    for found in _ORCID.findall(text):
        digits, total = found.replace("-", "").upper(), 0
        for digit in digits[:-1]:  # ISO 7064, MOD 11-2
            total = (total + int(digit)) * 2
        if "0123456789X"[(12 - total) % 11] == digits[-1]:
            yield digits


def emails_in(text: str) -> list[str]:
    """Also those that are spelled out against harvesters."""
    text = _BRACKETED_DOT.sub(".", _BRACKETED_AT.sub("@", text))
    text = _SPELLED_EMAIL.sub(lambda m: f"{m[1]}@{re.sub('(?i) dot ', '.', m[2])}", text)
    return [address.lower().lstrip(".") for address in _EMAIL.findall(text)]


def _website(text: str) -> str:
    """The same with any scheme, "www." or last slash."""
    if not _WEBSITE.fullmatch(text):
        return ""
    try:
        url = normalise(text if "://" in text else f"http://{text}")
    except MalformedUrlError:
        return ""
    return page_key(url).removeprefix("www.").lower()


def _websites(text: str) -> Iterator[str]:
    return filter(None, (_website(found.rstrip(".,;)")) for found in _WEBSITE.findall(text)))


def _ticker(text: str) -> str:
    found = _TICKER_CELL.fullmatch(text)
    return found[1].upper().replace("-", ".") if found else ""


def _tickers(text: str) -> Iterator[str]:
    return (_ticker(marked or tagged) for marked, tagged in _TICKER.findall(text))


def _code(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def is_distinctive(code: str) -> bool:
    """Whether a code is unlikely to stand anywhere by chance."""
    least = MIN_NUMBER_LENGTH if code.isdigit() else MIN_CODE_LENGTH
    return len(code) >= least and not code.isalpha()


def _codes(text: str) -> Iterator[str]:
    return filter(is_distinctive, map(_code, _CODE.findall(text)))


def codes_in_url(path: str) -> Iterator[str]:
    """A URL runs a code together with other words: "lomond-chino-nf-1042"."""
    for step in re.split("[/?&=]", path.lower()):
        pieces = _PIECE.findall(step)
        for first in range(len(pieces)):
            ends = range(first + 1, min(first + _MAX_CODE_PIECES, len(pieces)) + 1)
            yield from ("".join(pieces[first:end]) for end in ends)


def _only(find: Callable[[str], Iterable[str]]) -> Callable[[str], str]:
    return lambda cell: next(iter(find(cell)), "")


def _isbn(text: str) -> str:
    return gtin if (gtin := _gtin(text)).startswith(("978", "979")) else ""


_CODE_LABELS = (
    r"skus?|mpn|asin|isin|productid|identifier|retailer_item_id|artikelnummer|r[eé]f(?:[eé]rence)?"
    r"|(?:product|item|part|article|art|stock|catalog(?:ue)?)[\W_]{0,2}(?:code|number|no|nr|#)"
)
# In the order in which a column is tried.
KEY_TYPES = {
    key_type.name: key_type
    for key_type in (
        # Each edition has its ISBN, people have several addresses, and companies several listings.
        KeyType("ISBN", r"isbn\W?(?:1[03])?", _isbn, _gtins, True, True, 0.6),
        KeyType("GTIN", r"(?:gtin|ean|upc)\W?\d{0,2}|barcode", _gtin, _gtins, True, True, 0.1),
        KeyType("DOI", r"(?:citation_)?doi", _only(_dois), _dois, True, True, 0.2),
        KeyType("ORCID", r"orcid(?: ?id)?", _only(_orcids), _orcids, True, False, 0.1),
        KeyType("email", r"e-?mail", _only(emails_in), emails_in, True, False, 1.0),
        KeyType("website", r"web ?site|home ?page|domain", _website, _websites, True, False, 1.0),
        KeyType("ticker", r"ticker ?(?:symbol)?|symbol", _ticker, _tickers, False, False, 1.0),
        KeyType("code", _CODE_LABELS, _code, _codes, False, True, 0.1),
    )
}
