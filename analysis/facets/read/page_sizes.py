"""Controls that set how many items a page shows."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Final

from linkcrawl.analysis.facets.queries import parameters, query_of
from linkcrawl.analysis.facets.read import words
from linkcrawl.analysis.facets.read.outline import Zone
from linkcrawl.analysis.facets.read.runs import Run
from linkcrawl.analysis.facets.read.view import Control, Group, Hint, Role
from linkcrawl.pipelines import urls

_PAGE_SIZE: Final = re.compile(
    r"(?:[^\W\d]+:? )?(\d{1,4})(?: (?:per|pro|par|/) ?\w+| items| products)?"
)
_LEAST_PAGE_SIZE: Final = 5
_ALL: Final = 10**6


def sets_page_size(run: Run, url: str) -> bool:
    """Whether its labels are round numbers that their URLs spell, and that count nothing."""
    sizes = [size for control in run.controls if (size := page_size_of(control))]
    if not sizes or len(sizes) < len(run.controls) - 1 or max(sizes) < 2 * _LEAST_PAGE_SIZE:
        return False
    own = query_of(url)
    if all(query_of(control.url) == own for control in run.controls if control.url):
        return any(control.url for control in run.controls) or max(sizes) >= 2 * min(sizes)
    rounded = all(size % 3 == 0 or size % 4 == 0 or size % 5 == 0 for size in sizes)
    return (
        rounded
        and min(sizes) >= _LEAST_PAGE_SIZE
        and max(sizes) >= 2 * min(sizes)
        and len(sizes) < 8
    )


def page_size_of(control: Control) -> int | None:
    match = _PAGE_SIZE.fullmatch(control.label.lower())
    if match is None or control.count is not None:
        return None
    spelled = not control.urls or any(
        value == match[1] for _, value in parameters(urls.split(control.urls[0])[3])
    )
    return int(match[1]) if spelled or control.selected else None


def larger_page(groups: Iterable[Group], runs: Iterable[Run], url: str) -> str | None:
    """The URL of the largest page size on offer, or of a pager's "Show all"."""
    sizes = [
        (page_size_of(control) or _ALL * (control.hint is Hint.EVERYTHING), control.urls[0])
        for group in groups
        if group.role is Role.PAGE_SIZE
        for control in group.controls
        if control.urls
    ]
    sizes += [
        (_ALL, control.url)
        for run in runs
        if run.zone & Zone.PAGER
        for control in run.controls
        if control.url and words.EVERYTHING.fullmatch(control.label)
    ]
    same_page = [size for size in sizes if query_of(size[1]).path == query_of(url).path]
    return max(same_page)[1] if same_page else None
