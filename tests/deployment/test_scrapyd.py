"""A real Scrapyd with its scheduler, from the files in deploy/."""

import shutil
import subprocess
import threading
from pathlib import Path

import pytest
import requests

from linkcrawl.analysis.evaluation.attributes import read_facts
from linkcrawl.demo.server import Request, Response, serve
from linkcrawl.demo.shop import Shop, ShopOptions
from linkcrawl.pipelines.store import Store
from tests.support.changes import reported_changes, true_changes
from tests.support.compose import CHECKOUT, SECRETS, NativeStack, copy_checkout
from tests.support.crawls import Web, linking, read
from tests.support.services import PATIENCE_SECONDS, POSTGRES_PASSWORD, wait_until

pytestmark = pytest.mark.services

EGG_AGENT = "linkcrawl (from the egg)"
SCHEDULE = """
[shop]
url = "{url}"
spider = "facets"
every_seconds = 1
arguments = {{ delay = 0, skip_item_pages = true, header = ["X-Note: two words, 100%"] }}
analysis = ["attributes -o items.csv", "diff -o changes.csv"]
"""


def stack_in(folder: Path, store: str, schedules: str = "") -> NativeStack:
    shutil.copy(CHECKOUT / "deploy" / "scrapyd.conf", folder)
    (folder / "schedules.toml").write_text(schedules)
    return NativeStack(folder, {"LINKCRAWL_STORE": store, "LINKCRAWL_SCHEDULES": "schedules.toml"})


def deploy_changed_copy(folder: Path, stack: NativeStack) -> None:
    """Deploy from a copy of the checkout, whose user agent shows that the egg is what runs."""
    copy_checkout(folder)
    target = (CHECKOUT / "scrapy.cfg").read_text().replace("6800", str(stack.ports["6800"]))
    (folder / "scrapy.cfg").write_text(target)
    with (folder / "linkcrawl" / "settings.py").open("a") as settings:
        settings.write(f"USER_AGENT = {EGG_AGENT!r}\n")
    answer = subprocess.check_output(
        ["scrapyd-deploy"], cwd=folder, env=stack.environment("scrapyd")
    )
    assert b'"status": "ok"' in answer, answer


class GatedShop:
    """Holds each crawl at its first request until it is let in."""

    def __init__(self) -> None:
        self.shop = Shop(ShopOptions(items=40))
        self.arrivals = 0
        self.gate = threading.Semaphore(0)
        self.headers: set[tuple[str, str]] = set()

    def __call__(self, request: Request) -> Response:
        if request.path == "/robots.txt":
            self.arrivals += 1
            self.gate.acquire(timeout=PATIENCE_SECONDS)
        else:
            self.headers.add((request.headers["user-agent"], request.headers["x-note"]))
        return self.shop(request)


def test_a_deployed_egg_is_fired_twice_and_diff_reports_the_changes(
    tmp_path: Path, postgres_url: str
) -> None:
    server, site = tmp_path / "server", GatedShop()
    server.mkdir()
    stack = stack_in(server, postgres_url)
    with stack.up("scrapyd"):
        deploy_changed_copy(tmp_path / "checkout", stack)

    log = tmp_path / "scrapyd.log"
    with serve(site) as base, log.open("wb") as output:
        (server / "schedules.toml").write_text(SCHEDULE.format(url=base + site.shop.start_path))
        before = site.shop.truth(base)
        with stack.up("scrapyd", stdout=output):
            wait_until(lambda: "Skipped shop: its run shop_" in log.read_text(), "an overlap")
            site.gate.release()
            wait_until(lambda: site.arrivals == 2, "the second run")
            assert set(read_facts(server / "items.csv")) == set(before)
            site.shop.revise(0.1)
            site.gate.release()
            wait_until((server / "changes.csv").exists, "the second run's analysis")
        site.gate.release()

    expected = true_changes(before, site.shop.truth(base))
    assert len(expected) == 12
    assert reported_changes((server / "changes.csv").read_text()) == expected
    assert site.headers == {(EGG_AGENT, "two words, 100%")}
    with Store.open(postgres_url) as store:
        assert [crawl.sound for crawl in store.crawls()[:2]] == [True, True]
    logs = "".join(path.read_text() for path in (log, *server.glob("logs/*/*/*.log")))
    assert "From crawl 1 to crawl 2: " in logs
    assert POSTGRES_PASSWORD not in logs


def test_without_an_egg_the_api_runs_the_installed_code_for_those_who_log_in(
    tmp_path: Path,
) -> None:
    with serve(Web({"/": linking("/a"), "/a": linking("/b")})) as base:
        leap_day = f'[rare]\nurl = "{base}"\nspider = "site"\ncron = "0 0 29 feb *"'
        stack = stack_in(tmp_path, str(tmp_path / "site.db"), leap_day)
        api = f"http://127.0.0.1:{stack.ports['6800']}"
        job = {"project": "linkcrawl", "spider": "site", "url": base, "depth": "1", "delay": "0"}
        login = ("linkcrawl", SECRETS["SCRAPYD_PASSWORD"])
        with stack.up("scrapyd"):
            assert requests.post(f"{api}/schedule.json", job).status_code == 401
            assert requests.post(f"{api}/schedule.json", job, auth=login).json()["status"] == "ok"
            status = f"{api}/daemonstatus.json"
            wait_until(lambda: requests.get(status, auth=login).json()["finished"], "the job")
    assert read(tmp_path / "site.db").fetched == {"/", "/a"}


@pytest.mark.parametrize(
    ("schedules", "password", "message"),
    [("", "", "Set SCRAPYD_PASSWORD"), ("[shop]", "set", "[shop]: It needs a url")],
)
def test_scrapyd_refuses_to_start_wrongly(
    tmp_path: Path, schedules: str, password: str, message: str
) -> None:
    stack = stack_in(tmp_path, "unused.db", schedules)
    ended = subprocess.run(
        stack.command("scrapyd"),
        cwd=tmp_path,
        env={**stack.environment("scrapyd"), "SCRAPYD_PASSWORD": password},
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )
    assert ended.returncode == 1
    assert message in ended.stderr
    assert "Traceback" not in ended.stderr + ended.stdout
