"""Guess what each run of controls is for: first by its own signs, then by its neighbours'."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Final

from linkcrawl.analysis.facets.queries import query_of
from linkcrawl.analysis.facets.read import words
from linkcrawl.analysis.facets.read.outline import Zone
from linkcrawl.analysis.facets.read.page_sizes import sets_page_size
from linkcrawl.analysis.facets.read.runs import Run
from linkcrawl.analysis.facets.read.view import Control, How, Role

_AMOUNT: Final = re.compile(r"\W{0,2}\d[\d.,' ]*[^\d]{0,10}")
_IN_PROSE: Final = re.compile(r" > p\b")
_MOST_LAYOUTS: Final = 4
_MOST_ORDERS: Final = 40  # A longer list under "Sort by" is one of tags.
_COUNTRIES: Final = 50  # options, from which a menu about shipping is one of all the countries
_LONG_ROW: Final = 4  # titled groups of like controls, which little else than a panel has
_TOOLBAR_BUTTONS: Final = 3  # such as "Filter", "Sort" and "Map"


def roles_of(runs: Sequence[Run], url: str) -> list[Role]:
    page = _Page(runs, url)
    return _by_neighbours(runs, [page.role(run) for run in runs], page.own.path)


class _Page:
    def __init__(self, runs: Sequence[Run], url: str) -> None:
        self.url = url
        self.own = query_of(url)
        self._titles: dict[str, set[str]] = defaultdict(set)  # at each place
        self._under: dict[str, list[Run]] = defaultdict(list)  # each title
        self._ticked: dict[int, set[str]] = defaultdict(set)  # titles of boxes, in each region
        for run in runs:
            if run.boxed and run.title and not run.in_cards:
                self._ticked[run.region].add(run.title)
            self._titles[run.place].add(run.title)
            self._under[run.title].append(run)

    def role(self, run: Run) -> Role:
        if run.in_cards:
            return Role.TAGS
        if run.of_cards:
            return Role.CARDS
        if sets_page_size(run, self.url) and not self._is_a_bound(run):
            return Role.PAGE_SIZE
        if self._sorts(run):
            return Role.SORTING
        if run.zone & (Zone.TOOL | Zone.PAGER) or self._is_a_setting(run):
            return Role.SETTING
        if run.zone & (Zone.CHROME | Zone.TRAIL) and not self._is_a_filter_bar(run):
            return Role.FOOTER if run.zone & Zone.FOOTER else Role.MENU
        if self._filters(run):
            return Role.FILTER
        return Role.MENU if run.zone & Zone.MENU else Role.OTHER

    def _is_a_filter_bar(self, run: Run) -> bool:
        """A page's header may hold its filters. Its menus may link to filtered pages too."""
        is_a_menu = run.zone & Zone.MENU and _path(run) != self.own.path
        is_a_choice = run.boxed or ((run.field or self._narrows(run)) and not is_a_menu)
        return bool(run.zone & Zone.PANEL and is_a_choice)

    def _sorts(self, run: Run) -> bool:
        if run.counted or len(run.controls) > _MOST_ORDERS:
            return False
        if words.SORTING.fullmatch(run.title) or words.SORT_FIELD.fullmatch(run.field):
            return True
        if run.zone & Zone.SORTING and not run.zone & Zone.PANEL:
            return True
        heads_columns = " > thead" in run.place and run.controls[0].how is How.LINK
        reorders = run.most(lambda c: c.url and c.url != self.url and query_of(c.url) == self.own)
        sorted_by = sum(words.SORTING.fullmatch(c.label) is not None for c in run.controls)
        are_orders = len(run.controls) > 1 and (reorders or run.most(_names_an_order))
        return heads_columns or sorted_by > 1 or are_orders

    def _is_a_setting(self, run: Run) -> bool:
        """Whether it chooses something that is no item's value."""
        if run.counted:
            return False
        is_destination = len(run.controls) > _COUNTRIES and words.DESTINATION_FIELD.search(
            run.field
        )
        return bool(
            is_destination
            or _are_layouts(run)
            or run.most(lambda control: words.RADIUS.fullmatch(control.label))
            or self._is_a_bound(run)
        )

    def _is_a_bound(self, run: Run) -> bool:
        """Whether it is a menu of amounts for the lower or the upper end of a range."""
        if not run.title or not run.most(_is_an_amount):
            return False
        ends = {
            c.label for other in self._under[run.title] for c in other.controls if _is_an_end(c)
        }
        return len(ends) > 1 or bool(words.BOUND.fullmatch(run.title))

    def _filters(self, run: Run) -> bool:
        in_a_row = bool(run.title) and len(self._titles[run.place]) > 1
        if run.counted:
            return True
        if run.zone & Zone.PANEL:
            return in_a_row or not _is_a_toolbar(run)
        if run.boxed and run.title and len(self._ticked[run.region]) > 1:
            return True  # A poll or a language menu stands alone.
        if run.controls[0].how is How.SCRIPT:
            return in_a_row and _may_be_sent(run, len(self._titles[run.place]))
        if self._narrows(run) and not self._only_leads_down(run):
            return bool(run.title) or len(run.controls) > 1
        if in_a_row and self._keeps_the_search(run):
            return True
        return bool(run.zone & Zone.SIDE) and self._lists_categories(run)

    def _only_leads_down(self, run: Run) -> bool:
        """A menu or a paragraph may link to the pages under this one."""
        if _path(run) == self.own.path or run.zone & Zone.SIDE:
            return False
        in_a_menu = run.zone & Zone.MENU and len(self._titles[run.place]) < _LONG_ROW
        return bool(in_a_menu or _IN_PROSE.search(run.place))

    def _keeps_the_search(self, run: Run) -> bool:
        """Whether its links add to what the page selects, though under other names or paths."""
        chosen = {value for _, value in self.own.tokens if not value.isdecimal()}

        def adds(control: Control) -> bool:
            values = {value for _, value in query_of(control.url or self.url).tokens}
            return bool(chosen & values and values - chosen)

        return run.most(adds)

    def _narrows(self, run: Run) -> bool:
        """Whether most of its URLs are the page's own, with something added."""
        own = self.own

        def adds(control: Control) -> bool:
            query = query_of(control.url) if control.url else own
            return query.is_under(own) and (query.path == own.path or len(own.segments) > 1)

        return run.most(adds)

    def _lists_categories(self, run: Run) -> bool:
        """Whether a sidebar's list is called one of listings, or holds the page's like."""
        if words.INDEX.fullmatch(run.title) or words.CATEGORIES.search(run.title):
            return True
        if run.zone & Zone.MENU and len(self._titles[run.place]) >= _LONG_ROW:
            return False  # the columns of a menu that slides in
        folder = self.own.segments[:-1]
        is_named = any(map(words.INDEX.fullmatch, folder[1:])) or run.zone & Zone.CATEGORIES
        return bool(is_named) and run.most(
            lambda control: control.url and query_of(control.url).segments[: len(folder)] == folder
        )


def _by_neighbours(runs: Sequence[Run], roles: list[Role], path: str) -> list[Role]:
    """A page's filters stand together, so a panel takes in its like and shuts out the rest."""
    filters = [run for run, role in zip(runs, roles, strict=True) if role is Role.FILTER]
    panel = [run for run in filters if run.zone & Zone.PANEL and run.title]
    regions = {run.region for run in panel} if len({run.title for run in panel}) > 1 else set()
    has_side_panel = any(run.zone & Zone.SIDE and _has_parameters(run) for run in filters)
    targets = {(run.place, _path(run)) for run in filters if run.title}

    def revised(run: Run, role: Role) -> Role:
        if role is Role.FILTER and regions and run.region not in regions:
            refines = run.boxed or (run.counted and _path(run) == path)
            return role if run.zone & (Zone.PANEL | Zone.SIDE) or refines else Role.OTHER
        is_alike = run.title and (run.place, _path(run)) in targets
        if role is Role.OTHER and run.zone & Zone.SIDE and has_side_panel and _is_a_choice(run):
            return Role.FILTER
        return Role.FILTER if role in (Role.OTHER, Role.MENU) and is_alike else role

    return [revised(run, role) for run, role in zip(runs, roles, strict=True)]


def _has_parameters(run: Run) -> bool:
    return run.most(lambda control: control.url and query_of(control.url).tokens)


def _is_a_choice(run: Run) -> bool:
    """Whether it is a titled list of words that a script acts on."""
    is_long = run.boxed or len(run.controls) > _TOOLBAR_BUTTONS
    scripted = run.most(lambda c: c.how is How.SCRIPT and not (c.hint or c.unseen))
    return bool(run.title) and len(run.controls) > 1 and is_long and scripted


def _path(run: Run) -> str | None:
    url = run.controls[-1].url
    return url and query_of(url).path


def _is_a_toolbar(run: Run) -> bool:
    """A few buttons that carry no value open, send or close the panel."""
    is_plain = not run.boxed and not any(control.urls for control in run.controls)
    return is_plain and len(run.controls) <= _TOOLBAR_BUTTONS


def _may_be_sent(run: Run, row: int) -> bool:
    """`row` is the number of titles over controls like its own."""
    is_scope = run.zone & Zone.MENU or run.title.lower().startswith("search")
    return not is_scope and (row >= _LONG_ROW or run.most(lambda control: control.urls))


def _names_an_order(control: Control) -> bool:
    return words.ORDER.search(control.label) is not None


def _are_layouts(run: Run) -> bool:
    """In any language, the URLs of layouts mostly spell them in English, each its own."""

    def layouts(control: Control) -> frozenset[str]:
        tokens = query_of(control.url).tokens if control.url else ()
        said = (control.label, *(value for _, value in tokens))
        return frozenset(filter(words.VIEW.fullmatch, said))

    if len(run.controls) == 1:
        return words.VIEW.fullmatch(run.controls[0].label) is not None
    return len(run.controls) <= _MOST_LAYOUTS and (
        run.most(layouts) and len(set(map(layouts, run.controls))) > 1
    )


def _is_an_amount(control: Control) -> bool:
    return _AMOUNT.fullmatch(control.label) is not None or _is_an_end(control)


def _is_an_end(control: Control) -> bool:
    return words.BOUND.fullmatch(control.label) is not None
