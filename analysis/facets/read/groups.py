"""Tidy each run of controls into a group, and mark the controls that are no values."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import takewhile
from typing import Final

from linkcrawl.analysis.facets.queries import Query, Token, query_of
from linkcrawl.analysis.facets.read import words
from linkcrawl.analysis.facets.read.labels import CUT_SHORT
from linkcrawl.analysis.facets.read.outline import Zone
from linkcrawl.analysis.facets.read.product import has_price
from linkcrawl.analysis.facets.read.roles import roles_of
from linkcrawl.analysis.facets.read.runs import Run
from linkcrawl.analysis.facets.read.view import Control, Group, Hint, How, Role

_LEAST_SWATCHES: Final = 3  # Two may begin alike by chance: "Light blue" and "Light grey".
_REMEMBERED: Final = 4096  # labels and parameters, which a site repeats on every page
_LEAST_DEFAULTS: Final = 3  # A visitor may well have chosen "Yes" in two filters.
_WORD_VALUE: Final = re.compile(r"[^\W\d]{3,}(?:[- ][^\W\d]+)*")
_HINTS: Final = (
    (words.INDEX, Hint.INDEX),
    (words.EVERYTHING, Hint.EVERYTHING),
    (words.MORE, Hint.MORE),
    (words.SEARCH, Hint.SEARCH),
    *(
        (pattern, Hint.UNLIKELY)
        for pattern in (words.UNDOES, words.ELSEWHERE, words.SORTING, words.PREVIOUS, words.NEXT)
    ),
)


def groups_of(runs: Iterable[Run], url: str) -> tuple[Group, ...]:
    own = query_of(url)
    tidied = (run._replace(controls=_tidied(run, own)) for run in _joined(runs) if run.of_options)
    kept = _with_defaults([run for run in tidied if run.controls])
    roles = roles_of(kept, url)
    filters = [run for run, role in zip(kept, roles, strict=True) if role is Role.FILTER]
    titles = {run.title for run in filters if len(run.controls) > 1} - {""}
    return tuple(
        Group(run.title, run.place, role, _as_part(run, role, titles), run.caption)
        for run, role in zip(kept, roles, strict=True)
    )


def _with_defaults(runs: list[Run]) -> list[Run]:
    """In any language, what several filters begin with, and have chosen, means "Any"."""
    chosen = [
        run for run in runs if run.title and len(run.controls) > 1 and run.controls[0].selected
    ]
    firsts = Counter(label for label, _ in {(run.controls[0].label, run.title) for run in chosen})
    for run in chosen:
        if firsts[run.controls[0].label] >= _LEAST_DEFAULTS:
            run.controls[0] = run.controls[0]._replace(hint=Hint.EVERYTHING)
    return runs


def _joined(runs: Iterable[Run]) -> list[Run]:
    """In a list's cards, only a title that most of them print names their links."""
    runs = list(runs)
    sizes: dict[str, Counter[str]] = defaultdict(Counter)
    for run in runs:
        if run.in_cards:
            sizes[run.place][run.title] += len(run.controls)
    joined: dict[object, Run] = {}
    for index, run in enumerate(runs):
        if not run.in_cards:
            joined[index] = run
            continue
        titles = sizes[run.place]
        common = titles[run.title] > titles.total() / (1 + min(len(titles), 4))
        usual = (common and titles[run.title] > 1) or words.INDEX.fullmatch(run.title)
        title = run.title if usual else ""
        twin = joined.setdefault((run.place, title), run._replace(title=title, controls=[]))
        twin.controls.extend(run.controls)
    return list(joined.values())


def _tidied(run: Run, own: Query) -> list[Control]:
    controls: dict[object, Control] = {}
    for control in run.controls:
        if not (control.urls and _leads_nowhere(control, own, run.zone)):
            query = query_of(control.url) if control.url else own
            # Orders and page sizes all have the page's own query.
            key: object = query if query != own else control.url or control.label
            if (
                control.handle
                and not control.url
                and key in controls
                and key != next(reversed(controls))
            ):
                key = control.handle  # A tree may have "Jackets" on two branches.
            if key not in controls or not controls[key].text:
                controls[key] = control
    labels = Counter(control.label for control in controls.values())
    texts = Counter(control.text for control in controls.values())
    relabelled = (_relabelled(c, run, own, labels, texts) for c in controls.values())
    hinted = _hints(_unspoken([control for control in relabelled if control]), run)
    if hinted and run.title and has_price(hinted[-1].label) and has_price(hinted[0].label):
        return [control._replace(is_band=True) for control in hinted]
    return hinted


def _relabelled(
    control: Control, run: Run, own: Query, labels: Counter[str], texts: Counter[str]
) -> Control | None:
    """A control under the label that tells it from its neighbours, or None if nothing does."""
    label, query = control.label, query_of(control.url) if control.url else own
    values = [value for _, value in query.tokens - own.tokens]
    if labels[label] > 1 == texts[control.text] and not control.text.endswith((")", "]")):
        return control._replace(label=control.text, count=None)  # "Size 4", "Size 6"
    number = control.text.strip("()[]")
    if control.heading and number.isdecimal() and query.spells(control.heading):
        return control._replace(label=control.heading, count=int(number))
    if not label and len(values) == 1 and _WORD_VALUE.fullmatch(values[0]) and run.title:
        return control._replace(label=values[0])  # A swatch may spell its value only in its URL.
    if label.endswith(CUT_SHORT) and (stem := label.rstrip(".… ")):
        whole = (value for value in values if value.startswith(stem))
        return control._replace(label=min(whole, default=label))
    if (
        values
        and label
        and not control.heading
        and texts[control.text] >= max(2, texts.total() / 3)
    ):
        return None  # Every entry repeats it, as it does "exclude".
    return control._replace(label=label.removeprefix(f"{run.title}: "))


def _unspoken(controls: list[Control]) -> list[Control]:
    """Swatches may all say one sentence to a screen reader, such as "View only red items"."""
    if len(controls) < _LEAST_SWATCHES or not all(control.unseen for control in controls):
        return controls
    sentences = [control.label.split() for control in controls]
    start = _common_start(sentences)
    end = _common_start([sentence[::-1] for sentence in sentences])
    if not start or any(len(sentence) <= start + end for sentence in sentences):
        return controls
    values = (" ".join(sentence[start : len(sentence) - end]) for sentence in sentences)
    return [c._replace(label=value) for c, value in zip(controls, values, strict=True)]


def _common_start(sentences: list[list[str]]) -> int:
    columns = zip(*sentences, strict=False)
    return sum(1 for _ in takewhile(lambda column: len(set(column)) == 1, columns))


def _hints(controls: list[Control], run: Run) -> list[Control]:
    """A filter's "Clear" and "Apply" stand at its ends. In its midst, "Clear" is a colour."""
    hinted = [_hinted(control) for control in controls]
    if run.zone & Zone.PANEL and run.title:
        for index in range(1, len(hinted) - 1):
            if hinted[index].hint is Hint.UNLIKELY:
                hinted[index] = controls[index]
    return hinted


def _hinted(control: Control) -> Control:
    """Mark what its words suggest, unless a count or its URL shows them to be a value."""
    label = control.label.strip(words.ARROWS)
    if control.hint:
        return control
    if not control.urls and control.count is None and words.PANEL_BUTTON.fullmatch(label):
        return control._replace(hint=Hint.UNLIKELY)
    hint = _hint_of(label, control.how is How.LINK)
    if not hint or any(_spells(url, label) for url in control.urls[:1]):
        return control
    is_value = control.count is not None and (hint is not Hint.EVERYTHING or " " in label)
    return control if is_value else control._replace(hint=hint)


@lru_cache(maxsize=_REMEMBERED)
def _hint_of(label: str, is_link: bool) -> Hint:
    hints = _HINTS if is_link else _HINTS[1:]  # An option leads to no index.
    return next((hint for pattern, hint in hints if pattern.fullmatch(label)), Hint.NONE)


def _spells(url: str, label: str) -> bool:
    query = query_of(url)
    tagged = any(map(words.INDEX.fullmatch, query.segments[1:-1])) or bool(query.tokens)
    return tagged and query.spells(label)


def _leads_nowhere(control: Control, own: Query, zone: int) -> bool:
    """Whether a URL is plainly a file's, a tool's, an exclusion's or another language's."""
    query = query_of(control.urls[0])
    added = query.tokens - own.tokens
    if any(map(_selects_nothing, added)) or (not control.count and _translates(query, own, zone)):
        return True
    return _is_no_page(query.path)


@lru_cache(maxsize=_REMEMBERED)
def _is_no_page(path: str) -> bool:
    segments = path.split("/")
    is_tag = len(segments) > 2 and words.INDEX.fullmatch(segments[-2])
    return not is_tag and words.NOT_A_PAGE.search(path) is not None


@lru_cache(maxsize=_REMEMBERED)
def _selects_nothing(token: Token) -> bool:
    name, value = token
    negated = words.NEGATING_PARAMETER.search(name) or re.match(r"[-!][^\W\d]|NOT ", value)
    return bool(negated or words.TOOL_PARAMETER.fullmatch(f"{name}={value}"))


def _translates(query: Query, own: Query, zone: int) -> bool:
    """Whether a link leads to the same site in another language or currency."""
    if any(words.LOCALE_PARAMETER.fullmatch(name) for name, _ in query.tokens - own.tokens):
        return bool(zone & (Zone.CHROME | Zone.MENU)) or query.path != own.path
    (host, *path), (own_host, *own_path) = query.segments, own.segments
    if host != own_host:
        return words.LOCALE.fullmatch(host.partition(".")[0]) is not None
    if not path or path[:1] == own_path[:1] or not words.LOCALE.fullmatch(path[0]):
        return False
    translated = bool(own_path) and words.LOCALE.fullmatch(own_path[0]) is not None
    return path[1:] in ([], own_path[translated:]) or translated


def _as_part(run: Run, role: Role, filter_titles: set[str]) -> tuple[Control, ...]:
    """In any language, a link that stands apart under a filter's title shows more of the filter."""
    [control, *others] = run.controls
    if others or control.hint:
        return tuple(run.controls)
    if control.unseen and not control.pictured and role is not Role.FILTER:
        return (control._replace(hint=Hint.UNLIKELY),)
    is_a_value = run.boxed or control.selected or control.count is not None
    if run.title in filter_titles and not is_a_value and control.how is not How.SCRIPT:
        return (control._replace(hint=Hint.MORE),)
    return (control,)
