"""Carry out one press: load the page, clear the way, make the choices, and turn the pages."""

from __future__ import annotations

from typing import Final

from linkcrawl.analysis.facets.plan import Choice, Press
from linkcrawl.analysis.facets.read.scripted.handles import Handle, handle_of
from linkcrawl.analysis.facets.read.scripted.pressables import Button
from linkcrawl.analysis.facets.read.scripted.screens import Trace, identity_of
from linkcrawl.analysis.facets.read.view import Control
from linkcrawl.crawling.reasons import RefusedError
from linkcrawl.crawling.rendering.stage import Look, Stage

_MAX_BANNERS: Final = 2
_MAX_FOLDS: Final = 120  # presses on one page
_MAX_REPEATS: Final = 20  # of one "Show more", which may add ten values each time
_MAX_TURNERS: Final = 2  # tried on one page
_NOTED_TURNS: Final = 2  # Their requests teach all that there is to learn.


class UnworkedError(Exception):
    """A choice could not be made. Its text says why."""


class Sitting:
    def __init__(self, stage: Stage, press: Press) -> None:
        self._stage = stage
        self._traffic = stage.traffic
        self._press = press
        self._trace = Trace()
        self._unfolded: dict[int, int] = {}  # how many more times each fold may be pressed
        self._look: Look

    async def run(self) -> tuple[bytes, Trace]:
        """The first screen of results, and what else was seen."""
        self._look = await self._stage.load(self._press.url, self._press.place)
        if not self._look.cards and self._traffic.page_failure is not None:
            raise self._traffic.page_failure
        if not self._look.has_content and self._traffic.failure is not None:
            self._note_fault("")
            if self._traffic.has_lost_data:
                return b"", self._trace
        await self._clear_the_way()
        try:
            for choice in self._press.choices:
                await self._choose(choice)
        except UnworkedError as error:
            self._note_fault(str(error))
            return b"", self._trace
        unfolds = self._press.unfolds and self._look.cards and not self._look.view.is_product
        while unfolds and await self._unfold_next():
            pass
        first = self._look
        await self._turn_pages()
        return first.markup, self._trace

    async def _clear_the_way(self) -> None:
        for _ in range(_MAX_BANNERS):
            if (button := self._look.pressables.dismisser()) is None:
                return
            await self._stage.call("press", button.handle.number, True)
            await self._stage.settle()
            self._look = await self._stage.look()

    async def _choose(self, choice: Choice) -> None:
        handle = await self._find(choice)
        before, replies = self._look, self._traffic.replies
        self._traffic.exchanges.clear()
        await self._change(handle, directly=False)
        if self._look.shown == before.shown and (apply := self._look.pressables.applier(handle)):
            await self._change(apply.handle, directly=True)
        if self._is_idle(choice, before, replies) and (again := self._handle(choice)):
            await self._change(again, directly=True)
        is_stale = self._look.shows_the_same(before) or not self._look.shown
        if self._traffic.page_failure or (self._traffic.failure and is_stale):
            raise UnworkedError
        if self._is_idle(choice, before, replies):
            raise UnworkedError("pressing it changes nothing")

    def _is_idle(self, choice: Choice, before: Look, replies: int) -> bool:
        control = self._control(choice)
        has_stirred = self._look.address != before.address or replies != self._traffic.replies
        is_chosen = control is not None and control.selected
        return self._look.shows_the_same(before) and not (has_stirred or is_chosen)

    async def _change(self, handle: Handle, *, directly: bool) -> None:
        before = self._look.shown
        self._traffic.expect(form=True)
        await self._stage.call("press", handle.number, directly)
        self._look = await self._stage.outcome(lambda look: look.shown not in (before, []))

    async def _find(self, choice: Choice) -> Handle:
        while (handle := self._handle(choice)) is None and await self._unfold_next(choice.title):
            pass
        if handle is None or handle.behind is not None:
            raise UnworkedError("the browser does not show it")
        return handle

    def _handle(self, choice: Choice) -> Handle | None:
        control = self._control(choice)
        return handle_of(control.handle) if control else None

    def _control(self, choice: Choice) -> Control | None:
        """A page may have each filter twice, and hide one for small screens."""
        groups = self._look.filters
        # A group's title may depend on what is unfolded around it.
        titled = [group for group in groups if group.title == choice.title]
        controls = [
            c
            for group in titled or groups
            for c in group.controls
            if (c.label, c.twin) == choice[1:]
        ]
        is_sure = titled or (len(controls) == 1 and not self._folds())
        return min(controls, key=_is_hidden) if controls and is_sure else None

    def _folds(self) -> list[Button]:
        folds = self._look.pressables.folds() if len(self._unfolded) < _MAX_FOLDS else []
        return [fold for fold in folds if self._unfolded.get(fold.handle.number, 1)]

    async def _unfold_next(self, title: str = "") -> bool:
        """What has just been opened may close with the next, so its own "Show more" comes first."""

        def urgency(fold: Button) -> tuple[bool, bool]:
            return bool(title) and fold.label.startswith(title), fold.shows_more

        def values() -> int:
            return sum(len(group.controls) for group in self._look.view.groups)

        if (fold := max(self._folds(), key=urgency, default=None)) is None:
            return False
        number, before = fold.handle.number, values()
        await self._unfold(fold)
        left = self._unfolded.get(number, _MAX_REPEATS) - 1
        self._unfolded[number] = left if fold.shows_more and values() > before else 0
        return True

    async def _unfold(self, fold: Button) -> None:
        self._traffic.expect(form=False)
        await self._stage.call("unfold", fold.handle.number)
        await self._stage.settle()
        if await self._stage.call("noteUnfolded", fold.handle.number, not fold.shows_more):
            await self._stage.call("press", fold.handle.number, True)
            await self._stage.settle()
        self._look = await self._stage.look()

    async def _turn_pages(self) -> None:
        trace, seen = self._trace, set(self._look.shown)
        trace.addresses.append(self._look.address)
        trace.goes_on = bool(self._look.pressables.turners(1))
        for page in range(1, self._press.turns + 1) if seen else ():
            # A list may grow by itself a few times and then ask, or ask once and then grow.
            grows = page == 1 or seen == set(self._look.shown)
            scrolls = grows and not self._look.pressables.turners(page)
            if not await (self._scroll(seen) if scrolls else self._turn(page, seen)):
                trace.goes_on = False
                break
            trace.later += [card for card in self._look.cards if identity_of(card) not in seen]
            seen.update(self._look.shown)
            trace.addresses.append(self._look.address)
            trace.goes_on = scrolls or bool(self._look.pressables.turners(page + 1))
        if self._press.turns <= _NOTED_TURNS:
            trace.exchanges = self._traffic.exchanges

    async def _turn(self, page: int, seen: set[str]) -> bool:
        replies, buttons = self._traffic.replies, self._look.pressables.turners(page)
        for button in buttons[:_MAX_TURNERS]:
            self._traffic.expect(form=True)
            await self._stage.call("press", button.handle.number, True)
            if await self._brings_more(seen):
                return True
        if buttons and (self._traffic.failure or (page == 1 and replies == self._traffic.replies)):
            self._note_fault("its pager does nothing when it is pressed")
        return False

    async def _scroll(self, seen: set[str]) -> bool:
        self._traffic.expect(form=False)
        await self._stage.call("scroll")
        if await self._brings_more(seen):
            self._trace.scrolled = True
            return True
        if self._traffic.failure and self._trace.later:
            self._note_fault("")
        return False

    async def _brings_more(self, seen: set[str]) -> bool:
        self._look = await self._stage.outcome(lambda look: not seen.issuperset(look.shown))
        return not seen.issuperset(self._look.shown)

    def _note_fault(self, otherwise: str) -> None:
        failure = self._traffic.page_failure or self._traffic.failure
        self._trace.fault = failure.reason if failure else otherwise
        self._trace.barred = isinstance(failure, RefusedError)


def _is_hidden(control: Control) -> bool:
    handle = handle_of(control.handle)
    return handle is None or handle.hidden or handle.behind is not None
