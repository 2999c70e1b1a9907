"""The form that the URLs of a list of items share, and the part of each that names its item."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from linkcrawl.analysis.facets.queries import PRESENTATION_PARAMETER, parameters
from linkcrawl.pipelines import urls

_ID_NAME = re.compile(r"id$|^(?:sku|pk|item|product|record|p)$", re.IGNORECASE)
_POSITION_NAME = re.compile(r"^(?:pos(?:ition)?|rank|index|idx|counter|n|i)$", re.IGNORECASE)
_SEGMENT_FORMS = (r"\d+", r"[^/]*[-_]\d+", r"\d+[-_][^/]*")
_TELLING_COUNT = 5
_CACHED_PATHS = 20_000
_ANY_SEGMENT = "[^/]+"
_SCRIPT = re.compile(r"(?:^|\.(?:php|aspx?|jsp|cgi|do|cfm|pl))$")


class Address(NamedTuple):
    path: str  # with the host, spelled as `page_key` does
    query: str


class Shape(NamedTuple):
    pattern: re.Pattern[str]  # for an address's path
    segment: int  # where the part that names the item begins, counted from the end
    id_name: str  # the parameter that names the item, where the path does not
    marked: bool  # something in it tells an item's URL from any other of the same length

    def fits(self, address: Address) -> bool:
        if self.id_name and self._id(address) is None:
            return False
        return self.pattern.fullmatch(address.path) is not None

    def key(self, address: Address) -> str:
        return f"{address.path}?{self._id(address)}" if self.id_name else address.path

    def tail(self, address: Address) -> str:
        """What stays of the URL when the item is reached through another category."""
        if self.id_name:
            return self._id(address) or ""
        return "/".join(address.path.split("/")[self.segment :])

    def url_pattern(self) -> str:
        """A regular expression for whole URLs of this shape."""
        query = rf"\?(?:.*&)?{re.escape(self.id_name)}=" if self.id_name else r"(?:\?|$)"
        path = self.pattern.pattern.replace("[^/]", "[^/?]")
        return rf"://{path}/?(?:index\.\w+)?{query}"

    def widened(self, other: Shape) -> Shape | None:
        """The shape that covers both, if they differ in one folder and keep something in common."""
        forms, others = _forms(self.pattern), _forms(other.pattern)
        if len(forms) != len(others) or self[1:3] != other[1:3]:
            return None
        differing = [i for i, form in enumerate(forms) if form != others[i]]
        if len(differing) != 1 or differing[0] == 0:
            return None
        forms[differing[0]] = _ANY_SEGMENT
        return Shape(
            re.compile("/".join(forms)), self.segment, self.id_name, _marked(forms, self.id_name)
        )

    def _id(self, address: Address) -> str | None:
        return dict(parameters(address.query)).get(self.id_name)


class Shapes:
    """The shapes of one site's items."""

    def __init__(self) -> None:
        self.all: list[Shape] = []
        self._by_path: dict[str, list[Shape]] = {}  # Filter links are many, but share a few paths.

    def of(self, url: str) -> Shape | None:
        address = address_of(url)
        if (shapes := self._by_path.get(address.path)) is None:
            if len(self._by_path) > _CACHED_PATHS:
                self._by_path.clear()
            shapes = [shape for shape in self.all if shape.pattern.fullmatch(address.path)]
            self._by_path[address.path] = shapes
        for shape in shapes:
            if not shape.id_name or shape.fits(address):
                return shape
        return None

    def learn(self, urls: Iterable[str]) -> bool:
        """Add shapes for the URLs that fit none, or widen one that differs only by a folder."""
        new = shapes_of([url for url in urls if self.of(url) is None])
        for shape in new:
            self._by_path.clear()
            wider = ((i, old.widened(shape)) for i, old in enumerate(self.all))
            index, widened = next((pair for pair in wider if pair[1]), (len(self.all), shape))
            self.all[index : index + 1] = [widened or shape]
        return bool(new)


@lru_cache(maxsize=20_000)
def address_of(url: str) -> Address:
    address, _, route = urls.page_key(url).partition("#")
    path, _, query = address.partition("?")
    path = without_referrer(path)
    return Address(f"{path}/{route.strip('!/')}" if route else path, query)


def without_referrer(path: str) -> str:
    """A last segment such as "ref=results_3" says where the link stood, not where it leads."""
    folder, _, last = path.rpartition("/")
    name, equals, _ = last.partition("=")
    return folder if equals and PRESENTATION_PARAMETER.fullmatch(name) else path


def shapes_of(targets: Iterable[str]) -> list[Shape]:
    """One shape for each length of path among the URLs, the commonest first."""
    by_length: dict[int, list[Address]] = defaultdict(list)
    for address in dict.fromkeys(map(address_of, targets)):
        by_length[address.path.count("/")].append(address)
    return [_shape(group) for group in sorted(by_length.values(), key=len, reverse=True)]


def _shape(addresses: list[Address]) -> Shape:
    id_name = _id_name(addresses)
    columns = [set(column) for column in zip(*(a.path.split("/") for a in addresses), strict=True)]
    varying = [index for index, column in enumerate(columns) if index and len(column) > 1]
    if not varying and not id_name:
        numbered = [i for i, column in enumerate(columns) if i and min(column).isdigit()]
        varying = numbered[-1:] or [len(columns) - 1]
    forms = [re.escape(min(columns[0])) if len(columns[0]) == 1 else _ANY_SEGMENT]
    for index, column in enumerate(columns[1:], start=1):
        fixed = index not in varying and not min(column).isdigit()
        forms.append(re.escape(min(column)) if fixed else _form(column))
    segment = (varying[-1] if varying else len(columns) - 1) - len(columns)
    if _is_numbered(columns[segment - 1] if len(columns) > 1 - segment else set(), addresses):
        segment -= 1
    return Shape(re.compile("/".join(forms)), segment, id_name, _marked(forms, id_name))


def _is_numbered(column: set[str], addresses: list[Address]) -> bool:
    """Whether a folder is each item's own number, after which namesakes have one name."""
    return len(column) == len(addresses) >= _TELLING_COUNT and all(map(str.isdigit, column))


def _forms(pattern: re.Pattern[str]) -> list[str]:
    return re.split(r"/(?!\])", pattern.pattern)


def _marked(forms: list[str], id_name: str) -> bool:
    return bool(id_name) or any(not form.startswith(_ANY_SEGMENT) for form in forms[1:])


def _form(values: set[str]) -> str:
    extensions = {match[0] if (match := re.search(r"\.[a-z]{3,4}$", v)) else "" for v in values}
    extension = extensions.pop() if len(extensions) == 1 else ""
    stems = [value.removesuffix(extension) for value in values]
    skeletons = {re.sub(r"\d+", r"\\d+", re.escape(stem)) for stem in stems}
    if len(skeletons) == 1 and len(stems) > 2:
        return skeletons.pop() + re.escape(extension)
    forms = (form for form in _SEGMENT_FORMS if all(re.fullmatch(form, stem) for stem in stems))
    return next(forms, _ANY_SEGMENT) + re.escape(extension)


def _id_name(addresses: list[Address]) -> str:
    paths = {address.path for address in addresses}
    if len(paths) > max(1, len(addresses) // 2):
        return ""
    spread = Counter(name for name, _ in {t for a in addresses for t in parameters(a.query)})
    if len(addresses) == 1:
        path = addresses[0].path
        named = [name for name in spread if _ID_NAME.search(name)]
        in_path = re.search(r"[\d-]", path.rpartition("/")[2]) and not _SCRIPT.search(path)
        return min(named) if named and not (in_path and "/" in path) else ""
    ranked = sorted(
        (name for name, count in spread.items() if count > 1),
        key=lambda name: (
            -spread[name],
            _POSITION_NAME.match(name) is not None,
            _ID_NAME.search(name) is None,
            name,
        ),
    )
    return ranked[0] if ranked else ""
