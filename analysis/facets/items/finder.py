"""Tell the links to items from all others, on any page of the site."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container

from linkcrawl.analysis.facets import words
from linkcrawl.analysis.facets.item_rule import ItemRule
from linkcrawl.analysis.facets.items.identity import Register, name_of
from linkcrawl.analysis.facets.items.shapes import Shape, address_of, shapes_of
from linkcrawl.analysis.facets.items.survey import (
    SAME_TEMPLATE,
    Survey,
    is_product,
    template_distance,
)
from linkcrawl.analysis.facets.listings.pager import is_paged, pager_of
from linkcrawl.analysis.facets.lists import (
    akin,
    by_path,
    followable,
    has_own_title,
    in_chrome,
    names_an_index,
    priced,
    record_score,
    same_card,
    without_refrains,
)
from linkcrawl.analysis.facets.plan import Plan, fetch
from linkcrawl.analysis.facets.queries import Query, query_of
from linkcrawl.pipelines.items import Flag, Link, Page
from linkcrawl.pipelines.urls import Scope

MAX_SAMPLES = 20  # item pages fetched only to recognise items
_RECORD_LIKE = 3.0  # the `record_score` that earns an unknown list a sample
_LONG_LIST = 8  # On a page with a pager, a longer list earns one too.
_SAME_LIST = 0.8
_MAX_SHAPES = 200
_CACHED_PATHS = 20_000


class ItemFinder:
    """A link leads to an item if both its place in the template and its URL's shape are items'.

    Where only one of them is known, or neither but the list has prices, one target is fetched
    and compared with the item pages seen so far.
    """

    def __init__(self, scope: Scope, rule: ItemRule) -> None:
        self._scope = scope
        self._rule = rule
        self._places: dict[str, bool] = {}
        self._refused: set[tuple[str, Shape]] = set()
        self._plain_lists: set[tuple[object, ...]] = set()
        self._shapes_by_path: dict[str, list[Shape]] = {}
        self._examples: list[Page] = []
        self._example_lists: list[dict[str, set[str]]] = []  # the targets at each place
        self._listings: list[Page] = []
        self._priced = False  # the items' cards show prices
        self.shapes: list[Shape] = []
        self.register = Register()
        # Set once a start page has listed the items. Other tables of the site then hold others.
        self.closed = False

    def survey(self, starts: list[Page]) -> Plan[None]:
        if self._rule.pattern:
            return
        best = yield from Survey(self._scope, self._rule).run(starts)
        if best is not None:
            self._listings.append(best.page)
            self._places[best.path] = True
            self._priced = priced(best.links)
            self.shapes = shapes_of(link.target for link in best.links)
            for link, page in best.samples:
                self._learn(link, page)

    def split(self, page: Page) -> Plan[tuple[list[tuple[int, Link]], list[Link]]]:
        """A page's links to items, each with its item's number, and its other links."""
        links = followable(page, self._scope)
        tiles: set[str] = set()
        candidates = without_refrains([k for k in links if not k.place.flags & Flag.HEAD])
        for path, members in by_path(candidates).items():
            if self._rule.pattern:
                yield from self._learn_shapes(
                    [k for k in members if self._rule.matches_url(k.target)]
                )
            elif self.shapes and self._places.get(path) is not False:
                yield from self._judge(page, path, members)
                if self._places.get(path) and (yield from self._are_tiles(members)):
                    tiles.update(link.target for link in members)
        items, others = [], []
        eligible = set(map(id, candidates))
        for link in links:
            if self._rule.pattern:
                listed = self._rule.matches_url(link.target)
            else:
                listed = self._places.get(link.place.path, False) and link.target not in tiles
            shape = self.shape_of(link)
            if shape is not None and listed and id(link) in eligible:
                items.append((self.register.number(link, shape), link))
            elif shape is None or not self.register.knows(address_of(link.target), shape):
                others.append(link)
        return _under_sections(items), others

    def unknown_links(self, page: Page, known: Container[Query]) -> list[Link]:
        """The links of an item's page that lead neither to items nor to `known` listings."""
        return [
            link
            for link in followable(page, self._scope)
            if query_of(link.target) not in known
            and not (
                (shape := self.shape_of(link))
                and self.register.knows(address_of(link.target), shape)
            )
        ]

    @property
    def has_pattern(self) -> bool:
        return bool(self._rule.pattern)

    def shape_of(self, link: Link) -> Shape | None:
        address = address_of(link.target)
        # Filter links are many, but they share a few paths.
        if (shapes := self._shapes_by_path.get(address.path)) is None:
            if len(self._shapes_by_path) > _CACHED_PATHS:
                self._shapes_by_path.clear()
            shapes = [shape for shape in self.shapes if shape.pattern.fullmatch(address.path)]
            self._shapes_by_path[address.path] = shapes
        for shape in shapes:
            if not shape.id_name or shape.fits(address):
                return shape
        return None

    def is_item_page(self, page: Page) -> bool:
        if self._rule.given:
            return self._rule.matches_page(page)
        if not self._examples or not page.template:
            return False
        if page.canonical and self.register.spells_an_item(page.canonical):
            return True
        if all(map(is_product, self._examples)):
            return is_product(page)
        if self._is_paged(page) and not any(map(self._is_paged, self._examples)):
            return False
        if self._lists_items(page) and not any(map(self._lists_items, self._examples)):
            return False
        to_item = min(template_distance(page, example) for example in self._examples)
        to_listing = min(template_distance(page, listing) for listing in self._listings)
        return to_item < to_listing and (to_item <= SAME_TEMPLATE or 2 * to_item <= to_listing)

    def _lists_items(self, page: Page) -> bool:
        """Whether a page has items in the place where they were first found."""
        place = next(iter(self._places), None)
        return any(link.place.path == place and self.shape_of(link) for link in page.links())

    def _is_full_of_items(self, page: Page) -> bool:
        return not self.is_item_page(page) and any(
            self._places.get(link.place.path) for link in page.links()
        )

    def _is_paged(self, page: Page) -> bool:
        return is_paged(page.url, pager_of(page.url, followable(page, self._scope), 1))

    def _judge(self, page: Page, path: str, links: list[Link]) -> Plan[None]:
        if path not in self._places and (
            self._is_everywhere(path, links) or self._is_own_view(page, links)
        ):
            self._places[path] = False
            return
        strange = [link for link in links if self.shape_of(link) is None]
        kin = path in self._places or any(
            akin(path, known) or same_card(path, known) for known, ok in self._places.items() if ok
        )
        if (
            2 * len(strange) <= len(links) or len(links) - len(strange) > 2
        ) and path not in self._places:
            fitting = [link for link in links if self.shape_of(link) is not None]
            verdict = yield from self._holds_items(page, fitting, kin)
            if verdict is not None:
                self._places[path] = verdict
        if not strange or not (kin or self._looks_like_items(page, strange)):
            return
        own = query_of(page.url).path
        strange = [k for k in strange if not (k.place.flags & Flag.FORM or names_an_index(k))]
        strange = [k for k in strange if query_of(k.target).path != own]
        for shape in shapes_of(link.target for link in strange):
            members = [link for link in strange if shape.fits(address_of(link.target))]
            if (path, shape) in self._refused or not members:
                continue
            # A card's other links, such as its tags, may share the place of its item's link.
            beside = len(members) < len(links) and not self._mostly_known(members, shape)
            cards = {link.card for link in links if link.card and link not in members}
            if beside and all(link.card in cards for link in members):
                self._refused.add((path, shape))
            elif (yield from self._is_item_shape(page, members, shape, kin)):
                self._places[path] = True
            else:
                self._refused.add((path, shape))

    def _are_tiles(self, links: list[Link]) -> Plan[bool]:
        """Whether cards without prices, in a shop with flat URLs, are those of categories."""
        shape = self.shape_of(links[0])
        if not (self._priced and links[0].card) or shape is None or shape.marked:
            return False
        if any(priced([link]) for link in links) or self._mostly_known(links, shape):
            return False
        sample = yield from self._sample(links[0])
        return sample is not None and not self.is_item_page(sample)

    def _is_everywhere(self, path: str, links: list[Link]) -> bool:
        """Whether the items' own pages have this same list, as they do a sidebar's."""
        targets = {link.target for link in links}
        return len(self._examples) > 1 < len(targets) and all(
            len(targets & lists.get(path, set())) >= _SAME_LIST * len(targets)
            for lists in self._example_lists
        )

    def _is_own_view(self, page: Page, links: list[Link]) -> bool:
        """Whether these are a form's options that only sort or filter the page itself."""
        own = address_of(page.url).path
        return all(k.place.flags & Flag.FORM and address_of(k.target).path == own for k in links)

    def _looks_like_items(self, page: Page, links: list[Link]) -> bool:
        if (len(links) < 2 and not priced(links)) or in_chrome(links[0].place.path):
            return False
        key = (links[0].place.path, len(links), links[0].anchor.label, links[-1].anchor.label)
        if key not in self._plain_lists and record_score(page, links) >= _RECORD_LIKE:
            return True
        self._plain_lists.add(key)
        return False

    def _holds_items(self, page: Page, links: list[Link], kin: bool) -> Plan[bool | None]:
        """Judge a new place whose URLs look like items'. None leaves the question open."""
        shape = self.shape_of(links[0])
        assert shape is not None
        # Brands may have the items' cards and URLs too, but not their prices.
        if self._mostly_known(links, shape) or (kin and (shape.marked or priced(links))):
            return True
        if not (kin or shape.marked) and record_score(page, links) < _RECORD_LIKE:
            if in_chrome(links[0].place.path):
                return False
            long = len({link.target for link in links}) > _LONG_LIST
            if not (long and pager_of(page.url, followable(page, self._scope), 1).turns):
                return None
        sample = yield from self._sample(links[0])
        if sample is None or not self._examples:
            return kin or (shape.marked and not in_chrome(links[0].place.path))
        if kin and not (self._is_paged(sample) or self._is_full_of_items(sample)):
            return True
        return self._learn(links[0], sample) if self.is_item_page(sample) else False

    def _is_item_shape(self, page: Page, links: list[Link], shape: Shape, kin: bool) -> Plan[bool]:
        # The price in an item's card says nothing of its other links, such as its brand's.
        listed = (link for link in page.links() if self._places.get(link.place.path))
        taken = {link.card for link in listed if self.shape_of(link)}
        own_cards = any(link.card not in taken for link in links)
        familiar = self._mostly_known(links, shape) or (own_cards and priced(links))
        if (self.closed and not familiar) or len(self.shapes) >= _MAX_SHAPES:
            return False
        if not shape.id_name and "/" not in address_of(links[0].target).path:
            return False
        # A few samples show how canonical links treat the new form. More would show nothing new.
        enough = familiar and len(self._examples) >= MAX_SAMPLES // 3
        sample = None if enough else (yield from self._sample(links[0]))
        if sample is not None and self._examples and not self.is_item_page(sample):
            # Item pages vary, so priced cards in the items' own place need only lead to no listing.
            in_place = self._places.get(links[0].place.path) and priced(links)
            if self._rule.given or not in_place or self._is_paged(sample):
                return False
        if sample is not None and not (familiar or self._rule.given or is_product(sample)):
            # Where all pages share a template, that a page is like an item's proves little.
            named = name_of(links[0]).strip(".… ")[:20] in f"{sample.title}\n{sample.text}"
            known = sample.canonical and self.register.spells_an_item(sample.canonical)
            distinct = template_distance(sample, page) > SAME_TEMPLATE and any(
                template_distance(sample, example) <= SAME_TEMPLATE // 3
                for example in self._examples
            )
            if not (named and (kin or known or distinct or self._is_paged(page))):
                return False
        if sample is None and not familiar and len(self._examples) < MAX_SAMPLES:
            return False
        self._add_shape(shape, links)
        if sample is not None:
            self._learn(links[0], sample)
        return True

    def _learn_shapes(self, links: list[Link]) -> Plan[None]:
        strange = [link for link in links if self.shape_of(link) is None]
        for shape in shapes_of(link.target for link in strange):
            members = [link for link in strange if shape.fits(address_of(link.target))]
            self._add_shape(shape, members)
            if len(self._examples) < MAX_SAMPLES // 3 and members:
                sample = yield from self._sample(members[0])
                if sample is not None:
                    self._learn(members[0], sample)

    def _add_shape(self, shape: Shape, links: list[Link]) -> None:
        """Add a shape, or widen one that differs from it only by a category in the path."""
        self._shapes_by_path.clear()
        for index, old in enumerate(self.shapes):
            wider = old.widened(shape)
            if (
                wider is not None
                and links
                and (wider.marked or priced(links) or self._rule.pattern)
            ):
                self.shapes[index] = wider
                return
        self.shapes.append(shape)

    def _mostly_known(self, links: list[Link], shape: Shape) -> bool:
        return 2 * sum(self.register.knows(address_of(k.target), shape) for k in links) > len(links)

    def _sample(self, link: Link) -> Plan[Page | None]:
        return (yield from fetch(link.target)) if len(self._examples) < MAX_SAMPLES else None

    def _learn(self, link: Link, page: Page) -> bool:
        self._examples.append(page)
        lists = by_path(list(page.links())).items()
        self._example_lists.append({path: {k.target for k in links} for path, links in lists})
        if (shape := self.shape_of(link)) is not None:
            self.register.learn(link, shape, page)
        return True


def _under_sections(items: list[tuple[int, Link]]) -> list[tuple[int, Link]]:
    """A card's own title says nothing of the list that the card is in. The heading over it does."""
    if not any(has_own_title(link) for _, link in items):
        return items
    headed = Counter(heading for heading, _ in {(k.place.heading, item) for item, k in items})
    cards = Counter(card for card, _ in {(link.card, item) for item, link in items})
    placed = []
    for item, link in items:
        place = link.place
        # A short list and its heading may be taken for one card.
        alone = headed[place.heading] == 1 or cards[link.card] == 1
        if alone and has_own_title(link) and not words.PROMOTION.search(place.heading):
            link = link._replace(place=place._replace(heading=place.section, caption=""))
        placed.append((item, link))
    return placed
