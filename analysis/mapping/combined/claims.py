"""Of the pages that name a subject, how good a claim each has to be the subject's own page."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from linkcrawl.analysis.mapping.combined import addresses, weights
from linkcrawl.analysis.mapping.combined.dossiers import MIN_PURITY, Dossier
from linkcrawl.analysis.mapping.combined.verdicts import Subject
from linkcrawl.analysis.mapping.findings import NO_PAGE
from linkcrawl.pipelines.items import Flag
from linkcrawl.pipelines.store import Graph

# Points of a claim, in log odds against another page about the same subject.
TITLED = 3.0  # its title or heading is the name
LINKED_BY_NAME = 2.0
CALLED_HOME = 2.0  # a link beside the name says "home page"
EACH_DOUBLING_OF_LINKS = 0.4
PERSONAL_URL = 1.0
USERS_FOLDER = 2.5  # more, on the site itself: its other pages about a person are profiles at best
FRONT_OF_FOLDER = 0.7
NAME_IN_URL = 0.5
URL_IS_NAME = 0.5  # and has no other words
ONLY_MENTIONS = -2.0  # its title has the name among other words: news, a list of papers
TOPIC_LIST = -5.0  # a tag or a search that bears the name
AUTHOR_LIST = -3.0  # an author's posts, unless a directory presents that page as their profile
ON_A_SERVICE = -8.0  # a film's entry in an index will do only where the site has no page for it
SUB_PAGE = -4.0  # of another page that claims the subject
MISSING = -4.0  # gone, or on the site yet not in an archive of it
# A page needs one of the first three, nearly in full, to be offered at all.
MIN_NAMING = 1.5
_GONE = (404, 410)


@dataclass(slots=True)
class Claim:
    dossier: Dossier
    subjects: list[Subject]  # the likeliest first; may be empty
    naming: float = 0.0  # the points that say the page is the subject's, whatever other pages do
    points: float = 0.0
    profile: int = NO_PAGE
    entry: Claim | None = None  # the claim of that profile
    missing: bool = False
    last_resort: bool = False  # it is on a service
    chance: float = 1.0  # scales its confidence where the name may fit by chance

    @property
    def eligible(self) -> bool:
        return self.naming >= MIN_NAMING

    def candidates(self) -> list[tuple[int, float]]:
        """Records with their confidence, the best first."""
        total: Counter[int] = Counter()
        for subject in self.subjects:
            total.update(subject.confidences())
        return sorted(((r, c * self.chance) for r, c in total.items()), key=lambda p: (-p[1], p[0]))


def stake_claims(
    dossiers: Mapping[int, Dossier],
    subjects: Mapping[int, list[Subject]],
    graph: Graph,
    *,
    archive: bool,
    titles: bool,
) -> dict[int, Claim]:
    """Score each page's claim to its likeliest subject."""
    claims = {node: Claim(dossiers[node], found) for node, found in subjects.items()}
    for node, claim in claims.items():
        if claim.subjects:
            _score(claim, titles)
        gone = graph.status[node] in _GONE
        if gone or (archive and not (graph.fetched[node] or claim.dossier.offsite)):
            claim.missing = True
            claim.points += MISSING
            claim.naming *= not gone
    return claims


def _score(claim: Claim, titles: bool) -> None:
    dossier, subject = claim.dossier, claim.subjects[0]
    purity: dict[str, float] = {}
    sources = set()
    for (kind, _, source, weight), sighting in subject.clues:
        kind = "anchors" if kind == "images" else kind
        if kind != "anchors" or weight >= weights.MIN_VETO_WEIGHT * sighting.clarity:
            purity[kind] = max(purity.get(kind, 0), sighting.name.purity)
        if kind in ("anchors", "cards") and sighting.name.purity >= MIN_PURITY:
            sources.add(source)
    titled, linked = (
        p if (p := purity.get(k, 0)) >= MIN_PURITY else 0 for k in ("page", "anchors")
    )
    called = max((dossier.pointers.get(source, 0) for source in sources), default=0)
    if called < weights.SAYS_HOME and (titled or linked):
        called = 0  # "more" beside a name stands in for a link by name, and adds nothing to one
    claim.naming = TITLED * titled + LINKED_BY_NAME * linked + CALLED_HOME * called
    whole = [link for link in dossier.links if not link.place.flags & Flag.FRAGMENT]
    linking = max([len(sources), *(link.repeats for link in whole if link.source in sources)])
    claim.points = (
        claim.naming
        + EACH_DOUBLING_OF_LINKS * math.log2(max(linking, 1))
        + PERSONAL_URL * addresses.is_personal(dossier.url)
        + FRONT_OF_FOLDER * addresses.is_front_page(dossier.url)
        + USERS_FOLDER * _is_users_folder(dossier)
        + _as_topic_list(dossier)
        + NAME_IN_URL * subject.in_url
        + URL_IS_NAME * (addresses.slug(dossier.url).lower() == " ".join(subject.name.words))
        + ONLY_MENTIONS * (0 < purity.get("page", 0) < MIN_PURITY)
    )
    elsewhere = dossier.offsite and addresses.is_service(dossier.url) and called < weights.SAYS_HOME
    if elsewhere and titles:
        claim.last_resort = True
        claim.points += ON_A_SERVICE
    elif elsewhere or addresses.is_file(dossier.url):
        claim.points -= claim.naming
        claim.naming = 0


def _is_users_folder(dossier: Dossier) -> bool:
    """A frame such as "~ann/main.html" looks like one, but nothing stands by its link."""
    presented = any(link.anchor.text or link.card for link in dossier.links)
    return presented and not dossier.offsite and addresses.is_personal(dossier.url)


def _as_topic_list(dossier: Dossier) -> float:
    if not addresses.is_topic_list(dossier.url):
        return 0.0
    if "author" not in dossier.url:
        return TOPIC_LIST
    in_directory = any(link.place.flags & (Flag.IMAGE | Flag.IN_HEADING) for link in dossier.links)
    return 0.0 if in_directory else AUTHOR_LIST
