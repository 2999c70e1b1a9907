"""A practice shop whose HTML is an empty shell. A script draws it from a search service."""

from __future__ import annotations

import json
import random
from dataclasses import asdict, dataclass
from html import escape
from importlib.resources import files
from typing import Any, Final, Literal

from linkcrawl.demo.server import Request, Response

KEY: Final = "7c1f0a9d52e84b6fa3d0"  # which the service asks of every search
PAGE_SIZE: Final = 8
_FILTERS: Final = {
    "Colour": ("Amber", "Deep Teal", "Ivory", "Rust", "Slate"),
    "Wood": ("Ash", "Cherry", "Oak"),
}
_CODES: Final = {
    value: code for code, value in enumerate((v for vs in _FILTERS.values() for v in vs), start=41)
}
_NAMES: Final = ("Stool", "Shelf", "Tray", "Bench", "Lamp")
_PAGE: Final = """<!doctype html><title>{title}</title>
<header><a href="/">Workshop</a></header><main><h1>{title}</h1>{content}</main>"""


@dataclass(frozen=True)
class Habits:
    """How the shop's script works."""

    # "post" and "cursor" send JSON, "fragment" gets HTML, and "local" filters in the page.
    data: Literal["post", "cursor", "fragment", "local"] = "post"
    pager: Literal["numbers", "more", "scroll"] = "numbers"
    panel: Literal["open", "accordion", "dropdown", "shadow", "select"] = "accordion"
    counts: bool = True
    cap: int | None = None  # the most results that the service gives of one search


class SearchShop:
    """`service` is the origin that searches go to. This site answers them too, wherever it runs."""

    start_path = "/"

    def __init__(self, habits: Habits | None = None, items: int = 36, service: str = "") -> None:
        dice = random.Random(items)
        self.service = service
        self._habits = habits or Habits()
        self._items: list[dict[str, Any]] = [
            {"id": 100 + n, "slug": f"{name.lower()}-no-{n}", "title": f"{name} No. {n}"}
            | {"cents": dice.randrange(900, 9_900, 50)}
            for n, name in enumerate(dice.choices(_NAMES, k=items), start=1)
        ]
        self._values = {
            item["id"]: {name: dice.choice(values) for name, values in _FILTERS.items()}
            for item in self._items
        }

    def truth(self, base: str) -> list[tuple[str, str, str]]:
        return [
            (f"{base}/made/{item['slug']}", name, value)
            for item in self._items
            for name, value in self._values[item["id"]].items()
        ]

    def __call__(self, request: Request) -> Response:
        item = next((x for x in self._items if request.path == f"/made/{x['slug']}"), None)
        if item is not None:
            offer = f'<p class="price">{_price(item)}</p><p>Made to order, and oiled by hand.</p>'
            return Response.html(_PAGE.format(title=item["title"], content=offer))
        if request.path == "/":
            shell = '<div id="app"></div><script src="/app.js"></script>'
            return Response.html(_PAGE.format(title="All pieces", content=shell))
        if request.path == "/app.js":
            return Response.text(self._script(), "text/javascript")
        return self._answer(request) if request.path == "/search" else Response.not_found()

    def _script(self) -> str:
        setup = asdict(self._habits) | {"service": self.service, "key": KEY, "size": PAGE_SIZE}
        if self._habits.data == "local":
            setup["all"] = [x | {"codes": self._codes(x)} for x in self._items]
        setup["filters"] = self._filters()
        script = files(__package__).joinpath("search_shop.js").read_text("utf-8")
        return f"const setup = {json.dumps(setup)};\n{script}"

    def _filters(self) -> dict[str, list[dict[str, Any]]]:
        def count(value: str) -> int:
            return sum(_CODES[value] in self._codes(item) for item in self._items)

        return {
            name: [{"label": v, "code": _CODES[v], "count": count(v)} for v in values]
            for name, values in _FILTERS.items()
        }

    def _codes(self, item: dict[str, Any]) -> list[int]:
        return [_CODES[value] for value in self._values[item["id"]].values()]

    def _answer(self, request: Request) -> Response:
        parameters = dict(request.parameters)
        if KEY not in (parameters.get("api_key"), request.headers.get("x-search-key")):
            return Response(b"{}", 403)
        asked = json.loads(request.body or parameters["ask"])
        found = [x for x in self._items if set(asked["where"]) <= set(self._codes(x))]
        total, found = len(found), found[: self._habits.cap]
        first = int(asked.get("after", "item-0")[5:]) + asked.get("page", 0) * PAGE_SIZE
        hits, end = found[first : first + PAGE_SIZE], first + PAGE_SIZE
        reply: dict[str, Any] = {"hits": hits, "next": f"item-{end}" if found[end:] else None}
        if self._habits.data == "fragment":
            reply["hits"] = "".join(map(_card, hits))
        reply |= {"total": total} if self._habits.counts else {"count": len(hits)}
        headers = {"content-type": "application/json", "access-control-allow-origin": "*"}
        return Response(json.dumps({"data": reply}).encode(), headers=headers)


def _price(item: dict[str, Any]) -> str:
    return f"${item['cents'] / 100:.2f}"


def _card(item: dict[str, Any]) -> str:
    link = f'<a href="/made/{item["slug"]}">{escape(item["title"])}</a>'
    return f'<li class="tile"><h3>{link}</h3><p>{_price(item)}</p></li>'
