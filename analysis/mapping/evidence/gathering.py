"""Gather the evidence on some of a crawl's pages. No page's evidence depends on which others."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from http import HTTPStatus

from linkcrawl.analysis.graph.site import SiteGraph, link_paths
from linkcrawl.analysis.mapping import weights
from linkcrawl.analysis.mapping.evidence import name_templates, url_clues
from linkcrawl.analysis.mapping.evidence.content import Content, Contents
from linkcrawl.analysis.mapping.evidence.headlines import Headlines
from linkcrawl.analysis.mapping.evidence.in_links import InLinks
from linkcrawl.analysis.mapping.evidence.lookup import NameLookup
from linkcrawl.analysis.mapping.evidence.mentions import MentionCollector
from linkcrawl.analysis.mapping.evidence.page_evidence import PageEvidence
from linkcrawl.analysis.mapping.evidence.page_keys import PageKeys, find_keys
from linkcrawl.analysis.mapping.evidence.paths import inherit_names, keep_paths
from linkcrawl.analysis.mapping.evidence.sites import Sites
from linkcrawl.analysis.mapping.index.catalogue import Catalogue
from linkcrawl.analysis.mapping.options import MapOptions
from linkcrawl.analysis.mapping.records.roles import is_maker
from linkcrawl.pipelines.store import Reader

# Reading the text of every untitled page would be slow, and few are anybody's own.
MAX_UNTITLED = 5_000
_GONE = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)


class Gatherer:
    """Holds what is known of the whole crawl: its links, its boilerplate and its templates."""

    def __init__(self, reader: Reader, catalogue: Catalogue, options: MapOptions) -> None:
        self._reader, self._catalogue, self._options = reader, catalogue, options
        self._given = options.destinations is not None or options.destination_pattern is not None
        self.site = site = SiteGraph.of(reader)
        self._sites = Sites(site, reader.crawl.start_urls)
        self._starts = set(site.stored.starts.tolist())
        self.headlines = headlines = Headlines(site, self._sites)
        self.contents = Contents(reader, site, self._sites)
        self._in_links = InLinks(site, self._sites.offsite, lambda p: " ".join(headlines.of(p)))
        self.lookup = self._name_lookup()
        self._collector = MentionCollector(site, self._in_links, headlines, self.lookup)

    def gather(self, nodes: Sequence[int]) -> tuple[list[PageEvidence], list[PageEvidence]]:
        """The evidence on those of the nodes that may be a record's page, and on their profiles."""
        nodes = self._pages_among(nodes)
        keys = self._find_keys(nodes)
        keyed = {node for node, found in keys.items() if found.hits}
        wanted = nodes if self._given else sorted(keyed | self._named_among(nodes))
        pages = self._collect(wanted)
        linking = {profile for page in pages.values() for profile in page.profiles}
        every_page = pages | self._collect(sorted(linking - pages.keys()))
        self.lookup.look_up(text for page in every_page.values() for text in page.texts())
        for page in pages.values():
            page.keys = keys.get(page.node)
            for profile in list(page.profiles):
                inherit_names(page, every_page[profile], self.lookup)
        chosen = {
            node: page
            for node, page in pages.items()
            if self._given or node in keyed or self._names_something(page)
        }
        loopless = self._options.paths == "loopless"
        paths = link_paths(self._reader, list(chosen), self._options.k, loopless=loopless)
        for node, page in chosen.items():
            keep_paths(page, paths[node])
        # These are collected anew, since one that is also a destination has inherited names.
        others = {profile for page in chosen.values() for profile in page.profiles} - chosen.keys()
        return list(chosen.values()), list(self._collect(sorted(others)).values())

    def _name_lookup(self) -> NameLookup:
        plain = NameLookup(self._catalogue)
        if plain.domain.personal:
            return plain
        titles = {text for page in self.headlines.pages for text in self.headlines.of(page)}
        anchors = {text for a in self.site.anchors for text in (a.text, a.alt, a.title)}
        labels = [
            sorted(text for text in some if 0 < len(text) <= name_templates.MAX_TEXT)
            for some in (titles, anchors)
        ]
        templates = name_templates.NameTemplates(plain, labels)
        return NameLookup(self._catalogue, templates.read)

    @cached_property
    def _untitled(self) -> set[int]:
        """The pages of a home-made site that have only the site's own title, or none."""
        pages = [page for page in self.headlines.pages if not self.headlines.of(page)]
        return set(sorted(pages, key=self.site.precedence.__getitem__)[:MAX_UNTITLED])

    def _pages_among(self, nodes: Sequence[int]) -> list[int]:
        if not self._given:
            nodes = [node for node in self.site.pages_among(nodes) if node not in self._starts]
        return [n for n in nodes if not (self._options.on_site and self._sites.offsite[n])]

    def _named_among(self, nodes: Sequence[int]) -> set[int]:
        """The pages with a name for a title or an anchor, or with a link that may pass one on."""
        is_name = self._collector.is_name
        titled = {node for node in nodes if any(map(is_name, self.headlines.of(node)))}
        return (
            titled
            | self._in_links.named_among(nodes, self._collector.may_name)
            | (self._untitled & set(nodes))
        )

    def _find_keys(self, nodes: Sequence[int]) -> dict[int, PageKeys]:
        if not self._catalogue.records.keys or "keys" in self._options.without:
            return {}
        contents, urls = self.contents.of(nodes), self.site.urls
        exits = self._in_links.links_from(nodes)
        return {
            node: find_keys(
                urls[node],
                contents.get(node),
                [urls[link.target] for link in exits[node] if self._in_links.apart[link.target]],
                self._catalogue,
            )
            for node in nodes
        }

    def _collect(self, nodes: Sequence[int]) -> dict[int, PageEvidence]:
        stored, links = self.site.stored, self._in_links.links_to(nodes)
        pages = {
            node: PageEvidence(
                node,
                self.site.urls[node],
                offsite=bool(self._sites.offsite[node]),
                apart=bool(self._in_links.apart[node]),
                fetched=bool(stored.fetched[node]),
                gone=stored.status[node] in _GONE,
                links=links[node],
            )
            for node in nodes
        }
        self._collector.collect(list(pages.values()))
        self._read_own_names(pages)
        return pages

    def _read_own_names(self, pages: Mapping[int, PageEvidence]) -> None:
        """A thing may have other names. An untitled page may open with its name."""
        untitled = [node for node, page in pages.items() if self._lacks_a_title(page)]
        personal = self.lookup.domain.personal
        contents = self.contents.of(untitled if personal else list(pages))
        for node in contents.keys() & untitled:
            self._read_opening(pages[node], contents[node], self.site.anchors_from(node))
        for node, content in contents.items() if not personal else ():
            self._collector.add_own_names(pages[node], content.other_names())
            makers = (value for label, value in content.fields() if is_maker(label))
            if self.lookup.domain.has_makers and (maker := next(makers, "")):
                self._collector.add_maker(pages[node], maker)

    def _read_opening(self, page: PageEvidence, content: Content, anchors: Collection[str]) -> None:
        texts = self.headlines.openings(page.node, content, anchors)
        first = next(filter(self._collector.is_full_name, texts), "")
        self._collector.add_own_names(page, [first], weights.OPENING)

    def _lacks_a_title(self, page: PageEvidence) -> bool:
        """Whether it may be somebody's page, and yet its title and heading name nobody."""
        may_be_own = (
            self._given
            or page.node in self._untitled
            or (url_clues.is_personal(page.url) and not page.offsite)
            or any(counts[page.node] for counts in self._in_links.exits.values())
        )
        titles = (mention.text for mention in page.mentions if mention.kind == "page")
        return page.fetched and may_be_own and not any(map(self._collector.is_full_name, titles))

    def _names_something(self, page: PageEvidence) -> bool:
        names = filter(None, map(self.lookup.found, page.texts()))
        personal = self.lookup.domain.personal
        return any(not personal or name.fits or name.plausibility == 1 for name in names)
