"""A store of format 1 kept each page's links and no markup. It must give the same values."""

from dataclasses import replace

import pytest

from linkcrawl.analysis.facets.item_rule import ItemRule
from linkcrawl.analysis.facets.job import find_attributes
from tests.facets.teas import Teas, values_in
from tests.support.guided import BASE, guided_pages
from tests.support.stores import stored


class Posts(Teas):
    def cards(self, teas):
        link = '<a href="/tea/{0}">Tea {0}</a>'
        return "".join(
            f"<article><header><h2>{link.format(n)}</h2></header></article>" for n in teas
        )

    def listing(self, asked):
        page = super().listing(asked)
        return replace(page, body=page.body.replace(b"<div class=grid>", b""))


@pytest.mark.parametrize("shop", [Teas(), Posts()], ids=["tiles", "posts"])
def test_links_alone_give_the_values(tmp_path, shop):
    pages = [replace(page, body=b"") for page in guided_pages(shop, f"{BASE}/")]
    reader = stored(tmp_path, pages, start=f"{BASE}/", kind="facets")
    outcome = find_attributes(reader, rule=ItemRule(), item_pages=False)
    assert values_in(outcome.rows) == shop.truth()
