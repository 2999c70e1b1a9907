"""Find the links that lead on to later pages of the same listing."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

from linkcrawl.analysis.facets import words
from linkcrawl.analysis.facets.lists import by_path
from linkcrawl.analysis.facets.queries import Token, query_of
from linkcrawl.pipelines.items import Flag, Link

_PAGE_PATH = re.compile(
    r"(?:/(?:page|seite|p|pagina)[-/]?|[-_]page[-_]?|/index-?)(\d+)(?:\.html?)?$"
)
_PAGE_ONE = re.compile(r"[?&]page=1(?:&|$)")
_RANGE = re.compile(r"(\d{1,7}) ?[-–] ?(\d{1,7})")
_MAX_LABEL = 40
_YEAR = 1000  # A number this high is more often a year than a page.
_PAGER_WORDS = 4  # first, previous, next, last
_PAGER_STEPS = 4  # Higher up, a class such as "page" is the layout's.


class Turn(NamedTuple):
    url: str
    number: int | None  # the page number, where the link gives it
    sure: bool  # False if only the items behind the link can tell that it turns the page
    lone: Link | None = None  # the link, if neither its URL nor its markup speaks of pages
    guessed: bool = False  # no link leads there


class Pager(NamedTuple):
    turns: list[Turn]  # forward only
    targets: set[str]  # of all its links, which are therefore no filters


def pager_of(url: str, links: list[Link], number: int) -> Pager:
    """The pager among `links`, on page `number` of a listing."""
    numbered: dict[int, Turn] = {}
    forward: list[Turn] = []
    doubtful: list[Turn] = []
    targets: set[str] = set()
    for path, members in by_path([link for link in links if _may_turn(link)]).items():
        marked = _is_marked(path)
        numbers = {n: link for link in members if (n := _number(link)) is not None}
        numbers = numbers or _ranges(url, members)
        if numbers and (sure := _numbers_pages(url, numbers, marked, number)) is not None:
            targets.update(link.target for link in numbers.values() if sure)
            if sure:
                numbered |= {n: Turn(k.target, n, True) for n, k in numbers.items() if n > number}
            else:
                doubtful.append(Turn(numbers[number + 1].target, number + 1, False))
        values = not marked and len(members) > _PAGER_WORDS + len(numbers)
        for link in members:
            paged = _changes_page(url, link.target)
            if not (paged or link.place.rel) and (values or _is_spelled(link)):
                continue  # A brand may be called "Next".
            label = _label(link)
            rel = link.place.rel.split()
            if "next" in rel or _says_next(link, label) or (paged and words.MORE.fullmatch(label)):
                forward.append(Turn(link.target, None, True))
            elif "prev" in rel or words.PREVIOUS.fullmatch(label):
                doubtful.append(Turn(link.target, None, False))
            elif not (marked and paged and not _is_later(url, link.target)):
                if len(members) <= _PAGER_WORDS + len(numbers) and _may_be_next(url, link):
                    doubtful.append(
                        Turn(link.target, None, False, None if paged or marked else link)
                    )
                continue
            targets.add(link.target)
    # A manual's "next" leads to the next entry of its menu, which is a listing of its own.
    named = {k.target for k in links if k.target in targets and _is_named(k)}
    forward = [t for t in forward if t.url not in named or _changes_page(url, t.url)]
    targets -= {target for target in named if not _changes_page(url, target)}
    pages = [numbered[n] for n in sorted(numbered)]
    if number + 1 in numbered:
        return Pager(pages, targets)
    if forward or pages:
        return Pager(list(dict.fromkeys(forward + pages)), targets)
    # Some blogs call older posts "previous", and an unknown language may call them anything.
    unsure = [turn for turn in doubtful if turn.number or _is_later(url, turn.url)]
    return Pager(sorted(unsure, key=lambda turn: turn.lone is not None), targets)


def is_paged(url: str, pager: Pager) -> bool:
    """Whether a pager turns pages of a list, unlike the "next post" link of an item's page."""
    return any(turn.sure and (turn.number or _turns(url, turn.url)) for turn in pager.turns)


def counts_from_zero(url: str, later: str) -> bool:
    """Whether a later page is "page=1", which makes it the same query as the first."""
    return bool(_PAGE_ONE.search(later)) > bool(_PAGE_ONE.search(url))


def numbered(url: str, number: int) -> str:
    url = re.sub(r"(?<=[?&])page=\d*(?:&|$)", "", url).rstrip("?&")
    return f"{url}{'&' if '?' in url else '?'}page={number}"


def page_after(before: str, url: str) -> str | None:
    """Guess the page after `url` from how it differs from the one `before` it."""
    old, new = re.split(r"(\d+)", before), re.split(r"(\d+)", url)
    if len(old) == len(new):
        changed = [i for i in range(len(new)) if old[i] != new[i]]
        if len(changed) != 1 or not (new[changed[0]].isdigit() and len(new[changed[0]]) < 9):
            return None
        index, step = changed[0], int(new[changed[0]]) - int(old[changed[0]])
    else:
        added = [i for i in range(1, len(new), 2) if new[i] == "2" and new[i - 1][-1:] != "%"]
        if not added:
            return None
        index, step = added[-1], 1
    new[index] = str(int(new[index]) + step)
    return "".join(new) if int(new[index]) > 0 else None


def _is_marked(path: str) -> bool:
    return words.PAGER_MARKUP.search("/" + "/".join(path.split("/")[-_PAGER_STEPS:])) is not None


def _may_be_next(url: str, link: Link) -> bool:
    if link.anchor.number is not None or _number(link) is not None or link.place.flags & Flag.FORM:
        return False
    values = [value for _, value in _added(url, link.target)]
    return _changes_page(url, link.target) or (len(values) == 1 and not values[0].isalpha())


def _is_named(link: Link) -> bool:
    """Whether a link stands in a list under a name, and not as a part of a pager."""
    label = _label(link)
    if not label or link.place.rel or _is_marked(link.place.path) or "/li" not in link.place.path:
        return False
    words_of_pager = (words.NEXT, words.PREVIOUS, words.MORE)
    return not any(w.fullmatch(label) for w in words_of_pager) and (_number(link) or _YEAR) >= _YEAR


def _is_spelled(link: Link) -> bool:
    plain = link.anchor.text == _label(link) and not _is_marked(link.place.path)
    return plain and query_of(link.target).spells(link.anchor.text) and not _number(link)


def _may_turn(link: Link) -> bool:
    return len(link.anchor.text) <= _MAX_LABEL and not link.place.flags & Flag.SELECTED


def _label(link: Link) -> str:
    return link.anchor.text.strip(words.ARROWS) or link.anchor.title.strip(words.ARROWS)


def _says_next(link: Link, label: str) -> bool:
    if link.place.flags & Flag.FORM and not link.place.path.rpartition("/")[2].startswith("button"):
        return False
    if link.anchor.number is not None and link.anchor.label == link.anchor.text:
        return False  # A brand may be called "Next", but a pager shows no count beside it.
    if words.NEXT.fullmatch(label):
        return True
    arrow = words.FORWARD_ARROW.fullmatch(link.anchor.text.replace(" ", ""))
    return arrow is not None or (not label and link.place.path.endswith("next"))


def _number(link: Link) -> int | None:
    match = words.PAGE_NUMBER.fullmatch(link.anchor.text.strip("[] ").replace(",", ""))
    return int(match[1]) if match else None


def _ranges(url: str, links: list[Link]) -> dict[int, Link]:
    """Links such as "21-40" that turn the page, by the page's number."""
    matches = [(match, k) for k in links if (match := _RANGE.fullmatch(k.anchor.text))]
    spans = {int(m[1]): (int(m[2]), k) for m, k in matches if _turns(url, k.target)}
    if not spans:
        return {}
    size = math.gcd(*(first - 1 for first in spans), *[last for last, _ in spans.values()][:-1])
    fits = all(0 <= last - first < size for first, (last, _) in spans.items())
    return {(first - 1) // size + 1: link for first, (_, link) in spans.items()} if fits else {}


def _numbers_pages(url: str, numbers: dict[int, Link], marked: bool, number: int) -> bool | None:
    """True if numbered links are pages, None if they are not, and False if they may be."""
    later = {n: link for n, link in numbers.items() if n > 1}
    if 2 in later and counts_from_zero(url, later[2].target):
        return True
    if any(words.VIEWING.fullmatch(link.place.caption) for link in later.values()):
        return None
    if any(query_of(link.target) == query_of(url) for n, link in later.items() if n != number):
        return None  # page sizes
    paged = bool(later) and all(_changes_page(url, link.target) for link in later.values())
    near = any(abs(n - number) <= 1 for n in numbers)
    # The current page's number, which is no link, looks like the count of the link before it.
    uncounted = sum(k.anchor.number not in (None, n, number) for n, k in numbers.items()) == 0
    if (paged and (near or marked)) or (marked and near and uncounted):
        return True
    form = any(link.place.flags & Flag.FORM for link in numbers.values())
    return False if number + 1 in numbers and uncounted and not form else None


def _added(url: str, target: str) -> list[Token]:
    return sorted(query_of(target).tokens - query_of(url).tokens)


def _changes_page(url: str, target: str) -> bool:
    """Whether the target differs by something that is named like a page number or cursor."""
    own, other = query_of(url), query_of(target)
    if own.path != other.path and _PAGE_PATH.search(other.path):
        return True
    return any(words.PAGE_PARAMETER.fullmatch(name) for name, _ in _added(url, target))


def _turns(url: str, forward: str) -> bool:
    return _changes_page(url, forward) or counts_from_zero(url, forward)


def _is_later(url: str, target: str) -> bool:
    own, other = query_of(url), query_of(target)
    if own.path != other.path:
        before, after = _PAGE_PATH.search(own.path), _PAGE_PATH.search(other.path)
        return after is not None and int(after[1]) > (int(before[1]) if before else 1)
    added = _added(url, target)
    # A pager may also spell out defaults that the link to the first page left out.
    added = [token for token in added if words.PAGE_PARAMETER.fullmatch(token[0])] or added
    if len(added) != 1:
        return False
    name, value = added[0]
    old = dict(own.tokens).get(name, "0")
    return not (value.isdecimal() and old.isdecimal()) or (len(value), value) > (len(old), old)
