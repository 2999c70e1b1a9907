"""The options of the mapping job. Light to import, so that `--help` can name their values."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Final

from linkcrawl.pipelines.errors import InputError

METHODS: Final = ("combined", "paper", "adjacent")
PATH_KINDS: Final = ("loopless", "shortest")
NAME_KINDS: Final = ("auto", "person", "title", "organisation", "product", "text")
EVIDENCE_KINDS: Final = ("anchors", "paths", "cards", "images", "page", "url", "keys", "context")

DEFAULT_K: Final = 10  # the paper's choice
DEFAULT_LAMBDA: Final = 1.0  # the paper's choice: always take the closest record
DEFAULT_MIN_CONFIDENCE: Final = 0.5  # match when that is more likely right than wrong


@dataclass(frozen=True, slots=True)
class MapOptions:
    """How to map. URLs are spelled as `linkcrawl.pipelines.urls.normalise` spells them."""

    method: str = "combined"
    k: int = DEFAULT_K
    paths: str = "loopless"
    max_distance: float = DEFAULT_LAMBDA  # λ, for the two baseline methods
    kind: str = "auto"
    min_confidence: float = DEFAULT_MIN_CONFIDENCE
    many: bool = False  # several pages may share a record
    destinations: tuple[str, ...] | None = None
    destination_pattern: str | None = None  # a regular expression, searched for in URLs
    accepted: tuple[tuple[str, str], ...] = ()  # (URL, record id)
    rejected: tuple[tuple[str, str], ...] = ()  # an empty id rejects every record for the page
    without: tuple[str, ...] = ()  # kinds of evidence to leave out, to measure what they add
    cache_dir: Path | None = None  # where record indexes are kept; None keeps none
    on_site: bool = False  # match no page beyond the crawl's own sites
    site_labels: tuple[tuple[str, str], ...] = ()  # (start URL, what the site column calls it)

    def __post_init__(self) -> None:
        _one_of("--method", self.method, METHODS)
        _one_of("--paths", self.paths, PATH_KINDS)
        _one_of("--kind", self.kind, NAME_KINDS)
        for kind in self.without:
            _one_of("A kind of evidence", kind, EVIDENCE_KINDS)
        if self.on_site and self.method != "combined":
            raise InputError("--on-site is for the default method.")
        if self.k < 1:
            raise InputError(f"-k must be at least 1, not {self.k}.")
        _share("--lambda", self.max_distance)
        _share("--min-confidence", self.min_confidence)
        try:
            re.compile(self.destination_pattern or "")
        except re.error as error:
            raise InputError(
                f"--destination-pattern {self.destination_pattern!r} is not a valid regular "
                f"expression: {error}."
            ) from None


def _one_of(option: str, value: str, allowed: tuple[str, ...]) -> None:
    if value not in allowed:
        raise InputError(f"{option} must be one of {', '.join(allowed)}, not {value!r}.")


def _share(option: str, value: float) -> None:
    if not 0 <= value <= 1:
        raise InputError(f"{option} must be between 0 and 1, not {value}.")
