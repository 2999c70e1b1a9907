"""Name an attribute, and clean a value's label, from the links that lead to its listing."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from linkcrawl.analysis.facets import words
from linkcrawl.analysis.facets.listings.controls import Control, GroupKey
from linkcrawl.analysis.facets.listings.listing import Listing, Sighting
from linkcrawl.analysis.facets.lists import in_chrome
from linkcrawl.pipelines.items import Flag

CATEGORY = "Category"
_PREFIX = re.compile(
    r"(?:(?:filter|shop|browse|refine|narrow|search)(?: \w+)? )?by (?=\w)"
    r"|(?:(?:view|see|show|browse|shop) )?(?:all|our|list of) (?=\w)"
    r"|(?:choose|select|pick)(?: an?| the| your)? (?=\w)"
    r"|(?:most )?(?:popular|top|featured|related|trending) (?=\w+s$)",
    re.IGNORECASE,
)
_VERB = re.compile(r"^(?:view|see|show|browse|shop) ", re.IGNORECASE)
_SUFFIX = re.compile(r" (?:index|cloud|list|overview|a-z)$", re.IGNORECASE)
_BARE_COUNTS = (
    re.compile(r"(?P<label>.*?\S)(?:[:,]| [-–—·|×])? (?P<count>\d+)(?: [^\W\d]+)?"),
    re.compile(r"[(\[]?(?P<count>\d+)[)\]]? (?:[-–—·|×] )?(?P<label>\S.*)"),
)
_PARAMETER_NOISE = frozenset(
    "f fq filter filters facet facets selected exact iexact id ids in eq q query search p m v"
    " option attr attribute pa sim ssim".split()
)
_OPERATOR = re.compile(r"(?<=[^_])__(?:year|month|day|date|[gl]te?|range|isnull|\w*contains)$")
_PANEL = re.compile(r"side|filter|facet|widget|refine")
_TAGGED = re.compile(r"tagged(?: with| as)?", re.IGNORECASE)
_RELATIONS = ("category", "author", "tag")  # A category's link may say "tag" too.
_COUNT_SLACK = 0.1


class Name(NamedTuple):
    rank: int  # higher is more to be trusted
    text: str


_NONE, _BESIDE_ITEM, _MENU, _LIST, _INDEX = range(5)


def name_of(sighting: Sighting, index_name: str, labels: set[str]) -> Name:
    """The name that one link's surroundings give. `labels` are those of all the site's values."""
    control = sighting.control
    title = tidy_name(_less_operator(control))
    path = control.link.place.path
    if not control.added and title.casefold() in labels:
        title = ""  # the parent category
    namespace, colon, _ = control.query.segments[-1].partition(":")
    if colon and words.INDEX.fullmatch(namespace):
        return Name(_INDEX, tidy_name(namespace))
    if index_name and (control.query.is_under(sighting.source.query) or not in_chrome(path)):
        own = (
            "/tr" not in path
            and len(title) > 1
            and index_name.casefold().rstrip("s") not in title.casefold()
        )
        if not own or (words.INDEX.fullmatch(index_name) and not words.INDEX.fullmatch(title)):
            return Name(_INDEX, index_name)
    if not title:
        return Name(_NONE, "")
    if title.casefold().removesuffix("s") in control.query.segments[2:-1]:
        return Name(_LIST, title)  # as in /films/genre/drama
    # In a table of filters, each row starts with its filter's name.
    leads_row = "/tr" in path and control.link.card[:1] == (control.link.place.caption,)
    if re.search(r"(?:^|/)(?:article|tr)\b", path) and control.number is None and not leads_row:
        labelled = control.link.place.caption.endswith(":") or words.INDEX.fullmatch(title)
        if labelled or not control.added or _TAGGED.fullmatch(title):
            name = "Tags" if _TAGGED.fullmatch(title) else title if labelled else ""
            return Name(_BESIDE_ITEM if name else _NONE, name)
    if control.added or control.number is not None:
        return Name(_LIST, title)
    if in_chrome(path) and "aside" not in path and "side" not in path:
        named = words.INDEX.fullmatch(title) or "drop" in path or path.count("/li") > 1
        return Name(_MENU, title) if named else Name(_NONE, "")
    if words.INDEX.fullmatch(title) or _PANEL.search(path):
        return Name(_LIST, title)
    # Over a row of tiles stands a slogan more often than a name.
    slogan = control.link.place.flags & Flag.IMAGE or title.count(" ") > 1 or title[-1] in "?!."
    return Name(_NONE, "") if slogan else Name(_MENU, title)


def _less_operator(control: Control) -> str:
    """A title may say how its field is compared, as "Tags (array)" does of tags__arraycontains."""
    title = control.group.title
    match = re.fullmatch(r"(.*\S) ?\((\w+)\)", title)
    spelled = match and any(f"__{match[2]}" in name for name in control.group.parameters)
    return match[1] if match and spelled else title


def tidy_name(title: str) -> str:
    if match := _PREFIX.match(title):
        title = title[match.end() :]
    if words.INDEX.fullmatch(title):
        title = _VERB.sub("", _SUFFIX.sub("", title))
    title = re.sub(r"(?<=\w) (?:filter|facet)$", "", title, flags=re.IGNORECASE)
    if re.fullmatch("sub-?categor(?:y|ies)", title, re.IGNORECASE):
        return CATEGORY
    return title[:1].upper() + title[1:]


def less_hash(label: str) -> str:
    """A theme may print a sign before each tag."""
    return re.sub(r"^# ?(?=\w)", "", label)


def fallback_name(control: Control) -> str:
    """A plain name from the URL, for a list that has no title."""
    if control.added:
        name, value = min(control.added)
        field = value.partition(":")[0] if ":" in value else name
        parts = re.findall(r"[^\W\d_]+", _OPERATOR.sub("", field.lower()))
        text = " ".join(part for part in parts if part not in _PARAMETER_NOISE)
        if text in ("c", "cat", "cpath", "path"):
            return CATEGORY
        spoken = len(text) > 2 and re.search("[aeiouy]", text) and not re.search(r"\d", field)
        return text.capitalize() if spoken else "Filter"
    pieces = (part for s in control.query.segments[1:-1] for part in re.split("[-_]", s))
    folders = [part for part in pieces if words.INDEX.fullmatch(part)]
    folders = folders or [name for name in _RELATIONS if name in control.link.place.rel][:1]
    if not folders and words.DATE_PATH.search(control.query.path):
        return "Date"
    if not folders or folders[-1].lower().startswith(("categor", "collection")):
        return CATEGORY
    return folders[-1].capitalize().removesuffix("s") if folders[-1] != "series" else "Series"


class Labels:
    """Decides, for each group of links, whether its numbers are counts.

    They are if they equal the sizes of the listings, so "4 cylinders" keeps its number.
    """

    def __init__(self, listings: Iterable[Listing], catalogue: int) -> None:
        self._catalogue = catalogue
        self._agree: dict[tuple[GroupKey, int], list[bool]] = defaultdict(list)
        for listing in listings:
            real = listing.twin or listing
            sizes = (real.size, len(real.items), real.shown or 0)
            for control, _ in listing.sightings:
                if real.whole and real.items:
                    self._agree[control.group, -1].append(_is_count(control.number, sizes[:2]))
                    for form, pattern in enumerate(_BARE_COUNTS):
                        match = pattern.fullmatch(control.label) if control.number is None else None
                        number = int(match["count"][:12]) if match else None
                        self._agree[control.group, form].append(number in sizes and number != 0)

    def of(self, control: Control) -> str:
        label = self._less_count(control)
        spelled = any("#" in part for part in (*control.query.segments, *chain(*control.added)))
        return label if spelled else less_hash(label)

    def _less_count(self, control: Control) -> str:
        anchor = control.link.anchor
        if control.number is not None:
            agree = self._agree[control.group, -1]
            bracketed = anchor.text.endswith((")", "]")) and control.number <= self._catalogue
            beside = anchor.text == anchor.label and not anchor.text.endswith((")", "]"))
            if not agree or any(agree) or bracketed or beside:
                return control.label
            return anchor.text
        for form, pattern in enumerate(_BARE_COUNTS):
            agree = self._agree[control.group, form]
            if 2 * sum(agree) > len(agree) and (match := pattern.fullmatch(control.label)):
                return match["label"]
        return control.label


def _is_count(number: int | None, sizes: tuple[int, ...]) -> bool:
    return number is not None and any(abs(number - size) <= _COUNT_SLACK * size for size in sizes)
