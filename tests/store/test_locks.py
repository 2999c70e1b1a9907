"""A crawl's lock on PostgreSQL, as servers are set up in production."""

import psycopg
import pytest

from linkcrawl.pipelines.store import CrawlBusyError, Store
from tests.support.services import pgbouncer, wait_until
from tests.support.stores import at

pytestmark = pytest.mark.services


def test_a_crawl_has_one_writer_behind_pgbouncer(postgres_url):
    with (
        pgbouncer(postgres_url) as pooled,
        Store.open(pooled, create=True) as store,
        Store.open(pooled) as rival,
    ):
        crawl = store.create_crawl("site", [at("/")], {})
        with store.writer(crawl):
            assert rival.is_busy(crawl)
            with pytest.raises(CrawlBusyError), rival.writer(crawl):
                pass
        assert not rival.is_busy(crawl)
        with rival.writer(crawl):
            assert store.is_busy(crawl)


def test_the_lock_outlasts_the_servers_timeout_and_does_not_hold_up_vacuum(postgres_url):
    impatient = f"{postgres_url}?options=-cidle_in_transaction_session_timeout%3D1000"
    holder = (
        "SELECT backend_xid, backend_xmin FROM pg_stat_activity JOIN pg_locks USING (pid)"
        " WHERE locktype = 'advisory' AND now() - state_change > '1.2 s'"
    )
    with (
        Store.open(impatient, create=True) as store,
        store.writer(store.create_crawl("site", [at("/")], {})),
        psycopg.connect(postgres_url, autocommit=True) as watcher,
    ):
        wait_until(lambda: watcher.execute(holder).fetchall(), "the timeout to pass")
        assert watcher.execute(holder).fetchall() == [(None, None)]
