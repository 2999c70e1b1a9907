"""scrapy crawl site -a url=URL [-a depth=4 ...]"""

from linkcrawl.spiders.base import GraphSpider


class SiteSpider(GraphSpider):
    """A whole site, breadth first, for mapping its pages to records."""

    name = kind = "site"
