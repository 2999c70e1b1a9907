"""Weigh the keys on a page. A list or a citation has keys too, which are not the page's own."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from linkcrawl.analysis.mapping import weights
from linkcrawl.analysis.mapping.domains.domain import MIN_TELLING_LETTERS, Name, fold
from linkcrawl.analysis.mapping.evidence import url_clues
from linkcrawl.analysis.mapping.evidence.lookup import GOOD_FIT, FoundName, NameLookup
from linkcrawl.analysis.mapping.evidence.page_evidence import MIN_SALIENCE, Mention, PageEvidence
from linkcrawl.analysis.mapping.evidence.page_keys import KeyHit, KeyPlace
from linkcrawl.analysis.mapping.keys.types import KEY_TYPES
from linkcrawl.analysis.mapping.records import KeyColumn
from linkcrawl.analysis.mapping.scoring.disagreement import Expectation, Tally
from linkcrawl.analysis.mapping.scoring.scored_page import ScoredPage
from linkcrawl.analysis.mapping.scoring.subjects import NamedMention, Subject, ranked

# Pages of one kind show that a place holds their own key: by the share on which the name confirms
# it, or by the share that have a different one each there as a field.
MIN_PAGES, MIN_SHARE_CONFIRMED, MIN_SHARE_WITH_FIELD = 3, 0.6, 0.8
MIN_SHARED_WORDS = 1 / 2  # of the shorter name: "Ilse Quill" may be "Ilse Varnholt"


class KeyComparison(NamedTuple):
    hit: KeyHit
    record: int
    names_agree: bool  # the page's name has something of the record's name, or of the key
    names_another: bool  # it is plainly the name of some other record


def compare_keys(
    page: PageEvidence, subjects: Sequence[Subject], lookup: NameLookup
) -> list[KeyComparison]:
    leading = subjects[0].mentions if subjects else []
    names = [found.name for _, found in leading if found.name.salience >= MIN_SALIENCE]
    odds = subjects[0].name_odds if subjects else {}
    fitting = {record for record in odds if odds[record] >= GOOD_FIT}
    return [
        KeyComparison(
            hit,
            record,
            record in odds or (hit.alone and _alike(names, lookup.held(record), hit.key)),
            bool(fitting) and fitting.isdisjoint(hit.records),
        )
        for hit in (page.keys.hits if page.keys else ())
        for record in hit.records
        if hit.place > KeyPlace.CITED or not _is_its_name(hit.key, lookup.held(record))
    ]


def _is_its_name(key: str, held: Sequence[Name]) -> bool:
    """The URL "/orbel/" has the name of Orbel Inc, which says nothing of its ticker "ORBEL"."""
    return any(name.words[0] == key.lower() and key.isalpha() for name in held)


def _alike(seen: Sequence[Name], held: Sequence[Name], key: str) -> bool:
    """Whether some of the words agree, or the name is the key's: "Brindle" for brindle.com."""
    for name in seen:
        letters, words = "".join(name.words), set(name.words) - {key.lower()}
        in_key = (
            "." in key and len(letters) >= MIN_TELLING_LETTERS and letters in "".join(fold(key))
        )
        shared = (len(words & set(h.words)) / min(len(name.words), len(h.words)) for h in held)
        if in_key or max(shared, default=0) >= MIN_SHARED_WORDS:
            return True
    return False


def add_key_factors(
    pages: Mapping[int, ScoredPage],
    comparisons: Mapping[int, Sequence[KeyComparison]],
    columns: Mapping[str, KeyColumn],
) -> None:
    trusted = _trusted_places(pages, comparisons)
    conflicts = list(_other_keys(pages, comparisons, columns))
    for node, some in comparisons.items():
        page, counted = pages[node], set()
        for comparison in sorted(some, key=lambda each: -each.hit.place):
            hit, record = comparison.hit, comparison.record
            if (hit.column, record) in counted:
                continue
            counted.add((hit.column, record))
            if _is_own(comparison, columns[hit.column], _place(page, hit) in trusted):
                _add_key(page, comparison, is_own=True)
            elif comparison.names_agree and (hit.alone or not comparison.names_another):
                _add_key(page, comparison, is_own=False)
        page.subjects = ranked(page.subjects)
    for page, record, factor in conflicts:
        page.add(record, factor)


def _is_own(comparison: KeyComparison, column: KeyColumn, in_trusted_place: bool) -> bool:
    hit = comparison.hit
    if not hit.alone or (comparison.names_another and hit.place < KeyPlace.OWN):
        return False
    is_field = hit.place >= KeyPlace.FIELD
    of_a_thing = KEY_TYPES[column.type].of_a_thing
    return hit.place == KeyPlace.OWN or in_trusted_place or (is_field and of_a_thing)


def _add_key(page: ScoredPage, comparison: KeyComparison, is_own: bool) -> None:
    """An own key makes the page the record's under any name. A cited one only confirms its name."""
    hit, record = comparison.hit, comparison.record
    reason = f"{hit.column} {hit.key}"
    if is_own:
        mention = Mention("keys", reason, page.node, weights.MENTIONS["keys"])
        page.subjects = page.subjects or [Subject([])]
        if all(named.mention != mention for named in page.subject.mentions):
            name = page.subject.name if page.subject.mentions else Name(hit.key, (hit.key,))
            page.subject.mentions.append(NamedMention(mention, FoundName(name, {}, 1.0)))
    elif comparison.names_another:
        return
    for subject in page.subjects if is_own else page.subjects[:1]:
        subject.factors.setdefault(record, [] if is_own else [weights.ONLY_A_WORD()])
    page.add(record, (weights.OWN_KEY if is_own else weights.CITED_KEY)(reason))


def _place(page: ScoredPage, hit: KeyHit) -> tuple[object, str, KeyPlace]:
    return url_clues.shape(page.url), hit.column, hit.place


def _trusted_places(
    pages: Mapping[int, ScoredPage], comparisons: Mapping[int, Sequence[KeyComparison]]
) -> set[tuple[object, str, KeyPlace]]:
    alike = Counter[object](url_clues.shape(page.url) for page in pages.values())
    confirmed: dict[tuple[object, str, KeyPlace], dict[int, bool]] = defaultdict(dict)
    keys: dict[tuple[object, str, KeyPlace], set[str]] = defaultdict(set)
    for node, some in comparisons.items():
        for hit, _, names_agree, _ in (each for each in some if each.hit.alone):
            place = _place(pages[node], hit)
            confirmed[place][node] = confirmed[place].get(node, False) or names_agree
            keys[place].add(hit.key)

    def is_trusted(place: tuple[object, str, KeyPlace]) -> bool:
        votes, own_each = confirmed[place].values(), len(keys[place])
        if own_each < max(MIN_PAGES, MIN_SHARE_WITH_FIELD * len(votes)):
            return False
        everywhere = (
            place[2] >= KeyPlace.FIELD and own_each >= MIN_SHARE_WITH_FIELD * alike[place[0]]
        )
        return everywhere or sum(votes) >= max(MIN_PAGES, MIN_SHARE_CONFIRMED * len(votes))

    return set(filter(is_trusted, confirmed))


def _other_keys(
    pages: Mapping[int, ScoredPage],
    comparisons: Mapping[int, Sequence[KeyComparison]],
    columns: Mapping[str, KeyColumn],
) -> Iterator[tuple[ScoredPage, int, weights.Factor]]:
    """For each record whose name fits a page that gives another key as its own."""
    for header, column in columns.items():
        votes, differing = [], []
        for node, page in pages.items():
            own = page.evidence.keys.own.get(header) if page.evidence.keys else None
            odds = page.subject.name_odds if own and page.subjects else {}
            agreeing = {c.record for c in comparisons.get(node, ()) if c.hit.column == header}
            keyed = {record for record in odds if column.cells[record]}
            differing += [(page, record, own) for record in sorted(keyed - agreeing)]
            if fitting := {record for record in keyed if odds[record] >= GOOD_FIT}:
                votes.append(fitting.isdisjoint(agreeing))
        cost = Tally.of(votes).cost(Expectation(KEY_TYPES[column.type].rate_of_others))
        if KEY_TYPES[column.type].rate_of_others < 1:
            for page, record, own in differing:
                yield page, record, weights.OTHER_KEY.up_to(cost, f"the page has {header} {own}")
