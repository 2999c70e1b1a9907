"""The steps of the default method."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property, partial

import numpy as np

from linkcrawl.analysis.graph.site import SiteGraph, link_paths
from linkcrawl.analysis.mapping.bags import bag_of_anchors, rank_bags
from linkcrawl.analysis.mapping.combined import addresses
from linkcrawl.analysis.mapping.combined.assignment import assign
from linkcrawl.analysis.mapping.combined.claims import stake_claims
from linkcrawl.analysis.mapping.combined.coincidence import doubt_coincidences
from linkcrawl.analysis.mapping.combined.context import Surroundings, apply_context
from linkcrawl.analysis.mapping.combined.destinations import own_pages
from linkcrawl.analysis.mapping.combined.dossiers import Collector, Dossier
from linkcrawl.analysis.mapping.combined.frames import MAX_FRAMED, Frames
from linkcrawl.analysis.mapping.combined.headlines import Headlines
from linkcrawl.analysis.mapping.combined.inbound import Inbound
from linkcrawl.analysis.mapping.combined.inheritance import add_path_anchors, inherit
from linkcrawl.analysis.mapping.combined.likeness import prefer_the_like
from linkcrawl.analysis.mapping.combined.profiles import follow_profiles
from linkcrawl.analysis.mapping.combined.recognition import Recogniser
from linkcrawl.analysis.mapping.combined.verdicts import Subject, weigh
from linkcrawl.analysis.mapping.combined.wording import Wording
from linkcrawl.analysis.mapping.combined.years import apply_years, dating_of
from linkcrawl.analysis.mapping.decisions import Decisions
from linkcrawl.analysis.mapping.findings import PATHS_SHOWN, Finding
from linkcrawl.analysis.mapping.index.catalogue import Catalogue
from linkcrawl.analysis.mapping.options import MapOptions
from linkcrawl.pipelines.progress import Progress
from linkcrawl.pipelines.store import Reader
from linkcrawl.pipelines.urls import Scope

_TEXTS_AT_ONCE = 500
_MAX_NAMELESS = 5_000
_SETTLED = 0.9  # a record with this share of its subject needs no further context


def map_by_evidence(
    reader: Reader,
    catalogue: Catalogue,
    destinations: Sequence[int] | None,
    options: MapOptions,
    decisions: Decisions,
    progress: Progress,
) -> dict[int, Finding]:
    """Map the destinations, or without any, find each record's own page."""
    run = _Run(reader, catalogue, options, progress)
    pages = run.named_pages() if destinations is None else destinations
    dossiers = run.open_dossiers(pages, given=destinations is not None)
    if destinations is None:
        pages = [page for page in pages if run.names_something(dossiers[page])]
    run.follow_paths(dossiers, pages)
    subjects = run.weigh(dossiers, pages, decisions)
    run.add_context(dossiers, subjects)
    claims = stake_claims(
        dossiers,
        subjects,
        reader.graph(),
        archive=reader.crawl.kind == "import",
        titles=catalogue.comparer.kind == "title",
    )
    follow_profiles(claims)
    if destinations is not None:
        return assign([claims[page] for page in pages], options, given=True)
    if catalogue.comparer.fits_by_chance:
        doubt_coincidences(claims, len(catalogue.records))
    return assign(own_pages(claims, decisions, options), options, given=False)


class _Run:
    def __init__(
        self, reader: Reader, catalogue: Catalogue, options: MapOptions, progress: Progress
    ) -> None:
        self._reader, self._options, self._progress = reader, options, progress
        self._records = catalogue.records
        self._site = site = SiteGraph.of(reader)
        progress("Reading anchors", 0, None)
        starts = [*reader.crawl.start_urls, *(site.urls[node] for node in site.stored.starts)]
        self._headlines = headlines = Headlines(site)
        self._inbound = Inbound(site, Scope(starts), lambda page: " ".join(headlines.of(page)))
        self._recogniser = Recogniser(catalogue, reader)
        if catalogue.comparer.kind == "title":
            frames = Frames(self._labels(), partial(self._recogniser.good_fits, progress=progress))
            self._recogniser.read_anew(frames.read, frames.apply_to)
        self._collector = Collector(site, self._inbound, self._headlines, self._recogniser)

    @cached_property
    def _nameless(self) -> list[int]:
        """The pages of a home-made site that have only the site's own title, or none."""
        pages = [page for page in self._headlines.pages if not self._headlines.of(page)]
        starts = self._site.stored.starts.tolist()
        return [page for page in pages if page not in starts][:_MAX_NAMELESS]

    def _labels(self) -> list[list[str]]:
        """What the site calls its pages: in their headlines, and in links."""
        headlines = {text for page in self._headlines.pages for text in self._headlines.of(page)}
        anchors = {text for a in self._site.anchors for text in (a.text, a.alt, a.title)}
        return [
            sorted(t for t in some if 0 < len(t) <= MAX_FRAMED) for some in (headlines, anchors)
        ]

    def named_pages(self) -> list[int]:
        """The pages with a name for a title or an anchor, or with a link that may pass one on."""
        inbound, is_name = self._inbound, self._collector.is_name
        wanted = inbound.wordings != Wording.OTHER
        wanted |= np.array([is_name(text) for text in inbound.texts], bool)
        pages = set(inbound.pages_linked_by(wanted).tolist())
        pages.update(p for p in self._headlines.pages if any(map(is_name, self._headlines.of(p))))
        pages.update(self._nameless)
        return sorted(pages - set(self._site.stored.starts.tolist()))

    def open_dossiers(self, pages: Sequence[int], given: bool) -> dict[int, Dossier]:
        """The dossiers of these pages and of their profiles, with all their texts looked up."""
        self._progress("Gathering evidence", 0, None)
        dossiers = self._collector.dossiers(pages)
        linking = {node for d in dossiers.values() for node in d.pointers if node in d.profiles}
        dossiers |= self._collector.dossiers(sorted(linking - dossiers.keys()))
        # Reading the text of every untitled page would be slow, and few are anybody's own.
        likely = (n for n, d in dossiers.items() if addresses.is_personal(d.url) and not d.offsite)
        wanted = dossiers if given else sorted({*linking, *likely, *self._nameless})
        self._read_untitled([dossiers[node] for node in wanted])
        self._recogniser.learn((t for d in dossiers.values() for t in d.texts()), self._progress)
        for page in pages:
            for profile in list(dossiers[page].profiles):
                inherit(dossiers[page], dossiers[profile], self._recogniser)
        return dossiers

    def _read_untitled(self, dossiers: list[Dossier]) -> None:
        """Where title and heading name nobody, try what the page says first."""
        untitled = [
            dossier
            for dossier in dossiers
            if self._site.stored.fetched[dossier.node]
            and not any(
                m.kind == "page" and self._collector.is_full_name(m.text) for m in dossier.mentions
            )
        ]
        for first in range(0, len(untitled), _TEXTS_AT_ONCE):
            part = untitled[first : first + _TEXTS_AT_ONCE]
            pages = self._reader.get(dossier.url for dossier in part)
            for dossier in part:
                if page := pages[dossier.url]:
                    self._collector.add_opening(dossier, self._headlines.openings(page))

    def names_something(self, dossier: Dossier) -> bool:
        sightings = filter(None, map(self._recogniser.sighting, dossier.texts()))
        any_words = self._recogniser.comparer.fits_by_chance
        return any(any_words or sighting.fits or sighting.clarity == 1 for sighting in sightings)

    def follow_paths(self, dossiers: Mapping[int, Dossier], pages: Sequence[int]) -> None:
        options = self._options
        loopless = options.paths == "loopless"
        paths = link_paths(
            self._reader, pages, options.k, loopless=loopless, progress=self._progress
        )
        # A profile shares every anchor with the site behind it, so it is left out of the count.
        profiles = {profile for page in pages for profile in dossiers[page].profiles}
        bags = rank_bags(
            {p: bag_of_anchors(a for _, a in paths[p]) for p in pages if p not in profiles}
        )
        for page in pages:
            dossiers[page].paths = paths[page]
            add_path_anchors(dossiers[page], bags.pop(page, ()))
            del paths[page][PATHS_SHOWN:]
        self._recogniser.learn((t for p in pages for t in dossiers[p].texts()), self._progress)

    def weigh(
        self, dossiers: Mapping[int, Dossier], pages: Sequence[int], decisions: Decisions
    ) -> dict[int, list[Subject]]:
        nodes = list(
            dict.fromkeys([*pages, *(n for page in pages for n in dossiers[page].profiles)])
        )
        subjects = {}
        for done, node in enumerate(nodes):
            if done % _TEXTS_AT_ONCE == 0:
                self._progress("Weighing evidence", done, len(nodes))
            subjects[node] = weigh(dossiers[node], self._recogniser, self._options.without)
            for subject in subjects[node]:
                subject.odds = {r: o for r, o in subject.odds.items() if decisions.allows(node, r)}
        return subjects

    def add_context(
        self, dossiers: Mapping[int, Dossier], subjects: Mapping[int, list[Subject]]
    ) -> None:
        if "context" in self._options.without:
            return
        records, recogniser = self._records, self._recogniser
        nodes = [node for node, found in subjects.items() if any(s.odds for s in found)]
        datings = []
        for first in range(0, len(nodes), _TEXTS_AT_ONCE):
            self._progress("Checking context", first, len(nodes))
            groups = {
                node: [dossiers[n] for n in (node, *dossiers[node].profiles) if n in dossiers]
                for node in nodes[first : first + _TEXTS_AT_ONCE]
            }
            unsure = {
                node: group for node, group in groups.items() if self._needs_text(subjects[node][0])
            }
            pages = self._reader.get({d.url for group in unsure.values() for d in group})
            for node, group in groups.items():
                texts = [page.text for d in unsure.get(node, ()) if (page := pages[d.url])]
                around = Surroundings(group, self._headlines.site_name, texts)
                for subject in subjects[node]:
                    apply_context(subject, around, records, recogniser)
                    dating = dating_of(subject, around, records, recogniser)
                    datings += [dating] if dating else []
        apply_years(datings, remakes=recogniser.comparer.kind == "title")
        prefer_the_like([subjects[node][0] for node in nodes], records)

    def _needs_text(self, subject: Subject) -> bool:
        """Text is the dearest thing to read, and can change only a close call, or show a remake."""
        if not subject.odds:
            return False
        held = (name for record in subject.odds for name in self._recogniser.held(record))
        remakes = self._recogniser.comparer.kind == "title" and (
            bool(self._records.context) or any(name.year for name in held)
        )
        return remakes or max(subject.confidences().values()) < _SETTLED * subject.belief
