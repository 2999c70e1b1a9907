"""Give a URL to what only pressing reaches, so that the explorer takes it for any other listing.

Such a URL is never requested.

>>> Spot("https://example.org/hats").then(Choice("Colour", "Red")).url
'https://example.org/hats?press.Colour=Red'
"""

from __future__ import annotations

import re
from typing import Final, NamedTuple
from urllib.parse import quote, unquote

from linkcrawl.analysis.facets.plan import Choice
from linkcrawl.analysis.facets.queries import page_position

_PREFIX: Final = "press."
_FIRST: Final = re.compile(rf"[?&](?={re.escape(_PREFIX)})")
_PRIME: Final = "'"  # marks a filter's second level, and the second value of one label
_SEPARATOR: Final = re.compile(r"[%,|/']")  # A list of values would be split at these.


class Spot(NamedTuple):
    """A page, and the choices made on it."""

    page: str
    choices: tuple[Choice, ...] = ()

    @property
    def url(self) -> str:
        titles = [choice.title for choice in self.choices]
        pairs = (
            f"{_PREFIX}{_packed(title)}{_PRIME * titles[:index].count(title)}"
            f"={_packed(label)}{_PRIME * twin}"
            for index, (title, label, twin) in enumerate(self.choices)
        )
        joiner = "&" if "?" in self.page.rpartition("#")[2] else "?"
        return self.page + (joiner + "&".join(pairs) if self.choices else "")

    @property
    def parent(self) -> Spot:
        return Spot(self.page, self.choices[:-1])

    @property
    def in_words(self) -> str:
        """For a reader of the evidence, who can open the page and do the same."""
        said = (": ".join(filter(None, choice[:2])) for choice in self.choices)
        return f"{self.page}#pressed={quote(', '.join(said), safe=':,')}"

    def then(self, choice: Choice) -> Spot:
        return Spot(self.page, (*self.choices, choice))


def spot_of(url: str) -> Spot:
    page, *rest = _FIRST.split(url)
    pairs = (pair.partition("&")[0].removeprefix(_PREFIX).partition("=") for pair in rest)
    choices = (
        Choice(_unpacked(name), _unpacked(value), value.count(_PRIME)) for name, _, value in pairs
    )
    return Spot(page, tuple(choices))


def is_later_page(url: str) -> bool:
    """Whether a page number has been put after the choices."""
    _, *rest = _FIRST.split(url)
    return bool(rest) and page_position(f"?{rest[-1].partition('&')[2]}") is not None


def _packed(text: str) -> str:
    return quote(_SEPARATOR.sub(lambda match: quote(match[0], safe=""), text), safe="")


def _unpacked(text: str) -> str:
    return unquote(unquote(text.rstrip(_PRIME)))
