"""What changed between two crawls of a site.

An absence counts only where the crawl could see. Whatever lies on or behind a page that failed to
load, or on an item page that was not read, is reported as unknown, never as gone or as new.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Final, NamedTuple, TypeAlias

import numpy as np

from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.items import UrlState
from linkcrawl.pipelines.results import AttributeRow, MappingRow, Outcome
from linkcrawl.pipelines.store import Crawl, Reader, Store

_GONE_STATUSES: Final = (404, 410)
_FIRST_ERROR_STATUS: Final = 400
_SEPARATOR: Final = " | "
_Doubt: TypeAlias = Callable[[str], str]  # why a crawl may have missed a URL, or ""


class Change(NamedTuple):
    subject: str  # "item", "value", "mapping" or "page"
    change: str  # "added", "removed", "changed", "moved" or "unknown"
    url: str
    attribute: str = ""
    record_id: str = ""
    record: str = ""
    old: str = ""  # values, or the URLs of a mapping, joined by " | "
    new: str = ""
    note: str = ""  # why it is unknown


@dataclass
class Diff:
    old: Crawl
    new: Crawl
    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def tally(self) -> Counter[tuple[str, str]]:
        return Counter((change.subject, change.change) for change in self.changes)


def previous_crawl(store: Store, crawl: Crawl) -> Crawl | None:
    """The latest earlier crawl of the site that has pages, preferring the same options."""
    earlier = [
        other
        for other in store.crawls()
        if other.id < crawl.id and _same_site(other, crawl) and store.has_pages(other)
    ]
    return max(earlier, key=lambda other: (other.repeats(crawl), other.id), default=None)


def choose_crawls(store: Store, old: int | None, new: int | None) -> tuple[Crawl, Crawl]:
    """The two to compare. By default, the store's latest crawl and the one before it."""
    later = store.crawl(new)
    earlier = previous_crawl(store, later) if old is None else store.crawl(old)
    if earlier is None:
        raise InputError(
            f"Crawl {later.id} is the first of {later.start_urls[0]}, so there is nothing to "
            "compare it with. Crawl the site again, or name two crawls."
        )
    if earlier.id == later.id:
        raise InputError(f"Both crawls to compare are crawl {later.id}. Name two different ones.")
    return earlier, later


def compare(store: Store, old: Crawl, new: Crawl) -> Diff:
    """Compare the results that are saved for both crawls or, if there are none, their pages."""
    diff = Diff(old, new, notes=list(_caveats(old, new)))
    before, after = store.reader(old), store.reader(new)
    sights = _Sight(before, after), _Sight(after, before)
    compared = False
    attributes = store.load_attributes(new)
    earlier = store.load_attributes(old, attributes.method) if attributes else None
    if attributes and earlier and (attributes.rows or earlier.rows):
        diff.changes += _compare_items(
            _respelled(earlier, attributes, after), _respelled(attributes, earlier, before), *sights
        )
        compared = True
    mappings = store.load_mappings(new)
    matched = store.load_mappings(old, mappings.method) if mappings else None
    if mappings and matched and (mappings.rows or matched.rows):
        diff.changes += _compare_mappings(matched.rows, mappings.rows, *sights)
        compared = True
    elif _has_matches(mappings):
        diff.notes.append(_not_mapped_alike(old, new))
    elif _has_matches(store.load_mappings(old)):
        diff.notes.append(_not_mapped_alike(new, old))
    if not compared:
        doubts = (sight.page_doubt for sight in sights)
        diff.changes += _compare_presence("page", _good_urls(before), _good_urls(after), *doubts)
        diff.notes.append("The crawls have no results in common, so their pages were compared.")
    return diff


def _has_matches(outcome: Outcome[MappingRow] | None) -> bool:
    return outcome is not None and any(row.status == "matched" for row in outcome.rows)


def _not_mapped_alike(lacking: Crawl, mapped: Crawl) -> str:
    return (
        "Mappings were not compared, since the two crawls were not mapped alike. Repeat the `map` "
        f"command of crawl {mapped.id}, with --crawl {lacking.id} in place of any URL."
    )


class _Sight:
    """What one crawl could not see, judged by where the other crawl's links lead."""

    def __init__(self, own: Reader, other: Reader) -> None:
        self._own = own
        self._other = other

    def doubt(self, url: str) -> str:
        """Why this crawl may have missed a page or what links say of it, or "" if it has not."""
        if not self._shadow:
            return ""
        cause = self._shadow.get(self._other.graph().nodes([url]).get(url, -1))
        return f"Crawl {self._own.crawl.id} could not load {cause}" if cause else ""

    def page_doubt(self, url: str) -> str:
        """As `doubt`, but a crawl that skips item pages cannot vouch for one that it links to."""
        skips = self._own.crawl.options.get("skip_item_pages")
        passed_by = skips and url in self._own.graph().nodes([url]) and not self._fetched(url)
        return self.doubt(url) or (self._not_read() if passed_by else "")

    def unread(self, outcome: Outcome[AttributeRow]) -> dict[str, str]:
        """The items whose own pages gave nothing to this crawl's result, as they were not read."""
        silent = _items(outcome) - {row.url for row in outcome.rows if row.source != "interaction"}
        if _reads_item_pages(outcome):
            graph = self._own.graph()
            silent -= {
                url for url, node in graph.nodes(list(silent)).items() if graph.fetched[node]
            }
        return dict.fromkeys(silent, self._not_read())

    def _fetched(self, url: str) -> bool:
        graph = self._own.graph()
        return bool(graph.fetched[graph.nodes([url])[url]])

    def _not_read(self) -> str:
        return f"The page was not read in crawl {self._own.crawl.id}"

    @cached_property
    def _shadow(self) -> dict[int, str]:
        """For each node of the other crawl that is on or behind a failure, the URL that failed."""
        own, other = self._own.graph(), self._other.graph()
        shadow = {node: url for url, node in sorted(self._failures(), reverse=True)}
        level = sorted(shadow)
        while level:
            # An error page in both crawls hides nothing.
            level = [node for node in level if other.status[node] < _FIRST_ERROR_STATUS]
            sources, links = other.links_of(level)
            targets = other.alias[other.targets[links]]
            reached = dict(zip(targets.tolist(), sources.tolist(), strict=True))
            fresh = [node for node in reached if node not in shadow]
            urls = other.urls.take(fresh)
            here = own.nodes(urls)
            level = []
            for node, url in zip(fresh, urls, strict=True):
                status = own.status[here[url]] if url in here else 0
                if status not in _GONE_STATUSES:
                    shadow[node] = shadow[reached[node]]
                if not status:  # Never loaded, so what it links to is hidden as well.
                    level.append(node)
        return shadow

    def _failures(self) -> Iterator[tuple[str, int]]:
        """The URLs that this crawl did not get to see, with their nodes in the other."""
        own, other = self._own.graph(), self._other.graph()
        errors = (own.status >= _FIRST_ERROR_STATUS) & ~np.isin(own.status, _GONE_STATUSES)
        unseen = (~own.fetched | errors)[own.alias]
        failed = unseen & (errors | own.in_state(UrlState.FAILED))
        yield from other.nodes(own.urls.take(np.flatnonzero(failed))).items()
        # A page that was left out matters only if the other crawl read it.
        left_out = unseen & own.in_state(UrlState.SKIPPED) if self._own.crawl.finished else unseen
        if left_out.any():
            urls = other.urls.take(other.pages)
            here = own.nodes(urls)
            hidden = np.isin(np.arange(own.size), own.alias[left_out])
            for url, node in zip(urls, other.pages.tolist(), strict=True):
                if url in here and hidden[here[url]]:
                    yield url, node


def _good_urls(reader: Reader) -> set[str]:
    graph = reader.graph()
    return set(graph.urls.take(graph.pages[graph.status[graph.pages] < _FIRST_ERROR_STATUS]))


def _compare_presence(
    subject: str, old: set[str], new: set[str], old_doubt: _Doubt, new_doubt: _Doubt
) -> Iterator[Change]:
    for url in sorted(old ^ new):
        change, doubt = ("added", old_doubt(url)) if url in new else ("removed", new_doubt(url))
        yield Change(subject, "unknown" if doubt else change, url, note=doubt)


def _items(outcome: Outcome[AttributeRow]) -> set[str]:
    """An item that no filter lists has no row unless its page was read, but it has a name."""
    return {*outcome.summary.get("names", ()), *(row.url for row in outcome.rows)}


def _reads_item_pages(outcome: Outcome[AttributeRow]) -> bool:
    return bool(outcome.options.get("item_pages", True))


def _respelled(
    outcome: Outcome[AttributeRow], other: Outcome[AttributeRow], other_reader: Reader
) -> Outcome[AttributeRow]:
    """Give items the canonical URLs that only the other result could read off their pages."""
    if _reads_item_pages(outcome) or not _reads_item_pages(other):
        return outcome
    own, known = _items(outcome), _items(other)
    pages = other_reader.get(own - known, text=False)
    urls = {url: page.canonical for url, page in pages.items() if page and page.canonical in known}
    rows = [row._replace(url=urls.get(row.url) or row.url) for row in outcome.rows]
    return replace(outcome, rows=rows, summary={"names": [urls.get(url, url) for url in own]})


def _compare_items(
    earlier: Outcome[AttributeRow],
    later: Outcome[AttributeRow],
    old_sight: _Sight,
    new_sight: _Sight,
) -> Iterator[Change]:
    """Items that came or went, then the values of those that stayed."""
    old, new, old_items, new_items = earlier.rows, later.rows, _items(earlier), _items(later)
    yield from _compare_presence("item", old_items, new_items, old_sight.doubt, new_sight.doubt)
    before, after = (_grouped(((r.url, r.attribute), r.value) for r in rows) for rows in (old, new))
    missed_before = _value_doubt(new, earlier, old_sight)
    missed_after = _value_doubt(old, later, new_sight)
    for key in sorted({*before, *after}):
        url, attribute = key
        was, now = before[key], after[key]
        if was == now or url not in old_items or url not in new_items:
            continue
        doubts = [
            *(missed_after(url, attribute, value) for value in sorted(was - now)),
            *(missed_before(url, attribute, value) for value in sorted(now - was)),
        ]
        # It is a change if any one of the differences is certain.
        change = "unknown" if all(doubts) else _verb(was, now, "changed")
        note = doubts[0] if all(doubts) else ""
        yield Change("value", change, url, attribute, old=_joined(was), new=_joined(now), note=note)


def _value_doubt(
    rows: Sequence[AttributeRow], outcome: Outcome[AttributeRow], sight: _Sight
) -> Callable[[str, str, str], str]:
    """Why `outcome` may lack one of the other crawl's `rows`, by its URL, attribute and value."""
    unseen, unread = _unseen(rows, outcome.rows, sight), sight.unread(outcome)
    static = {row[:3] for row in rows if row.source == "static" and row.url in unread}

    def doubt(url: str, attribute: str, value: str) -> str:
        not_read = unread[url] if (url, attribute, value) in static else ""
        return unseen.get((attribute, value)) or sight.doubt(url) or not_read

    return doubt


def _unseen(
    rows: Sequence[AttributeRow], others: Sequence[AttributeRow], sight: _Sight
) -> dict[tuple[str, str], str]:
    """The filter values that a crawl lacks altogether, perhaps as part of their listing failed."""
    present = {(row.attribute, row.value) for row in others}
    unseen: dict[tuple[str, str], str] = {}
    for row in rows:
        value = (row.attribute, row.value)
        if row.source != "static" and value not in present and not unseen.get(value):
            unseen[value] = sight.doubt(row.url)
    return unseen


def _compare_mappings(
    old: Sequence[MappingRow], new: Sequence[MappingRow], old_sight: _Sight, new_sight: _Sight
) -> Iterator[Change]:
    names = {row.record_id: row.record for row in (*old, *new)}
    before, after = (
        _grouped(((row.record_id,), row.url) for row in rows if row.status == "matched")
        for rows in (old, new)
    )
    for key in sorted({*before, *after}):
        was, now = before[key], after[key]
        if was != now:
            # A record that has a page again may still have its old one, so only losses are weighed.
            sight, urls = (new_sight, was - now) if was - now else (old_sight, now - was)
            doubt = next(filter(None, map(sight.doubt, sorted(urls))), "")
            change = "unknown" if doubt else _verb(was, now, "moved")
            record = (key[0], names[key[0]])
            yield Change(
                "mapping", change, min(now or was), "", *record, _joined(was), _joined(now), doubt
            )


def _grouped(
    pairs: Iterable[tuple[tuple[str, ...], str]],
) -> defaultdict[tuple[str, ...], set[str]]:
    groups = defaultdict(set)
    for key, value in pairs:
        groups[key].add(value)
    return groups


def _verb(was: set[str], now: set[str], otherwise: str) -> str:
    return "added" if not was else "removed" if not now else otherwise


def _joined(values: set[str]) -> str:
    return _SEPARATOR.join(sorted(values))


def _same_site(one: Crawl, other: Crawl) -> bool:
    kinds = {one.kind, other.kind} - {"import"}
    return len(kinds) < 2 and set(one.start_urls) == set(other.start_urls)


def _caveats(old: Crawl, new: Crawl) -> Iterator[str]:
    if not _same_site(old, new):
        yield "The two crawls differ in their kind or start URLs."
    elif not old.repeats(new):
        yield "The two crawls were made with different options, which may explain some changes."
    for crawl in (old, new):
        if not crawl.finished:
            yield f"Crawl {crawl.id} is unfinished, so what it did not reach is unknown."
        if crawl.warning:
            yield f"Crawl {crawl.id} is suspect: {crawl.warning}"
