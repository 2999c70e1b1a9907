"""All the evidence of one page, gathered once for the fields to draw on."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser, LexborNode

from linkcrawl.analysis.facets.read.product import schema
from linkcrawl.analysis.facets.read.product.basket import Choice, basket_button, choices_in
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
from linkcrawl.analysis.facets.read.product.template import template_of
from linkcrawl.analysis.facets.read.product.text import Text, squeeze
from linkcrawl.analysis.facets.read.product.title import Heading, find_title, headings_of
from linkcrawl.pipelines.items import Page
from linkcrawl.pipelines.spec_tables import table_pairs

# How far a source for machines is believed, in log-odds. Open Graph tags are kept up with less
# care than structured data, and the meaning of a script's keys is only a guess.
_TRUST = {Source.STRUCTURED: 3.0, Source.OPEN_GRAPH: 1.5, Source.STATE: 1.0}


@dataclass
class Contents:
    """What a page holds, whether it was parsed just now or stored without its HTML."""

    url: str
    canonical: str
    title: str
    text: Text
    headings: list[Heading]
    items: list[Item]
    meta: Mapping[str, str]
    pairs: Sequence[Sequence[str]]
    base: str
    language: str = ""
    tree: LexborHTMLParser | None = None

    @classmethod
    def of_tree(cls, tree: LexborHTMLParser, url: str) -> Contents:
        text = Text([]) if tree.body is None else Text.under(tree.body)
        base = whole_url(_attribute(tree.tags("base"), "href"), url) or url
        canonical = [node for node in tree.tags("link") if node.attrs.get("rel") == "canonical"]
        return cls(
            url=url,
            canonical=whole_url(_attribute(canonical, "href"), base),
            title=page_title(tree),
            text=text,
            headings=headings_of(tree, text),
            items=structured_items(tree),
            meta=meta_tags(tree),
            pairs=table_pairs(tree),
            base=base,
            language=_attribute([tree.root] if tree.root else [], "lang"),
            tree=tree,
        )

    @classmethod
    def of_page(cls, page: Page) -> Contents:
        text = Text.of_lines(page.text)
        # Breadcrumbs may repeat the heading above it.
        lines = [index for index, piece in enumerate(text.pieces) if piece == page.heading][:2]
        return cls(
            url=page.url,
            canonical=page.canonical or "",
            title=page.title,
            text=text,
            headings=[Heading(page.heading, max(lines, default=None), 1)] if page.heading else [],
            items=page.data.get("items", []),
            meta=page.data.get("meta", {}),
            pairs=page.data.get("specs", ()),
            base=page.url,
        )


class Sheet:
    def __init__(self, page: Contents, known: Known) -> None:
        self.url, self.base, self.language = page.url, page.base, page.language
        if known.template:
            known = replace(known, template=template_of(page.text, known.template))
        self.known, self.meta = known, page.meta
        self.pairs = [(squeeze(name).rstrip(": "), squeeze(value)) for name, value in page.pairs]
        self.graph, shared = schema.Graph(page.items), open_graph(page.meta)
        titles = [name for name in (page.title, shared.name) if name and name not in known.template]
        title = self._title(page, titles)
        self.heading = title.text
        self.identity = Identity(page.url, page.canonical, (title.text, *titles, known.name))
        self.scene = Scene(page.text, title.position, known.template)
        self.products = schema.own_products(self.graph, self.identity)
        self.statements = [*schema.statements(self.graph, self.products, self.identity), shared]
        self.button = basket_button(self.scene)
        self.choices: list[Choice] = []
        if page.tree is not None:
            form = self.button and self.button.form
            self.choices = choices_in(form, page.tree) if form else []
            self.statements += embedded_state(page.tree, self.heading, form, self.choices)

    def stated(self) -> Iterator[tuple[Statement, float]]:
        """Each statement, with the weight of its claims."""
        return ((statement, _TRUST[statement.source]) for statement in self.statements)

    def claims(self, name: str) -> list[Claim[str]]:
        """What the statements give for one of their fields."""
        values = ((getattr(s, name), weight, s.source) for s, weight in self.stated())
        return [Claim(*claim) for claim in values if claim[0]]

    def _title(self, page: Contents, titles: list[str]) -> Heading:
        """A declared name helps to find the title, unless it may be a suggested product's."""
        declared = list(dict.fromkeys(map(schema.name_of, self.graph.products())))
        names = (
            *titles,
            self.known.name,
            *(declared[:1] if len(declared) == 1 or not titles else ()),
        )
        identity = Identity(page.url, page.canonical, names)
        return find_title(page.text, page.headings, identity, self.known)


def whole_url(address: str, base: str) -> str:
    """An address on the web, or nothing."""
    try:
        url = urljoin(base, address) if address else ""
    except ValueError:
        return ""
    return url if url.startswith(("http://", "https://")) else ""


def _attribute(nodes: list[LexborNode], name: str) -> str:
    return squeeze(nodes[0].attrs.get(name)) if nodes else ""
