"""Keeping a site's text as text, where a terminal or a spreadsheet would run it."""

from __future__ import annotations

import re
from functools import lru_cache

from linkcrawl.pipelines.results import OwnText

# C0 and C1 controls but tab and line feed, the marks that reorder text, and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# The controls but tab and line ends, and whatever else XML, and so a workbook, cannot hold.
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_FORMULA = re.compile(r"\s*[=+\-@]")
# "-5", "-20 °C" and "+44 20 7946" hold no operator and no call, so they are left as they are.
_SIGNED_QUANTITY = re.compile(r"[+-](?:[\d.][^(|!=<>+\-*/^&]*)?")
# Without "=", a call or a link to another program or file, a spreadsheet can at most do sums.
_CALL_OR_LINK = re.compile(r"[^\W\d][\d.\s]*\(|[|!\[]")
_QUOTED_TEXT = re.compile(r'="[^"]*"')  # how exports keep the zeros of "007"


def printable(text: str) -> str:
    """Spell out the characters that a terminal would act on, as in "\\x1b"."""
    return _UNPRINTABLE.sub(_spell_out, text)


def without_controls(text: str) -> str:
    """Spell out control characters for a file that people open. Tabs and line ends stay."""
    return text if text.isprintable() else _CONTROLS.sub(_spell_out, text)


@lru_cache(maxsize=1024, typed=True)  # Most cells of a long table repeat.
def inert(text: str) -> str:
    """A CSV cell, with an apostrophe before it if a spreadsheet would take it for a formula.

    The user's own cell, such as "+1-555-0100" or "@ann", gets one only if the formula could act.
    """
    shown = without_controls(text)
    if not _FORMULA.match(shown) or _SIGNED_QUANTITY.fullmatch(shown):
        return shown
    return shown if isinstance(text, OwnText) and not _could_act(shown) else f"'{shown}"


def _could_act(formula: str) -> bool:
    if formula.lstrip().startswith("="):
        return not _QUOTED_TEXT.fullmatch(formula)
    return bool(_CALL_OR_LINK.search(formula))


def _spell_out(match: re.Match[str]) -> str:
    return match[0].encode("unicode_escape").decode()
