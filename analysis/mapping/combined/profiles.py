"""Follow a directory's profile on to its subject's personal or official site."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from linkcrawl.analysis.mapping.combined import addresses, weights
from linkcrawl.analysis.mapping.combined.claims import Claim
from linkcrawl.analysis.mapping.combined.inbound import InLink
from linkcrawl.analysis.mapping.findings import NO_PAGE
from linkcrawl.analysis.mapping.names.comparer import fold
from linkcrawl.pipelines.urls import host

LEADS_ON = 3.0  # points over the profile that links on
ONLY_CITED = -3.0  # for a paper or a project that the subject links to, beside their own name
# A directory has a slot for the link, so it stands in one place on a fair share of the profiles,
# or under the same words on several. A page written by hand links to all sorts of home pages.
MIN_SHARE_WITH_SLOT = 0.15
MIN_SAME_WORDS = 3
# A site that the profiles of several subjects link to is their studio's or their lab's.
MIN_BELIEF = 0.6


class _Exit(NamedTuple):
    profile: Claim
    site: Claim
    link: InLink

    @property
    def slot(self) -> tuple[object, str]:
        return addresses.shape(self.profile.dossier.url), self.link.place.path


def follow_profiles(claims: Mapping[int, Claim]) -> None:
    """Hand each profile's claim to the site that it presents as its subject's own."""
    exits = [way for claim in claims.values() for way in _exits_to(claim, claims)]
    side_by_side = list(_exits_in_cards(claims))
    alike = Counter(addresses.shape(c.dossier.url) for c in claims.values() if c.eligible)
    slots = Counter(slot for slot, _ in {(way.slot, way.profile.dossier.node) for way in exits})
    words = Counter((way.slot, way.link.anchor.text) for way in exits)
    hosts = Counter((way.slot, host(way.site.dossier.url)) for way in exits)

    def is_on_a_service(way: _Exit) -> bool:
        """Whether the slot leads most profiles to one outside host: a ticket shop, an index."""
        dossier = way.site.dossier
        shared = hosts[way.slot, host(dossier.url)] >= max(MIN_SAME_WORDS, slots[way.slot] / 2)
        return shared and dossier.offsite and not addresses.is_personal(dossier.url)

    def leads_on(way: _Exit) -> bool:
        subject, dossier = way.site.subjects[0], way.site.dossier
        in_slot = (
            slots[way.slot] >= MIN_SHARE_WITH_SLOT * alike[addresses.shape(way.profile.dossier.url)]
        )
        if _is_private_corner(way):
            return False
        if _may_be_site(way.profile, dossier.url):
            return in_slot and words[way.slot, way.link.anchor.text] >= MIN_SAME_WORDS
        if dossier.pointers.get(way.link.source) != weights.SAYS_HOME:
            sure = _is_named_after_subject(way.site) or slots[way.slot] >= MIN_SAME_WORDS
            return in_slot and sure and not is_on_a_service(way)
        confirmed = subject.in_url > 0 or any(c.evidence.kind == "page" for c in subject.clues)
        return confirmed or in_slot or words[way.slot, way.link.anchor.text] >= MIN_SAME_WORDS

    ways = [*filter(leads_on, exits), *side_by_side]
    chosen = [(way.profile.points, way.profile.naming, way) for way in ways]
    own_points = {node: claim.points for node, claim in claims.items()}
    for points, naming, (profile, site, _) in sorted(chosen, key=lambda entry: entry[0]):
        own = own_points[site.dossier.node]
        site.profile, site.entry = profile.dossier.node, profile
        site.naming = max(site.naming, naming)
        site.points = max(own, points + LEADS_ON + own * weights.REPEAT)
    for claim in claims.values():
        if claim.eligible and claim.profile == NO_PAGE and _is_only_cited(claim, claims):
            claim.points += ONLY_CITED


def _is_private_corner(way: _Exit) -> bool:
    """A file in the page's own folder that is linked as "Personal" tells of hobbies."""
    url = way.site.dossier.url
    inside = addresses.is_beneath(url, way.profile.dossier.url) and not addresses.is_front_page(url)
    return inside and "personal" in fold(way.link.anchor.text + " " + addresses.slug(url))[-1:]


def _is_only_cited(page: Claim, claims: Mapping[int, Claim]) -> bool:
    """Whether only the cards of the subject's own pages put the name to it."""
    subject = page.subjects[0]
    sources = {clue.evidence.source for clue in subject.clues if clue.evidence.kind == "cards"}
    kinds = {clue.evidence.kind for clue in subject.clues} - {"paths", "url"}
    return kinds == {"cards"} and all(
        (other := claims.get(source)) and other.eligible and subject.resembles(other.subjects[0])
        for source in sources
    )


def _exits_to(site: Claim, claims: Mapping[int, Claim]) -> Iterator[_Exit]:
    """The links to this page from pages about the same subject that may be its profile."""
    dossier = site.dossier
    if not site.subjects or site.missing or addresses.is_file(dossier.url):
        return
    subject = site.subjects[0]
    if subject.belief < MIN_BELIEF:
        return
    by_name = {clue.evidence.source for clue in subject.clues if clue.evidence.kind != "paths"}
    for link in dossier.links:
        profile = claims.get(link.source)
        if not (profile and profile.eligible):
            continue
        if not subject.resembles(profile.subjects[0]):
            continue
        if dossier.pointers.get(link.source) == weights.SAYS_HOME:
            offered = True
        elif not dossier.apart or addresses.is_service(dossier.url):
            offered = False
        elif _is_named_after_subject(site):
            offered = link.source in dossier.pointers or link.source in by_name
        else:
            offered = dossier.profiles.get(link.source) == weights.SAYS_NOTHING
        if offered and _may_be_profile(profile, dossier.url):
            yield _Exit(profile, site, link)


def _exits_in_cards(claims: Mapping[int, Claim]) -> Iterator[_Exit]:
    """Where one card of a directory links to a profile, and beside it to the site."""
    usable = [claim for claim in claims.values() if claim.subjects and not claim.missing]
    in_card = defaultdict(list)
    for claim in usable:
        for link in claim.dossier.links:
            if link.card and claim.eligible and not claim.dossier.offsite:
                in_card[link.source, link.card].append(claim)
    for site in usable:
        dossier, subject = site.dossier, site.subjects[0]
        spelled = dossier.apart and _is_named_after_subject(site)
        for link in dossier.links if site.eligible else ():
            strength = dossier.pointers.get(link.source)
            if strength == weights.SAYS_HOME or (strength and spelled):
                beside = in_card.get((link.source, link.card), ())
                # Beside several people, it is their paper's or their project's site.
                several = len({other.subjects[0].name.words for other in beside}) > 1
                for profile in beside if subject.in_url or not several else ():
                    same = profile is not site and subject.resembles(profile.subjects[0])
                    if (
                        same
                        and _may_be_profile(profile, dossier.url)
                        and not _may_be_site(profile, dossier.url)
                    ):
                        yield _Exit(profile, site, link)


def _is_named_after_subject(site: Claim) -> bool:
    subject = site.subjects[0]
    return subject.in_url > 0 and addresses.is_named_after(site.dossier.url, subject.name)


def _may_be_profile(page: Claim, site_url: str) -> bool:
    """A page that is itself somebody's site, or a part of this one, is no profile."""
    url = page.dossier.url
    return not (
        page.dossier.offsite or addresses.is_personal(url) or addresses.is_beneath(url, site_url)
    )


def _may_be_site(page: Claim, target_url: str) -> bool:
    """Whether the page is itself called a home page, or only links on to a part of itself."""
    naming_it = {clue.evidence.source for clue in page.subjects[0].clues}
    called_home = any(
        page.dossier.pointers.get(source) == weights.SAYS_HOME for source in naming_it
    )
    return called_home or addresses.is_beneath(target_url, page.dossier.url)
