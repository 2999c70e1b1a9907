"""Tidy each run of controls into a group, and guess what the group is for."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Final, NamedTuple

from linkcrawl.analysis.facets.queries import Query, Token, parameters, query_of
from linkcrawl.analysis.facets.read import words
from linkcrawl.analysis.facets.read.labels import CUT_SHORT
from linkcrawl.analysis.facets.read.outline import Zone
from linkcrawl.analysis.facets.read.product import has_price
from linkcrawl.analysis.facets.read.view import Control, Group, Hint, How, Role
from linkcrawl.pipelines import urls

_PAGE_SIZE: Final = re.compile(
    r"(?:[^\W\d]+:? )?(\d{1,4})(?: (?:per|pro|par|/) ?\w+| items| products)?"
)
_LEAST_PAGE_SIZE: Final = 5
_ALL: Final = 10**6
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


class Run(NamedTuple):
    """Controls at one place of the template, under one title."""

    title: str
    place: str
    zone: int
    controls: list[Control]
    in_cards: bool = False
    of_options: bool = True  # otherwise they are buttons that open or send something
    of_cards: bool = False  # each is the link to a card's subject


def groups_of(runs: Iterable[Run], url: str) -> tuple[Group, ...]:
    own = query_of(url)
    tidied = (run._replace(controls=_tidied(run, own)) for run in _joined(runs) if run.of_options)
    kept = [run for run in tidied if run.controls]
    places = Counter(run.place for run in kept)
    groups = [
        Group(run.title, run.place, _role(run, url, places[run.place] > 1), tuple(run.controls))
        for run in kept
    ]
    return tuple(_with_more(groups))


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
            key = query_of(control.url) if control.url else control.label
            if key not in controls or not controls[key].text:
                controls[key] = control
    labels = Counter(control.label for control in controls.values())
    texts = Counter(control.text for control in controls.values())
    relabelled = (_relabelled(c, run, own, labels, texts) for c in controls.values())
    hinted = [_hinted(control) for control in relabelled if control is not None]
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


def _hinted(control: Control) -> Control:
    """Mark what its words suggest, unless a count or its URL shows them to be a value."""
    label = control.label.strip(words.ARROWS)
    if control.hint or any(_spells(url, label) for url in control.urls[:1]):
        return control
    hints = _HINTS if control.how is How.LINK else _HINTS[1:]  # An option leads to no index.
    hint = next((hint for pattern, hint in hints if pattern.fullmatch(label)), Hint.NONE)
    is_value = control.count is not None and (hint is not Hint.EVERYTHING or " " in label)
    return control if is_value or not hint else control._replace(hint=hint)


def _spells(url: str, label: str) -> bool:
    query = query_of(url)
    tagged = any(map(words.INDEX.fullmatch, query.segments[1:-1])) or bool(query.tokens)
    return tagged and query.spells(label)


def _leads_nowhere(control: Control, own: Query, zone: int) -> bool:
    """Whether a URL is plainly a file's, a tool's, an exclusion's or another language's."""
    query = query_of(control.urls[0])
    added = query.tokens - own.tokens
    if any(map(_selects_nothing, added)) or _translates(query, own, zone):
        return True
    is_tag = len(query.segments) > 2 and words.INDEX.fullmatch(query.segments[-2])
    return not is_tag and words.NOT_A_PAGE.search(query.path) is not None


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


def _role(run: Run, url: str, has_siblings: bool) -> Role:
    if run.in_cards:
        return Role.TAGS
    if run.of_cards:
        return Role.CARDS
    if _is_page_size(run, url):
        return Role.PAGE_SIZE
    if _is_sorting(run, url):
        return Role.SORTING
    if run.zone & (Zone.TOOL | Zone.PAGER) or _most(
        run, lambda c: bool(words.VIEW.fullmatch(c.label))
    ):
        return Role.SETTING
    if run.zone & (Zone.CHROME | Zone.TRAIL) and not (run.zone & Zone.PANEL and _narrows(run, url)):
        return Role.FOOTER if run.zone & Zone.FOOTER else Role.MENU
    if _is_filter(run, url, has_siblings):
        return Role.FILTER
    return Role.MENU if run.zone & Zone.MENU else Role.OTHER


def _is_filter(run: Run, url: str, has_siblings: bool) -> bool:
    if _most(run, lambda control: control.count is not None) or run.zone & Zone.PANEL:
        return True
    if _narrows(run, url):
        if run.controls[0].how is How.SCRIPT:
            return has_siblings  # A poll or a language menu stands alone.
        return bool(run.title) or len(run.controls) > 1
    return bool(run.zone & Zone.SIDE and words.INDEX.fullmatch(run.title))


def _narrows(run: Run, url: str) -> bool:
    """Whether most of its URLs are the page's own, with something added."""
    own = query_of(url)

    def adds(control: Control) -> bool:
        if control.how is How.SCRIPT:
            is_scope = run.zone & (Zone.MENU | Zone.CHROME) or run.title.lower().startswith(
                "search"
            )
            return bool(run.title and control.urls and not is_scope)
        query = query_of(control.urls[0]) if control.urls else own
        return query.is_under(own) and (query.path == own.path or len(own.segments) > 1)

    return _most(run, adds)


def _is_sorting(run: Run, url: str) -> bool:
    if _most(run, lambda control: control.count is not None):
        return False
    if words.SORTING.fullmatch(run.title) or (
        run.zone & Zone.SORTING and not run.zone & Zone.PANEL
    ):
        return True
    heads_columns = " > thead" in run.place and run.controls[0].how is How.LINK
    own = query_of(url)
    reorders = _most(run, lambda c: c.url not in (None, url) and query_of(c.url or "") == own)
    sorted_by = sum(words.SORTING.fullmatch(c.label) is not None for c in run.controls)
    return heads_columns or sorted_by > 1 or (reorders and len(run.controls) > 1)


def _is_page_size(run: Run, url: str) -> bool:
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


def _with_more(groups: list[Group]) -> Iterable[Group]:
    """In any language, a link that stands apart under a filter's title shows more of the filter."""
    titles = {g.title for g in groups if g.role is Role.FILTER and len(g.controls) > 1} - {""}
    for group in groups:
        [control, *others] = group.controls
        apart = not others and group.title in titles and control.count is None
        is_icon = not others and control.unseen and not control.pictured
        if is_icon and not control.hint and group.role is not Role.FILTER:
            yield group._replace(controls=(control._replace(hint=Hint.UNLIKELY),))
        elif apart and not (control.selected or control.hint or control.how is How.SCRIPT):
            yield group._replace(controls=(control._replace(hint=Hint.MORE),))
        else:
            yield group


def _most(run: Run, test: Callable[[Control], bool]) -> bool:
    return 2 * sum(map(test, run.controls)) > len(run.controls)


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
