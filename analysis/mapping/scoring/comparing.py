"""Compare some pages with the records that they may be. Each page is compared on its own."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from linkcrawl.analysis.mapping.evidence.content import Content
from linkcrawl.analysis.mapping.evidence.gathering import Gatherer
from linkcrawl.analysis.mapping.evidence.page_evidence import PageEvidence
from linkcrawl.analysis.mapping.options import MapOptions
from linkcrawl.analysis.mapping.scoring import context, years
from linkcrawl.analysis.mapping.scoring.fuller_names import fuller_names
from linkcrawl.analysis.mapping.scoring.keys import KeyComparison, compare_keys
from linkcrawl.analysis.mapping.scoring.site_ties import SiteTies
from linkcrawl.analysis.mapping.scoring.subjects import Subject, find_subjects
from linkcrawl.analysis.mapping.scoring.surroundings import Surroundings

_Group = Sequence[PageEvidence]  # a page, and then its profiles


class Compared(NamedTuple):
    """The factors of the names are in the subjects. The others wait for the whole site's pages."""

    subjects: list[Subject]
    keys: Sequence[KeyComparison] = ()
    context: Sequence[context.Comparison] = ()
    years: Sequence[years.YearComparison] = ()


class PageComparer:
    def __init__(self, gatherer: Gatherer, start_urls: Sequence[str], options: MapOptions) -> None:
        self._gatherer, self._lookup, self._without = gatherer, gatherer.lookup, options.without
        self._records = records = gatherer.lookup.catalogue.records
        self._columns = context.context_columns(records)
        self._year_columns = list(filter(context.is_of_years, records.context.values()))
        self._ties = SiteTies(start_urls, options.site_labels)

    def compare(self, groups: Sequence[_Group]) -> list[Compared]:
        self._lookup.look_up(text for page, *_ in groups for text in page.texts())
        named = [self._by_name(group[0]) for group in groups]
        if "context" in self._without:
            return named
        pairs = list(zip(groups, named, strict=True))
        wanted = {page.node for group, found in pairs if self._needs_text(found) for page in group}
        contents = self._gatherer.contents.of(sorted(wanted))
        return [
            self._by_context(group, found, contents if self._needs_text(found) else {})
            for group, found in pairs
        ]

    def _by_name(self, page: PageEvidence) -> Compared:
        subjects = find_subjects(page, self._lookup, self._without)
        keys = compare_keys(page, subjects, self._lookup)
        if (cells := self._records.sites) is None:
            return Compared(subjects, keys)
        urls = self._gatherer.site.urls
        homes = [urls[link.source] for link in page.links] if page.offsite else [page.url]
        for subject in subjects:
            ties = {record: self._ties.factor(cells[record], homes) for record in subject.factors}
            subject.factors = {r: [*subject.factors[r], tie] for r, tie in ties.items() if tie}
        return Compared(subjects, [k for k in keys if self._ties.factor(cells[k.record], homes)])

    def _needs_text(self, found: Compared) -> bool:
        """Text is the dearest thing to read. A person's name needs it only in a close call."""
        candidates = max((len(subject.factors) for subject in found.subjects), default=0)
        if self._records.context or not self._lookup.domain.personal:
            return bool(candidates or found.keys)
        return candidates > 1

    def _by_context(
        self, group: _Group, found: Compared, contents: Mapping[int, Content]
    ) -> Compared:
        subjects = [subject for subject in found.subjects if subject.factors]
        records = {r for s in subjects for r in s.factors} | {k.record for k in found.keys}
        if not records:
            return found
        page, site = group[0], self._gatherer.site
        home = page.links[0].source if page.offsite and page.links else page.node
        around = Surroundings(group, contents, self._gatherer.headlines.site_name(home))
        anchors = site.anchors_from(page.node) if around.contents else set()
        dated = [
            years.compare_years(subject, around, self._year_columns, self._lookup, anchors)
            for subject in subjects
        ]
        for subject in subjects:
            for record, factor in list(fuller_names(subject, around, self._lookup)):
                subject.factors[record].append(factor)
        values = [c for column in self._columns for c in column.compare(sorted(records), around)]
        return found._replace(context=values, years=list(filter(None, dated)))
