"""Recognise URL spaces without an end."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from urllib.parse import unquote

from linkcrawl.crawling.reasons import Reason
from linkcrawl.pipelines import urls
from linkcrawl.pipelines.items import Page

# A relative link that the server always answers adds its segments again on every page.
MAX_REPEATS = 3
# How many steps a sequence of pages may go on without showing a new word or link. A calendar
# gets a year of empty months; a numbered sequence is more often real, so it gets far more.
CALENDAR_PATIENCE = 12
SEQUENCE_PATIENCE = 500

_WATCHED_FROM = 2  # steps; most kinds of page lie within a few links of each other
_KEPT_SHAPES = 20_000
_KEPT_TOKENS = 500_000

_MONTH = (
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
)
_VARYING = re.compile(rf"-?\d+|(?<![a-z]){_MONTH}(?![a-z])", re.IGNORECASE)
_PARAMETER_VALUE = re.compile(r"=[^&]*")
_DATE = re.compile(
    rf"(?<![\da-z])(?:1[6-9]|2\d)\d\d(?:[-/_.](?:w?\d\d?|{_MONTH})(?:[-/_.]\d\d?)?|[01]\d[0-3]\d)"
    rf"(?![\da-z])|(?<![\da-z])(?:\d\d?|{_MONTH})[-/_.](?:1[6-9]|2\d)\d\d(?!\d)"
    r"|(?<![a-z])(?:year|month|week|day|date|cal(?:endar)?|[ak]alender|agenda)(?:\]|%5D)?[=/]-?\d+"
    r"|(?<=[?&])y=\d{4}&m=\d+|(?<=[?&])m=\d+&y=\d{4}",
    re.IGNORECASE,
)
_ESCAPED_TOO_OFTEN = "%" + "25" * MAX_REPEATS
_WORD = re.compile(r"[^\W\d_]{2,}")


def url_trap(url: str, max_length: int) -> Reason | None:
    """Why a URL is part of a trap by its spelling alone."""
    if 0 < max_length < len(url):
        return Reason.URL_TOO_LONG
    address, _, query = url.partition("?")
    if _repeats(address.split("/")[3:]) or (query and _repeats(query.split("&"))):
        return Reason.REPEATING_URL
    # A link that carries its own page's URL, such as "login?next=login?next=...".
    nested = _ESCAPED_TOO_OFTEN in query or query.count("?") + query.count("%3F") > MAX_REPEATS
    return Reason.REPEATING_URL if nested else None


def _repeats(parts: list[str]) -> bool:
    if len(parts) - len(set(parts)) < MAX_REPEATS:
        return False
    return max(Counter(parts).values()) > MAX_REPEATS


def shape(url: str) -> str:
    """What the pages of one sequence share: the URL less its numbers, months and query values."""
    _, authority, path, query, route = urls.split(url)
    names = sorted(set(_PARAMETER_VALUE.sub("", query).split("&")))
    return f"{authority}{_VARYING.sub('0', f'{path}#{route}')}?{'&'.join(names)}"


@dataclass(slots=True)
class _Sequence:
    last_news: int  # the greatest depth at which a page of it showed something new
    seen: set[int] = field(default_factory=set)


class EndlessSequences:
    """Cut off calendars and pagers that go on for ever and have nothing more to show.

    Pages of one shape form a sequence, measured in depth. It has news where a page shows a word
    or a link that the sequence has not shown before. Numbers do not count, nor do links that only
    spell the page's own place in the sequence, so an empty month has no news and a page of new
    items has. After too many steps without news, the links that step onward are not followed.
    """

    def __init__(self) -> None:
        self._sequences: dict[str, _Sequence] = {}
        self._tokens = 0

    def replay(self, depths: Mapping[str, int], get: Callable[[str], Page | None]) -> None:
        """Learn again from a resumed crawl's pages. Few of them have to be read."""
        for url in sorted(depths, key=depths.__getitem__):
            if self._in_doubt(url, depths[url]) and (page := get(url)) and page.url == url:
                self.dead_ends(page, depths[url])

    def dead_ends(self, page: Page, depth: int) -> set[str]:
        """Note a page, and give those of its links that continue a barren sequence."""
        if (sequence := self._in_doubt(page.url, depth)) is None:
            return set()
        own = shape(page.url)
        date = _DATE.findall(page.url)
        if news := _tokens(page, dated=bool(date)) - sequence.seen:
            sequence.seen |= news
            sequence.last_news = depth
            self._tokens += len(news)
        steps = depth - sequence.last_news
        targets = (link.target for link in page.links())
        if steps >= SEQUENCE_PATIENCE:
            return {target for target in targets if shape(target) == own}
        if date and steps >= CALENDAR_PATIENCE:
            return {t for t in targets if shape(t) == own and _DATE.findall(t) != date}
        return set()

    def _in_doubt(self, url: str, depth: int) -> _Sequence | None:
        """The URL's sequence, unless that is still young or is known to have news this deep."""
        if len(self._sequences) > _KEPT_SHAPES or self._tokens > _KEPT_TOKENS:
            self._sequences, self._tokens = {}, 0
        sequence = self._sequences.setdefault(shape(url), _Sequence(depth + _WATCHED_FROM))
        return sequence if depth > sequence.last_news else None


def _tokens(page: Page, *, dated: bool) -> set[int]:
    address = page.url.partition("?")[0]
    own_path, own_shape = urls.split(page.url)[2], shape(address)
    tokens = set(_WORD.findall(page.text))
    for target in {link.target for link in page.links()}:
        path, _, query = target.partition("?")
        echoes = shape(path) == own_shape or own_path in unquote(query)
        if not echoes and not (dated and _DATE.search(target)):
            tokens.add(target)
    return set(map(hash, tokens))
