"""Crawl a site into an SQL link graph, find its items' attributes, and map its pages to records.

    with linkcrawl.Store("shop.db") as store:
        store.crawl(linkcrawl.CrawlOptions(spider="facets", urls=["https://shop.example/"]))
        frame = pandas.DataFrame(store.attributes().rows)

The names in `__all__` are the public interface. Each is imported when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from linkcrawl.addon import Addon
    from linkcrawl.analysis.mapping.options import MapOptions
    from linkcrawl.analysis.mapping.records import (
        Decisions,
        Records,
        RecordSource,
        read_decisions,
        read_start_urls,
    )
    from linkcrawl.api.attributes import Attributes
    from linkcrawl.api.inspecting import inspect
    from linkcrawl.api.matches import Explanation, Matches
    from linkcrawl.api.store import Store
    from linkcrawl.crawling import CrawlOptions
    from linkcrawl.crawling.page_items import page_item
    from linkcrawl.pipelines.errors import InputError, LinkcrawlError
    from linkcrawl.pipelines.results import AttributeRow, CoverageRow, MappingRow
    from linkcrawl.pipelines.storing import PageItem
    from linkcrawl.spiders.facets import FacetsSpider
    from linkcrawl.spiders.site import SiteSpider

__all__ = [
    "Addon",
    "AttributeRow",
    "Attributes",
    "CoverageRow",
    "CrawlOptions",
    "Decisions",
    "Explanation",
    "FacetsSpider",
    "InputError",
    "LinkcrawlError",
    "MapOptions",
    "MappingRow",
    "Matches",
    "PageItem",
    "RecordSource",
    "Records",
    "SiteSpider",
    "Store",
    "inspect",
    "page_item",
    "read_decisions",
    "read_start_urls",
]

_MODULES = {
    "linkcrawl.addon": ("Addon",),
    "linkcrawl.analysis.mapping.options": ("MapOptions",),
    "linkcrawl.analysis.mapping.records": (
        "Decisions",
        "Records",
        "RecordSource",
        "read_decisions",
        "read_start_urls",
    ),
    "linkcrawl.api.attributes": ("Attributes",),
    "linkcrawl.api.inspecting": ("inspect",),
    "linkcrawl.api.matches": ("Explanation", "Matches"),
    "linkcrawl.api.store": ("Store",),
    "linkcrawl.crawling": ("CrawlOptions",),
    "linkcrawl.crawling.page_items": ("page_item",),
    "linkcrawl.pipelines.errors": ("InputError", "LinkcrawlError"),
    "linkcrawl.pipelines.results": ("AttributeRow", "CoverageRow", "MappingRow"),
    "linkcrawl.pipelines.storing": ("PageItem",),
    "linkcrawl.spiders.facets": ("FacetsSpider",),
    "linkcrawl.spiders.site": ("SiteSpider",),
}

if not TYPE_CHECKING:  # A type checker would otherwise accept any misspelled name.

    def __getattr__(name):
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(module), name)
        raise AttributeError(f"module 'linkcrawl' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
