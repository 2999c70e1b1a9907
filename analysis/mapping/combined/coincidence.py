"""Doubt pages whose name fits a record by chance: a genre, a menu entry, a director.

A large table of titles holds nearly every short phrase. What tells the film "Contact" from a
contact page is its company: the links beside it in the same list name films too.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from linkcrawl.analysis.mapping.combined import addresses
from linkcrawl.analysis.mapping.combined.claims import Claim
from linkcrawl.analysis.mapping.findings import NO_PAGE
from linkcrawl.analysis.mapping.names.comparer import SAME_NAME
from linkcrawl.analysis.mapping.names.title_reading import LONG_TITLE
from linkcrawl.analysis.mapping.names.vocabulary import MENU_LABELS

MIN_COMPANY = 3  # a smaller list says nothing about its kind
# A list whose share of fitting names is this far below the main list's holds something else.
MIN_RELATIVE_SHARE = 0.35
MIN_RECORDS = 1_000  # a smaller table seldom holds a phrase by chance, but for a menu label
BY_CHANCE = 0.2  # what is left of such a page's confidence

_List = tuple[object, ...]


def doubt_coincidences(claims: Mapping[int, Claim], records: int) -> None:
    """Lower `chance` for each claim that only its own short name speaks for."""
    eligible = [(claim, _lists(claim)) for claim in claims.values() if claim.eligible]
    members = Counter(key for _, lists in eligible for key in lists)
    fitting = Counter(key for claim, lists in eligible if _fits_well(claim) for key in lists)
    most, best = max(((n, n / (members[key] + 1)) for key, n in fitting.items()), default=(0, 0.0))

    for claim, lists in eligible:
        own = _fits_well(claim)
        shares = [(fitting[k] - own) / (members[k] - 1) for k in lists if members[k] > MIN_COMPANY]
        fits = bool(claim.subjects[0].odds)
        if _speaks_for_itself(claim):
            in_good_company = True
        elif best and addresses.is_topic_list(claim.dossier.url):
            in_good_company = False
        elif _is_label(claim) or claim.last_resort:
            in_good_company = best > 0 and max(shares, default=0) > best / 2
        elif fits and (records < MIN_RECORDS or (not shares and (own or most <= MIN_COMPANY))):
            in_good_company = True
        else:
            in_good_company = max(shares, default=-1) >= MIN_RELATIVE_SHARE * best
        if not in_good_company:
            claim.chance = BY_CHANCE
    for claim in claims.values():
        if claim.profile != NO_PAGE:
            claim.chance = claims[claim.profile].chance


def _lists(claim: Claim) -> set[_List]:
    """A list is the links in one place of a template that lead to URLs of one shape.

    The pages of one folder, such as "/film/", are a list as well.
    """
    dossier = claim.dossier
    if dossier.offsite:
        return {(link.place.path,) for link in dossier.links}
    shape = addresses.shape(dossier.url)
    lists: set[_List] = {(link.place.path, shape) for link in dossier.links}
    return lists | {(shape,)} if shape.folder and not _is_label(claim) else lists


def _is_label(claim: Claim) -> bool:
    words = claim.subjects[0].name.words
    return "".join(words) in MENU_LABELS or all(len(w) == 1 or w.isdigit() for w in words)


def _fits_well(claim: Claim) -> bool:
    """Whether a record has the page's name, and the name is more than one ordinary word."""
    subject = claim.subjects[0]
    ordinary = _is_label(claim) or addresses.is_topic_list(claim.dossier.url)
    return max(subject.odds.values(), default=0) > SAME_NAME and not ordinary


def _speaks_for_itself(claim: Claim) -> bool:
    subject = claim.subjects[0]
    dated = any(clue.sighting.name.year for clue in subject.clues)
    return bool(subject.odds) and (dated or len(subject.name.words) >= LONG_TITLE)
