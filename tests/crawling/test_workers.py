import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
import redis

from linkcrawl.demo.server import Response, serve
from linkcrawl.demo.shop import Shop, ShopOptions
from linkcrawl.pipelines.errors import InputError, LinkcrawlError
from tests.support.crawls import LINKCRAWL, Web, crawl, dead_address, in_turn, linking, read
from tests.support.services import END_OTHER_CONNECTIONS


def fan(size):
    return {"/": linking(*(f"/{n}" for n in range(size)))}


def together(location, url, redis_url, **options):
    """Two workers, which the site tells apart by their user agents."""

    def work(name):
        settings = {"LINKCRAWL_REDIS_URL": redis_url, "USER_AGENT": name}
        return crawl(location, url, settings=settings, **options)

    with ThreadPoolExecutor() as pool:
        return list(pool.map(work, "ab"))


@pytest.mark.services
@pytest.mark.parametrize("kind", ["site", "facets --strategy full"])
def test_two_workers_one_killed_give_the_graph_of_one(db, postgres_url, redis_url, kind):
    shop = Shop(ShopOptions(items=240, filters=2, values=3, page_size=24))
    doomed_requests, killed = [], threading.Event()

    def site(request):
        worker = request.headers["user-agent"]
        if worker == "doomed":
            doomed_requests.append(request)
            if len(doomed_requests) >= 30:
                workers["doomed"].kill()
                killed.set()
        elif worker == "survivor" and request.path.startswith(item_path):
            killed.wait(100)  # So it cannot do all the work before the other has begun.
        return shop(request)

    item_path = shop.truth("")[0][0].rpartition("/")[0]
    with serve(log := Web({"/robots.txt": Response.not_found()}, site)) as base:
        start = base + shop.start_path
        command = [*LINKCRAWL, "crawl", *kind.split(), start, "--depth", "2", "--delay", "0"]
        command += ["--store", postgres_url, "-s", f"LINKCRAWL_REDIS_URL={redis_url}"]
        command += ["-s", "LINKCRAWL_WORKER_TIMEOUT=3", "-s", "DOWNLOAD_TIMEOUT=120"]
        workers = {
            name: subprocess.Popen([*command, "-s", f"USER_AGENT={name}"])
            for name in ("doomed", "survivor")
        }
        assert [worker.wait(200) for worker in workers.values()] == [-9, 0]
        repeated = len(log.asked) - len(set(log.asked))
        options = {"spider": "facets", "strategy": "full"} if "full" in kind else {}
        single = crawl(db, start, depth=2, **options)
    shared = read(postgres_url)
    assert (shared.stats["crawl"], shared.stats["state"]) == (1, "finished")
    assert shared.graph == single.graph
    assert 0 < repeated <= 100


@pytest.mark.services
def test_workers_keep_a_hosts_pace_and_rests_together(postgres_url, redis_url):
    busy = in_turn(Response(b"", 429, {"retry-after": "1"}), "")
    robots = Response.text("User-agent: *\nCrawl-delay: 0.1")
    with serve(site := Web(fan(24) | {"/robots.txt": robots, "/20": busy}, "")) as base:
        results = together(postgres_url, base, redis_url)
    pages = [
        (r, at) for r, at in zip(site.requests, site.times, strict=True) if r.path != "/robots.txt"
    ]
    assert {request.headers["user-agent"] for request, _ in pages} == {"a", "b"}
    assert len(pages) == 26
    assert site.times[-1] - site.times[0] >= 24 * 0.1 + 1 - 0.1
    assert [(r.summary.crawl_id, r.summary.finished) for r in results] == [(1, True)] * 2
    assert read(postgres_url).stats["requests"] == len(site.requests)


@pytest.mark.services
def test_the_page_limit_is_shared_and_can_be_raised(postgres_url, redis_url):
    with serve(site := Web(fan(60), "")) as base:
        together(postgres_url, base, redis_url, max_pages=25, delay=0.02)
        assert [read(postgres_url).stats[key] for key in ("pages", "state")] == [25, "stopped"]
        together(postgres_url, base, redis_url, delay=0.05)
    assert [read(postgres_url).stats[key] for key in ("pages", "state")] == [61, "finished"]
    assert len(site.asked) == 61


@pytest.mark.services
def test_a_crawl_outlives_the_loss_of_all_that_redis_held(postgres_url, redis_url):
    def wipe(_):
        redis.Redis.from_url(redis_url).flushall()
        return ""

    with serve(Web(fan(80) | {"/5": wipe}, "")) as base:
        stored = crawl(postgres_url, base, settings={"LINKCRAWL_REDIS_URL": redis_url})
    assert (stored.stats["pages"], stored.stats["state"]) == (81, "finished")


@pytest.mark.services
def test_a_lost_database_connection_fails_the_crawl_which_then_carries_on(db, postgres_url):
    def cut(_):
        if site.asked.count("/70") == 1:
            with psycopg.connect(postgres_url, autocommit=True) as connection:
                connection.execute(END_OTHER_CONNECTIONS)
        return ""

    with serve(site := Web(fan(200) | {"/70": cut}, "")) as base:
        try:
            crawl(postgres_url, base)
        except LinkcrawlError as error:
            assert "s3cret" not in str(error)
            assert crawl(postgres_url, base).summary.resumed
        assert read(postgres_url).graph == crawl(db, base).graph


@pytest.mark.services
def test_a_redis_that_is_down_is_one_clear_error(postgres_url):
    with dead_address() as dead, pytest.raises(LinkcrawlError, match="Redis, at LINK") as error:
        url = dead.replace("http://", "redis://:s3cret@")
        crawl(postgres_url, dead, settings={"LINKCRAWL_REDIS_URL": url})
    assert "s3cret" not in str(error.value)


def test_workers_cannot_share_a_file(db):
    with dead_address() as dead, pytest.raises(InputError, match="need a PostgreSQL store"):
        crawl(db, dead, settings={"LINKCRAWL_REDIS_URL": dead.replace("http", "redis")})
