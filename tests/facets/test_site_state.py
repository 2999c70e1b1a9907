"""Sites that change as they are crawled: by a session, or by shutting the crawler out."""

from urllib.parse import parse_qsl, urlencode

import pytest

import linkcrawl
from linkcrawl.demo.server import Response, serve
from tests.facets.teas import Teas, values_in
from tests.support.commands import rows_of, run

STRICT = ("--delay", 0, "--strict", "-s", "RETRY_TIMES=0")


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved_values():
    with linkcrawl.Store() as store:
        return values_in(store.saved_attributes().rows)


class RemembersFilters(Teas):
    """Each choice is added to a cookie, and holds for later requests."""

    def __call__(self, request):
        if request.path != "/teas":
            return super().__call__(request)
        kept = request.headers.get("cookie", "").removeprefix("chosen=")
        asked = dict([*parse_qsl(kept), *request.parameters])
        chosen = urlencode({name: value for name, value in asked.items() if name != "page"})
        page = self.listing(asked)
        return Response(page.body, 200, {**page.headers, "set-cookie": f"chosen={chosen}"})


def test_a_filter_that_the_site_remembers_does_not_narrow_the_others():
    with serve(shop := RemembersFilters()) as base:
        run("attributes", base, *STRICT, "--skip-item-pages")
    assert saved_values() == shop.truth()
    assert "fetched without the site's cookies" in run("export", "profile").stdout


class Closes(Teas):
    def __init__(self, wall, after):
        self.wall, self.left = wall, after

    def __call__(self, request):
        self.left -= 1
        if request.path == "/login":
            return self.page("<h1>Sign in</h1><form method=post><input type=password></form>")
        return super().__call__(request) if self.left >= 0 else self.wall


WALLS = {
    "check": Response.html("<title>Augnablik</title><h1>Við skoðum vafrann þinn</h1>"),
    "login": Response.redirect("/login", 302),
    "refusal": Response.html("<h1>Forbidden</h1>", 403),
}


@pytest.mark.parametrize(
    ("wall", "after"),  # 14 requests end among the listings, and 45 among the item pages
    [("check", 14), ("check", 45), ("login", 45), ("refusal", 14)],
)
def test_a_wall_stops_the_crawl_and_the_same_command_carries_on(wall, after):
    with serve(shop := Closes(WALLS[wall], after)) as base:
        stopped = run("attributes", base, *STRICT, exit_code=3)
        assert "Incomplete: the site stopped showing its pages" in stopped.stderr
        assert saved_values() <= shop.truth()
        shop.left = 1000
        resumed = run("attributes", base, *STRICT)
    assert "in crawl 1." in resumed.stderr
    assert saved_values() == shop.truth()
    assert sum(row["attribute"] == "Availability" for row in rows_of(resumed.stdout)) == 60
