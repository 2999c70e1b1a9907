"""Every test of a `tab` runs in Chromium and in Firefox, on a desktop and on a phone."""

import pytest

from linkcrawl.demo.server import serve
from tests.support.boutique import Boutique
from tests.support.browsers import BROWSERS, open_browser
from tests.support.commands import run
from tests.support.reports import Results

SCREENS = {"desktop": (1280, 720), "phone": (360, 640)}


@pytest.fixture(scope="session")
def results(tmp_path_factory):
    return Results(tmp_path_factory.mktemp("results"))


@pytest.fixture(scope="session")
def boutique(tmp_path_factory):
    """`good` and `bad` are the URLs of the reports on its first and its second crawl."""
    shop, folder = Boutique(), tmp_path_factory.mktemp("boutique")
    with serve(shop) as shop.base:
        shop.store = folder / "store.db"
        shop.crawl_twice(shop.base, shop.store)
        for crawl in (1, 2):
            run("report", "--store", shop.store, "--crawl", crawl, "-o", folder / f"{crawl}.html")
        shop.good, shop.bad = ((folder / f"{crawl}.html").as_uri() for crawl in (1, 2))
        yield shop


@pytest.fixture(scope="session", params=BROWSERS)
def browser_tab(request, tmp_path_factory):
    with open_browser(request.param, tmp_path_factory.mktemp(request.param)) as browser:
        yield browser.new_tab()


@pytest.fixture(params=SCREENS)
def tab(request, browser_tab):
    """Fails the test on any script error, breach of the security policy or network request."""
    browser_tab.resize(*SCREENS[request.param])
    yield browser_tab
    errors, requests = browser_tab.errors(), browser_tab.requests()
    browser_tab.run("() => location.protocol === 'file:' && localStorage.clear()")
    assert (errors, requests) == ([], [])
