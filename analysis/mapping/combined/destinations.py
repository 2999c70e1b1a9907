"""Choose the destinations unaided: the pages that may be some subject's own."""

from __future__ import annotations

from collections.abc import Mapping

from linkcrawl.analysis.mapping.combined import addresses
from linkcrawl.analysis.mapping.combined.claims import Claim
from linkcrawl.analysis.mapping.decisions import Decisions
from linkcrawl.analysis.mapping.options import MapOptions

# A page that no record fits is reported only when it clearly names somebody.
MIN_BELIEF_TO_REPORT = 0.9


def own_pages(
    claims: Mapping[int, Claim], decisions: Decisions, options: MapOptions
) -> list[Claim]:
    """The eligible pages, less sub-pages, and less the profiles whose sites speak for them."""
    eligible = [claim for claim in claims.values() if claim.eligible]
    by_place = {addresses.folders(claim.dossier.url)[0]: claim for claim in eligible}
    accepted = [claims[node] for node in decisions.accepted if node in claims]
    settled = {claim.subjects[0].name.words for claim in accepted if claim.subjects}

    def is_sub_page(claim: Claim) -> bool:
        above = (by_place.get(folder) for folder in addresses.folders(claim.dossier.url)[1:])
        return any(
            other and not other.missing and other.subjects[0].resembles(claim.subjects[0])
            for other in above
        )

    def is_cited_by_its_own_page(claim: Claim) -> bool:
        sources = (claims.get(link.source) for link in claim.dossier.links)
        return any(
            other and other.eligible and other.subjects[0].resembles(claim.subjects[0])
            for other in sources
        )

    def is_worth_a_row(claim: Claim) -> bool:
        subject = claim.subjects[0]
        if claim.last_resort and is_cited_by_its_own_page(claim):
            return False
        if subject.odds:
            return claim.chance == 1 or options.min_confidence < claim.chance
        clear = subject.belief * claim.chance >= MIN_BELIEF_TO_REPORT
        return clear and subject.name.words not in settled

    chosen = accepted + [
        claim
        for claim in eligible
        if claim.dossier.node not in decisions.accepted
        and is_worth_a_row(claim)
        and (options.many or claim.profile in claims or not is_sub_page(claim))
    ]
    # If the user has rejected the site, its profile is the next best page.
    spoken_for = {
        claim.profile
        for claim in chosen
        if claim.profile in claims
        and (claim.subjects[0].odds or not decisions.rejects_any(claim.dossier.node))
    } - decisions.accepted.keys()
    return [claim for claim in chosen if claim.dossier.node not in spoken_for]
