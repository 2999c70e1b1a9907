"""Choose the destinations unaided: the pages that may be some subject's own."""

from __future__ import annotations

from collections.abc import Mapping

from linkcrawl.analysis.mapping.decisions import Decisions
from linkcrawl.analysis.mapping.evidence import url_clues
from linkcrawl.analysis.mapping.options import MapOptions
from linkcrawl.analysis.mapping.scoring.scored_page import ScoredPage

# A page that no record fits is reported only when it clearly names somebody.
MIN_PROBABILITY_TO_REPORT = 0.9


def own_pages(
    pages: Mapping[int, ScoredPage], decisions: Decisions, options: MapOptions
) -> list[ScoredPage]:
    """The eligible pages, less sub-pages, and less the profiles whose sites speak for them."""
    eligible = [page for page in pages.values() if page.eligible]
    by_place = {url_clues.folders(page.url)[0]: page for page in eligible}
    accepted = [pages[node] for node in decisions.accepted if node in pages]
    settled = {page.subject.name.words for page in accepted if page.subjects}
    chosen = accepted + [
        page
        for page in eligible
        if page.node not in decisions.accepted
        and _is_worth_a_row(page, settled, options)
        and not (page.on_a_service and _is_cited_by_its_own_page(page, pages))
        and (options.many or page.profile or not _is_sub_page(page, by_place))
    ]
    # If the user has rejected the site, its profile is the next best page.
    spoken_for = {
        page.profile.node
        for page in chosen
        if page.profile and (page.subject.factors or page.node not in decisions.rejected)
    } - decisions.accepted.keys()
    return [page for page in chosen if page.node not in spoken_for]


def _is_worth_a_row(page: ScoredPage, settled: set[tuple[str, ...]], options: MapOptions) -> bool:
    if page.subject.factors:
        return not page.out_of_place or page.candidates()[0][1] >= options.min_confidence
    clear = page.subject.probability >= MIN_PROBABILITY_TO_REPORT and not page.out_of_place
    return clear and page.subject.name.words not in settled


def _is_sub_page(page: ScoredPage, by_place: Mapping[tuple[str, ...], ScoredPage]) -> bool:
    above = (by_place.get(folder) for folder in url_clues.folders(page.url)[1:])
    return any(o and not o.missing and o.subject.resembles(page.subject) for o in above)


def _is_cited_by_its_own_page(page: ScoredPage, pages: Mapping[int, ScoredPage]) -> bool:
    sources = (pages.get(link.source) for link in page.evidence.links)
    return any(
        other and other.eligible and other.subject.resembles(page.subject) for other in sources
    )
