"""A tea shop that works out each listing on request. A subclass gives it one habit."""

import re
from urllib.parse import urlencode

from linkcrawl.demo.server import Response

CHOICES = {"Leaf": ("Green", "Black", "White"), "Origin": ("Assam", "Yunnan", "Uji", "Nepal")}
TEAS = range(1, 61)
PAGE_SIZE = 6


def value_of(tea, attribute):
    labels = CHOICES[attribute]
    return labels[(tea + tea // 7) % len(labels)]


class Teas:
    robots = None

    def __call__(self, request):
        self.request = request
        if request.path == "/robots.txt" and self.robots:
            return Response.text(self.robots.format(base=request.base))
        if request.path == "/teas":
            return self.listing(dict(request.parameters))
        if request.path.startswith("/tea/"):
            return self.page(self.detail(int(request.path.rpartition("/")[2])))
        return self.other(request.path)

    def other(self, path):
        return self.page("<h1>Welcome</h1>") if path == "/" else Response.not_found()

    def page(self, content, side=""):
        top = '<header><a href="/">Kettle & Co</a><nav><a href="/teas">Teas</a></nav></header>'
        return Response.html(
            f"<title>Kettle</title>{top}<aside>{side}</aside><main>{content}</main>"
        )

    def detail(self, tea):
        return f"<h1>Tea {tea}</h1>€{tea}.20<form method=post><button>Add to basket</button></form>"

    def listing(self, asked):
        number = int(asked.pop("page", 1))
        teas = self.results(asked)
        shown = self.on_page(teas, number)
        pager = self.pager(asked, number + 1) if number * PAGE_SIZE < len(teas) else ""
        grid = f"<div class=grid>{self.cards(shown)}</div>"
        return self.page(f"<h1>Teas</h1>{self.total(teas)}{grid}{pager}", self.panel(asked))

    def results(self, asked):
        chosen = [(name, asked[name.lower()]) for name in CHOICES if name.lower() in asked]
        return [tea for tea in TEAS if all(value_of(tea, name) == value for name, value in chosen)]

    def on_page(self, teas, number):
        return teas[(number - 1) * PAGE_SIZE : number * PAGE_SIZE]

    def total(self, teas):
        return f"<p>{len(teas)} results</p>"

    def cards(self, teas):
        return "".join(map(self.card, teas))

    def card(self, tea, badge=""):
        return f'<div class=tile>{badge}<h2><a href="/tea/{tea}">Tea {tea}</a></h2>€{tea}.20</div>'

    def pager(self, asked, number):
        return f'<a rel=next href="/teas?{urlencode({**asked, "page": number})}">Next</a>'

    def panel(self, asked):
        def entries(name):
            return "".join(f"<li>{self.control(asked, name, value)}" for value in CHOICES[name])

        return "".join(f"<h2>{name}</h2><ul>{entries(name)}</ul>" for name in CHOICES)

    def control(self, asked, name, value):
        query = urlencode({**asked, name.lower(): value})
        return f'<a href="/teas?{query}">{self.label(value)}</a>'

    def label(self, value):
        return value

    def truth(self):
        listed = self.results({})
        return {(tea, name, self.label(value_of(tea, name))) for tea in listed for name in CHOICES}


def values_in(rows):
    """Result rows in the form of `Teas.truth`."""
    listed = (row for row in rows if row.source != "static")
    return {(int(re.search(r"/tea/(\d+)", row.url)[1]), row.attribute, row.value) for row in listed}
