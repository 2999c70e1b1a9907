"""Small product pages, and what is read from them."""

import json

from selectolax.lexbor import LexborHTMLParser

from linkcrawl.analysis.facets.read.product import Known, read_product

URL = "http://shop.test/products/alder-throw"
NAME = "Alder Throw"
BUTTON = '<form method="post" action="/cart">{}<button>Add to cart</button></form>'


def page(body="", head="", name=NAME, form=""):
    """`form` is what the basket form holds, or None for a page without one."""
    menu = '<header><a href="/">Loomwell</a> <a href="/all">Throws</a></header>'
    main = f"<main><h1>{name}</h1>{body}{'' if form is None else BUTTON.format(form)}</main>"
    return f"<html><head><title>{name} | Loomwell</title>{head}</head><body>{menu}{main}</body>"


def read(html, url=URL, **known):
    return read_product(LexborHTMLParser(html), url, Known(**known))


def fields(html, *names, url=URL, **known):
    values = read(html, url, **known).fields()
    return values[names[0]] if len(names) == 1 else tuple(values[name] for name in names)


def json_ld(*documents):
    return "".join(
        f'<script type="application/ld+json">{json.dumps(d)}</script>' for d in documents
    )


def product(price=None, **more):
    offers = {"offers": {"@type": "Offer", "price": price, "priceCurrency": "USD"}} if price else {}
    return {"@type": "Product", "name": NAME, **offers, **more}


def cards(*prices):
    card = '<li><a href="/products/{0}"><img src="/{0}.jpg">Throw</a><b class="price">${0}</b></li>'
    return f"<ul>{''.join(map(card.format, prices))}</ul>"
