import asyncio
import os

import pytest

import linkcrawl
from linkcrawl.demo.server import Response, serve
from linkcrawl.demo.shop import ScriptedShop, Scripting, Shop, ShopOptions
from linkcrawl.pipelines.errors import LinkcrawlError
from tests.support.crawls import Web, crawl, dead_address, linking, privately
from tests.support.splash import splash_server

SMALL_SHOP = ShopOptions(items=24, filters=2, values=2, page_size=8)
ADD_LINK = """function add(href) {
  var a = document.body.appendChild(document.createElement("a"));
  a.href = href; a.textContent = "made"; }"""


@pytest.fixture(scope="module")
def splash_url():
    with splash_server() as url:
        yield url


@pytest.fixture(params=[pytest.param(r, marks=pytest.mark.services) for r in ("splash", "browser")])
def rendered(request):
    """The options of a crawl through each real renderer."""
    settings = {"LINKCRAWL_RENDER_QUIET": 0.1}
    if request.param == "splash":
        settings["SPLASH_URL"] = request.getfixturevalue("splash_url")
    return {"render": request.param, "settings": settings}


def scripted(code):
    return f"<body><script>{ADD_LINK} {code}</script></body>"


def attributes(path, site, start, **options):
    with serve(site) as base, linkcrawl.Store(path) as store:
        options = linkcrawl.CrawlOptions(
            spider="facets", urls=[base + start], skip_item_pages=True, delay=0, **options
        )
        store.crawl(options)
        rows = (row for row in store.attributes().rows if row.source != "static")
        return {(row.url.removeprefix(base), row.attribute, row.value) for row in rows}


@pytest.mark.parametrize("scripting", Scripting)
def test_a_scripted_shop_has_the_attributes_of_its_static_twin(tmp_path, rendered, scripting):
    shop = Shop(SMALL_SHOP)
    static = attributes(tmp_path / "static.db", shop, shop.start_path)
    twin = ScriptedShop(shop, scripting)
    assert static == set(shop.truth(""))
    assert attributes(tmp_path / "twin.db", twin, shop.start_path, **rendered) == static


def test_statuses_redirects_and_requests_are_the_true_ones(tmp_path, rendered):
    site = Web(
        {
            "/": linking("/gone", "/old", "/moving", "/file.pdf", "/framed")
            + '<script src="/a.js"></script>',
            "/a.js": Response.text(
                f"{ADD_LINK} setTimeout(function () {{ add('/thé') }}, 500)", "text/javascript"
            ),
            "/old": Response.redirect("/new/"),
            "/new/": scripted("history.replaceState({}, '', '/other/'); add('deep')"),
            "/framed": '<iframe src="/advert"></iframe><form method=post action=/buy></form>'
            + scripted("document.forms[0].submit()"),
            "/moving": scripted("location.href = '/moved'"),
            "/file.pdf": Response(b"%PDF", headers={"content-type": "application/pdf"}),
            **dict.fromkeys(["/moved", "/th%C3%A9", "/other/deep"], "<p>Here"),
        }
    )
    with serve(site) as base:
        stored = crawl(tmp_path / "s.db", base, **rendered)
    assert stored.pages == {
        "/": (200, 0),
        "/gone": (404, 1),
        "/old": (301, 1),
        **dict.fromkeys(["/new/", "/moving", "/moved", "/file.pdf", "/th%C3%A9"], (200, 1)),
        "/framed": (200, 1),
        "/advert": (404, 2),
        "/other/deep": (200, 2),
    }
    assert stored.stats["redirects"] == 2
    assert sorted(site.asked) == sorted([*stored.pages, "/a.js"])
    assert stored.stats["requests"] == len(site.requests)


def test_scripts_send_only_get_and_credentials_stay_with_the_start_host(tmp_path, rendered):
    other = Web({}, Response.text("", "text/javascript"))
    with serve(other) as other_base:
        elsewhere = privately(other_base)  # by another name, since cookies know no ports
        code = """["POST", "GET"].forEach(function (method) {
          var request = new XMLHttpRequest(); request.open(method, "/data"); request.send(); });"""
        page = (
            f'{scripted(code)}<script src="{elsewhere}/b.js"></script><script src="/away"></script>'
        )
        site = Web(
            {
                "/": Response(
                    page.encode(), 200, {"content-type": "text/html", "set-cookie": "a=1"}
                ),
                "/data": Response.text("{}"),
                "/away": Response.redirect(f"{elsewhere}/c.js"),
            }
        )
        with serve(site) as base:
            secrets = {"headers": ["X-Key: secret"], "cookies": ["login=secret"]}
            stored = crawl(tmp_path / "s.db", base, **secrets, **rendered)
    assert {request.method for request in site.requests} == {"GET"}
    [data] = [request for request in site.requests if request.path == "/data"]
    assert data.headers["x-key"] == "secret"
    assert set(data.headers["cookie"].split("; ")) == {"a=1", "login=secret"}
    assert sorted(other.asked) == ["/b.js", "/c.js"]
    assert "secret" not in str(other.requests)
    assert "other than GET" in stored.summary.notes[0]


def test_scripts_of_a_public_site_do_not_reach_a_private_address(
    tmp_path, rendered, loopback_is_public
):
    inner = Web({})
    with serve(inner) as base:
        page = f'<script src="{privately(base)}/a.js"></script><script src="/b.js"></script>'
        with serve(site := Web({"/": page})) as start:
            crawl(tmp_path / "s.db", start, **rendered)
    assert site.asked == ["/", "/b.js"]
    assert inner.requests == []


def test_scripts_obey_robots_txt_and_the_guard_by_name(tmp_path, rendered, dns, loopback_is_public):
    rendered["settings"] |= dns
    with serve(inner := Web({})) as inside:
        by_name = inside.replace("127.0.0.1", "inner.localhost")
        page = f'<script src="{by_name}/a.js"></script><script src="/no/b.js"></script>'
        site = Web({"/": page, "/robots.txt": Response.text("User-agent: *\nDisallow: /no")})
        with serve(site) as base:
            stored = crawl(tmp_path / "s.db", base, **rendered)
    assert (site.asked, inner.requests) == (["/"], [])
    assert "not loaded: robots.txt" in stored.summary.notes[0]


def test_a_page_keeps_its_encoding_for_its_scripts_and_queries(tmp_path, rendered):
    page = f'<meta charset=windows-1251>{scripted("")}<script src="/a.js"></script>'
    script = Response("add('/l?цвет')".encode("cp1251"), 200, {"content-type": "text/javascript"})
    site = Web({"/": Response(page.encode(), 200, {"content-type": "text/html"}), "/a.js": script})
    with serve(site) as base:
        stored = crawl(tmp_path / "s.db", base, depth=0, **rendered)
    assert stored.links == [("/", "/l?%F6%E2%E5%F2", "made")]


def test_data_has_its_status_and_is_fetched_once_despite_a_time_in_its_url(tmp_path, rendered):
    code = """["/here", "/gone"].forEach(function (path) {
      var request = new XMLHttpRequest();
      request.onload = function () { add(path + request.status + request.responseText.length
        + request.getResponseHeader("Content-Type").slice(0, 4)); };
      request.open("GET", path + "?_=" + Date.now()); request.send(); });"""
    site = Web({"/": scripted(code)}, lambda r: Response(b"{}", 200 if r.path == "/here" else 404))
    with serve(site) as base:
        stored = crawl(tmp_path / "s.db", base, depth=0, **rendered)
    assert [target for _, target, _ in stored.links] == ["/gone4042text", "/here2002text"]
    assert len(site.asked) == 3


@pytest.mark.services
def test_splash_is_told_no_credentials(tmp_path, splash_url):
    bodies = []

    class Listens:
        def process_request(self, request):
            if request.url.startswith(splash_url):
                bodies.append(request.body + request.headers.to_string())

    home = Response(b'<script src="/a.js"></script>', 200, {"content-type": "text/html"})
    home.headers["set-cookie"] = "renewed=s3cret"
    settings = {"SPLASH_URL": splash_url, "DOWNLOADER_MIDDLEWARES": {Listens: 99_999}}
    secrets = {"headers": ["X-Key: s3cret"], "cookies": ["login=s3cret"], "settings": settings}
    with serve(site := Web({"/": home}, "")) as base:
        crawl(tmp_path / "s.db", base, render="splash", **secrets)
    assert (site.requests[-1].path, site.requests[-1].headers["x-key"]) == ("/a.js", "s3cret")
    assert len(bodies) == 3 and not any(b"s3cret" in body for body in bodies)


@pytest.mark.services
def test_a_redirected_module_imports_from_where_it_ended(tmp_path):
    site = Web(
        {
            "/": scripted("") + '<script type="module" src="/latest.js"></script>',
            "/latest.js": Response.redirect("/v2/main.js"),
            "/v2/main.js": Response.text('import {to} from "./to.js"; add(to)', "text/javascript"),
            "/v2/to.js": Response.text('export const to = "/found"', "text/javascript"),
        }
    )
    with serve(site) as base:
        stored = crawl(tmp_path / "s.db", base, depth=0, render="browser")
    assert stored.links == [("/", "/found", "made")]


@pytest.mark.services
def test_cookies_pass_between_the_crawl_and_the_browsers_scripts(tmp_path):
    code = """add("/" + document.cookie.split("; ").sort().join("/"));
      document.cookie = "currency=EUR"; fetch("/data", {headers: {"X-Page": "1"}})"""
    home = Response(
        scripted(code).encode(), 200, {"content-type": "text/html", "set-cookie": "a=1"}
    )
    with serve(site := Web({"/": home}, "")) as base:
        stored = crawl(tmp_path / "s.db", base, depth=0, render="browser", cookies=["login=2"])
    assert stored.links == [("/", "/a=1/login=2", "made")]
    assert set(site.requests[-1].headers["cookie"].split("; ")) == {
        "a=1",
        "login=2",
        "currency=EUR",
    }


@pytest.mark.services
def test_the_browser_reads_another_origins_data(tmp_path):
    allowed = {"content-type": "text/plain", "access-control-allow-origin": "*"}
    with serve(other := Web({"/data": Response(b"/found", 200, allowed)})) as away:
        code = f'fetch("{away}/data", {{headers: {{"X-Key": "1"}}}}).then(r => r.text()).then(add)'
        with serve(Web({"/": scripted(code)})) as base:
            stored = crawl(tmp_path / "s.db", base, depth=0, render="browser")
    assert (stored.links, other.requests[-1].headers["x-key"]) == ([("/", "/found", "made")], "1")


@pytest.mark.services
def test_the_browser_starts_where_the_default_loop_can_start_no_process(tmp_path, monkeypatch):
    """As on Windows, in a notebook or once Scrapy has set the policy."""

    class Loop(asyncio.SelectorEventLoop):
        async def subprocess_exec(self, *arguments, **options):
            raise NotImplementedError

    monkeypatch.setattr(asyncio.get_event_loop_policy(), "new_event_loop", Loop)
    with serve(Web({"/": scripted("add('/a')")})) as base:
        assert len(crawl(tmp_path / "s.db", base, depth=0, render="browser").links) == 1


def test_a_page_that_grows_for_ever_is_cut_and_said_to_be(tmp_path, rendered):
    rendered["settings"]["LINKCRAWL_RENDER_SCROLLS"] = 5
    code = "var n = 0; addEventListener('scroll', function () { add('/p/' + n++) })"
    with serve(Web({"/": scripted(code)})) as base:
        stored = crawl(tmp_path / "s.db", base, depth=0, **rendered)
    assert 4 <= len(stored.links) <= 20
    assert "still growing" in stored.summary.notes[0]


@pytest.mark.services
def test_the_browser_runs_modern_scripts_and_outlives_a_hanging_one(tmp_path):
    modern = """<body><script type="module">
        const data = await (await fetch("/data")).json();
        document.body.innerHTML = `<a href="${data?.next}">on</a>`</script>"""
    site = Web(
        {
            "/": modern,
            "/data": Response.text('{"next": "/hangs"}'),
            "/hangs": scripted("while (true) {}"),
        }
    )
    with serve(site) as base:
        settings = {"LINKCRAWL_RENDER_TIMEOUT": 8}
        stored = crawl(tmp_path / "s.db", base, render="browser", settings=settings)
    assert stored.links == [("/", "/hangs", "on")]
    assert stored.stats["failed"] == {"not rendered": 1}


@pytest.mark.services
def test_the_browser_itself_reaches_nothing(tmp_path):
    site = Web({"/": lambda r: scripted(f"new WebSocket('{r.base.replace('http', 'ws')}/socket')")})
    with serve(site) as base:
        crawl(tmp_path / "s.db", base, render="browser")
    assert site.asked == ["/"]


@pytest.mark.services
def test_a_missing_browser_is_one_clear_error(tmp_path):
    site = Web({"/": "<p>Hi"})
    settings = {"LINKCRAWL_CHROMIUM": str(tmp_path / "absent")}
    with serve(site) as base, pytest.raises(LinkcrawlError, match="Chromium did not start"):
        crawl(tmp_path / "s.db", base, render="browser", settings=settings)
    assert site.requests == []


@pytest.mark.parametrize(
    ("user", "options", "sandboxed"),
    [(1000, {}, True), (0, {}, False), (1000, {"chromium_sandbox": False}, False)],
)
def test_the_browser_is_sandboxed_for_all_but_root(tmp_path, monkeypatch, user, options, sandboxed):
    program = tmp_path / "chromium"
    program.write_text(
        '#!/bin/sh\ncase "$*" in *--no-sandbox*) ;; *) echo "No usable sandbox!" >&2;; esac; exit 1'
    )
    program.chmod(0o755)
    monkeypatch.setattr(os, "geteuid", lambda: user)
    settings = {"LINKCRAWL_CHROMIUM": str(program), "PLAYWRIGHT_LAUNCH_OPTIONS": options}
    message = "cannot use its sandbox" if sandboxed else "did not start"
    with serve(Web({"/": "<p>Hi"})) as base, pytest.raises(LinkcrawlError, match=message):
        crawl(tmp_path / "s.db", base, render="browser", settings=settings)


def test_a_splash_that_is_down_is_one_clear_error(tmp_path, capsys):
    site = Web({"/": "<p>Hi"})
    with serve(site) as base, dead_address() as splash, pytest.raises(LinkcrawlError) as error:
        settings = {"SPLASH_URL": splash.replace("//", "//me:secret@")}
        crawl(tmp_path / "s.db", base, render="splash", settings=settings)
    assert str(error.value).startswith(f"Splash does not answer at {splash}/ (no connection).")
    assert site.requests == []
    assert capsys.readouterr().err == ""


@pytest.mark.services
def test_a_splash_with_too_low_a_time_limit_says_how_to_raise_it(tmp_path, splash_url):
    settings = {"SPLASH_URL": splash_url, "LINKCRAWL_RENDER_TIMEOUT": 200}
    with (
        serve(Web({"/": "<p>Hi"})) as base,
        pytest.raises(LinkcrawlError, match="--max-timeout 210"),
    ):
        crawl(tmp_path / "s.db", base, render="splash", settings=settings)
