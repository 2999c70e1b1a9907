"""Follow a directory's profile on to its subject's personal or official site."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from linkcrawl.analysis.mapping import weights
from linkcrawl.analysis.mapping.domains.domain import fold
from linkcrawl.analysis.mapping.evidence import url_clues
from linkcrawl.analysis.mapping.evidence.in_links import InLink
from linkcrawl.analysis.mapping.scoring.scored_page import ScoredPage
from linkcrawl.analysis.mapping.weights import Factor
from linkcrawl.pipelines.urls import host

# A directory has a slot for the link, so it stands in one place on a fair share of the profiles,
# or under the same words on several. A page written by hand links to all sorts of home pages.
MIN_SHARE_WITH_SLOT = 0.15
MIN_SAME_WORDS = 3
# A site that the profiles of several subjects link to is their studio's or their lab's.
MIN_PROBABILITY = 0.6

_Pages = Mapping[int, ScoredPage]


class _Exit(NamedTuple):
    profile: ScoredPage
    site: ScoredPage
    link: InLink

    @property
    def slot(self) -> tuple[object, str]:
        return url_clues.shape(self.profile.url), self.link.place.path

    @property
    def says_home(self) -> bool:
        return self.site.evidence.pointers.get(self.link.source) == weights.SAYS_HOME


class _Slots:
    """How the profiles of each directory link on."""

    def __init__(self, exits: Sequence[_Exit], pages: _Pages) -> None:
        self._alike = Counter(url_clues.shape(p.url) for p in pages.values() if p.eligible)
        self._uses = Counter(slot for slot, _ in {(way.slot, way.profile.node) for way in exits})
        self._words = Counter((way.slot, way.link.anchor.text) for way in exits)
        self._hosts = Counter((way.slot, host(way.site.url)) for way in exits)

    def leads_on(self, way: _Exit) -> bool:
        """Whether the link leads to the subject's own site."""
        subject, uses = way.site.subject, self._uses[way.slot]
        in_slot = uses >= MIN_SHARE_WITH_SLOT * self._alike[url_clues.shape(way.profile.url)]
        same_words = self._words[way.slot, way.link.anchor.text] >= MIN_SAME_WORDS
        if _is_private_corner(way):
            return False
        if _may_be_site(way.profile, way.site.url):
            return in_slot and same_words
        if not way.says_home:
            sure = _is_named_after_subject(way.site) or uses >= MIN_SAME_WORDS
            return in_slot and sure and not self._leads_to_a_service(way)
        titled = any(mention.kind == "page" for mention, _ in subject.mentions)
        return subject.in_url > 0 or titled or in_slot or same_words

    def _leads_to_a_service(self, way: _Exit) -> bool:
        """Whether the slot leads most profiles to one outside host: a ticket shop, an index."""
        least = max(MIN_SAME_WORDS, self._uses[way.slot] / 2)
        shared = self._hosts[way.slot, host(way.site.url)] >= least
        return shared and way.site.evidence.offsite and not url_clues.is_personal(way.site.url)


def follow_profiles(pages: _Pages, *, personal: bool) -> None:
    """Put each site ahead of the profile that presents it as its subject's own.

    A person's may be linked by an icon or its address. A thing's page cites all sorts of sites, so
    there the link must say so, or lead to the front of a site.
    """
    exits = [way for page in pages.values() for way in _exits_to(page, pages)]
    ways = [*filter(_Slots(exits, pages).leads_on, exits), *_exits_in_cards(pages)]
    ways = [w for w in ways if personal or _is_a_things_site(w)]
    own_scores = {node: page.score for node, page in pages.items()}
    naming = {node: page.naming for node, page in pages.items()}
    best = {
        way.site.node: way
        for way in sorted(ways, key=lambda way: (own_scores[way.profile.node], way.profile.url))
    }
    for profile, site, _ in best.values():
        site.profile, site.naming = profile, max(site.naming, naming[profile.node])
        site.factors = [f for f in site.factors if f.rule != weights.OUTSIDE.name]
        lead = own_scores[profile.node] + weights.BEHIND_PROFILE.weight
        gain = max(lead - site.score * (1 - weights.REPEAT), 0)
        site.factors.append(Factor(gain, weights.BEHIND_PROFILE.name, profile.url))


def doubt_citations(pages: _Pages) -> None:
    for page in pages.values():
        if page.eligible and page.profile is None and _is_only_cited(page, pages):
            page.factors.append(weights.ONLY_CITED())


def _is_a_things_site(way: _Exit) -> bool:
    return way.says_home or url_clues.is_personal(way.site.url) or _is_named_after_subject(way.site)


def _is_private_corner(way: _Exit) -> bool:
    """A file in the page's own folder that is linked as "Personal" tells of hobbies."""
    url = way.site.url
    inside = url_clues.is_beneath(url, way.profile.url) and not url_clues.is_front_page(url)
    return inside and "personal" in fold(way.link.anchor.text + " " + url_clues.slug(url))[-1:]


def _is_only_cited(page: ScoredPage, pages: _Pages) -> bool:
    """Whether only the cards of the subject's own pages put the name to it."""
    mentions = [m for m, _ in page.subject.mentions if m.kind not in ("paths", "url")]
    return bool(mentions) and all(
        mention.kind == "cards" and _is_about_the_same(pages.get(mention.source), page)
        for mention in mentions
    )


def _is_about_the_same(profile: ScoredPage | None, page: ScoredPage) -> bool:
    return profile is not None and profile.eligible and page.subject.resembles(profile.subject)


def _exits_to(site: ScoredPage, pages: _Pages) -> Iterator[_Exit]:
    """The links to this page from pages about the same subject that may be its profile."""
    if not site.subjects or site.missing or url_clues.is_file(site.url):
        return
    for link in site.evidence.links if site.subject.probability >= MIN_PROBABILITY else ():
        profile = pages.get(link.source)
        if profile and _is_about_the_same(profile, site) and _may_be_profile(profile, site.url):
            yield from filter(_is_offered, [_Exit(profile, site, link)])


def _is_offered(way: _Exit) -> bool:
    """Whether the profile offers the link as its subject's, by its words or by the lack of any."""
    evidence, source = way.site.evidence, way.link.source
    if way.says_home:
        return True
    if not evidence.apart or url_clues.is_service(evidence.url):
        return False
    if _is_named_after_subject(way.site):
        by_name = (m.source for m, _ in way.site.subject.mentions if m.kind != "paths")
        return source in evidence.pointers or source in by_name
    return evidence.profiles.get(source) == weights.SAYS_NOTHING


def _exits_in_cards(pages: _Pages) -> Iterator[_Exit]:
    """Where one card of a directory links to a profile, and beside it to the site."""
    usable = [page for page in pages.values() if page.eligible and not page.missing]
    in_card = defaultdict(list)
    for page in usable:
        for link in page.evidence.links if not page.evidence.offsite else ():
            in_card[link.source, link.card].append(page)
    for site in usable:
        spelled = site.evidence.apart and _is_named_after_subject(site)
        for link in site.evidence.links:
            strength = site.evidence.pointers.get(link.source)
            if link.card and (strength == weights.SAYS_HOME or (strength and spelled)):
                beside = _profiles_among(in_card.get((link.source, link.card), []), site)
                yield from (_Exit(profile, site, link) for profile in beside)


def _profiles_among(beside: Sequence[ScoredPage], site: ScoredPage) -> list[ScoredPage]:
    if len({other.subject.name.words for other in beside}) > 1 and not site.subject.in_url:
        return []  # Beside several people, it is their paper's or their project's site.
    return [
        page
        for page in beside
        if page is not site
        and _is_about_the_same(page, site)
        and _may_be_profile(page, site.url)
        and not _may_be_site(page, site.url)
    ]


def _is_named_after_subject(site: ScoredPage) -> bool:
    return site.subject.in_url > 0 and url_clues.is_named_after(site.url, site.subject.name)


def _may_be_profile(page: ScoredPage, site_url: str) -> bool:
    """A page that is itself somebody's site, or a part of this one, is no profile."""
    is_site = page.evidence.offsite or url_clues.is_personal(page.url)
    return not (is_site or url_clues.is_beneath(page.url, site_url))


def _may_be_site(page: ScoredPage, target_url: str) -> bool:
    """Whether the page is itself called a home page, or only links on to a part of itself."""
    pointers = page.evidence.pointers
    called_home = any(pointers.get(m.source) == weights.SAYS_HOME for m, _ in page.subject.mentions)
    return called_home or url_clues.is_beneath(target_url, page.url)
