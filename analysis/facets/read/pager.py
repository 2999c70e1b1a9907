"""Find the controls that lead on to later pages of the same listing.

Each sign of a pager is one function. They are asked in the order of how far they are trusted.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from typing import Final

from linkcrawl.analysis.facets.queries import PAGE_PARAMETER, page_position, query_of, unpaged_path
from linkcrawl.analysis.facets.read import words
from linkcrawl.analysis.facets.read.outline import Zone
from linkcrawl.analysis.facets.read.runs import Run
from linkcrawl.analysis.facets.read.view import Control, How, Pager, Turn

_RANGE: Final = re.compile(r"(\d{1,7}) ?[-–] ?(\d{1,7})")
_MAX_LABEL: Final = 40
_PAGER_WORDS: Final = 4  # first, previous, next, last
_LOADS_MORE: Final = re.compile(
    r"load|laden|charger|cargar|carregar|carica|laad|products|results", re.I
)


def pager_of(runs: Sequence[Run], url: str, head_next: str | None) -> tuple[Pager, set[str]]:
    """The pager among a page's runs, and the URLs of all its links, which are no filters."""
    runs = [run for run in runs if not (run.in_cards or run.of_cards)]
    numbered = [turn for run in runs for turn in _numbered(run, url)]
    forward = [turn for run in runs for turn in _forward(run, url)]
    declared = [Turn(head_next)] if head_next and not _is_an_entry(head_next, url, runs) else []
    later = sorted((t for t in numbered if t.sure), key=lambda turn: turn.number or 0)
    if later or any(_changes_page(url, turn.url) for turn in forward):
        # Beside a real pager, a "next" that leads to another path is the site's next section.
        forward, declared = (
            [t for t in each if _stays(url, t.url)] for each in (forward, declared)
        )
    elif not forward:
        declared = [t for t in declared if _stays(url, t.url) or _adds_a_number(url, t.url)]
    turns = [*later[:1], *forward, *declared, *later[1:]]
    if later and forward and (_skips(later[0], forward[0]) or _agree(later[0], forward[0])):
        number = later[0].number if _agree(later[0], forward[0]) else None
        turns.insert(0, Turn(forward[0].url, number))
    doubtful = [turn for turn in numbered if not turn.sure]
    turns = turns or [*doubtful, *(turn for run in runs for turn in _doubtful(run, url))]
    distinct = {turn.url: turn for turn in reversed(turns) if turn.url != url}
    ordered = tuple(distinct[u] for u in dict.fromkeys(t.url for t in turns) if u in distinct)
    button = next((label for run in runs for label in _buttons(run)), None)
    own = {c.url for run in runs for c in run.controls if c.url and _is_a_page(c, run, url)}
    sure = {turn.url for turn in ordered if turn.sure}
    return Pager(ordered, None if sure else button), own | sure


def _skips(numbered: Turn, forward: Turn) -> bool:
    """Whether the first later number is only the last page's, as in "Next 40"."""
    return (page_position(forward.url) or 0) < (page_position(numbered.url) or 0)


def _agree(numbered: Turn, forward: Turn) -> bool:
    """Whether "Next" is the next number in another spelling, and has lost no filter."""
    same_page = page_position(forward.url) == page_position(numbered.url)
    return same_page and query_of(forward.url) == query_of(numbered.url)


def _adds_a_number(url: str, target: str) -> bool:
    return query_of(target).path == f"{query_of(url).path}/2"


def _numbered(run: Run, url: str) -> Iterator[Turn]:
    """Links that say "2" and "3", or "21-40"."""
    numbers = {n: c for c in run.controls if c.url and (n := _number(c)) is not None}
    numbers = numbers or _ranges(run, url)
    if not numbers:
        return
    own = query_of(url)
    current = _current(numbers, url)
    counted = any(c.count not in (None, n, current) for n, c in numbers.items())
    later = {n: c.url or "" for n, c in numbers.items() if n > current}
    paged = (_changes_page(url, target) or _respells(url, target) for target in later.values())
    if all(paged) and not counted:
        near = current + 1 in later or run.zone & Zone.PAGER or len(later) == 1
        yield from (Turn(target, n) for n, target in later.items() if near)
    elif current + 1 in later and not counted and query_of(later[current + 1]) != own:
        if run.zone & Zone.PAGER:
            yield from (Turn(target, n) for n, target in later.items())
        elif (
            numbers[current + 1].how is How.LINK
            and not run.title
            and len(numbers) == max(numbers) - min(numbers) + (min(numbers) > current)
        ):
            yield Turn(later[current + 1], current + 1, sure=False)


def _current(numbers: dict[int, Control], url: str) -> int:
    """The number of the page itself: by its URL, by its markup, or as the one that is no link."""
    position = page_position(url)
    positions = {n: page_position(c.url or "") for n, c in numbers.items()}
    if known := {n: p for n, p in positions.items() if p is not None and n > 1}:
        later = {n for n, p in known.items() if position is None or p > position}
        last_before = max([0, *(numbers.keys() - later)])
        return max(1, last_before + (last_before + 1 not in later))
    chosen = (n for n, c in numbers.items() if c.selected or c.url == url)
    gaps = (n + 1 for n in sorted(numbers) if n + 1 not in numbers and n + 2 in numbers)
    return next(chosen, None) or next(gaps, None) or (max(numbers) + 1 if 1 in numbers else 1)


def _forward(run: Run, url: str) -> Iterator[Turn]:
    """Links that say "Next" in words, by an arrow or to machines, or that load more."""
    marked = bool(run.zone & Zone.PAGER)
    in_a_list = not marked and sum(_number(c) is None for c in run.controls) > _PAGER_WORDS
    for control in run.controls:
        if control.url is None or len(control.text) > _MAX_LABEL or control.selected:
            continue
        paged, rel = _changes_page(url, control.url), control.rel.split()
        if paged and not _is_later(url, control.url):
            continue
        is_value = in_a_list or control.how is not How.LINK or _is_spelled(control)
        if not (paged or marked or "next" in rel) and (is_value or control.count is not None):
            continue  # A brand may be called "Next".
        label = control.text.strip(words.ARROWS)
        arrow = words.FORWARD_ARROW.fullmatch(control.text.replace(" ", ""))
        named = ".next" in rel and (paged or (marked and not label))
        loads = paged and words.MORE.fullmatch(label)
        says_next = "next" in rel or named or loads or words.NEXT.fullmatch(label) or arrow
        if says_next and (paged or not _is_an_entry(control.url, url, [run])):
            yield Turn(control.url)


def _doubtful(run: Run, url: str) -> Iterator[Turn]:
    """Some blogs call older posts "previous", and an unknown language may call them anything."""
    if len(run.controls) > _PAGER_WORDS:
        return
    own = query_of(url)
    for control in run.controls:
        if control.url is None or control.count is not None or len(control.text) > _MAX_LABEL:
            continue
        if _changes_page(url, control.url):
            if _is_later(url, control.url):
                yield Turn(control.url, sure=False)
        elif run.zone & Zone.PAGER and query_of(control.url).tokens - own.tokens:
            yield Turn(control.url, sure=False)


def _buttons(run: Run) -> Iterator[str]:
    """Controls with no URL that say "Next", "Load more" or, in a pager, "2"."""
    if run.zone & (Zone.CHROME | Zone.PROMOTION | Zone.TOOL):
        return
    marked = run.zone & Zone.PAGER
    for control in run.controls:
        label = control.text.strip(words.ARROWS)
        if control.url is not None or control.selected or "disabled" in control.rel:
            continue
        loads = words.MORE.fullmatch(label) and (marked or _LOADS_MORE.search(label))
        turns = words.NEXT.fullmatch(label) and (marked or control.text == control.label)
        if loads or (turns and not run.zone & Zone.PANEL) or (marked and _number(control) == 2):
            yield label


def _is_a_page(control: Control, run: Run, url: str) -> bool:
    """Whether a link is to any page of the listing, an earlier one too."""
    paged, marked = _changes_page(url, control.url or url), bool(run.zone & Zone.PAGER)
    is_bare = not (_is_named(control) or _RANGE.fullmatch(control.text))
    return (paged and (marked or is_bare or not run.title)) or (marked and is_bare)


def _is_an_entry(target: str, url: str, runs: Sequence[Run]) -> bool:
    """A manual's "next" leads to the next entry of its menu, which is a listing of its own."""
    return not _changes_page(url, target) and any(
        control.url == target and " > li" in run.place and _is_named(control)
        for run in runs
        if not run.zone & Zone.PAGER
        for control in run.controls
    )


def _is_named(control: Control) -> bool:
    label = control.text.strip(words.ARROWS)
    hints = (words.NEXT, words.PREVIOUS, words.MORE, words.PAGE_NUMBER)
    turns = "next" in control.rel or "prev" in control.rel
    return bool(label) and not turns and not any(hint.fullmatch(label) for hint in hints)


def _is_spelled(control: Control) -> bool:
    return control.url is not None and query_of(control.url).spells(control.text)


def _number(control: Control) -> int | None:
    match = words.PAGE_NUMBER.fullmatch(control.text.strip("[] ").replace(",", ""))
    return int(match[1]) if match else None


def _ranges(run: Run, url: str) -> dict[int, Control]:
    matches = [(m, c) for c in run.controls if c.url and (m := _RANGE.fullmatch(c.text))]
    spans = {int(m[1]): (int(m[2]), c) for m, c in matches if _changes_page(url, c.url or "")}
    if not spans:
        return {}
    size = math.gcd(*(first - 1 for first in spans), *[last for last, _ in spans.values()][:-1])
    fits = all(0 <= last - first < size for first, (last, _) in spans.items())
    return {(first - 1) // size + 1: c for first, (_, c) in spans.items()} if fits else {}


def _changes_page(url: str, target: str) -> bool:
    """Whether the target differs by something named like a page number or cursor, and no choice."""
    position = page_position(target)
    if (
        position is None
        or (position >= 0 and position == page_position(url))
        or not _stays(url, target)
    ):
        return False
    own, other = query_of(url).tokens, query_of(target).tokens
    changed = {name for name, _ in own - other} & {name for name, _ in other - own}
    return all(map(PAGE_PARAMETER.fullmatch, changed)) or page_position(url) is not None


def _respells(url: str, target: str) -> bool:
    """A site may give its later pages another path, such as a script's in place of a pretty one."""
    return (page_position(target) or 0) > (page_position(url) or 0) and not _stays(url, target)


def _stays(url: str, target: str) -> bool:
    """Whether a target has the listing's own path, or one above it, as if it had lost a filter."""
    own, other = unpaged_path(url), unpaged_path(target)
    is_home = "/" not in own or "/" not in other
    return f"{own}/".startswith(f"{other}/") or (is_home and page_position(target) is not None)


def _is_later(url: str, target: str) -> bool:
    before, after = page_position(url), page_position(target) or 0
    return before is None or after < 0 or after > before
