"""Learn how an item's link is rewritten into its canonical URL, from a few item pages."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Final

from linkcrawl.analysis.facets.profile.shapes import address_of, without_referrer
from linkcrawl.pipelines import urls

# The canonical URL in pieces. Each is the name of a part of the link if flagged, or else text.
Rewrite = tuple[tuple[bool, str], ...]

_LEAF: Final = re.compile(r"((?:\d+[-_]){0,3})(.*?)(?:\.([a-z]{3,4}))?")
_NUMBER: Final = re.compile(r"\d+")


@lru_cache(maxsize=4096)
def parts_of(url: str) -> dict[str, str]:
    """The parts of a link that a canonical URL may keep: its folders, name, numbers and values."""
    _, _, path, query, _ = urls.split(url)
    *folders, leaf = without_referrer(path.rstrip("/")).split("/")
    match = _LEAF.fullmatch(leaf)
    assert match is not None
    parts = {"name": match[2], "extension": match[3]}
    if match[1]:
        parts |= {f"number {i}": n for i, n in enumerate(_NUMBER.findall(match[1]))}
    parts |= {f"folder {i}": folder for i, folder in enumerate(reversed(folders[1:]))}
    if query:
        parts |= {f"?{n}": value for n, _, value in (p.partition("=") for p in query.split("&"))}
    return {name: value for name, value in parts.items() if value}


def form_of(url: str) -> tuple[str, ...]:
    """Links of one form are rewritten alike."""
    return tuple([name for name in parts_of(url) if name[0] != "?"])


class Rewrites:
    """A rewrite is trusted for a form of link until a sample contradicts it."""

    def __init__(self) -> None:
        self._samples: dict[tuple[str, ...], list[tuple[str, str]]] = {}
        self._rewrites: dict[tuple[str, ...], Rewrite | None] = {}
        self.declared = False  # some item page has named its URL
        self.moves = False  # some item's own path is not that of the link to it

    def learn(self, linked: str, own: str, *, declared: bool) -> None:
        self.declared |= declared
        self.moves |= _is_moved(linked, own)
        samples = self._samples.setdefault(form_of(linked), [])
        samples.append((linked, own))
        if declared or own != linked:
            options = [rewrite for sample in samples for rewrite in _rewrites(*sample)]
            fitting = (r for r in options if all(_applied(r, link) == url for link, url in samples))
            self._rewrites[form_of(linked)] = next(fitting, None)

    def needs_sample(self, url: str) -> bool:
        """One sample shows that a form is kept. A second must confirm that it is changed."""
        samples = self._samples.get(form_of(url), [])
        return len(samples) < 1 + any(_is_moved(*sample) for sample in samples)

    def canonical(self, url: str) -> str | None:
        rewrite = self._rewrites.get(form_of(url)) if self._rewrites else None
        return _applied(rewrite, url) if rewrite and "#" not in url else None


def _is_moved(linked: str, own: str) -> bool:
    return address_of(linked).path != address_of(own).path


def _rewrites(linked: str, own: str) -> list[Rewrite]:
    """The ways to spell `own` from the parts of `linked`. Equal parts leave more than one."""
    parts = parts_of(linked)
    origin = own[: own.index("/", 8)]
    values = "|".join(map(re.escape, sorted(set(parts.values()), key=len, reverse=True)))
    pieces = re.split(rf"(?<![^\W_])({values})(?![^\W_])", own[len(origin) :]) if parts else []
    found = []
    for order in (list(parts), list(reversed(parts))):
        rewrite, unused = [(False, origin)], list(order)
        for index, piece in enumerate(pieces):
            names = [name for name in (*unused, *order) if index % 2 and parts[name] == piece]
            unused = [name for name in unused if name not in names[:1]]
            rewrite.append((True, names[0]) if names else (False, piece))
        if any(is_part for is_part, _ in rewrite):
            found.append(tuple(rewrite))
    return found


def _applied(rewrite: Rewrite, url: str) -> str | None:
    parts = parts_of(url)
    if any(is_part and text not in parts for is_part, text in rewrite):
        return None
    return "".join(parts[text] if is_part else text for is_part, text in rewrite)
