"""Name the attribute of each value, from the titles around the controls that lead to it."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import Final, NamedTuple

from linkcrawl.analysis.facets.explore.ledger import FLAT, Listing, Route
from linkcrawl.analysis.facets.infer.tree import Tree
from linkcrawl.analysis.facets.label.wording import CATEGORY, from_url, stem_of, tidy_name
from linkcrawl.analysis.facets.read import words
from linkcrawl.analysis.facets.read.view import Hint, Role


class Source(IntEnum):
    """Where a name was found. A higher one is more to be trusted."""

    NOWHERE = 0
    CARD = 1
    MENU = 2
    LIST = 3
    INDEX = 4


class Name(NamedTuple):
    source: Source
    text: str


_NO_NAME: Final = Name(Source.NOWHERE, "")


def names_of(
    routes: Mapping[Listing, Sequence[Route]], tree: Tree, taken: set[str]
) -> dict[Listing, str]:
    """`taken` are words that name no attribute: the values' labels, and the site's own name."""
    best = {
        listing: max((_name(route, listing, tree, taken) for route in ways), key=_trust)
        for listing, ways in routes.items()
    }
    families: dict[tuple[str, ...], Counter[Name]] = defaultdict(Counter)
    for listing, name in best.items():
        if name.text and (family := routes[listing][0].family) != FLAT:
            families[family][name] += 1
    names = {x: _agreed(name, families[routes[x][0].family]) for x, name in best.items()}
    for listing in tree.downward():
        parent = tree.parents[listing]
        if listing not in names or parent not in names or routes[listing][0].refines:
            continue
        if not names[listing] or (names[parent] and _is_category(names[listing])):
            names[listing] = names[parent] or from_url(routes[parent][0])
    return _one_spelling({x: _plain(name, routes[x][0]) for x, name in names.items()})


def index_name(page: Listing, tree: Tree) -> str:
    """The name that an index gives its listings: the text of the link to it, or its heading."""
    for index in tree.line(page.extends or page):
        if index not in tree.indexes:
            break
        labels = [r.control.label for r in index.routes if r.control.hint is not Hint.EVERYTHING]
        labels += [index.heading] if words.INDEX.fullmatch(index.heading) else []
        for label in sorted(labels, key=lambda label: not words.INDEX.fullmatch(label)):
            name = tidy_name(label)
            if len(name) > 1 and (words.INDEX.fullmatch(name) or not words.NO_NAME.fullmatch(name)):
                return "" if words.CONTENTS.fullmatch(name) else name
    return ""


def _trust(name: Name) -> tuple[Source, bool]:
    return name.source, words.INDEX.fullmatch(name.text) is not None


def _name(route: Route, listing: Listing, tree: Tree, taken: set[str]) -> Name:
    title = tidy_name(_less_owner(_less_operator(route), taken))
    if title.casefold() in taken and not route.filters:
        title = ""  # the parent category
    namespace, colon, _ = route.query.segments[-1].partition(":")
    if colon and words.INDEX.fullmatch(namespace):
        return Name(Source.INDEX, tidy_name(namespace))
    if indexed := _by_index(route, listing, tree, title):
        return Name(Source.INDEX, indexed)
    return Name(source, title) if title and (source := _source_of(route, title)) else _NO_NAME


def _by_index(route: Route, listing: Listing, tree: Tree, title: str) -> str:
    # An index shows the site's menus and sidebars too.
    is_its_own = all(r.source is route.source or not r.group.title for r in listing.routes)
    on_index = route.query.is_under(route.source.query) or (
        is_its_own and not route.group.role.is_menu
    )
    nested = route.control.parent is not None and listing in tree.parents
    name = index_name(tree.parents[listing] if nested else route.source, tree)
    if not name or not (on_index or nested):
        return ""
    has_own = len(title) > 1 and stem_of(name) not in title.casefold()
    outranks = words.INDEX.fullmatch(name) and not words.INDEX.fullmatch(title)
    return name if outranks or not has_own else ""


def _source_of(route: Route, title: str) -> Source:
    role, control = route.group.role, route.control
    if role is not Role.CARDS and stem_of(title) in map(stem_of, route.query.segments[1:-1]):
        return Source.LIST  # as in /films/genre/drama
    if role is Role.TAGS:
        return Source.CARD
    if role is Role.FILTER or control.count is not None:
        return Source.LIST
    if words.INDEX.fullmatch(title):
        return Source.MENU if role.is_menu else Source.LIST
    # Over a menu's column or a row of tiles stands more often a department or a slogan.
    is_slogan = control.pictured or title.count(" ") > 1 or title[-1] in "?!."
    return Source.NOWHERE if role.is_menu or role is Role.CARDS or is_slogan else Source.MENU


def _agreed(name: Name, kin: Counter[Name]) -> str:
    """A weakly named link takes the one name that the links of its family have."""
    top = max((other.source for other in kin), default=Source.NOWHERE)
    rivals = {stem_of(other.text): other.text for other in kin if other.source == top}
    if len(rivals) == 1 and name.source < min(top, Source.LIST):
        return next(iter(rivals.values()))
    return name.text


def _plain(name: str, route: Route) -> str:
    """Some shops call their categories collections, in a menu that is no filter of them."""
    is_category = stem_of(name) == "collection" and not route.added
    return from_url(route) if not name else CATEGORY if is_category else name


def _one_spelling(names: dict[Listing, str]) -> dict[Listing, str]:
    """A menu's "Brands" and a filter's "Brand" are one attribute."""
    usual: dict[str, str] = {}
    for name, _ in Counter(names.values()).most_common():
        usual.setdefault(stem_of(name), name)
    return {listing: usual[stem_of(name)] for listing, name in names.items()}


def _is_category(name: str) -> bool:
    return name == CATEGORY or re.search("[ck]at[eé]gor", name, re.IGNORECASE) is not None


def _less_operator(route: Route) -> str:
    """A title may say how its field is compared, as "Tags (array)" does of tags__arraycontains."""
    title = route.group.title
    match = re.fullmatch(r"(.*\S) ?\((\w+)\)", title)
    spelled = match and any(f"__{match[2]}" in name for name, _ in route.added)
    return match[1] if match and spelled else title


def _less_owner(title: str, taken: set[str]) -> str:
    """A title may say whose list it is, as "Brands for Men" does."""
    match = re.fullmatch(r"(\S+) \w{2,3} (.+)", title)
    is_owned = match and words.INDEX.fullmatch(match[1]) and match[2].casefold() in taken
    return match[1] if match and is_owned else title
