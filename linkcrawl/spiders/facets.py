"""scrapy crawl facets -a url=URL [-a items=REGEX -a strategy=full ...]"""

from __future__ import annotations

from linkcrawl.crawling.frontiers.base import Frontier
from linkcrawl.crawling.run import CrawlRun
from linkcrawl.pipelines.items import Page
from linkcrawl.pipelines.storing import Visit
from linkcrawl.spiders.base import GraphSpider


class FacetsSpider(GraphSpider):
    """A site's listings and filters: as the guided plan asks, or every link and form option."""

    name = kind = "facets"

    def open_frontier(self, run: CrawlRun) -> Frontier:
        if not run.options.guided:
            return super().open_frontier(run)
        # Imported late, so that other crawls start without the analysis and its libraries.
        from linkcrawl.crawling.frontiers.guided import GuidedFrontier

        run.open()
        return GuidedFrontier(run)

    def follow_links(self, visit: Visit, page: Page) -> None:
        if not self.run.options.guided:
            super().follow_links(visit, page)
