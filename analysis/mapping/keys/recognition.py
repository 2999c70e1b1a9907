"""Tell which type of key a column holds, and whether it is safe to use unasked."""

from __future__ import annotations

import re
from collections.abc import Sequence

from linkcrawl.analysis.mapping.keys.types import KEY_TYPES, KeyType, is_distinctive

# One number in ten passes a check digit by chance, so a column must pass it nearly throughout.
MIN_VALID_SHARE, MIN_VALID_SHARE_IF_ASKED = 0.8, 0.5
MIN_VALUES = 4  # without a header that names the type
MIN_DISTINCT_SHARE = 0.8  # a value that many rows share describes them: their shop, their office

_SEVERAL = re.compile(r"\s*[|;]\s*|,\s+")
_TICKER = re.compile(r"[A-Z]{1,5}(?:[.-][A-Z])?")
_PLAINLY_A_SITE = re.compile(r"(?i)https?://|www\.")
_PICTURE = re.compile(r"(?i)\.(?:jpe?g|png|gif|webp|svg|pdf)\b")


def keys_in_cell(cell: str, key_type: KeyType) -> list[str]:
    return [key for part in _SEVERAL.split(cell) if (key := key_type.normal(part))]


def asked_type(header: str, values: Sequence[str]) -> str:
    """The type of a column that the user calls a key. Any other value is a code."""
    for name, key_type in KEY_TYPES.items():
        evident = key_type.self_evident and _valid(values, key_type) >= MIN_VALID_SHARE_IF_ASKED
        if evident or (name == "ticker" and _are_tickers(header, values)):
            return name
    return "code"


def evident_type(header: str, values: Sequence[str]) -> str | None:
    """The type of a column that is plainly one of keys, by its values or with its header."""
    if not values or len(set(values)) < MIN_DISTINCT_SHARE * len(values):
        return None
    for name, key_type in KEY_TYPES.items():
        is_named = _is_named(header, key_type)
        could_be = is_named or _could_pass_unnamed(key_type, values)
        if could_be and _valid(values, key_type) >= (
            MIN_VALID_SHARE_IF_ASKED if is_named else MIN_VALID_SHARE
        ):
            return name
    return None


def are_codes(values: Sequence[str]) -> bool:
    """Whether a column of names is rather one of codes: "NF-1042", with no space."""
    normal = KEY_TYPES["code"].normal
    codes = sum(" " not in value and is_distinctive(normal(value)) for value in values)
    return codes > MIN_VALID_SHARE * len(values)


def _could_pass_unnamed(key_type: KeyType, values: Sequence[str]) -> bool:
    if key_type.name == "website":  # "os.path" looks like a host, and a photo has a URL too.
        values = [v for v in values if _PLAINLY_A_SITE.match(v) and not _PICTURE.search(v)]
    return key_type.self_evident and len(values) >= MIN_VALUES


def _is_named(header: str, key_type: KeyType) -> bool:
    words = header.replace("_", " ")
    return re.search(rf"(?i)(?:^|\s)(?:{key_type.labels})\.?$", words) is not None


def _valid(values: Sequence[str], key_type: KeyType) -> float:
    return sum(bool(keys_in_cell(value, key_type)) for value in values) / max(len(values), 1)


def _are_tickers(header: str, values: Sequence[str]) -> bool:
    shaped = sum(bool(_TICKER.fullmatch(value)) for value in values)
    return _is_named(header, KEY_TYPES["ticker"]) or shaped > MIN_VALID_SHARE * len(values)
