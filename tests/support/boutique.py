"""A shop small enough to know by heart, which has a bad day on its second crawl."""

import json
from dataclasses import dataclass, replace

from linkcrawl.demo.server import Response
from tests.support.commands import run
from tests.support.crawls import crawl

BANDS = ("Under £20", "£20 to £100", "Over £100")


@dataclass(frozen=True)
class Item:
    name: str
    price: float
    department: str
    colour: str
    fabric: str
    stock: str = "InStock"

    @property
    def path(self):
        return f"/product/{self.name.lower().replace(' ', '-')}"

    @property
    def values(self):
        band = BANDS[(self.price >= 20) + (self.price > 100)]
        return {
            "Department": self.department,
            "Colour": self.colour,
            "Fabric": self.fabric,
            "Price": band,
        }


ITEMS = (
    Item("Alder Coat", 120, "Women", "Red", "Wool"),
    Item("Birch Cap", 9.5, "Men", "Blue", "Linen", "OutOfStock"),
    Item("Cedar Scarf", 25, "Women", "Blue", "Silk"),
    Item("Damson Boot 10", 89, "Men", "Red", "Cord", "PreOrder"),
    Item("Damson Boot 9", 85, "Men", "Écru", "Wool"),
    Item("Elm Sock", 4, "Women", "Écru", "Linen"),
    Item("Fir Jacket", 1200, "Men", "Blue", "Cord"),
    Item("Gorse Shawl", 40, "Women", "Red", "Silk"),
)


class Boutique:
    def __init__(self):
        self.items = list(ITEMS)
        self.has_bad_day = False
        self.pictures_asked = []

    def crawl_twice(self, base, store):
        """In between, a coat gets cheaper and a sock sells out. Then a scarf's page is not found,
        the listing of Linen fails, and robots.txt bars that of Cord."""
        for _ in range(2):
            crawl(store, f"{base}/", spider="facets", settings={"RETRY_TIMES": 0})
            run("attributes", "--store", store)
            self.items[0] = replace(ITEMS[0], price=102)
            self.items[5] = replace(ITEMS[5], stock="OutOfStock")
            self.has_bad_day = True

    def __call__(self, request):
        chosen = dict(request.parameters)
        if request.path.startswith("/pictures/"):
            self.pictures_asked.append(request.path)
            picture = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
            return Response.text(picture, "image/svg+xml")
        if self.has_bad_day and (trouble := self._trouble(request.path, chosen)):
            return trouble
        if request.path == "/":
            return Response.html(self._listing(chosen))
        item = next((item for item in self.items if item.path == request.path), None)
        return Response.html(_item_page(item, request.base)) if item else Response.not_found()

    def _trouble(self, path, chosen):
        if path == "/robots.txt":
            return Response.text("User-agent: *\nDisallow: /*fabric=Cord")
        if chosen.get("fabric") == "Linen":
            return Response.html("Down", 500)
        return Response.not_found() if path == ITEMS[2].path else None

    def _listing(self, chosen):
        items = [
            item
            for item in self.items
            if all(item.values.get(name.title()) == value for name, value in chosen.items())
        ]
        cards = "".join(
            f'<li class="product"><a href="{item.path}">{item.name}</a> <b>£{item.price:.2f}</b>'
            for item in items
        )
        panel = "".join(self._filter(name) for name in ITEMS[0].values)
        return f"<title>Boutique</title><aside>{panel}</aside><main><ul>{cards}</ul></main>"

    def _filter(self, name):
        values = [item.values[name] for item in self.items]
        links = "".join(
            f'<li><a href="/?{name.lower()}={value}">{value} ({values.count(value)})</a>'
            for value in dict.fromkeys(values)
        )
        return f"<section><h3>{name}</h3><ul>{links}</ul></section>"


def _item_page(item, base):
    offer = {"price": f"{item.price:.2f}", "priceCurrency": "GBP", "availability": item.stock}
    product = {
        "@context": "https://schema.org",
        "@type": "Product",
        "name": item.name,
        "sku": f"B{len(item.name)}{item.name[0]}-77",
        "image": f"{base}/pictures{item.path}.svg",
        "offers": {"@type": "Offer", **offer},
    }
    return (
        f'<title>{item.name}</title><script type="application/ld+json">{json.dumps(product)}'
        f"</script><h1>{item.name}</h1><p>£{item.price:.2f}<p>Colour: {item.colour}"
    )
