"""Scrapy's hooks work as its manual says, with robots.txt still obeyed and the store filled."""

import ast
import csv
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest
from scrapy import Request
from scrapy.exceptions import DropItem, IgnoreRequest
from scrapy.http import HtmlResponse, TextResponse

import linkcrawl
from linkcrawl.demo.server import Response, serve
from linkcrawl.pipelines.errors import InputError, LinkcrawlError
from linkcrawl.pipelines.store import Store
from tests.support.crawls import Web, crawl, dead_address, linking, read
from tests.support.proxies import Proxy

CHECKOUT = Path(__file__).parents[2]
ROBOTS = "User-agent: *\nDisallow: /secret"
PAGES = {"/", "/a", "/b"}


@pytest.fixture
def site():
    pages = {
        "/robots.txt": Response.text(ROBOTS),
        "/": "<title>Home</title>" + linking("/a", "/secret"),
        "/a": linking("/b", text="thé"),
        "/old": Response.redirect("/a"),
    }
    with serve(web := Web(pages, "<p>End")) as web.base:
        yield web
    assert "/secret" not in web.asked


def scrapy(db, *arguments, path=""):
    environment = os.environ | {"LINKCRAWL_STORE": str(db), "PYTHONPATH": str(path)}
    command = [sys.executable, "-m", "scrapy", *arguments]
    done = subprocess.run(command, cwd=CHECKOUT, env=environment, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stderr
    return done.stdout


def test_a_downloader_middleware_reads_text_and_sets_cookies(db, site):
    texts = []

    class Mine:
        def process_request(self, request):
            request.cookies = {"consent": "no"}

        def process_response(self, request, response):
            texts.append(response.text)
            return response

    assert crawl(db, site.base, settings={"DOWNLOADER_MIDDLEWARES": {Mine: 543}}).fetched == PAGES
    assert {request.headers["cookie"] for request in site.requests} == {"consent=no"}
    assert ROBOTS in texts and any("thé" in text for text in texts)


def test_a_middleware_chooses_a_proxy(db, site):
    class Mine:
        def process_request(self, request):
            request.meta["proxy"] = address

    with serve(proxy := Proxy(site)) as address, dead_address() as start:
        assert crawl(db, start, settings={"DOWNLOADER_MIDDLEWARES": {Mine: 350}}).fetched == PAGES
    assert proxy.paths == ["/robots.txt", "/", "/a", "/b"]


def test_a_pipeline_sees_each_page_once_and_its_changes_are_stored(db, site):
    seen = []

    class Mine:
        def process_item(self, item):
            seen.append(item.url.removeprefix(site.base))
            item.title = item.title.upper()
            return item

    assert crawl(db, site.base, settings={"ITEM_PIPELINES": {Mine: 100}}).fetched == PAGES
    assert seen == site.asked == ["/", "/a", "/b"]
    with Store.open(db) as store:
        assert next(store.view("pages", store.crawl(), ["title"])) == ("HOME",)


class DropsItem:
    def process_item(self, item):
        if item.url.endswith("/a"):
            raise DropItem("unwanted")
        return item


class ReplacesItem:
    def process_item(self, item):
        return {"url": item.url} if item.url.endswith("/a") else item


class SwallowsItem:
    async def process_spider_output(self, response, result):
        async for item in result:
            if not response.url.endswith("/a"):
                yield item


class IgnoresRequest:
    def process_request(self, request):
        if request.url.endswith("/a"):
            raise IgnoreRequest


@pytest.mark.parametrize(
    ("setting", "component"),
    [
        ("ITEM_PIPELINES", DropsItem),
        ("ITEM_PIPELINES", ReplacesItem),
        ("SPIDER_MIDDLEWARES", SwallowsItem),
        ("DOWNLOADER_MIDDLEWARES", IgnoresRequest),
    ],
)
def test_a_page_that_a_component_keeps_from_the_store_is_counted(db, site, setting, component):
    settings = {setting: {component: 200}}
    stored = crawl(db, site.base, settings=settings)
    assert (stored.fetched, stored.stats["skipped"]) == ({"/"}, {"dropped": 1, "robots.txt": 1})
    with pytest.raises(LinkcrawlError, match=r"Nothing was fetched.*dropped \(by a"):
        crawl(db, f"{site.base}/a", settings=settings)


def test_the_cache_answers_a_second_crawl(db, site, tmp_path):
    settings = {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": str(tmp_path / "cache")}
    first = crawl(db, site.base, cookies=["login=s3cret"], settings=settings)
    site.requests.clear()
    second = crawl(db, site.base, settings=settings)
    assert (second.graph, second.stats["requests"], site.requests) == (first.graph, 0, [])
    files = [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]
    assert files and not any(b"s3cret" in path.read_bytes() for path in files)


def test_another_handler_keeps_the_delay_the_user_agent_and_the_guard(db, dns, loopback_is_public):
    sent = []

    class Handler:
        lazy = False

        async def download_request(self, request):
            sent.append((request, time.monotonic()))
            page = linking("/a", "/secret", "http://inner.shop.test/")
            if request.url.endswith("robots.txt"):
                return TextResponse(request.url, body=ROBOTS.encode())
            return HtmlResponse(request.url, 200, {"Content-Type": "text/html"}, page.encode())

        async def close(self):
            pass

    settings = dns | {"DOWNLOAD_HANDLERS": {"http": Handler}, "AUTOTHROTTLE_ENABLED": False}
    stored = crawl(db, "http://shop.test/", delay=0.2, settings=settings)
    assert stored.fetched == {"/", "/a"}
    assert stored.stats["skipped"] == {"robots.txt": 1, "private address": 1}
    assert sent[-1][1] - sent[0][1] >= 0.39
    assert {request.headers["User-Agent"].split()[0] for request, _ in sent} == {b"linkcrawl"}


def test_any_request_is_paced_guarded_and_held_to_robots_txt(db, site, dns, loopback_is_public):
    """Such as a POST to a search service on another host."""
    outcomes, port = {}, site.base.rpartition(":")[2]

    class Search:
        def __init__(self, crawler):
            self.crawler = crawler

        from_crawler = classmethod(lambda cls, crawler: cls(crawler))

        async def process_item(self, item):
            for url in "search.test:{}/query", "search.test:{}/secret", "inner.test:{}/query":
                request = Request(f"http://{url.format(port)}", method="POST", body="{}")
                try:
                    outcomes[url] = (await self.crawler.engine.download_async(request)).status
                except IgnoreRequest as refusal:
                    outcomes[url] = refusal.reason
            return item

    settings = dns | {"ITEM_PIPELINES": {Search: 1}, "AUTOTHROTTLE_ENABLED": False}
    stored = crawl(db, site.base, depth=0, delay=0.2, settings=settings)
    assert list(outcomes.values()) == [200, "robots.txt", "private address"]
    assert (site.requests[-1].method, stored.stats["requests"]) == ("POST", 4)
    assert site.times[-1] - site.times[-2] >= 0.1


def test_scrapy_crawl_writes_a_feed_through_a_plug_in_that_needs_twisted(db, site, tmp_path):
    middlewares = {"rotating_proxies.middlewares.RotatingProxyMiddleware": 610}
    with serve(one := Proxy(site)) as a, serve(two := Proxy(site)) as b, dead_address() as start:
        scrapy(
            db,
            *("crawl", "site", "-a", f"url={start}", "-a", "delay=0", "-O", tmp_path / "out.jsonl"),
            *("-s", f"DOWNLOADER_MIDDLEWARES={json.dumps(middlewares)}"),
            *("-s", f"ROTATING_PROXY_LIST={a},{b}"),
        )
    assert sorted(one.paths + two.paths) == ["/", "/a", "/b", "/robots.txt"]
    assert read(db).fetched == PAGES
    home, *others = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert (home["url"], home["title"], len(others)) == (f"{start}/", "Home", 2)
    assert home["links"][0] == {"url": f"{start}/a", "text": "to /a", "heading": ""}


def test_every_feed_format_holds_the_item(db, site, tmp_path):
    formats = ["json", "csv", "xml", "pickle", "marshal"]
    feeds = {str(tmp_path / f"out.{name}"): {"format": name} for name in formats}
    crawl(db, f"{site.base}/old", settings={"FEEDS": json.dumps(feeds)})
    assert all(b"/b" in Path(path).read_bytes() for path in feeds)
    with (tmp_path / "out.csv").open() as file:
        first = next(csv.DictReader(file))
    assert (first["url"], first["redirected_from"]) == (f"{site.base}/a", f"{site.base}/old")


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("fetch URL/old", "to /b"),
        ("shell --spider site URL/old -c response.css('p::text').get()", "thé"),
        ("parse --spider site URL/old", "'text': 'to /b'"),
    ],
)
def test_scrapys_other_commands_work_and_write_no_store(db, site, command, output):
    assert output in scrapy(db, *command.replace("URL", site.base).split())
    assert (site.requests[0].path, db.exists()) == ("/robots.txt", False)


def test_a_subclass_has_its_own_arguments_requests_and_items(db, site, tmp_path):
    (tmp_path / "mine.py").write_text(
        """import linkcrawl
class Mine(linkcrawl.SiteSpider):
    name = "mine"
    async def parse(self, response):
        yield {"colour": self.colour, "url": response.url}
        yield linkcrawl.page_item(response)  # needless, and harmless
        for path in "/unlinked", "/secret":
            yield response.follow(path, super().parse)
"""
    )
    arguments = ["-a", f"url={site.base}", "-a", "delay=0", "-a", "colour=red"]
    arguments += ["-s", "SPIDER_MODULES=mine", "-O", tmp_path / "out.json"]
    scrapy(db, "crawl", "mine", *arguments, path=tmp_path)
    items = json.loads((tmp_path / "out.json").read_text())
    assert [item["colour"] for item in items if "colour" in item] == ["red"] * 3
    assert read(db).fetched == PAGES | {"/unlinked"}
    assert site.asked.count("/unlinked") == 1


def test_the_settings_of_the_first_release_still_work(db, site):
    fetching = "linkcrawl.crawling.fetching"
    settings = {
        "TWISTED_REACTOR_ENABLED": False,
        "SCHEDULER": "linkcrawl.crawling.scheduler.FrontierScheduler",
        "DOWNLOADER": f"{fetching}.throttle.UnpacedDownloader",
        "DOWNLOAD_HANDLERS": {"http": f"{fetching}.handler.PoliteDownloadHandler", "file": None},
        "SPIDER_MIDDLEWARES_BASE": {},
        "DOWNLOADER_MIDDLEWARES_BASE": {},
        "DOWNLOADER_MIDDLEWARES": {
            "linkcrawl.middlewares.robots.RobotsMiddleware": 100,
            "linkcrawl.middlewares.retry.BackoffRetryMiddleware": 550,
            "linkcrawl.crawling.rendering.splash_adapter.AdaptedSplashMiddleware": 725,
        },
        "EXTENSIONS": {
            f"{fetching}.throttle.HostThrottle": 0,
            "linkcrawl.scheduling.extension.Unattended": 500,
        },
        "ITEM_PIPELINES": '{"pipelines.storing.StorePipeline": 300}',
        "LOG_FORMATTER": "linkcrawl.crawling.logs.QuietLogFormatter",
        "LINKCRAWL_RESOLVER": "aiohttp.resolver.ThreadedResolver",
    }
    assert crawl(db, site.base, settings=settings).fetched == PAGES
    assert site.requests[-1].headers["user-agent"].startswith("linkcrawl")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"ITEM_PIPELINES": "mine.Pipeline"}, "ITEM_PIPELINES must be a dictionary in JSON"),
        ({"ITEM_PIPELINES": '{"absent.Pipeline": 1}'}, "names absent.Pipeline, which cannot be"),
        ({"EXTENSIONS": '{"json.loads": "first"}'}, "a number or null"),
        ({"ITEM_PIPELINES": {"pipelines.storing.StorePipeline": None}}, "needs StorePipeline"),
        ({"SCHEDULER": "scrapy.core.scheduler.Scheduler"}, "needs its own SCHEDULER"),
        ({"TWISTED_REACTOR_ENABLED": "True"}, "use the command `scrapy crawl`"),
    ],
)
def test_a_setting_that_cannot_work_is_named(db, site, settings, message):
    with pytest.raises(InputError, match=re.escape(message)):
        crawl(db, site.base, settings=settings)
    assert site.requests == []


def test_a_page_past_a_limit_gives_no_item(caplog):
    response = HtmlResponse("http://a.test/", 200, {"Content-Type": "text/html"}, b"<div>" * 9_999)
    assert linkcrawl.page_item(response) is None
    assert "nested too deeply" in caplog.text


def test_no_private_name_of_scrapy_is_imported_and_nothing_is_patched():
    imported = set()
    for folder in "linkcrawl", "pipelines":
        for path in (CHECKOUT / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text())):
                if isinstance(node, ast.Import | ast.ImportFrom):
                    module = getattr(node, "module", None)
                    imported |= {".".join(filter(None, (module, n.name))) for n in node.names}
    assert "scrapy.Request" in imported
    assert [name for name in imported if re.match(r"scrapy.*\._|unittest|aiohttp", name)] == []
