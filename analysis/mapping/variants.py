"""Give a price list's rows to the variants of a shop's items: one row for each size or colour.

Variants share their item's page, so no link or title tells them apart. Their keys and options do.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from linkcrawl.analysis.mapping import weights
from linkcrawl.analysis.mapping.decisions import Decisions, accepted_finding
from linkcrawl.analysis.mapping.domains.domain import fold
from linkcrawl.analysis.mapping.findings import NO_PAGE, Evidence, Finding
from linkcrawl.analysis.mapping.index.catalogue import Catalogue
from linkcrawl.analysis.mapping.keys.types import KEY_TYPES
from linkcrawl.analysis.mapping.options import MapOptions
from linkcrawl.analysis.mapping.scoring.verdicts import TIE
from linkcrawl.analysis.mapping.weights import Factor

_REJECTED = "you rejected its record"


class Variant(NamedTuple):
    url: str  # the item's, with a fragment
    item: str  # the item's URL
    name: str  # the item's name
    keys: tuple[str, ...]  # its SKU and GTIN
    options: tuple[str, ...]  # what sets it apart from the item's other variants: "Large", "Teal"


class _Claim(NamedTuple):
    record: int
    factor: Factor


def with_variants(
    items: Mapping[str, Finding],
    variants: Sequence[Variant],
    catalogue: Catalogue,
    options: MapOptions,
    decisions: Decisions,
) -> dict[str, Finding]:
    """The items' findings, each followed by those of its variants that a record names."""
    variants = [variant for variant in variants if variant.item in items]
    by_key = _only_claimants(_key_claims(variants, catalogue))
    by_name = _only_claimants(_name_claims(variants, items, catalogue))
    keyed = {claim.record for claim in by_key.values()}
    claims = {v: claim for v, claim in by_name.items() if claim.record not in keyed} | by_key
    rejected, ids = set(options.rejected), catalogue.records.ids
    found: dict[str, dict[str, Finding]] = defaultdict(dict)
    for variant in variants:
        if (record := decisions.elsewhere.get(variant.url)) is not None:
            found[variant.item][variant.url] = accepted_finding(record)
        elif (claim := claims.get(variant)) and claim.record not in decisions.taken:
            is_rejected = bool(rejected & {(variant.url, ""), (variant.url, ids[claim.record])})
            finding = _finding(claim, items[variant.item], options.min_confidence)
            found[variant.item][variant.url] = Finding(reason=_REJECTED) if is_rejected else finding
    taken = {claim.record for claim in claims.values()} - decisions.taken
    taken |= {decisions.elsewhere[v.url] for v in variants if v.url in decisions.elsewhere}
    findings: dict[str, Finding] = {}
    for url, finding in items.items():
        findings |= {url: _without(taken, finding), **found.get(url, {})}
    return findings


def _key_claims(
    variants: Sequence[Variant], catalogue: Catalogue
) -> Iterator[tuple[Variant, _Claim]]:
    for column in catalogue.records.keys:
        normal = KEY_TYPES[column.type].normal
        keys = [(variant, key, normal(key)) for variant in variants for key in variant.keys]
        rows = catalogue.key_indexes[column.header].rows_of({key for *_, key in keys if key})
        for variant, spelled, key in keys:
            factor = weights.OWN_KEY(f"{column.header} {spelled}")
            yield from ((variant, _Claim(record, factor)) for record in rows.get(key, ()))


def _name_claims(
    variants: Sequence[Variant], items: Mapping[str, Finding], catalogue: Catalogue
) -> Iterator[tuple[Variant, _Claim]]:
    """Each record that fits an item goes to the variant with the most of its further words.

    So "Throw - Extra Large" is not the "Large" one.
    """
    siblings: dict[str, list[Variant]] = defaultdict(list)
    for variant in variants:
        siblings[variant.item].append(variant)
    holders = {f.candidates[0][0]: url for url, f in items.items() if f.status == "matched"}
    for item, own in siblings.items():
        candidates = items[item].candidates if items[item].status != "none" else []
        sureness = weights.log_odds(sum(confidence for _, confidence in candidates))
        for record, confidence in candidates:
            further = set(fold(catalogue.records.names[record])) - set(fold(own[0].name))
            fitting = [v for v in own if v.options and _option_words(v) <= further]
            most = max(map(len, map(_option_words, fitting)), default=0)
            is_likely = most == len(further) or confidence >= TIE * candidates[0][1]
            for variant in fitting if is_likely and holders.get(record, item) == item else ():
                if len(_option_words(variant)) == most:
                    reason = f"option {', '.join(variant.options)}"
                    yield variant, _Claim(record, weights.VARIANT.up_to(sureness, reason))


def _option_words(variant: Variant) -> set[str]:
    return set(fold(" ".join(variant.options)))


def _only_claimants(claims: Iterator[tuple[Variant, _Claim]]) -> dict[Variant, _Claim]:
    """The pairs in which neither has another partner. An item may give all its variants one SKU."""
    pairs = {(variant, claim.record): claim for variant, claim in claims}
    partners = Counter(each for pair in pairs for each in pair)
    return {
        v: claim for (v, record), claim in pairs.items() if partners[v] == partners[record] == 1
    }


def _finding(claim: _Claim, item: Finding, min_confidence: float) -> Finding:
    log_odds, rule, reason = claim.factor
    confidence = 1 / (1 + math.exp(-log_odds))
    kind = "keys" if rule == weights.OWN_KEY.name else "context"
    names = (each for each in item.evidence if each.kind == "page")
    is_sure = confidence >= min_confidence
    return Finding(
        "matched" if is_sure else "none",
        [(claim.record, confidence)],
        [Evidence(kind, reason, NO_PAGE, log_odds), *names],
        "" if is_sure else "not sure enough",
        paths=item.paths,
        factors=[claim.factor],
    )


def _without(taken: set[int], finding: Finding) -> Finding:
    """An item's price is its lowest variant's, so it must not keep a record that names another."""
    left = [candidate for candidate in finding.candidates if candidate[0] not in taken]
    if len(left) == len(finding.candidates):
        return finding
    if left and (finding.status == "ambiguous" or left[0] == finding.candidates[0]):
        return replace(finding, candidates=left)
    reason = "its record went to a variant"
    return replace(finding, status="none", candidates=left, reason=reason, factors=[])
