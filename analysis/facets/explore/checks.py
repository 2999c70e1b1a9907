"""Check a reading against all that the site says of the listing."""

from __future__ import annotations

from typing import Final

from linkcrawl.analysis.facets.explore.observation import State
from linkcrawl.analysis.facets.explore.paging import Reading
from linkcrawl.analysis.facets.profile.results import Results

# How the reasons begin that call for a browser.
SCRIPT_TURNS: Final = "only a script turns its pages"
ENDS_EARLY: Final = "its pages end"

_SURPLUS_BY_DRIFT: Final = 0.05  # An item may be sold, and another added, between two pages.


def reconciled(
    reading: Reading, results: Results, total: int | None, pinned: set[int]
) -> tuple[Results, int | None]:
    """The results and their total, where a known habit explains exactly why the two differ."""
    if total is None or total == len(results.items):
        return results, total
    if len(results.items - pinned) == total:
        return results._replace(items=results.items - pinned), total
    # The site counts a card for each variant. Two of them may straddle a page break.
    if reading.twins and total - len(results.items) == reading.twins + reading.repeats:
        return results, len(results.items)
    return results, total


def checked(reading: Reading, results: Results, total: int | None) -> tuple[State, str]:
    """The state of a listing that has been read as far as it goes, and the reason for it."""
    found = len(results.items)
    if total is not None and found > total + _allowed_surplus(reading, total):
        return State.FAILED, f"it shows {found:,} items where the site counts {total:,}"
    if total is not None and found >= total:
        return State.COMPLETE, ""
    if reading.missing:
        return State.PARTIAL, reading.missing
    if reading.button and reading.is_short:
        return State.PARTIAL, f'{SCRIPT_TURNS}, by "{reading.button}"'
    if reading.is_unstable:
        return State.PARTIAL, "its order changes between pages, so some items were never shown"
    if total is not None:
        return State.PARTIAL, f"{ENDS_EARLY} after {found:,} of {total:,} items"
    return State.COMPLETE, ""


def _allowed_surplus(reading: Reading, total: int) -> float:
    return 0 if reading.pages == 1 else reading.drifted + _SURPLUS_BY_DRIFT * total
