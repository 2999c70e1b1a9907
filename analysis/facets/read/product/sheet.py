"""All the evidence of one page, gathered once for the fields to draw on."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser

from linkcrawl.analysis.facets.read.product import schema
from linkcrawl.analysis.facets.read.product.basket import Button, Choice, basket_button, choices_in
from linkcrawl.analysis.facets.read.product.evidence import Claim, Source
from linkcrawl.analysis.facets.read.product.identity import Identity
from linkcrawl.analysis.facets.read.product.markup import (
    Item,
    meta_tags,
    page_title,
    structured_items,
)
from linkcrawl.analysis.facets.read.product.open_graph import open_graph
from linkcrawl.analysis.facets.read.product.record import Known
from linkcrawl.analysis.facets.read.product.scene import Scene
from linkcrawl.analysis.facets.read.product.state import embedded_state
from linkcrawl.analysis.facets.read.product.statement import Statement
from linkcrawl.analysis.facets.read.product.tables import table_pairs
from linkcrawl.analysis.facets.read.product.text import Text, squeeze
from linkcrawl.analysis.facets.read.product.title import Heading, find_title, headings_of
from linkcrawl.pipelines.items import Page

# How far a source for machines is believed, in log-odds. Open Graph tags are kept up with less
# care than structured data, and the meaning of a script's keys is only a guess.
_TRUST = {Source.STRUCTURED: 3.0, Source.OPEN_GRAPH: 1.5, Source.STATE: 1.0}


@dataclass
class Sheet:
    url: str
    known: Known
    meta: Mapping[str, str]
    pairs: Sequence[tuple[str, str]]  # of its specification tables
    graph: schema.Graph
    products: list[Item]  # the items that describe the page's own product
    identity: Identity
    heading: str
    scene: Scene
    statements: list[Statement]
    button: Button | None
    # What only markup tells.
    tree: LexborHTMLParser | None = None
    base: str = ""
    language: str = ""
    choices: list[Choice] = field(default_factory=list)

    def stated(self) -> Iterator[tuple[Statement, float]]:
        """Each statement, with the weight of its claims."""
        return ((statement, _TRUST[statement.source]) for statement in self.statements)

    def claims(self, name: str) -> list[Claim[str]]:
        """What the statements give for one of their fields."""
        values = ((getattr(s, name), weight, s.source) for s, weight in self.stated())
        return [Claim(*claim) for claim in values if claim[0]]


def sheet_of_tree(tree: LexborHTMLParser, url: str, known: Known) -> Sheet:
    text = Text([]) if tree.body is None else Text.under(tree.body)
    base = whole_url(_attribute(tree, "base[href]", "href"), url) or url
    sheet = _sheet(
        Identity(
            url,
            whole_url(_attribute(tree, "link[rel=canonical]", "href"), base),
            (page_title(tree),),
        ),
        known,
        text,
        headings_of(tree, text),
        structured_items(tree),
        meta_tags(tree),
        table_pairs(tree),
    )
    form = sheet.button and sheet.button.form
    sheet.tree, sheet.base, sheet.language = tree, base, _attribute(tree, "html", "lang")
    sheet.choices = choices_in(form, tree.body) if form and tree.body else []
    sheet.statements += embedded_state(tree, sheet.heading, form, sheet.choices)
    return sheet


def sheet_of_page(page: Page, known: Known) -> Sheet:
    text = Text.of_lines(page.text)
    # Breadcrumbs may repeat the heading above it.
    lines = [index for index, piece in enumerate(text.pieces) if piece == page.heading]
    return _sheet(
        Identity(page.url, page.canonical or "", (page.title,)),
        known,
        text,
        [Heading(page.heading, lines[:2][-1] if lines else None, 1)] if page.heading else [],
        page.data.get("items", []),
        page.data.get("meta", {}),
        [(name, value) for name, value in page.data.get("specs", ())],
    )


def whole_url(address: str, base: str) -> str:
    """An address on the web, or nothing."""
    try:
        url = urljoin(base, address) if address else ""
    except ValueError:
        return ""
    return url if url.startswith(("http://", "https://")) else ""


def _sheet(
    page: Identity,
    known: Known,
    text: Text,
    headings: list[Heading],
    items: list[Item],
    meta: Mapping[str, str],
    pairs: Sequence[tuple[str, str]],
) -> Sheet:
    graph, shared = schema.Graph(items), open_graph(meta)
    titles = [name for name in (*page.names, shared.name) if name not in known.template]
    declared = [schema.name_of(product) for product in graph.products()]
    names = (
        *titles,
        known.name,
        *(declared[:1] if len(set(declared)) == 1 or not any(titles) else ()),
    )
    title = find_title(text, headings, Identity(page.url, page.canonical, names), known)
    identity = Identity(page.url, page.canonical, (title.text, *titles, known.name))
    products = schema.own_products(graph, identity)
    statements = [*schema.statements(graph, products, identity), shared]
    scene = Scene(text, title.position, known.template)
    return Sheet(
        *(page.url, known, meta, pairs, graph, products, identity),
        *(title.text, scene, statements, basket_button(scene)),
    )


def _attribute(tree: LexborHTMLParser, selector: str, name: str) -> str:
    node = tree.css_first(selector)
    return squeeze(node.attrs.get(name)) if node else ""
