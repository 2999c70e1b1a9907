"""Tell a listing's results from the promotion boxes around them."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from linkcrawl.analysis.facets import words
from linkcrawl.analysis.facets.lists import akin, main_heading, same_card
from linkcrawl.pipelines.items import Flag, Link, Page

_MAX_LEAD_ITEMS = 2  # that a template sets apart at the top of the first page


@dataclass
class Gathered:
    """The items on the pages of one listing, by the region of the template that they stand in."""

    items: dict[str, dict[int, None]] = field(default_factory=lambda: defaultdict(dict))
    pages: Counter[str] = field(default_factory=Counter)
    titled: set[str] = field(default_factory=set)
    page_count: int = 0

    def largest(self) -> str | None:
        return max(self.items, key=lambda region: len(self.items[region]), default=None)


class Regions:
    """Learns, site-wide, which regions hold results.

    The region that grows as pages turn, or with the query, holds results. Another counts only if
    it proves itself: the site's count includes it, or it is a first page's lead item that the
    list then omits.
    """

    def __init__(self) -> None:
        self.main: set[str] = set()
        self._side: set[str] = set()
        self._sizes: dict[str, int] = {}  # of the first listing that each region led
        self._twins: dict[str, str] = {}  # a card's other links -> its first
        self._side_titles: set[str] = set()
        self._seen_titles: dict[tuple[str, str], str] = {}  # of two lists in one place -> a page

    def of_page(self, page: Page, items: list[tuple[int, Link]]) -> dict[str, dict[int, Link]]:
        pairs = Counter(
            (first.place.path, second.place.path)
            for (item, first), (other, second) in pairwise(items)
            if item == other and first.place.path != second.place.path
        )
        links = Counter(path for _, path in {(item, k.place.path) for item, k in items})
        for (path, twin), count in pairs.items():
            together = path.split("/")[:-3] == twin.split("/")[: max(0, path.count("/") - 2)]
            # One post may just happen to mention the next.
            usual = 2 * count >= max(links[path], links[twin])
            if usual and (count > 1 or together) and twin not in self._twins.values():
                self._twins.setdefault(twin, self._twins.get(path, path))
        regions: dict[str, list[tuple[int, Link]]] = defaultdict(list)
        previous, opening = (-1, ""), None
        for item, link in items:
            region = self._twins.get(link.place.path, link.place.path)
            # A box may end with the item that the results begin with.
            if (item, region) != previous or (opening and _opens_again(opening, link)):
                opening = link
                if not self._promotes(page, link, region):
                    regions[region].append((item, link))
            previous = (item, region)
        return {region: self._less_boxes(page, members) for region, members in regions.items()}

    def gather(self, gathered: Gathered, page: Page, regions: dict[str, dict[int, Link]]) -> int:
        """Add a page's items, and say how many results are new."""
        gathered.page_count += 1
        new: dict[str, int] = {}
        for region, members in regions.items():
            known = gathered.items[region]
            new[region] = sum(item not in known for item in members)
            known.update(dict.fromkeys(members))
            gathered.pages[region] += 1
            if next(iter(members.values())).place.heading not in ("", page.heading):
                gathered.titled.add(region)
        return new.get(self.lead(gathered) or "", 0)

    def lead(self, gathered: Gathered) -> str | None:
        known = [region for region in gathered.items if region in self.main]
        others = [region for region in gathered.items if region not in self._side]
        return max(known or others, key=lambda region: len(gathered.items[region]), default=None)

    def results(self, gathered: Gathered, shown: int | None) -> tuple[list[int], bool]:
        """A listing's results, and whether their region is known to hold results."""
        lead = self.lead(gathered)
        if lead is None:
            return [], False
        results = dict(gathered.items[lead])
        # A box of teasers is as long on every page, whatever it holds.
        varies = self._sizes.setdefault(lead, len(results)) != len(results)
        if (
            gathered.pages[lead] > 1
            or varies
            or (len(results) == shown and len(gathered.items) == 1)
        ):
            self.main.add(lead)
        for region, items in gathered.items.items():
            if region == lead:
                continue
            leads_in = (
                gathered.pages[lead] > 1 == gathered.pages[region]
                and len(items) <= _MAX_LEAD_ITEMS
                and region not in gathered.titled
                and region == next(iter(gathered.items))
                and results.keys().isdisjoint(items)
            )
            counted = len(results) != shown == len(results.keys() | items) and (
                region not in self._side and region not in gathered.titled
            )
            if leads_in or counted:
                self.main.add(region)
                self._side.discard(region)
            apart = region in gathered.titled and lead not in gathered.titled
            if region in self.main or (akin(region, lead) and not apart):
                results.update(items)
            elif lead in self.main:
                self._side.add(region)
        return list(results), any(lead == known or akin(lead, known) for known in self.main)

    def _promotes(self, page: Page, link: Link, region: str) -> bool:
        heading, caption = link.place.heading, link.place.caption
        if heading in self._side_titles and heading not in page.title:
            return True
        if region in self.main and not any(same_card(region, side) for side in self._side):
            titles = [heading]
        else:
            titles = [heading, caption if caption not in link.card[1:] else ""]
        # A card of one text, beside a link with a text of its own, is its list's title.
        carded = len(link.card) > 1 or link.place.flags & Flag.IMAGE
        own = (main_heading(page), link.anchor.text, *(link.card[:1] if carded else ()))
        return any(title not in own and _is_promotion(title, page) for title in titles if title)

    def _less_boxes(self, page: Page, members: list[tuple[int, Link]]) -> dict[int, Link]:
        """Drop a box that has the results' own markup, and differs only by its heading."""
        sections: dict[str, dict[int, Link]] = defaultdict(dict)
        everything: dict[int, Link] = {}
        for item, link in members:
            sections[link.place.heading].setdefault(item, link)
            everything.setdefault(item, link)
        if len(sections) != 2 or all(map(str.isdigit, sections)):  # two years of an archive
            return everything
        box, results = sorted(
            sections, key=lambda t: (t == main_heading(page) != "", len(sections[t]))
        )
        pair = (box, "" if results == page.heading else results)
        if len(sections[box]) < 2 or self._seen_titles.setdefault(pair, page.url) == page.url:
            return everything
        self._side_titles.add(box)
        return sections[results]


def _opens_again(opening: Link, link: Link) -> bool:
    """Whether a link begins a second card of the same item, in the next list."""
    heading = link.place.heading
    moved = heading != opening.place.heading and heading not in (*link.card[:3], link.anchor.text)
    return moved and (link.place.path, link.anchor) == (opening.place.path, opening.anchor)


def _is_promotion(title: str, page: Page) -> bool:
    """A category may be called "Featured" too, but then its page is."""
    said = words.PROMOTION.search(title) if len(title) < 60 else None
    return said is not None and said[0].casefold() not in page.title.casefold()
