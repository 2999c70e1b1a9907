"""Labels for links that say more or less than their value, as its own page's heading confirms."""

from __future__ import annotations

import re

from linkcrawl.analysis.facets import words
from linkcrawl.analysis.facets.listings.listing import Listing, Sighting
from linkcrawl.analysis.facets.results.naming import tidy_name
from linkcrawl.pipelines.items import Flag

_ALL_OF = re.compile(
    r"(?:(?:show|view|see|shop|browse) )?(?:all|everything in) (.+)", re.IGNORECASE
)
_VIEW = re.compile(r"(?:view|see|shop|browse) (.+)", re.IGNORECASE)


def shortened(listing: Listing, sighting: Sighting) -> Sighting:
    """A tile's link may say all of the tile, or "View" and its title. The title is the value."""
    control, source = sighting
    is_tile = control.link.card and control.link.place.flags & (Flag.IMAGE | Flag.IN_HEADING)
    first = control.link.card[0] if is_tile and control.link.card[0] != control.group.title else ""
    if control.label.startswith(f"{first} ") and first == listing.heading.partition("\n")[0] != "":
        return Sighting(control._replace(label=first), source)
    viewed = _VIEW.fullmatch(control.label)
    if viewed and viewed[1] == control.link.place.heading and is_headed(listing, viewed[1]):
        return Sighting(control._replace(label=viewed[1]), source)
    return sighting


def by_headings(listing: Listing) -> list[Sighting]:
    """A link such as "View all" stands for the words after it, or for the heading over it."""
    found = []
    for control, source in listing.sightings:
        rest = _ALL_OF.fullmatch(control.label)
        for title in (rest[1] if rest else "", control.link.place.heading):
            own = title in listing.heading and title not in source.heading.partition("\n")[2]
            if own and title and listing.proven and not control.added:
                group = control.group._replace(title="")
                found.append(Sighting(control._replace(label=title, group=group), source))
                break
    return found


def spelled_out(listing: Listing, sighting: Sighting) -> Sighting:
    """A "View all" in the menu "Women" stands for Women, if the page behind it is headed so."""
    control = sighting.control
    spelled = control.label.casefold() == control.query.segments[-1].casefold() != "all"
    if control.added or spelled or not words.EVERYTHING.fullmatch(control.label):
        return sighting
    heading = listing.heading.partition("\n")[0]
    index = heading if words.INDEX.fullmatch(heading) else ""
    for label in map(tidy_name, (control.group.title, index)):
        if label and is_headed(listing, label.removesuffix("s"), whole=False):
            return sighting._replace(control=control._replace(label=label, more=False))
    return sighting


def is_headed(listing: Listing, label: str, *, whole: bool = True) -> bool:
    """Whether a listing's heading or title has the label, or with `whole` off a word's start."""
    end = r"(?![a-z\d])" if whole else ""
    return re.search(rf"(?<![a-z\d]){re.escape(label)}{end}", listing.heading, re.I) is not None
