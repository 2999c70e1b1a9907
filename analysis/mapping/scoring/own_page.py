"""Of the pages that name a subject, how good a claim each has to be the subject's own page."""

from __future__ import annotations

import math
from collections.abc import Iterator

from linkcrawl.analysis.mapping import weights
from linkcrawl.analysis.mapping.domains.domain import Domain
from linkcrawl.analysis.mapping.evidence import url_clues
from linkcrawl.analysis.mapping.evidence.page_evidence import MIN_SALIENCE, PageEvidence
from linkcrawl.analysis.mapping.scoring.scored_page import ScoredPage
from linkcrawl.analysis.mapping.scoring.subjects import Subject
from linkcrawl.analysis.mapping.weights import Factor, total
from linkcrawl.pipelines.items import Flag


def score_page(page: ScoredPage, domain: Domain, *, archive: bool) -> None:
    """Give a page the factors of its claim to its likeliest subject."""
    evidence = page.evidence
    page.missing = evidence.gone or (archive and not (evidence.fetched or evidence.offsite))
    if not page.subjects:
        return
    naming = list(_naming(evidence, page.subject))
    is_own_site = any(
        f.rule in (weights.CALLED_HOME.name, weights.KEYED.name)
        and f.log_odds >= weights.CALLED_HOME.weight
        for f in naming
    )
    on_a_service = evidence.offsite and url_clues.is_service(page.url) and not is_own_site
    page.on_a_service = on_a_service and domain.accepts_services
    if (on_a_service and not domain.accepts_services) or url_clues.is_file(page.url):
        naming = []
    page.naming = 0.0 if evidence.gone else total(naming)
    factors = [
        *naming,
        _many_links(evidence, page.subject),
        *_by_url(evidence, page.subject, domain),
        *_against(page, domain, is_own_site),
    ]
    page.factors = [factor for factor in factors if factor.log_odds]


def _naming(page: PageEvidence, subject: Subject) -> Iterator[Factor]:
    titled, linked = (
        salience if (salience := _salience(subject, *kinds)) >= MIN_SALIENCE else 0
        for kinds in (["page"], ["anchors", "images"])
    )
    called = max((page.pointers.get(source, 0) for source in _naming_pages(subject)), default=0)
    yield weights.KEYED(strength=any(mention.kind == "keys" for mention, _ in subject.mentions))
    yield weights.TITLED(strength=titled)
    yield weights.LINKED_BY_NAME(strength=linked)
    # "more" beside a name stands in for a link by name, and adds nothing to one.
    if called == weights.SAYS_HOME or not (titled or linked):
        yield weights.CALLED_HOME(strength=called)


def _salience(subject: Subject, *kinds: str) -> float:
    """How nearly the best text of these kinds is just the name. A weak link does not count."""
    return max(
        (
            found.name.salience
            for mention, found in subject.mentions
            if mention.kind in kinds
            and (
                mention.kind == "page"
                or mention.weight >= weights.STRONG_MENTION * found.plausibility
            )
        ),
        default=0.0,
    )


def _naming_pages(subject: Subject) -> set[int]:
    """The pages that put the name in or beside their link."""
    return {
        mention.source
        for mention, found in subject.mentions
        if mention.kind in ("anchors", "images", "cards") and found.name.salience >= MIN_SALIENCE
    }


def _many_links(page: PageEvidence, subject: Subject) -> Factor:
    sources = _naming_pages(subject)
    whole = (link for link in page.links if not link.place.flags & Flag.FRAGMENT)
    linking = max([1, len(sources), *(link.repeats for link in whole if link.source in sources)])
    return weights.MANY_LINKS(f"from {linking} pages", math.log2(linking))


def _by_url(page: PageEvidence, subject: Subject, domain: Domain) -> Iterator[Factor]:
    if domain.prefers_own_site or page.offsite:
        is_personal = url_clues.is_personal(page.url)
        # A frame such as "~ann/main.html" looks like a folder, but nothing stands by its link.
        presented = any(link.anchor.text or link.card for link in page.links)
        yield weights.PERSONAL_URL(strength=is_personal)
        yield weights.USERS_FOLDER(strength=is_personal and presented and not page.offsite)
    yield weights.FRONT_OF_FOLDER(strength=url_clues.is_front_page(page.url))
    yield weights.NAME_IN_URL(strength=subject.in_url)
    is_name = url_clues.slug(page.url).lower() == " ".join(subject.name.words)
    yield weights.URL_IS_NAME(strength=is_name)


def _against(page: ScoredPage, domain: Domain, is_own_site: bool) -> Iterator[Factor]:
    evidence = page.evidence
    yield weights.ONLY_MENTIONS(strength=0 < _salience(page.subject, "page") < MIN_SALIENCE)
    yield weights.ONLY_THE_KEY(strength=_has_only_a_key(page))
    yield weights.MISSING(strength=page.missing)
    yield weights.ON_A_SERVICE(strength=page.on_a_service)
    if evidence.offsite and not page.on_a_service:
        may_be_own = is_own_site or (domain.personal and _looks_like_a_home(page))
        yield weights.OUTSIDE(strength=not (domain.prefers_own_site and may_be_own))
    if url_clues.is_topic_list(page.url):
        presents = Flag.IMAGE | Flag.IN_HEADING
        in_directory = any(link.place.flags & presents for link in evidence.links)
        yield (
            weights.AUTHOR_LIST(strength=not in_directory)
            if "author" in page.url
            else weights.TOPIC_LIST()
        )


def _has_only_a_key(page: ScoredPage) -> bool:
    best = [record for record, _ in page.candidates()[:1]]
    rules = {factor.rule for r in best for factor in page.subject_of(r).factors[r]}
    return weights.OWN_KEY.name in rules and weights.SAME_NAME.name not in rules


def _looks_like_a_home(page: ScoredPage) -> bool:
    return url_clues.is_personal(page.url) or url_clues.is_named_after(page.url, page.subject.name)
