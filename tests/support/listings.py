"""Small listing pages, and how they are read."""

from collections import defaultdict

from linkcrawl.analysis.facets.inspection import inspected
from linkcrawl.analysis.facets.read.page import PageReader
from tests.support.markup import page_of

HOST = "http://shop.test"
URL = f"{HOST}/c/hats"
ITEMS = [f"{HOST}/p/hat-{n}" for n in range(6)]
CARD = '<li class="tile"><a href="/p/hat-{n}"><img src="/{n}.jpg">Hat {n}</a> <b>$1{n}.00</b></li>'


def each(template, values):
    """The template once for each value, which is `{v}` in it. `{n}` is its position."""
    values = values.split(",") if isinstance(values, str) else values
    return "".join(template.format(v=value, n=n) for n, value in enumerate(values))


def grid(card=CARD, count=6, more=""):
    return f'<ul class="grid">{each(card, range(count))}{more}</ul>'


def listing(before="", cards=None, after="", head=""):
    cards = grid() if cards is None else cards
    return (
        f"<html><head><title>Hats</title>{head}</head><body><main><h1>Hats</h1>{before}"
        f"<div class='results'>{cards}</div>{after}</main></body></html>"
    )


def panel(markup):
    return listing(f'<div class="filters">{markup}</div>')


def links(name, values):
    return "<ul>" + each(f'<li><a href="?{name}={{n}}">{{v}}</a></li>', values) + "</ul>"


def boxes(name, values):
    return each(f'<label><input type="checkbox" name="{name}" value="{{n}}"> {{v}}</label>', values)


def view_of(html, url=URL):
    return PageReader().view(page_of(html, url))


def read(html, url=URL):
    return inspected(page_of(html, url), PageReader())


def filters_of(html, url=URL):
    """Each attribute's values, joined by commas."""
    found = defaultdict(list)
    for entry in read(html, url)["filters"]:
        found[entry["attribute"]].append(entry["value"])
    return {name: ",".join(values) for name, values in found.items()}


def control_of(html, label, url=URL):
    [control] = [c for g in view_of(html, url).groups for c in g.controls if c.label == label]
    return control
