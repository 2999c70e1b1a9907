import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner

from linkcrawl.cli import main
from linkcrawl.crawling import CrawlOptions
from linkcrawl.crawling.arguments import options_from_arguments
from linkcrawl.demo.server import serve
from linkcrawl.pipelines.errors import InputError
from tests.support.crawls import Web, linking, read

CHECKOUT = Path(__file__).parents[2]


def scrapy_crawl(db, spider, *arguments):
    command = [sys.executable, "-m", "scrapy", "crawl", spider, "-L", "DEBUG"]
    command += [part for argument in arguments for part in ("-a", argument)]
    environment = os.environ | {"LINKCRAWL_STORE": str(db)}
    return subprocess.run(command, cwd=CHECKOUT, env=environment, capture_output=True, text=True)


def test_scrapy_crawl_logs_no_secret_and_listens_on_no_port(db):
    listeners = []

    def home(_):
        for crawler in psutil.Process().children():
            if "scrapy" in crawler.cmdline():
                listeners.append([c for c in crawler.net_connections() if c.status == "LISTEN"])
        return linking("/a")

    with serve(site := Web({"/": home, "/a": linking("/b")})) as base:
        secrets = ["header=X-Key: s3cret", "cookie=a=s3cret"]
        start = base.replace("//", "//me:s3cret@")
        result = scrapy_crawl(db, "site", f"url={start}", "depth=1", "delay=0", "_job=7", *secrets)
    assert result.returncode == 0
    assert "Crawl 1 finished" in result.stderr
    assert "s3cret" not in result.stderr
    assert site.requests[-1].headers["x-key"] == "s3cret"
    assert (read(db).fetched, listeners) == ({"/", "/a"}, [[]])


@pytest.mark.parametrize(
    ("argument", "code", "message"),
    [
        ("max_pages=few", 2, "max_pages must be a whole number"),
        ("delay=0", 1, "Nothing was fetched"),
    ],
)
def test_scrapy_crawl_has_our_exit_codes(db, argument, code, message):
    with serve(Web({})) as base:
        result = scrapy_crawl(db, "facets", f"url={base}", argument)
    assert result.returncode == code
    assert message in result.stderr.splitlines()[-1]
    assert "Traceback" not in result.stderr


def test_the_command_sums_up_and_says_what_to_run_next(db):
    with serve(Web({"/": linking("/a", "/b", "/logout")}, "")) as base:
        arguments = ["crawl", "site", base, "--delay", "0", "--max-pages", "2", "--store", str(db)]
        result = CliRunner().invoke(main, arguments)
    assert (result.exit_code, result.stdout) == (0, "")
    for part in (
        "2 pages, 3 links, 3 requests",
        "link acts (1)",
        "higher --max-pages",
        "linkcrawl map",
    ):
        assert part in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("site shop.test", "Did you mean 'https://shop.test'"),
        ("site ftp://shop.test/", "not a valid http or https URL"),
        ("site URL --depth -1", "--depth must be 0 or more"),
        ("site URL --max-pages 0", "--max-pages must be 1 or more"),
        ("site URL --delay nan", "--delay must be 0 or more"),
        ("site URL --header s3cret", "--header number 1 is not one line like"),
        ("site URL --cookie s3cret", "--cookie number 1 is not one line like"),
        ("site URL --cookie @absent", "Cannot read absent"),
        ("site URL --allow-domain [", "not a valid"),
        ("site URL -s DOWNLOAD_TIMEOUT", "has no value"),
        ("site URL -s DOWNLOAD_TIMEOUT=soon", "DOWNLOAD_TIMEOUT must be a number"),
        ("site URL -s FEEDS={broken", "FEEDS must be a dictionary in JSON"),
        ("site URL --exclude *.pdf", "--exclude '*.pdf' is not a valid regular expression"),
        ("site URL --save-warc shop.db", "must end in .warc.gz or .warc"),
        ("site URL --save-warc absent/a.warc", "Cannot write the archive absent/a.warc"),
        ("facets URL --items (", "not a valid regular expression"),
        ("facets URL --item-css ::", "not a valid CSS selector"),
        ("facets URL --items a --item-text b", "Give only one of"),
        ("facets URL --depth 2", "--depth needs --strategy full"),
    ],
)
def test_bad_input_is_named_before_any_request(db, arguments, message):
    with serve(site := Web({})) as base:
        words = arguments.replace("URL", base).split()
        result = CliRunner().invoke(main, ["crawl", *words, "--store", str(db)])
    assert (result.exit_code, site.requests) == (2, [])
    assert message in result.stderr
    assert "s3cret" not in result.stderr


def test_every_option_is_a_spider_argument():
    arguments = {
        "url": "http://a.test/ http://b.test/?x=1,2",
        **{"items": "/p/", "strategy": "full", "skip-item-pages": "yes", "depth": "3"},
        **{"fetch_offsite": "1", "allow_domain": "c.test,d.test", "max_pages": "9", "delay": ".5"},
        **{"render": "browser", "obey_nofollow": "True", "ignore_robots": "on", "insecure": "1"},
        **{"fresh": "false", "header": "A: 1\nB: 2", "cookies": "a=1; b=2"},
        **{"include": "/a b\n/c,d", "exclude": "x", "save_warc": "a.warc"},
    }
    assert options_from_arguments("facets", arguments) == CrawlOptions(
        spider="facets",
        urls=["http://a.test/", "http://b.test/?x=1,2"],
        **{"items": "/p/", "strategy": "full", "skip_item_pages": True, "depth": 3},
        **{"fetch_offsite": True, "allow_domains": ["c.test", "d.test"], "max_pages": 9},
        **{"delay": 0.5, "render": "browser", "obey_nofollow": True, "ignore_robots": True},
        **{"insecure": True, "headers": ["A: 1", "B: 2"], "cookies": ["a=1; b=2"]},
        **{"include": ["/a b", "/c,d"], "exclude": "x", "save_warc": "a.warc"},
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "Give a start URL"),
        ({"urk": "x"}, "Did you mean 'url'"),
        ({"url": "http://a.test/", "fresh": "maybe"}, "fresh must be true or false"),
        ({"url": "http://a.test/", "items": "x"}, "--items is an option of facets crawls only"),
        ({"url": "http://a.test/", "render": "lynx"}, "must be auto or none or splash or browser"),
    ],
)
def test_bad_spider_arguments(arguments, message):
    with pytest.raises(InputError, match=message):
        options_from_arguments("site", arguments)


def test_settings_may_be_dictionaries_and_lists(db):
    settings = ['DEFAULT_REQUEST_HEADERS={"Accept-Language": "fr"}', "RETRY_HTTP_CODES=[404]"]
    settings += ["RETRY_TIMES=1", "USER_AGENT=[me]"]
    with serve(site := Web({"/robots.txt": "", "/": linking("/gone")})) as base:
        arguments = ["crawl", "site", base, "--delay", "0", "--store", str(db)]
        result = CliRunner().invoke(main, [*arguments, *(f"-s{each}" for each in settings)])
    assert "Failed: HTTP 404 (1)" in result.stderr
    assert {(r.headers["accept-language"], r.headers["user-agent"]) for r in site.requests} == {
        ("fr", "[me]")
    }
