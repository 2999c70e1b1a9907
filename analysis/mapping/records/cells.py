"""One spelling for a cell or a column name, however the user's program wrote it."""

from __future__ import annotations

import datetime
import html
import numbers
import re
import unicodedata
from collections.abc import Sequence
from typing import Any

ALIAS_SEPARATOR = "|"
MARKUP = r"</?(?:a|b|i|u|em|strong|span|sub|sup)(?: [^<>]*)?>|&#?\w{2,8};"
_NULL = "\\N"  # of IMDb, PostgreSQL and MySQL dumps
_INVISIBLE = re.compile(
    "[\x00\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\ud800-\udfff]"
    r"|\x1b\[[\d;]*m"  # a terminal's colour code
)
_SPREADSHEET_TEXT = re.compile(r'="([^"]*)"')  # how exports keep the zeros of "007"


def cell_text(value: Any) -> str:
    """A value as trimmed text, with "" for a missing one."""
    if isinstance(value, str):
        text = " ".join(_INVISIBLE.sub("", value).split())
        if guarded := _SPREADSHEET_TEXT.fullmatch(text):
            text = guarded[1].strip()
        return "" if text == _NULL else unicodedata.normalize("NFC", text)
    if _is_missing(value):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))  # Spreadsheets and pandas turn the id 7 into 7.0.
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, list | tuple):
        return ALIAS_SEPARATOR.join(filter(None, map(cell_text, value)))
    if isinstance(value, bytes):
        return cell_text(value.decode(errors="replace"))
    return cell_text(str(value))


def _is_missing(value: Any) -> bool:
    """None, or a NaN of any float type, or pandas's NA and NaT, known without importing pandas."""
    if isinstance(value, float | numbers.Real):
        return bool(value != value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def column_text(values: Sequence[Any]) -> Sequence[str]:
    """`cell_text` of each value. Most runs of cells are clean, and one look at them all tells."""
    try:
        run = " ".join(["^", *filter(len, values), "$"])
    except TypeError:  # Not all are strings.
        return list(map(cell_text, values))
    if (
        run.isprintable()
        and not any(mark in run for mark in ("  ", '="', _NULL))
        and unicodedata.is_normalized("NFC", run)
        and set(map(type, values)) == {str}
    ):
        return values
    return list(map(cell_text, values))


def without_markup(text: str) -> str:
    """A name less the tags and entities of where it was copied from."""
    return cell_text(re.sub(MARKUP, lambda found: _meaning(found[0]), text))


def _meaning(markup: str) -> str:
    return html.unescape(markup) if markup.startswith("&") else ""


def header_key(name: str) -> str:
    """What "Full Name", "full_name" and " FULLNAME " have in common."""
    return re.sub(r"[\s_-]+", "", cell_text(name).casefold())
