"""What may be pressed on a screen: filters, what unfolds them, and the pager. Nothing else is."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import count
from typing import Final, NamedTuple

from selectolax.lexbor import LexborHTMLParser

from linkcrawl.analysis.facets.queries import query_of
from linkcrawl.analysis.facets.read import words
from linkcrawl.analysis.facets.read.outline import Element, Outline, Zone
from linkcrawl.analysis.facets.read.scripted.handles import HANDLE, Handle, handle_of
from linkcrawl.analysis.facets.read.titles import tidy
from linkcrawl.analysis.facets.read.view import CardList, Control, Group, Hint, How, PageView, Role
from linkcrawl.extract.actions import link_acts
from linkcrawl.extract.anchors import HEADINGS, squeeze
from linkcrawl.extract.targets import Targets

OPENS_FILTERS: Final = words.any_of(
    r"(?:(?:show|all|more|open|alle) )?(?:filt(?:er|r)\w*|refine)"
    r"(?: (?:by|results|(?:&|and) sort))?[\s(\d)]*|sort (?:&|and) filter"
)
_SHOWS_ALL: Final = words.any_of(r"(?:show|view|see) all\b.*|alle anzeigen|\+ ?\d+\b.*")
_APPLIES: Final = words.any_of(
    r"apply(?: filters?)?|filter|(?:show|view|see) (?:[\d,.]+ )?(?:results|products|items)\b.*"
    r"|anwenden|übernehmen|filtern|appliquer|filtrer|aplicar|filtrar|applica|toepassen"
)
_DECLINES: Final = words.any_of(
    r"(?:reject|decline|deny|refuse|ablehnen|refuser|rechazar|rifiuta|weigeren)\b.*"
    r"|(?:alle|tout) (?:ablehnen|refuser|weigeren)|no,? thanks?\b.*|not now|continue without\b.*"
    r"|(?:use )?(?:only |nur )?(?:strictly )?(?:necessary|essential|notwendige)"
    r"(?: cookies)?(?: only)?"
)
_CLOSES: Final = words.any_of(r"(?:close|dismiss|schließen|fermer|cerrar|chiudi)(?: \w+)?|[×✕✖x]")
# Whatever it looks like, a control with such words changes something, or opens a way to.
_ACTS: Final = words.any_of(
    r"\b(?:add to|buy|check ?out|subscribe|sign ?(?:in|up)|log ?(?:in|out)|register|accept|agree"
    r"|submit|send|vote|wish ?list|cart|write a review|notify me|delete)\b"
)
_TAKES_DETAILS: Final = "input[type=password], input[type=email], textarea, input[name*=mail]"
_SLIDES: Final = re.compile(r"slick|swiper|splide|slide|owl-|gallery")
_DISABLED: Final = re.compile(r"(?:^|[-_ ])disabled(?:$| )")
_ASIDE: Final = Zone.CHROME | Zone.TOOL | Zone.PROMOTION | Zone.TRAIL
_MAY_FILTER: Final = (Role.FILTER, Role.OTHER)
_MAX_LABEL: Final = 60


class Button(NamedTuple):
    handle: Handle
    element: Element
    label: str
    position: int  # in page order

    @property
    def shows_more(self) -> bool:
        return _says(self, words.MORE) or _says(self, _SHOWS_ALL)


def filters_of(view: PageView, *, links: bool) -> list[Group]:
    """The groups that pressing may show to be filters. With `links`, those of links as well."""
    own = query_of(view.url)

    def is_choice(control: Control) -> bool:
        if control.hint is not Hint.NONE or not control.label or _ACTS.search(control.label):
            return False
        stays = control.url is not None and query_of(control.url).path == own.path
        return control.how is not How.LINK or (links and stays)

    groups = (g._replace(controls=_numbered(filter(is_choice, g.controls))) for g in view.groups)
    return [group for group in groups if group.controls and group.role in _MAY_FILTER]


def _numbered(controls: Iterable[Control]) -> tuple[Control, ...]:
    counters: dict[str, Iterator[int]] = defaultdict(count)
    return tuple(control._replace(twin=next(counters[control.label])) for control in controls)


class Pressables:
    """The buttons of one screen. `results` are the cards that its reader took for results."""

    def __init__(self, markup: bytes, view: PageView, results: CardList | None) -> None:
        self._tree = LexborHTMLParser(markup)
        self._view = view
        self._targets = Targets(view.url, view.url, "utf-8", True)
        self._buttons: list[Button] = []
        self._cards: list[Button] = []
        outline = Outline()
        wanted = {card.url for card in results.cards} if results else set()
        for position, node in enumerate(self._tree.css(f"[{HANDLE}]")):
            if (handle := handle_of(node.attributes[HANDLE])) is not None:
                said = node.text(separator=" ") or ""
                said = said.strip() or node.attributes.get("value") or ""
                button = Button(handle, outline.element(node), squeeze(said), position)
                is_card = self._target(button) in wanted
                (self._cards if is_card else self._buttons).append(button)
        if self._cards:
            outline.frame(self._results)

    def safe_groups(self) -> tuple[Group, ...]:
        """The screen's groups, less the controls that could change something if pressed."""
        unsafe = {button.handle.number for button in self._buttons if not self._is_safe(button)}

        def is_safe(control: Control) -> bool:
            handle = handle_of(control.handle)
            return control.how is How.LINK or handle is None or handle.number not in unsafe

        groups = (
            g._replace(controls=tuple(filter(is_safe, g.controls))) for g in self._view.groups
        )
        return tuple(group for group in groups if group.controls)

    def dismisser(self) -> Button | None:
        """What declines a banner, or else closes a pop-up. Nothing is ever accepted."""
        buttons = [b for b in self._buttons if not b.handle.hidden and _is_in_the_way(b.element)]
        scripted = [button for button in buttons if self._target(button) is None]
        return next((b for x in (_DECLINES, _CLOSES) for b in scripted if _says(b, x)), None)

    def folds(self) -> list[Button]:
        """What may bring further filters or values into view."""
        choices = {
            handle.number
            for group in filters_of(self._view, links=True)
            for control in group.controls
            if (handle := handle_of(control.handle))
        }
        return [
            button
            for button in self._near_results
            if self._target(button) is None
            and not button.element.zone & (Zone.SORTING | Zone.PAGER)
            if self._unfolds(button, is_choice=button.handle.number in choices)
        ]

    def applier(self, chosen: Handle) -> Button | None:
        """The button without which some panels ignore a choice. Each filter may have its own."""
        place = next((b.position for b in self._buttons if b.handle.number == chosen.number), 0)
        buttons = [
            button
            for button in self._near_results
            if _says(button, _APPLIES) and "aria-expanded" not in button.element.attributes
        ]
        return min(buttons, key=lambda button: button.position < place, default=None)

    def turners(self, page: int) -> list[Button]:
        """What may bring the page after this one, the likeliest first."""
        far = Zone.PANEL | Zone.SIDE | Zone.SORTING
        buttons = [
            button
            for button in self._near_results
            if self._cards and not button.handle.hidden
            if button.element.zone & Zone.PAGER or not button.element.zone & far
        ]
        return list({b.position: b for b in self._turners(buttons, page)}.values())

    def _turners(self, buttons: list[Button], page: int) -> Iterator[Button]:
        below = [button for button in buttons if button.position > self._cards[-1].position]
        marked = [button for button in buttons if button.element.zone & Zone.PAGER]
        numbers = {
            int(m[1]): b for b in below + marked if (m := words.PAGE_NUMBER.fullmatch(b.label))
        }
        if page + 1 in numbers and (marked or numbers.keys() & {page, page + 2, page - 1}):
            yield numbers[page + 1]
        yield from (b for b in marked + below if _says_next(b) and self._stays(b))
        yield from (b for b in marked + below if _says(b, words.MORE) and self._stays(b))

    @cached_property
    def _results(self) -> Element:
        """The element that holds the cards, by the place that most of their links have."""
        first, last = (list(card.element.lineage()) for card in (self._cards[0], self._cards[-1]))
        return next(outer for outer in first if outer in last)

    @cached_property
    def _near_results(self) -> list[Button]:
        inside = range(self._cards[0].position, self._cards[-1].position) if self._cards else ()
        return [
            button
            for button in self._buttons
            if button.position not in inside and self._is_safe(button) and _is_enabled(button)
            if not (button.element.zone & _ASIDE or _slides(button.element) or button.handle.behind)
        ]

    def _unfolds(self, button: Button, *, is_choice: bool) -> bool:
        element, attributes = button.element, button.element.attributes
        if words.SORTING.match(button.label) or len(button.label) > _MAX_LABEL:
            return False
        if element.tag == "summary":  # What it folds is mostly in the page already.
            details = element.parent.node if element.parent else element.node
            return len(details.css(f"[{HANDLE}]")) == len(element.node.css(f"[{HANDLE}]"))
        if "aria-expanded" in attributes:
            is_menu = element.zone & Zone.MENU and not element.zone & (Zone.PANEL | Zone.SIDE)
            return attributes["aria-expanded"] == "false" and not (is_menu or is_choice)
        in_panel = bool(element.zone & (Zone.PANEL | Zone.SIDE))
        above = not self._cards or button.position < self._cards[0].position
        if button.shows_more:
            return in_panel or above
        heads = any(outer.tag in HEADINGS for outer in list(element.lineage())[:2])
        is_closed = tidy(button.label) in self._view.closed_groups
        opens = _says(button, OPENS_FILTERS) and attributes.get("type") != "submit"
        return opens or is_closed or (heads and in_panel)

    def _is_safe(self, button: Button) -> bool:
        """A form that takes an address or a password is left alone, unless it is the whole page."""
        element = button.element
        if _ACTS.search(button.label) or link_acts(
            self._view.url, button.label, element.attributes
        ):
            return False
        form = next((outer for outer in element.lineage() if outer.tag == "form"), None)
        if form is None or (self._cards and form in self._results.lineage()):
            return True
        sends = (squeeze(node.text()) for node in form.node.css("button"))
        return form.node.css_first(_TAKES_DETAILS) is None and not any(map(_ACTS.search, sends))

    def _stays(self, button: Button) -> bool:
        target = self._target(button)
        turns = {turn.url for turn in self._view.pager.turns}
        return target is None or target in turns

    def _target(self, button: Button) -> str | None:
        """Where a link leads, unless only a script knows."""
        href = button.element.attributes.get("href")
        target = self._targets.resolve(href) if href else None
        return target[0] if target and target[0] != self._view.url else None


def _says(button: Button, pattern: re.Pattern[str]) -> bool:
    spoken = (button.element.attributes.get(name) for name in ("aria-label", "title"))
    texts = filter(None, (button.label, button.label.strip(words.ARROWS + "+"), *spoken))
    return any(len(text) <= _MAX_LABEL and pattern.fullmatch(squeeze(text)) for text in texts)


def _says_next(button: Button) -> bool:
    named = (f"{x.attributes.get('class')} {x.attributes.get('rel')}" for x in _and_parent(button))
    in_pager = button.element.zone & Zone.PAGER
    return _says(button, words.NEXT) or bool(
        in_pager and ("next" in "".join(named).lower() or button.label in (">", "›", "→", "❯"))
    )


def _is_enabled(button: Button) -> bool:
    classes = (each.attributes.get("class") or "" for each in _and_parent(button))
    return not (button.handle.disabled or any(map(_DISABLED.search, classes)))


def _and_parent(button: Button) -> list[Element]:
    return list(button.element.lineage())[:2]


def _slides(element: Element) -> bool:
    return any(_SLIDES.search(x.attributes.get("class") or "") for x in list(element.lineage())[:2])


def _is_in_the_way(element: Element) -> bool:
    def is_dialog(outer: Element) -> bool:
        return outer.tag == "dialog" or "dialog" in (outer.attributes.get("role") or "")

    return bool(element.zone & Zone.TOOL) or any(map(is_dialog, element.lineage()))
