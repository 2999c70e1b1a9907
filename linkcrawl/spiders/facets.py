"""scrapy crawl facets -a url=URL [-a items=REGEX -a strategy=full ...]"""

from __future__ import annotations

from linkcrawl.crawling.frontiers.base import Frontier
from linkcrawl.pipelines.items import Page
from linkcrawl.pipelines.storing import Visit
from linkcrawl.spiders.base import GraphSpider


class FacetsSpider(GraphSpider):
    """A site's listings and filters: as the guided plan asks, or every link and form option."""

    name = "facets"

    def open_frontier(self) -> Frontier:
        if not self.run.options.guided:
            return super().open_frontier()
        # Imported late, so that other crawls start without the analysis and its libraries.
        from linkcrawl.crawling.frontiers.guided import GuidedFrontier

        self.run.open()
        return GuidedFrontier(self.run)

    def follow_links(self, visit: Visit, page: Page) -> None:
        if not self.run.options.guided:
            super().follow_links(visit, page)
