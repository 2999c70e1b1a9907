"""Join what several sources say of a product's variants."""

from __future__ import annotations

from linkcrawl.analysis.facets.read.product import currencies
from linkcrawl.analysis.facets.read.product.basket import Choice, variants_of
from linkcrawl.analysis.facets.read.product.pricing import Pricing
from linkcrawl.analysis.facets.read.product.record import UNNAMED, Variant


def variants(prices: Pricing, choices: list[Choice]) -> tuple[Variant, ...]:
    """The fullest list, with its gaps filled from the others. Failing any, the form's options."""
    price = prices.price.value if prices.price else None
    code = prices.currency.value if prices.currency else None
    lists = sorted((s.variants for s in prices.statements if len(s.variants) > 1), key=_fullness)
    if not lists:
        return tuple(_rounded(variant, code) for variant in variants_of(choices, price))
    best = lists.pop()
    for others in reversed(lists):
        by_sku = {other.sku: other for other in others}
        if len(by_sku) == len(others):
            best = tuple(_filled(v, by_sku[v.sku]) if v.sku in by_sku else v for v in best)
    return tuple(dict.fromkeys(_rounded(_named(variant, choices), code) for variant in best))


def _fullness(found: tuple[Variant, ...]) -> int:
    return sum(len(variant.options) + sum(map(bool, variant)) for variant in found)


def _filled(variant: Variant, other: Variant) -> Variant:
    if variant.price and variant.price != other.price:
        other = other._replace(regular_price=None)
    return Variant._make(own or theirs for own, theirs in zip(variant, other, strict=True))


def _named(variant: Variant, choices: list[Choice]) -> Variant:
    """Turn a variant that is only called "M / Teal" into the form's options."""
    if [name for name, _ in variant.options] != [UNNAMED]:
        return variant
    names = {label: choice.name for choice in choices for label in choice.labels.values()}
    parts = variant.options[0][1].split(" / ")
    options = {names[part]: part for part in parts if part in names}
    return (
        variant._replace(options=tuple(options.items())) if len(options) == len(parts) else variant
    )


def _rounded(variant: Variant, code: str | None) -> Variant:
    price, regular = (
        p and currencies.rounded(p, code) for p in (variant.price, variant.regular_price)
    )
    return variant._replace(price=price, regular_price=regular)
