"""What is known of the whole crawl: its links, its boilerplate and its templates.

Each step runs once, on one worker if there is a cluster, and holds only what that step needs.
"""

from __future__ import annotations

from functools import partial
from operator import attrgetter
from typing import NamedTuple

from linkcrawl.analysis.graph.adjacency import Adjacency
from linkcrawl.analysis.graph.site import SiteGraph
from linkcrawl.analysis.mapping.evidence.cards import Columns
from linkcrawl.analysis.mapping.evidence.headlines import Headlines
from linkcrawl.analysis.mapping.evidence.in_links import InLinks
from linkcrawl.analysis.mapping.evidence.lookup import NameLookup
from linkcrawl.analysis.mapping.evidence.name_templates import MAX_TEXT, NameTemplates
from linkcrawl.analysis.mapping.evidence.sites import Sites
from linkcrawl.analysis.mapping.index.catalogue import Catalogue
from linkcrawl.analysis.sharing.shared import Shared, derive
from linkcrawl.pipelines.store import Reader


class Survey(NamedTuple):
    catalogue: Shared[Catalogue]
    site: Shared[SiteGraph]
    adjacency: Shared[Adjacency]
    sites: Shared[Sites]
    headlines: Shared[Headlines]
    in_links: Shared[InLinks]
    columns: Shared[Columns]
    templates: Shared[NameTemplates] | None  # None for people, whose names have their own shape

    @classmethod
    def of(cls, reader: Reader, catalogue: Shared[Catalogue]) -> Survey:
        site = SiteGraph.shared(reader)
        sites = derive(reader, partial(Sites, start_urls=reader.crawl.start_urls), site)
        headlines = derive(reader, Headlines, site, sites)
        in_links = derive(reader, InLinks, site, sites, headlines)
        adjacency = derive(reader, attrgetter("adjacency"), site)
        columns = derive(reader, Columns, site)
        personal = catalogue.open(reader).domain.personal
        templates = None if personal else derive(reader, _templates, catalogue, site, headlines)
        return cls(catalogue, site, adjacency, sites, headlines, in_links, columns, templates)


def _templates(catalogue: Catalogue, site: SiteGraph, headlines: Headlines) -> NameTemplates:
    titles = {text for page in site.stored.pages.tolist() for text in headlines.of(page)}
    anchors = {text for a in site.anchors for text in (a.text, a.alt, a.title)}
    labels = [sorted(t for t in some if 0 < len(t) <= MAX_TEXT) for some in (titles, anchors)]
    return NameTemplates(NameLookup(catalogue), labels)
