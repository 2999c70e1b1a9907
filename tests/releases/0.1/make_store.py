"""How store.db.gz and expected.json.gz were made. Run it with the Python of release 0.1.

The practice sites are reached through a proxy on loopback, so that their URLs have no port.
"""

import gzip
import json
import os
import tempfile
from dataclasses import asdict
from pathlib import Path
from urllib.parse import urlsplit

import linkcrawl
from linkcrawl.demo.department import Department
from linkcrawl.demo.server import Request, serve
from linkcrawl.demo.shop import Shop, ShopOptions

SHOP, DEPARTMENT = Shop(ShopOptions(items=24, filters=2)), Department(people=6, strangers=20)


class Resolver:
    async def resolve(self, host, port, family):
        return [{"host": "127.0.0.1"}]

    async def close(self):
        pass


def proxy(request):
    site = SHOP if request.base == "http://shop.test" else DEPARTMENT
    return site(Request(urlsplit(request.path).path, request.query, request.base, request.headers))


def options(spider, url, **others):
    settings = {"LINKCRAWL_RESOLVER": Resolver}
    return linkcrawl.CrawlOptions(spider=spider, urls=[url], delay=0, settings=settings, **others)


if __name__ == "__main__":
    here, folder = Path(__file__).parent, Path(tempfile.mkdtemp())
    DEPARTMENT.write_records(folder / "people.csv")
    with serve(proxy) as os.environ["http_proxy"], linkcrawl.Store(folder / "store.db") as store:
        store.crawl(options("facets", f"http://shop.test{SHOP.start_path}"))
        attributes = store.attributes().rows
        store.crawl(options("site", "http://cs.test/"))
        matches = store.map(linkcrawl.RecordSource(folder / "people.csv", column="name")).rows
        store.crawl(options("site", "http://cs.test/", depth=3, max_pages=4))
        expected = {
            "crawls": list(map(asdict, store.crawls())),
            "attributes": [row._asdict() for row in attributes],
            "matches": [row._asdict() for row in matches],
        }
    (here / "store.db.gz").write_bytes(gzip.compress((folder / "store.db").read_bytes()))
    (here / "expected.json.gz").write_bytes(gzip.compress(json.dumps(expected).encode()))
