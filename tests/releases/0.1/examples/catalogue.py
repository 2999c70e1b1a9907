"""Crawl a shop, and print how many items have each value of each filter. Needs pandas.

python examples/catalogue.py https://shop.example/
"""

import sys

import pandas

import linkcrawl

with linkcrawl.Store("shop.db") as store:
    store.crawl(linkcrawl.CrawlOptions(spider="facets", urls=[sys.argv[1]], skip_item_pages=True))
    found = store.attributes()

frame = pandas.DataFrame(found.rows)
print(frame.groupby(["attribute", "value"]).size().to_string())

print(f"\nWhat the filters say of {found.rows[0].url}")
for row in found.explain(found.rows[0].url):
    print(f"  {row.attribute} = {row.value}: {row.evidence}")
