"""Gather the evidence on some of a crawl's pages. No page's evidence depends on which others."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from http import HTTPStatus

from linkcrawl.analysis.mapping import weights
from linkcrawl.analysis.mapping.evidence import url_clues
from linkcrawl.analysis.mapping.evidence.content import Content, Contents
from linkcrawl.analysis.mapping.evidence.lookup import NameLookup
from linkcrawl.analysis.mapping.evidence.mentions import MentionCollector
from linkcrawl.analysis.mapping.evidence.page_evidence import PageEvidence
from linkcrawl.analysis.mapping.evidence.page_keys import PageKeys, find_keys
from linkcrawl.analysis.mapping.evidence.paths import inherit_names, keep_paths
from linkcrawl.analysis.mapping.evidence.survey import Survey
from linkcrawl.analysis.mapping.options import MapOptions
from linkcrawl.analysis.mapping.records.roles import is_maker
from linkcrawl.pipelines.store import Reader

_GONE = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)


class Gatherer:
    """Reads of the survey only what concerns the pages that it is asked about."""

    def __init__(self, reader: Reader, survey: Survey, options: MapOptions) -> None:
        self._catalogue, self._options = survey.catalogue.open(reader), options
        self._given = options.destinations is not None or options.destination_pattern is not None
        self.site = site = survey.site.open(reader)
        self._adjacency = survey.adjacency.open(reader)
        self._sites = survey.sites.open(reader)
        self._starts = set(site.starts)
        self.headlines = survey.headlines.open(reader)
        self.contents = Contents(reader, site, self._sites)
        self._in_links = survey.in_links.open(reader)
        read = survey.templates.open(reader).read if survey.templates else None
        self.lookup = NameLookup(self._catalogue, read)
        self._collector = MentionCollector(
            site, self._in_links, self.headlines, survey.columns.open(reader), self.lookup
        )

    def gather(self, nodes: Sequence[int]) -> list[PageEvidence]:
        """The evidence on those of the pages that may be a record's."""
        nodes = [node for node in nodes if self._may_be_mapped(node)]
        keys = self._find_keys(nodes)
        keyed = {node for node, found in keys.items() if found.hits}
        wanted = nodes if self._given else sorted(keyed | self._named_among(nodes))
        pages = self.collect(wanted)
        linking = {profile for page in pages.values() for profile in page.profiles}
        every_page = pages | self.collect(sorted(linking - pages.keys()))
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
        paths = self.site.paths_to(
            list(chosen), self._adjacency, self._options.k, loopless=loopless
        )
        for node, page in chosen.items():
            keep_paths(page, paths[node])
        return list(chosen.values())

    def collect(self, nodes: Sequence[int]) -> dict[int, PageEvidence]:
        """What each page and its links say, without its keys, paths and inherited names."""
        stored, links = self.site.stored, self._in_links.links_to(nodes)
        pages = {
            node: PageEvidence(
                node,
                self.site.urls[node],
                offsite=bool(self._sites.offsite[node]),
                apart=bool(self._in_links.apart[node]),
                fetched=bool(stored.fetched[node]),
                gone=int(stored.status[node]) in _GONE,
                links=links[node],
            )
            for node in nodes
        }
        self._collector.collect(list(pages.values()))
        self._read_own_names(pages)
        return pages

    def _may_be_mapped(self, node: int) -> bool:
        is_barred = self._options.on_site and self._sites.offsite[node]
        return not is_barred and (self._given or node not in self._starts)

    def _named_among(self, nodes: Sequence[int]) -> set[int]:
        """The pages with a name for a title or an anchor, or with a link that may pass one on."""
        named = self._in_links.named_among(nodes, self._collector.may_name)
        named |= self.headlines.untitled.intersection(nodes)
        is_name, titles = self._collector.is_name, self.headlines.of
        return named | {n for n in nodes if n not in named and any(map(is_name, titles(n)))}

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
            or page.node in self.headlines.untitled
            or (url_clues.is_personal(page.url) and not page.offsite)
            or any(counts[page.node] for counts in self._in_links.exits.values())
        )
        titles = (mention.text for mention in page.mentions if mention.kind == "page")
        return page.fetched and may_be_own and not any(map(self._collector.is_full_name, titles))

    def _names_something(self, page: PageEvidence) -> bool:
        names = filter(None, map(self.lookup.found, page.texts()))
        personal = self.lookup.domain.personal
        return any(not personal or name.fits or name.plausibility == 1 for name in names)
