"""How values are spelled in the tables, both ways."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Sequence
from typing import Any, Final

import msgspec
import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from linkcrawl.pipelines.items import Anchor, Place
from linkcrawl.pipelines.urls import MalformedUrlError, page_key

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Row = tuple[Any, ...]

# What decoding raises on bytes that linkcrawl did not write.
DECODING_ERRORS: Final = (ValueError, LookupError, TypeError, zstd.ZstdError)
_encode_json: Final = msgspec.json.Encoder().encode
_UNSTORABLE: Final = re.compile(r"[\0\ud800-\udfff]")
_HALF_RANGE: Final = 1 << 63
# Level 1 is within a tenth of the default's size on page text, and the crawl pays for it.
# Setting a compressor up costs as much as a short text does. It has a lock of its own.
_COMPRESSOR: Final = zstd.ZstdCompressor(level=1)


def clean(text: str) -> str:
    """Replace NUL, which PostgreSQL refuses, and lone surrogates, which UTF-8 cannot hold."""
    is_clean = "\0" not in text if text.isascii() else text.isprintable()
    return text if is_clean else _UNSTORABLE.sub("\ufffd", text)


def to_utf8(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def digest(data: bytes) -> int:
    """A hash that fits a signed 64-bit column."""
    return xxh3_64_intdigest(data) - _HALF_RANGE


def url_digest(url: str) -> int:
    """One number for all the spellings of a page."""
    try:
        key = page_key(url)
    except MalformedUrlError:
        key = url
    return digest(to_utf8(key))


def compress(data: bytes) -> bytes:
    return _COMPRESSOR.compress(data, _COMPRESSOR.FLUSH_FRAME) if data else b""


def unpack(data: bytes) -> bytes:
    return zstd.decompress(data) if data else b""


def decompress(data: bytes) -> str:
    return unpack(data).decode("utf-8", "surrogatepass")


def to_json(value: object) -> str:
    """JSON in ASCII, whose escapes carry NUL and lone surrogates through any database."""
    return json.dumps(value, separators=(",", ":"), default=_plain)


def _plain(value: object) -> object:
    if isinstance(value, np.generic):
        return value.item()
    raise TypeError(f"{type(value).__name__} cannot be stored as JSON")


def integers(arrays: Sequence[str]) -> NDArray[np.int32]:
    """All the numbers in some JSON arrays of integers, however they are nested."""
    text = ",".join([array for array in arrays if array != "[]"]).encode()
    return np.fromstring(text.translate(None, b"[]"), dtype=np.int32, sep=",")


def anchor_row(anchor: Anchor) -> Row:
    text, label, number, alt, title = anchor
    if number is not None and not -_HALF_RANGE <= number < _HALF_RANGE:
        number = None  # No listing is that long, so it was no count.
    return clean(text), None if label == text else clean(label), number, clean(alt), clean(title)


def anchor_of(row: Row) -> Anchor:
    text, label, number, alt, title = row
    return Anchor(text, text if label is None else label, number, alt, title)


def place_row(place: Place) -> Row:
    path, heading, caption, rel, flags, section = place
    return clean(path), clean(heading), clean(caption), clean(rel), flags, clean(section)


def place_of(row: Row) -> Place:
    return Place(*row)


def card_row(card: tuple[str, ...]) -> Row:
    try:
        return (_encode_json(card).decode(),)
    except UnicodeEncodeError:  # a lone surrogate
        return (clean(json.dumps(card, ensure_ascii=False)),)


def card_of(row: Row) -> tuple[str, ...]:
    return tuple(json.loads(row[0]))
