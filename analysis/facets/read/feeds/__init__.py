"""Readers of the product feeds that shop platforms document. Only this folder names a platform.

Each module has `find(markup, url)`, which gives a `Feed` if a page shows the platform's signs.
"""

from __future__ import annotations

from linkcrawl.analysis.facets.read.feeds import shopify, woocommerce
from linkcrawl.analysis.facets.read.feeds.feed import Feed


def feed_of(markup: str, url: str) -> Feed | None:
    return shopify.find(markup, url) or woocommerce.find(markup, url)
