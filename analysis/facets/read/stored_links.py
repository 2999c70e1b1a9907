"""Read a page of a format 1 store, which kept its links with their context but no markup."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from functools import lru_cache
from itertools import groupby
from typing import Final

from linkcrawl.analysis.facets.read import words
from linkcrawl.analysis.facets.read.card_lists import RECORD_LIKE, Looks, is_promotion, score_of
from linkcrawl.analysis.facets.read.cards import REFRAIN, url_kind
from linkcrawl.analysis.facets.read.labels import MAX_LABEL, label_of
from linkcrawl.analysis.facets.read.markup import Markup
from linkcrawl.analysis.facets.read.outline import Zone, step_of
from linkcrawl.analysis.facets.read.places import flattened
from linkcrawl.analysis.facets.read.product.amounts import find_money
from linkcrawl.analysis.facets.read.runs import Run
from linkcrawl.analysis.facets.read.titles import tidy
from linkcrawl.analysis.facets.read.view import Card, CardList, Control, How
from linkcrawl.extract.captions import is_divider
from linkcrawl.pipelines.items import Flag, Link, Page

_CHROME_DEPTH: Final = 3  # Deeper down, a header is that of a post or a box.


def read_links(page: Page) -> Markup:
    links = [link for link in page.links() if not link.place.flags & Flag.ACTS]
    shown = [link for link in links if not link.place.flags & Flag.HEAD]
    lists = _lists(page, shown)
    prominent = [cards for cards in lists if cards.score >= RECORD_LIKE]
    subjects = {(card.url, cards.place) for cards in prominent for card in cards.cards}
    cards = {k.card for k in shown if (k.target, _place(k)) in subjects} - {()}
    heads = (k.target for k in links if k.place.flags & Flag.HEAD and k.place.rel == "next")
    return Markup(tuple(lists), _runs(page, shown, cards), next(heads, None))


def _lists(page: Page, links: list[Link]) -> list[CardList]:
    repeats = Counter(
        key[:2] for key in {(k.target, k.place.path, k.card) for k in links if k.card}
    )
    pictured = {link.target for link in links if link.place.flags & Flag.IMAGE}
    by_place: dict[object, dict[object, Link]] = defaultdict(dict)
    firsts: dict[tuple[str, ...], Link] = {}
    for link in links:
        usable = not (link.place.flags & (Flag.FORM | Flag.SCRIPTED) or _zone(link) & Zone.CHROME)
        if usable and repeats[link.target, link.place.path] < REFRAIN:
            first = firsts.setdefault(link.card, link) if link.card else link
            beside = first.place.path == link.place.path and first.target != link.target
            column = beside and url_kind(first.target) != url_kind(link.target)
            by_place[link.place.path, column].setdefault((link.target, link.place.heading), link)
    runs = sorted(
        by_place.values(), key=lambda run: -sum(bool(k.anchor.label) for k in run.values())
    )
    lists: list[CardList] = []
    seen: set[object] = set()
    for run in runs:
        subjects = {(link.target, link.card) for link in run.values()}
        if not (subjects <= seen and all(card for _, card in subjects)):
            lists += _sections(page, list(run.values()), pictured)
        seen |= subjects
    order = {(link.target, _place(link)): index for index, link in enumerate(reversed(links))}
    return sorted(lists, key=lambda cards: -order[cards.cards[0].url, cards.place])


def _sections(page: Page, links: list[Link], pictured: set[str]) -> list[CardList]:
    cards = {link.target: _card(link) for link in links}
    looks = Looks(
        *(
            sum(signs) / len(links)
            for signs in (
                (card.price is not None for card in cards.values()),
                (link.target in pictured for link in links),
                (bool(link.place.flags & Flag.IN_HEADING) or _is_titled(link) for link in links),
                (len(link.card) > 1 for link in links),
                (label_of(k.anchor).count is not None and len(k.card) <= 3 for k in links),
            )
        )
    )
    place, zone = _place(links[0]), _zone(links[0])
    in_rows = re.search(r"> (?:article|tr)\b", place) is not None
    score = score_of(list(cards), looks, page.url, in_rows=in_rows, zone=zone)
    lists = []
    for title, run in groupby(
        links, lambda k: k.place.section if _is_titled(k) else k.place.heading
    ):
        urls = [link.target for link in run]
        members = tuple(cards[url] for url in urls)
        lists.append(CardList(place, tidy(title), members, score, is_promotion(title, page.title)))
    return lists


def _card(link: Link) -> Card:
    whole = len(link.card) > 1 and link.anchor.text.startswith(f"{link.card[0]} ")
    name = link.place.heading if _is_titled(link) else link.card[0] if whole else link.anchor.text
    beside = " ".join(text for text in link.card if text != name)
    price = min((money.amount for money in find_money(beside)), default=None)
    sponsored = any(map(words.SPONSORED.fullmatch, link.card))
    return Card(link.target, name, price, marks=frozenset(link.card), sponsored=sponsored)


def _is_titled(link: Link) -> bool:
    """Whether a link such as "View details" stands under the heading of its own card."""
    own = link.place.heading in link.card[:3] and not link.place.flags & Flag.IN_HEADING
    return own and (link.anchor.text in link.card[2:] or not link.anchor.text)


def _runs(page: Page, links: list[Link], cards: set[tuple[str, ...]]) -> list[Run]:
    runs: dict[tuple[str, str, bool], Run] = {}
    above: list[tuple[str, str]] = []  # the open entries of a tree of nested lists
    for link in links:
        entry = _entry(link.place.path)
        while above and not entry.startswith(f"{above[-1][0]}/"):
            above.pop()
        control = _control(link, above[-1][1] if above else None)
        above += [(entry, link.target)] if entry else []
        in_card = link.card in cards
        key = (_title(page, link, in_card), flattened(_place(link)), in_card)
        if len(control.label) <= MAX_LABEL:
            runs.setdefault(key, Run(*key[:2], _zone(link), [], in_card)).controls.append(control)
    return list(runs.values())


def _control(link: Link, parent: str | None) -> Control:
    flags, label = link.place.flags, label_of(link.anchor)
    scripted = flags & Flag.SCRIPTED
    return Control(
        *label[:3],
        How.SCRIPT if scripted else How.FORM if flags & Flag.FORM else How.LINK,
        () if scripted else (link.target,),
        selected=bool(flags & Flag.SELECTED),
        parent=parent,
        heading=link.card[0] if link.card and link.card[0] != label.text else "",
        hint=label.hint,
        pictured=bool(flags & Flag.IMAGE),
        rel=link.place.rel + " .next" * link.place.path.endswith("next"),
    )


def _title(page: Page, link: Link, in_card: bool) -> str:
    caption, heading, section = link.place.caption, link.place.heading, link.place.section
    titles = [caption.partition(": ")[0] if caption != heading else caption * (not in_card)]
    titles += [] if in_card else [heading, section if is_divider(heading) else ""]
    named = (title for title in map(tidy, titles) if title and not is_divider(title))
    own = page.heading if page.heading.partition(" ")[0] in page.title else ""
    return next((t for t in named if t != own and not words.NO_NAME.fullmatch(t)), "")


def _place(link: Link) -> str:
    return f"body > {link.place.path.replace('/', ' > ')}"


def _zone(link: Link) -> int:
    return _zone_at(link.place.path)


@lru_cache(maxsize=4096)
def _zone_at(path: str) -> int:
    zone, own = 0, 0  # `own` are the zones that a post or a box has for itself
    for depth, step in enumerate(path.split("/")):
        tag, _, name = step.partition(".")
        own |= Zone.CHROME if depth >= _CHROME_DEPTH or tag == "article" else 0
        zone |= step_of(tag, name, "", "", "").zone & ~own
    return zone


@lru_cache(maxsize=4096)
def _entry(path: str) -> str:
    """A link's path down to its innermost list entry, with no classes inside the outermost list."""
    outside, *inside = re.split(r"(?=/li\b)", path, maxsplit=1)
    tags = re.sub(r"\.[^/]*", "", "".join(inside))
    return outside + tags[: tags.rfind("/li/") + 3] if "/li/" in tags else ""
