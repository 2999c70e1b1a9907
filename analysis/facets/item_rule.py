"""The user's own word on which pages are items."""

from __future__ import annotations

import re
from dataclasses import dataclass

from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.items import Page


@dataclass(frozen=True)
class ItemRule:
    """A URL pattern, a text that only item pages hold, or a CSS selector. At most one is given."""

    pattern: str | None = None
    text: str | None = None
    css: str | None = None  # the extractor tests it while crawling, and sets `Page.marked`

    def __post_init__(self) -> None:
        if sum(bool(part) for part in (self.pattern, self.text, self.css)) > 1:
            raise InputError("Give only one of --items, --item-text and --item-css.")
        try:
            re.compile(self.pattern or "")
        except re.error as error:
            raise InputError(
                f"--items {self.pattern!r} is not a valid regular expression: {error}."
            ) from None

    @property
    def given(self) -> bool:
        return bool(self.pattern or self.text or self.css)

    def matches_url(self, url: str) -> bool:
        return bool(self.pattern and re.search(self.pattern, url))

    def matches_page(self, page: Page) -> bool:
        if self.text:
            return _folded(self.text) in _folded(page.text)
        return page.marked if self.css else self.matches_url(page.url)


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())
