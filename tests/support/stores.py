"""Small stores, filled by hand."""

from __future__ import annotations

import random
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from linkcrawl.extract import block_of
from linkcrawl.pipelines.items import Anchor, Block, Flag, Link, Page, Place
from linkcrawl.pipelines.store import Crawl, Reader, Store


def fill(
    store: Store,
    pages: Iterable[Page],
    start: str | Sequence[str] | None = None,
    kind: str = "site",
    options: Mapping[str, Any] | None = None,
) -> Crawl:
    """Add a finished crawl of these pages. It starts at the first, unless told otherwise."""
    pages = list(pages)
    start = pages[0].url if start is None else start
    crawl = store.create_crawl(kind, [start] if isinstance(start, str) else start, options)
    with store.writer(crawl) as writer:
        for page in pages:
            writer.add(page)
        writer.finish()
    return store.crawl(crawl.id)


def stored(
    folder: Path,
    pages: Iterable[Page],
    start: str | Sequence[str] | None = None,
    kind: str = "site",
    options: Mapping[str, Any] | None = None,
) -> Reader:
    """A reader of these pages, as a new crawl in `folder`/linkcrawl.db."""
    store = Store.open(folder / "linkcrawl.db", create=True)
    return store.reader(fill(store, pages, start, kind, options))


def at(path: str) -> str:
    return path if "://" in path else f"http://shop.test{path}"


def page_at(path: str, *targets: str, **fields: Any) -> Page:
    """A page of shop.test with one block of links, each named after its target."""
    links = [Link(at(target), Anchor(target, target)) for target in targets]
    for name in ("redirect", "canonical"):
        if fields.get(name):
            fields[name] = at(fields[name])
    status = fields.pop("status", 301 if fields.get("redirect") else 200)
    return Page(at(path), status, blocks=(block_of(links),) if links else (), **fields)


WORDS = [
    "",
    "Wool",
    "bücher",
    "靴",
    "a\tb\nc",
    'say "hi"',
    "back\\slash",
    "%s ? '--",
    "[1],[2]",
    "\\N",
]


def random_pages(seed: int, count: int) -> list[Page]:
    rng = random.Random(seed)

    def words(number: int) -> list[str]:
        return [rng.choice(WORDS) + rng.choice(["", str(rng.randrange(30))]) for _ in range(number)]

    def url() -> str:
        return at(f"/p/{rng.randrange(3 * count + 1)}")

    def block() -> Block:
        links = []
        for _ in range(rng.randrange(6)):
            text, label, alt, title, path, heading, caption, rel, section = words(9)
            anchor = Anchor(text, label, rng.choice([None, 0, 7, 2**40]), alt, title)
            place = Place(path, heading, caption, rel, rng.randrange(2 * Flag.HEAD), section)
            links.append(Link(url(), anchor, place, tuple(words(rng.randrange(3)))))
        return block_of(links)

    menus = [block() for _ in range(5)]
    return [
        Page(
            at(f"/p/{number}"),
            rng.choice([200, 404]),
            rng.choice(["text/html", ""]),
            rng.choice([None, None, url()]),
            rng.choice(WORDS),
            rng.choice(WORDS),
            rng.choice([None, url()]),
            rng.choice([{}, {"items": [{"name": rng.choice(WORDS), "price": 1.5}]}]),
            rng.randrange(-(2**63), 2**63),
            " ".join(words(rng.randrange(9))),
            rng.random() * 2e9,
            tuple(rng.choice([block(), *menus]) for _ in range(rng.randrange(5))),
            rng.random() < 0.5,
            rng.randrange(3),
        )
        for number in rng.sample(range(count), count)
    ]
