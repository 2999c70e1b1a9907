"""Importing archives as one crawl."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Final

from linkcrawl.archive.captures import MAX_RECORD_BYTES, Capture, capture_of
from linkcrawl.archive.exchanges import with_methods
from linkcrawl.archive.warc import BrokenArchiveError, Record, check_archive, read_records
from linkcrawl.extract import Extractor, PageRefusedError
from linkcrawl.pipelines.errors import InputError, LinkcrawlError
from linkcrawl.pipelines.items import Page
from linkcrawl.pipelines.progress import Progress
from linkcrawl.pipelines.store import Crawl, CrawlState, Store, Writer
from linkcrawl.pipelines.urls import user_url
from linkcrawl.pipelines.wording import counted

_NOT_MODIFIED: Final = 304
# Of several captures of a URL, the first of the highest worth is kept.
_NOTHING, _ERROR, _REDIRECT, _PART, _WHOLE = range(5)


@dataclass(frozen=True)
class ImportSummary:
    crawl: Crawl
    problems: list[str]  # sentences: a file that is cut off, a start page that is missing


def import_archives(
    paths: Sequence[Path],
    start_urls: Sequence[str],
    store: Store,
    *,
    item_css: str | None = None,
    progress: Progress | None = None,
) -> ImportSummary:
    """Store the responses in some WARC or WACZ files as a new crawl. Nothing is requested."""
    starts = [user_url(url) for url in start_urls]
    extractor = Extractor(item_css)
    for path in paths:
        check_archive(path)
    crawl = store.create_crawl("import", starts, {"item_css": item_css})
    archives = _Archives(paths, progress)
    with store.writer(crawl) as writer:
        _Importer(extractor, writer).run(archives)
        problems = list(archives.problems)
        writer.finish(CrawlState.STOPPED if problems else CrawlState.FINISHED, " ".join(problems))
    problems += _check_starts(store, crawl, problems)
    return ImportSummary(store.crawl(crawl.id), problems)


def html_pages(path: Path) -> Iterator[tuple[str, Page]]:
    """Each HTML page of an archive that loaded, under its URL as the archive spells it."""
    check_archive(path)
    extractor, archives = Extractor(), _Archives([path], None)
    for capture in archives.captures("Reading"):
        with suppress(PageRefusedError):
            page = extractor.page(capture.url, capture.status, capture.headers, capture.body(), 0.0)
            if page.template and _worth(page, capture) >= _PART:
                yield capture.target, page
    if archives.problems:
        raise LinkcrawlError(" ".join(archives.problems))


def _check_starts(store: Store, crawl: Crawl, breaks: list[str]) -> list[str]:
    """Say which start pages are missing. An import that can be of no use is taken back."""
    reader = store.reader(crawl)
    missing = [url for url, page in reader.get(crawl.start_urls, text=False).items() if not page]
    if not store.has_pages(crawl):
        store.delete(crawl)
        raise LinkcrawlError(" ".join(["The archive holds no whole HTTP response.", *breaks]))
    if len(missing) == len(crawl.start_urls) and not breaks:
        shortest = min(reader.page_urls(), key=len)
        store.delete(crawl)
        raise InputError(
            f"The archive has no page at {missing[0]}. Give --start a URL that it holds, "
            f"such as {shortest}"
        )
    return [f"The start page {url} is not among the pages read." for url in missing]


class _Archives:
    """Some files, which can be read more than once."""

    def __init__(self, paths: Sequence[Path], progress: Progress | None) -> None:
        self._paths = paths
        self._progress = progress
        self._sizes = [path.stat().st_size for path in paths]
        self.problems: list[str] = []  # of the last reading

    def captures(self, stage: str) -> Iterator[Capture]:
        self.problems = []
        for number in range(len(self._paths)):
            for record, method in with_methods(self._whole_records(number, stage)):
                if capture := capture_of(record, method):
                    yield capture

    def _whole_records(self, number: int, stage: str) -> Iterator[Record]:
        path, whole, misframed = self._paths[number], 0, []
        before, total = sum(self._sizes[:number]), sum(self._sizes)
        try:
            for record, offset in read_records(path, MAX_RECORD_BYTES):
                if self._progress:
                    self._progress(f"{stage} (kB)", (before + offset) // 1000, total // 1000)
                if record.misframed:
                    misframed.append(record.headers.get("warc-target-uri", "no URL"))
                else:
                    whole += 1
                    yield record
        except BrokenArchiveError as error:
            kept = counted(whole, "whole record")
            self.problems.append(f"{path.name} is {error}. Kept the {kept} before that.")
        if misframed:
            self.problems.append(
                f"Left out {counted(len(misframed), 'record')} of {path.name} with a wrong "
                f"Content-Length, the first for {misframed[0]!r}."
            )


class _Importer:
    def __init__(self, extractor: Extractor, writer: Writer) -> None:
        self._extractor = extractor
        self._writer = writer
        self._worth: dict[str, int] = {}

    def run(self, archives: _Archives) -> None:
        revisits: dict[str, Capture] = {}
        for capture in archives.captures("Reading"):
            self._writer.count("records")
            if capture.method != "GET":
                self._writer.skip(capture.url, "archived only as the answer to a POST or the like")
            elif capture.is_revisit and "location" not in capture.headers:
                revisits.setdefault(capture.url, capture)
            else:
                self._add(capture)
        if wanted := [r for url, r in revisits.items() if self._worth.get(url, _NOTHING) < _PART]:
            self._add_revisits(wanted, archives)

    def _add_revisits(self, revisits: list[Capture], archives: _Archives) -> None:
        """Read the files again for the payloads that revisits leave out, wherever those lie."""
        waiting = defaultdict(list)
        for revisit in revisits:
            for name in revisit.names:
                waiting[name].append(revisit)
        for original in archives.captures("Reading revisited pages"):
            for name in () if original.is_revisit else original.names:
                for revisit in waiting.pop(name, ()):
                    status = original.status if revisit.status == _NOT_MODIFIED else revisit.status
                    self._add(
                        replace(
                            original, url=revisit.url, status=status, fetched_at=revisit.fetched_at
                        )
                    )
        for revisit in revisits:
            self._writer.skip(revisit.url, "revisit of a capture in another archive")

    def _add(self, capture: Capture) -> None:
        best = self._worth.get(capture.url, _NOTHING)
        if best == _WHOLE or capture.status == _NOT_MODIFIED:
            return
        try:
            page = self._extractor.page(
                capture.url, capture.status, capture.headers, capture.body(), capture.fetched_at
            )
        except PageRefusedError as refusal:
            self._writer.skip(capture.url, refusal.reason)
            return
        worth = _worth(page, capture)
        if worth > best:
            self._worth[capture.url] = worth
            self._writer.add(page)
            if capture.truncated:
                self._writer.count("truncated")


def _worth(page: Page, capture: Capture) -> int:
    if page.redirect:
        return _REDIRECT
    if page.status >= 300:
        return _ERROR
    return _WHOLE if page.status == 200 and capture.payload and not capture.truncated else _PART
