"""How pure crawl plans talk to whoever has the pages: a spider, or the store."""

from __future__ import annotations

import hashlib
import json
from collections import deque
from collections.abc import Callable, Generator, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple, TypeAlias, TypeVar

from linkcrawl.analysis.facets.read.scripted.fields import Request
from linkcrawl.analysis.facets.read.view import Control, Group, PageView, Subject
from linkcrawl.pipelines.items import Stamp

Result = TypeVar("Result")

MAX_BATCH = 128  # Enough to keep a downloader busy, and few enough pages to hold in memory.
_SIDE_BY_SIDE = 32
NO_BROWSER = "no browser"  # why a press fails on a machine that has none


class Detail(Enum):
    """How much of a page a plan needs to see. Less is quicker to read."""

    ALL = auto()
    CONTENT = auto()  # not its menus and filter panels
    STATUS = auto()  # only whether it loaded
    DATA = auto()  # it is no HTML, and must be downloaded all the same
    TEXT = auto()  # its body as it came, whatever its type


@dataclass(frozen=True)
class Action:
    """Something to do at a URL, whose outcome is stored like a page."""

    url: str
    detail: Detail = Detail.ALL
    again: int = 0  # Each attempt is stored apart, so that a replay sees what the crawl saw.
    alone: bool = False  # without the cookies that the site has set
    lists: bool = field(default=False, compare=False)  # the page is expected to show items
    stamp: Stamp | None = field(default=None, compare=False)  # it is this item's own page
    subject: Subject | None = field(default=None, compare=False)  # its record will be wanted

    @property
    def key(self) -> str:
        """The URL that its reply is stored under."""
        return f"{self.url}#again-{self.again}" if self.again else self.url


@dataclass(frozen=True)
class Open(Action):
    """Send a GET request. A GET form is sent as its URL."""


@dataclass(frozen=True)
class OpenFeed(Open):
    """Ask for a page of a platform's product feed, unless the crawl's settings say not to."""


class Choice(NamedTuple):
    """One value of a filter, by the words that a visitor sees."""

    title: str
    label: str
    twin: int = 0  # how many values before it have the same label

    @classmethod
    def of(cls, group: Group, control: Control) -> Choice:
        return cls(group.title, control.label, control.twin)


@dataclass(frozen=True, kw_only=True)
class Press(Action):
    """Load a page in the browser, make some choices there, and turn its pages."""

    choices: tuple[Choice, ...] = ()
    turns: int = 0  # the most pages to turn
    unfolds: bool = False  # open every collapsed filter at the end, to see its values
    routes: bool = field(default=False, compare=False)  # `#/` routes are pages of their own
    place: str = field(default="", compare=False)  # of the results, if it is known

    def choosing(self, choices: tuple[Choice, ...], *, unfolds: bool, turns: int = 0) -> Press:
        """Another press on the same page."""
        return replace(self, choices=choices, unfolds=unfolds, turns=turns)

    @property
    def key(self) -> str:
        parts = self.choices, self.turns, self.unfolds, self.again
        return f"{self.url}#press-{_digest(parts)}"


@dataclass(frozen=True, kw_only=True)
class Call(Action):
    """Send a request like one that the page at `url` sent, with another filter or page."""

    request: Request
    like: str  # the endpoint of the page's own request, whose headers it takes
    taught_by: Press = field(compare=False)  # Done again, it brings back what is never stored.

    @property
    def key(self) -> str:
        return f"{self.url}#call-{_digest((self.request, self.again))}"


def _digest(parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


Views: TypeAlias = Mapping[Action, PageView]

# A plan yields a batch of actions and is sent the view of each one's reply. It sees nothing else,
# so the same pages give the same plan, whatever order they arrived in, and a resumed crawl or an
# analysis replays it from the store.
Plan: TypeAlias = Generator[list[Action], Views, Result]


def ask(action: Action) -> Plan[PageView]:
    return (yield [action])[action]


def together(plans: Iterable[Plan[Result]]) -> Plan[list[Result]]:
    """Run plans side by side, joining their batches. Their results keep their order."""
    waiting = enumerate(plans)
    results: dict[int, Result] = {}
    running: deque[tuple[int, Plan[Result], list[Action]]] = deque()

    def advance(index: int, plan: Plan[Result], views: Views | None) -> None:
        try:
            running.append((index, plan, next(plan) if views is None else plan.send(views)))
        except StopIteration as stop:
            results[index] = stop.value

    while True:
        while len(running) < _SIDE_BY_SIDE and (entry := next(waiting, None)):
            advance(*entry, None)
        if not running:
            return [results[index] for index in range(len(results))]
        turn = [running.popleft()]
        size = len(turn[0][2])
        while running and (size := size + len(running[0][2])) <= MAX_BATCH:
            turn.append(running.popleft())
        answer = yield list(dict.fromkeys(action for _, _, batch in turn for action in batch))
        for index, plan, batch in turn:
            advance(index, plan, {action: answer[action] for action in batch})


def through(plan: Plan[Result], answer: Callable[[list[Action]], Plan[Views]]) -> Plan[Result]:
    """Have another plan answer each of a plan's batches."""
    try:
        batch = next(plan)
        while True:
            batch = plan.send((yield from answer(batch)))
    except StopIteration as stop:
        result: Result = stop.value
        return result


def run(plan: Plan[Result], answer: Callable[[list[Action]], Views]) -> Result:
    """Drive a plan to its end."""
    try:
        batch = next(plan)
        while True:
            batch = plan.send(answer(batch))
    except StopIteration as stop:
        result: Result = stop.value
        return result
