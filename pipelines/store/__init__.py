"""The edge store: the only code that knows the schema."""

from linkcrawl.pipelines.store.crawls import Crawl, CrawlState
from linkcrawl.pipelines.store.errors import CrawlBusyError, StoreError
from linkcrawl.pipelines.store.graph import Graph
from linkcrawl.pipelines.store.reader import Reader
from linkcrawl.pipelines.store.store import Store
from linkcrawl.pipelines.store.writer import Writer

__all__ = [
    "Crawl",
    "CrawlBusyError",
    "CrawlState",
    "Graph",
    "Reader",
    "Store",
    "StoreError",
    "Writer",
]
