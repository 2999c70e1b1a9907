"""Which pages of an earlier crawl may stand in for the site's, under `--refresh`."""

from __future__ import annotations

import time
from collections import Counter
from functools import cached_property
from http import HTTPStatus
from typing import Final, NamedTuple

from linkcrawl.pipelines.items import Page, Stamp
from linkcrawl.pipelines.store import Crawl, Reader, Store, Writer
from linkcrawl.pipelines.store.retention import earlier_runs
from linkcrawl.pipelines.storing import ASKED, Visit
from linkcrawl.pipelines.wording import counted

# The crawl's counters.
REUSED: Final = "reused"  # pages taken over with no request
REVALIDATED: Final = "revalidated"  # pages that the site answered with "304 Not Modified"
CHANGED_UNSEEN: Final = "changed_unseen"  # audited pages that had changed under the same stamp

CONDITIONS: Final = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
_SECONDS_A_DAY: Final = 24 * 3_600


class Copy(NamedTuple):
    """A page as the earlier crawl stored it."""

    page: Page
    is_current: bool  # nothing suggests a change, so the site need not be asked

    @property
    def was_redirected(self) -> bool:
        return self.page.validators.get(ASKED, self.page.url) != self.page.url


class Refresh:
    """An item's page is reused while its stamp stays the same, and an audit bears that out.

    A stamp with no date cannot show a change that only the page has, so a page that has a
    validator is then asked for on condition.
    """

    def __init__(self, earlier: Reader, writer: Writer, *, guided: bool, days: float) -> None:
        self._earlier = earlier
        self._writer = writer
        self._guided = guided
        self._oldest = time.time() - days * _SECONDS_A_DAY
        self._counts = Counter(writer.crawl.counters)

    def copy_for(self, visit: Visit) -> Copy | None:
        if visit.stamp is None:  # A guided crawl's listings are its news, and always fetched.
            page = None if self._guided else self._stored(visit.urls[-1])
            return None if page is None else Copy(page, is_current=False)
        page = None if visit.stamp.audited else self._with_stamp(visit.stamp)
        return None if page is None else Copy(page, self._vouches(visit.stamp, page))

    def audit(self, visit: Visit) -> None:
        """Compare a page that was fetched all the same with the copy that would have served."""
        stamp, page = visit.stamp, visit.page
        if stamp is None or page is None or not stamp.audited:
            return
        copy = self._with_stamp(stamp)
        if copy and self._vouches(stamp, copy) and _record(copy) != _record(page):
            self.count(CHANGED_UNSEEN)

    def count(self, name: str) -> None:
        self._counts[name] += 1
        self._writer.count(name)

    def notes(self) -> list[str]:
        reused, revalidated = self._counts[REUSED], self._counts[REVALIDATED]
        source = f"crawl {self._earlier.crawl.id}"
        notes = []
        if reused:
            notes.append(
                f"Reused {counted(reused, 'item page')} of {source}, as no listing or sitemap "
                "showed a change. Without --refresh, every page is fetched."
            )
        if revalidated:
            pages = counted(revalidated, "page")
            notes.append(f"Reused {pages} of {source} that the site called unchanged.")
        if self._counts[CHANGED_UNSEEN]:
            notes.append(
                "An item's page had changed with no sign of it in any listing or sitemap, "
                "so the site was asked for every one."
            )
        return notes or [f"No page of {source} could be reused."]

    def _vouches(self, stamp: Stamp, page: Page) -> bool:
        can_ask = not CONDITIONS.keys().isdisjoint(page.validators)
        has_signs = bool(stamp.lastmod or (stamp.listed and not can_ask))
        is_trusted = page.fetched_at >= self._oldest and not self._counts[CHANGED_UNSEEN]
        return has_signs and is_trusted and _shows_anything(page)

    def _with_stamp(self, stamp: Stamp) -> Page | None:
        url = self._asked.get(hash(stamp.signs))
        return None if url is None else self._stored(url)

    def _stored(self, url: str) -> Page | None:
        page = self._earlier.get([url], body=True)[url]
        is_whole = page and page.status == HTTPStatus.OK and "html" in page.content_type
        return page if page and is_whole and page.body else None

    @cached_property
    def _asked(self) -> dict[int, str]:
        """The URL that each item was fetched at, which may hold a listing's state, by its stamp."""
        stamped = (each for each in self._earlier.validators() if ASKED in each)
        return {hash(Stamp.read(each).signs): each[ASKED] for each in stamped}


def crawl_to_refresh(store: Store, crawl: Crawl) -> Crawl | None:
    """The last sound run of the same command or, without one, the last that has pages."""
    earlier = [each for each in earlier_runs(store, crawl) if store.has_pages(each)]
    return max(earlier, key=lambda each: (each.sound, each.id), default=None)


def _shows_anything(page: Page) -> bool:
    """An empty reply or a browser check must not stand in for the item, night after night."""
    # Imported late, so that other crawls start without the analysis.
    from linkcrawl.analysis.facets.item_records import is_read

    return is_read(page)


def _record(page: Page) -> object:
    """What a page says of its item. Its other text, such as related items, differs each time."""
    from linkcrawl.analysis.facets.item_records import product_of

    product = product_of(page)
    return product and ({fact[:2] for fact in product.facts()}, product.variants)
