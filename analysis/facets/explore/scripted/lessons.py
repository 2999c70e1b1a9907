"""Learn each filter's request from a press or two, and check it before it is trusted."""

from __future__ import annotations

from typing import Final, NamedTuple

from linkcrawl.analysis.facets.explore.scripted.channels import Channel, begins_alike
from linkcrawl.analysis.facets.explore.scripted.filters import Filters
from linkcrawl.analysis.facets.explore.scripted.harvest import Harvester
from linkcrawl.analysis.facets.explore.scripted.panels import Panel, kind_of
from linkcrawl.analysis.facets.explore.scripted.templates import Example, Template, template_of
from linkcrawl.analysis.facets.plan import Choice, Plan
from linkcrawl.analysis.facets.read.scripted.fields import Request
from linkcrawl.analysis.facets.read.view import Control, Group

_EXAMPLES: Final = 2  # One gives the request, and the other shows what differs in it.
_MAX_FAILURES: Final = 3  # listings on which a filter has taught nothing, before it is only pressed


class Lesson(NamedTuple):
    """How to ask for any value of one filter, on one listing."""

    panel: Panel
    channel: Channel
    template: Template

    def request_for(self, control: Control) -> Request | None:
        return self.template.filled(self.panel.codes_of(control))


class Lessons:
    def __init__(self, filters: Filters, harvester: Harvester) -> None:
        self._filters = filters
        self._harvester = harvester
        self._lessons: dict[tuple[Panel, str], Lesson | None] = {}
        self._first: dict[str, Lesson] = {}  # of each kind of filter
        self._failures: dict[str, int] = {}
        self._moves: set[tuple[Panel, Panel]] = set()  # between which a lesson has proved to hold

    def of(self, panel: Panel, group: Group) -> Lesson | None:
        return self._lessons.get((panel, kind_of(group)))

    def learn(self, panel: Panel, group: Group) -> Plan[None]:
        kind = kind_of(group)
        if (panel, kind) in self._lessons or self._failures.get(kind, 0) >= _MAX_FAILURES:
            return
        lesson = yield from self._moved(panel, group)
        if lesson is None and len(group.controls) > _EXAMPLES:
            lesson = yield from self._from_trials(panel, group)
            self._failures[kind] = 0 if lesson else self._failures.get(kind, 0) + 1
        self._lessons[panel, kind] = lesson
        if lesson is not None:
            self._first.setdefault(kind, lesson)

    def _from_trials(self, panel: Panel, group: Group) -> Plan[Lesson | None]:
        yield from self._filters.try_values(panel, group, _EXAMPLES)
        examples, channels = [], set()
        for choice, pressed in panel.trials_of(group).items():
            if (source := (yield from self._harvester.source_of(pressed))) is not None:
                channels.add(source[0])
                examples.append(Example(panel.codes_of(_control(group, choice)), source[1].request))
        if len(channels) != 1 or (template := template_of(examples)) is None:
            return None
        lesson = Lesson(panel, channels.pop(), template)
        return lesson if (yield from self._holds(lesson, group)) else None

    def _moved(self, panel: Panel, group: Group) -> Plan[Lesson | None]:
        """The lesson of another listing, changed as that listing's own request differs."""
        if (first := self._first.get(kind_of(group))) is None or panel.parent or first.panel.parent:
            return None
        template = first.template.moved(
            (yield from self._requests_of(first.panel, first.channel)),
            (yield from self._requests_of(panel, first.channel)),
        )
        if template is None:
            return None
        lesson = Lesson(panel, first.channel, template)
        if (first.panel, panel) not in self._moves:
            yield from self._filters.try_values(panel, group, 1)
            if not (yield from self._holds(lesson, group)):
                return None
            self._moves.add((first.panel, panel))
        return lesson

    def _requests_of(self, panel: Panel, channel: Channel) -> Plan[list[Request]]:
        """What a listing is asked for by, with no filter: its address, and any call of its own."""
        leaves = yield from channel.leaves_in(panel.pressed)
        return [Request("GET", panel.spot.page), *(leaf.request for leaf in leaves[:1])]

    def _holds(self, lesson: Lesson, group: Group) -> Plan[bool]:
        """Whether its requests give what the browser showed for the same values."""
        trials = lesson.panel.trials_of(group)
        for choice, pressed in trials.items():
            request = lesson.request_for(_control(group, choice))
            sheet = request and (yield from lesson.channel.fetch(pressed.press.url, request))
            if not (sheet and begins_alike(sheet.cards, pressed.cards)):
                return False
        return bool(trials)


def _control(group: Group, choice: Choice) -> Control:
    return next(control for control in group.controls if Choice.of(group, control) == choice)
