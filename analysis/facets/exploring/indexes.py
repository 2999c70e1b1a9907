"""Signs that a page without items is an index of listings, such as a list of tags."""

from __future__ import annotations

from linkcrawl.analysis.facets import words
from linkcrawl.analysis.facets.listings.controls import Control
from linkcrawl.analysis.facets.listings.listing import Listing
from linkcrawl.analysis.facets.lists import in_chrome
from linkcrawl.pipelines.items import Flag


def is_aside(page: Listing, group: list[Control]) -> bool:
    """Whether a list on a page of the site's menus shows no sign of being an index.

    Such lists are of help pages or tools, and some of those list items too: "Recently changed".
    """
    links = [sighting.control for sighting in page.sightings]
    first = group[0]
    if not links or in_chrome(first.link.place.path) or first.link.place.flags & Flag.FORM:
        return bool(links) and first.number is None and not words.INDEX.fullmatch(first.label)
    in_content = not in_chrome(links[0].link.place.path)
    called = any(c.more or words.INDEX.fullmatch(c.label) for c in links)
    apart = first.query.is_under(page.query) or first.family != links[0].family
    shown = first.number is not None or first.link.place.flags & Flag.IMAGE
    return not (in_content or called or apart or shown)


def is_empty(listing: Listing) -> bool:
    """Whether a page without items is a filter's empty result, and not an index."""
    control, source = listing.sightings[0]
    filters = control.query.path == source.query.path and not words.INDEX.fullmatch(control.label)
    in_menu = in_chrome(control.link.place.path) and not control.group.title
    return filters and not (listing.items or (in_menu and control.number is None))
