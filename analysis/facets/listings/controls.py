"""The links of a page that may be filters or categories, in groups, with their labels cleaned."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Set
from functools import lru_cache
from typing import NamedTuple

from linkcrawl.analysis.facets import words
from linkcrawl.analysis.facets.lists import in_chrome, main_heading
from linkcrawl.analysis.facets.queries import Query, Token, query_of
from linkcrawl.pipelines.items import Anchor, Flag, Link, Page

MAX_LABEL = 120
_MAX_TITLE_WORDS = 5
_BRACKETED = re.compile(r"(.*\S)\s*[(\[]\s*(\d[\d,.' ]{0,11})(?: [^\W\d]+|[件点个個개])?\s*[)\]]")
# What a swatch says to a screen reader: "Filter by Colour: Red", "Colour: Red", "Select Red".
_SPOKEN = re.compile(
    r"(?:[^:]{3,40}: |(?:filter by|refine by|select|show only) )(.+)", re.IGNORECASE
)
# Bullets, boxes and the dashes that indent an option, before a label, and an arrow after it.
_ORNAMENT = re.compile(r"^(?:[-–—|·•☐☑☒□■○●✓✔»›→└├─]+ )+(?=\w)|(?<=\S) [»›→>]+$|(?<=\w)->$")
_CUT_SHORT = ("…", "...")
_LIST_STEP = re.compile(r"(?:/(?:ul|ol)[^/]*/li[^/]*)+")


class GroupKey(NamedTuple):
    """What the links of one filter share, on every page that shows it."""

    title: str
    parameters: tuple[str, ...]
    place: str  # only where nothing else tells groups apart


class Control(NamedTuple):
    link: Link
    query: Query
    added: frozenset[Token]  # what it adds to its listing's query
    label: str  # less what looks like a count
    number: int | None  # of items, as the site counts them
    group: GroupKey
    parent: Query | None  # of the entry that it is nested under, in a tree
    more: bool = False  # it shows the rest of a list that is cut short

    @property
    def url(self) -> str:
        return self.link.target

    @property
    def family(self) -> tuple[str, ...]:
        """Links of one attribute mostly share their parameter, or else their folder."""
        if not self.group.parameters and words.DATE_PATH.search(self.query.path):
            return ("/", "date")
        return self.group.parameters or ("/", *self.query.segments[1:-1][:2])

    @property
    def key(self) -> tuple[GroupKey, str]:
        return self.group, self.label.casefold()


def controls_of(
    page: Page, links: list[Link], own: Query, inert: Set[Token] = frozenset()
) -> dict[GroupKey, list[Control]]:
    """Group those of a page's `links` that could select items.

    `own` is its listing's query, and `inert` the parameters known to select nothing.
    """
    groups: dict[GroupKey, dict[Query, Control]] = defaultdict(dict)
    for control in _without_excludes(list(_controls(page, links, own, inert))):
        if not _is_no_filter(control, own):
            twin = groups[control.group].get(control.query)
            if twin is None or not twin.link.anchor.text:
                groups[control.group][control.query] = control
    lists = _less_carriers([list(members.values()) for members in groups.values()])
    generic = {said for members in lists for said in _said_of_each(members)}
    titles = {members[0].group.title for members in lists if len(members) > 1 and members[0].added}
    tidied = {members[0].group: _tidy(members, generic, titles - {""}) for members in lists}
    return {key: members for key, members in tidied.items() if members}


def _controls(page: Page, links: list[Link], own: Query, inert: Set[Token]) -> Iterator[Control]:
    heading = main_heading(page)
    above: list[tuple[str, Query]] = []  # the open entries of a tree of nested lists
    for link in links:
        if link.place.flags & Flag.HEAD or len(link.anchor.label) > MAX_LABEL:
            continue
        query = query_of(link.target)
        entry = _entry(link.place.path)
        while above and not entry.startswith(f"{above[-1][0]}/"):
            above.pop()
        parent = above[-1][1] if above else None
        if entry:
            above.append((entry, query))
        label, count = _label(link.anchor)
        if (query.tokens - inert) - own.tokens or query.path != own.path:
            query = Query(query.path, query.tokens - inert)
        added = query.tokens - own.tokens
        title = _title(heading, link.place.caption, link.place.heading, link.place.section)
        if (said := _said_beside(link, query, added)) is not None:
            label, count, title = *said, "" if title in link.card else title
        elif label.endswith(_CUT_SHORT):
            whole = (value for _, value in added if value.startswith(label.rstrip(".… ")))
            label = min(whole, default=label) if label.strip(".… ") else label
        names = tuple(sorted({name for name, _ in added}))
        place = "" if names and title else _flat(link.place.path)
        yield Control(link, query, added, label, count, GroupKey(title, names, place), parent)


def _less_carriers(lists: list[list[Control]]) -> list[list[Control]]:
    """Leave out of a filter's identity what others add too, such as a form's hidden field.

    The filtered listings have that already, and would else seem to offer other filters.
    """
    merged: dict[GroupKey, list[Control]] = defaultdict(list)
    shared = Counter(token for members in lists for token in _common(members))
    for members in lists:
        carried = {token for token in members[0].added if shared[token] > 1}
        for control in members:
            added = control.added - carried
            if added and added != control.added:
                names = tuple(sorted({name for name, _ in added}))
                control = control._replace(
                    added=added, group=control.group._replace(parameters=names)
                )
            merged[control.group].append(control)
    return list(merged.values())


def _common(members: list[Control]) -> frozenset[Token]:
    return frozenset.intersection(*(c.added for c in members)) if len(members) > 1 else frozenset()


def _said_beside(link: Link, query: Query, added: Set[Token]) -> tuple[str, int | None] | None:
    """The label and count of a link that is only a button or a count, beside its value's name."""
    text, card = link.anchor.text, link.card
    if not added and link.place.heading in card and words.BUTTON.fullmatch(text):
        return link.place.heading, None
    number = text.strip("()[]")
    counts = number.isdecimal() and len(number) < 10 and card[1:] == (text,)
    if counts and query.spells(card[0]) and not query.spells(number):
        return card[0], int(number)
    return None


def _without_excludes(controls: list[Control]) -> list[Control]:
    """Of two neighbours that send one value in different ways, keep the one that spells it out."""
    texts = Counter(control.link.anchor.text for control in controls)
    kept: list[Control] = []
    for control in controls:
        if kept and _are_opposites(kept[-1], control):
            pair = sorted((kept.pop(), control), key=_plainness(texts))
            count = pair[0].number if pair[0].number is not None else pair[1].number
            kept.append(pair[0]._replace(number=count))
        else:
            kept.append(control)
    return kept


def _plainness(texts: Counter[str]) -> Callable[[Control], tuple[int, int]]:
    return lambda c: (texts[c.link.anchor.text], len(str(sorted(c.added))))


def _are_opposites(first: Control, second: Control) -> bool:
    if len(first.added) != 1 or len(second.added) != 1 or first.added == second.added:
        return False
    if first.group.title != second.group.title or first.link.place.path == second.link.place.path:
        return False
    values = {value.removeprefix("NOT ").lstrip("-!") for _, value in first.added | second.added}
    shorter, longer = sorted(values, key=len) if len(values) == 2 else (min(values), "")
    return len(values) == 1 or re.search(rf"[-:_]\W?{re.escape(shorter)}\W?$", longer) is not None


@lru_cache(maxsize=4096)
def _flat(path: str) -> str:
    """A path that is the same at every level of a tree."""
    return _LIST_STEP.sub("/li", path)


@lru_cache(maxsize=4096)
def _entry(path: str) -> str:
    """A link's path down to its innermost list entry, with no classes inside the outermost list."""
    outside, *inside = re.split(r"(?=/li\b)", path, maxsplit=1)
    tags = re.sub(r"\.[^/]*", "", "".join(inside))
    return outside + tags[: tags.rfind("/li/") + 3] if "/li/" in tags else ""


@lru_cache(maxsize=4096)
def _title(page_heading: str, caption: str, heading: str, section: str) -> str:
    if words.BYLINE.fullmatch(caption) and caption != heading:
        return ""  # It stands in an item's card, which no heading above names.
    if caption != heading:
        caption = caption.partition(": ")[0]  # A button shows the present choice after its name.
    for title in (caption, heading, section if _is_divider(heading) else ""):
        title = re.sub(r"\s*[(\[]\d.*|\s+\d+(?: selected)?$", "", title).strip(" :：+-–▾▼▸›")
        # A sentence names nothing.
        named = title and not _is_divider(title) and title.count(" ") < _MAX_TITLE_WORDS
        if named and title != page_heading and not words.NO_NAME.fullmatch(title):
            return title
    return ""


def _is_divider(title: str) -> bool:
    """One letter or a year heads a part of a list."""
    return title.isdigit() or (len(title) == 1 and title.isascii())


@lru_cache(maxsize=8192)
def _label(anchor: Anchor) -> tuple[str, int | None]:
    label, count = _ORNAMENT.sub("", anchor.label), anchor.number
    for _ in range(2):  # A label for screen readers may give the count again.
        if match := _BRACKETED.fullmatch(label):
            number = int(re.sub(r"\D", "", match[2]))
            if count in (None, number):
                label, count = match[1], number
    if label.endswith(_CUT_SHORT) and (stem := label.rstrip(".… ")) in anchor.title:
        label = anchor.title[anchor.title.index(stem) :]
    if anchor.title and count is not None and label == str(count) == anchor.text:
        label = anchor.title
    return label, count


def _is_no_filter(control: Control, own: Query) -> bool:
    """Whether a link is plainly a file, a tool, an exclusion or a way to view the same items."""
    link, query, added, label = control[:4]
    if any(map(_selects_nothing, added)):
        return True
    # "Privacy" is a page of the footer, but also a tag.
    tagged = any(map(words.INDEX.fullmatch, query.segments[1:-1]))
    if tagged and not added and query.spells(label) and words.INDEX.fullmatch(query.segments[-2]):
        return False
    if words.NOT_A_PAGE.search(query.path):
        return True
    if control.number is not None and label != link.anchor.title:
        return False
    heads_a_column = "/thead/" in link.place.path and not link.place.flags & Flag.FORM
    if heads_a_column or words.SORTING.fullmatch(link.place.caption):
        return True
    title = link.anchor.title
    if words.UNDOES.fullmatch(title) and not title.startswith(label.rstrip(".… ")):
        return True  # A chosen value's chip: "Blue", titled "Remove".
    if words.SORTING.fullmatch(label) or _undoes(label, added) or _translates(control, own):
        return True
    if added:
        exports = any(words.EXPORT_PARAMETER.fullmatch(f"{n}={value}") for n, value in added)
        views = words.VIEWING.fullmatch(link.place.caption) and words.VIEW.fullmatch(label)
        return exports or bool(views)
    return not tagged and words.ELSEWHERE.fullmatch(label) is not None


def _selects_nothing(token: Token) -> bool:
    name, value = token
    negated = words.NEGATING_PARAMETER.search(name) or re.match(r"[-!][^\W\d]|NOT ", value)
    return bool(negated or words.TOOL_PARAMETER.fullmatch(f"{name}={value}"))


def _translates(control: Control, own: Query) -> bool:
    """Whether a link leads to the same site in another language or currency."""
    if any(words.LOCALE_PARAMETER.fullmatch(name) for name, _ in control.added):
        return in_chrome(control.link.place.path) or control.query.path != own.path
    (host, *path), (own_host, *own_path) = control.query.segments, own.segments
    if host != own_host:
        return words.LOCALE.fullmatch(host.partition(".")[0]) is not None
    if not path or path[:1] == own_path[:1] or not words.LOCALE.fullmatch(path[0]):
        return False
    translated = bool(own_path) and words.LOCALE.fullmatch(own_path[0]) is not None
    return path[1:] in ([], own_path[translated:]) or translated


def _undoes(label: str, added: frozenset[Token]) -> bool:
    # "Clear" is also a colour, but then the URL spells it too.
    spelled = any(label.casefold() in value.casefold() for _, value in added)
    bare = label.strip(words.ARROWS)
    turns = words.PREVIOUS.fullmatch(bare) or (" " in label and words.NEXT.fullmatch(bare))
    undoes = words.UNDOES.fullmatch(label) or words.UNDOES.fullmatch(bare)
    return bool(undoes or turns) and not spelled


def _said_of_each(members: list[Control]) -> list[tuple[str, str]]:
    """The places and texts of links that every entry of a filter repeats, such as "exclude"."""
    whole = (c for c in members if c.added and c.label in c.link.anchor.text)
    said = Counter((c.link.place.path, c.link.anchor.text) for c in whole)
    return [key for key, count in said.items() if key[1] and count >= max(2, len(members) / 3)]


def _tidy(members: list[Control], generic: set[tuple[str, str]], titles: set[str]) -> list[Control]:
    """Undo counts that were part of the labels, and drop the links that act on a neighbour."""
    labels = Counter(control.label for control in members)
    texts = Counter(control.link.anchor.text for control in members)
    tidied = []
    for control in members:
        text = control.link.anchor.text
        repeats_title = control.label.startswith(f"{control.group.title}: ")
        unseen = text == control.link.anchor.title
        if (unseen or repeats_title) and (spoken := _SPOKEN.fullmatch(control.label)):
            control = control._replace(label=spoken[1])
        if labels[control.label] > 1 == texts[text] and control.added:
            tidied.append(control._replace(label=text, number=None))  # "Size 4", "Size 6"
        elif not text:
            tidied.append(control._replace(label=_spelled_in_url(control)))
        elif (control.link.place.path, text) not in generic:
            # In any language, a link that stands apart under a filter's title shows more of it.
            apart = len(members) == 1 and control.group.title in titles
            apart = apart and not words.EVERYTHING.fullmatch(control.label)
            said = words.MORE.fullmatch(control.label) and not control.query.spells(control.label)
            more = control.number is None and (apart or said)
            tidied.append(control._replace(more=True) if more else control)
    return tidied


def _spelled_in_url(control: Control) -> str:
    """A swatch with no text may still spell its value in its URL, unless that is an id."""
    values = [value for _, value in control.added]
    if len(values) != 1 or (in_chrome(control.link.place.path) and not control.group.title):
        return ""
    return values[0] if re.fullmatch(r"[^\W\d]{3,}(?:[- ][^\W\d]+)*", values[0]) else ""
