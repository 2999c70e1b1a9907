"""Find how a script makes cards of the records in a reply, from the cards that it drew."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from itertools import islice, product
from typing import Any, Final, NamedTuple
from urllib.parse import quote

from linkcrawl.analysis.facets.read.scripted.documents import Trail, at, is_scalar, walk
from linkcrawl.analysis.facets.read.view import Card
from linkcrawl.pipelines import urls

AGREEING: Final = 0.8  # of the cards. A page may put an advertisement or two among them.
_FIELD_DEPTH: Final = 5
_SAMPLES: Final = 2  # records from which a URL's form is guessed
_MAX_FORMS: Final = 16  # for one record and card, where several fields have the same value
_SCALES: Final = (0, 2, 3)  # decimal places: a price may be given in cents
_CENT: Final = Decimal("0.01")
_OLD_PRICE: Final = re.compile(r"regular|compare|original|list|old|was|before|msrp|max", re.I)

UrlForm = tuple[str | Trail, ...]  # texts, and the fields between them


class Amount(NamedTuple):
    trail: Trail
    scale: int

    def of(self, record: Any) -> Decimal | None:
        value = at(record, self.trail)
        with suppress(InvalidOperation):
            amount = Decimal(str(value)).scaleb(-self.scale) if is_scalar(value) else None
            return amount.quantize(_CENT) if amount is not None and amount.is_finite() else None
        return None


class CardForm(NamedTuple):
    """Where a record has each thing that its card shows."""

    url: UrlForm
    name: Trail | None = None
    price: Amount | None = None
    regular_price: Amount | None = None
    currency: str | None = None
    image: Trail | None = None

    def card(self, record: Any, base: str) -> Card | None:
        if (url := _spelled(self.url, record, base)) is None:
            return None
        price, regular = (x and x.of(record) for x in (self.price, self.regular_price))
        regular = regular if regular and price and regular > price else None
        name, image = _plain(at(record, self.name)), _resolved(at(record, self.image), base)
        return Card(url, name, price, regular, None if price is None else self.currency, image)


def card_form(records: Sequence[Any], cards: Sequence[Card], base: str) -> CardForm | None:
    """None unless the first records are those of the cards."""
    by_url = {card.url: card for card in cards}
    # A search service may put the visit's own marks in the query of each link.
    bare = {card.url.partition("?")[0]: card for card in cards}
    records = records[: len(cards)]
    for known in (by_url, bare) if len(bare) == len(by_url) and bare != by_url else (by_url,):
        forms = (f for r in records[:_SAMPLES] for url in known for f in _url_forms(r, url, base))
        for form in dict.fromkeys(forms):
            pairs = {url: r for r in records if (url := _spelled(form, r, base) or "") in known}
            if len(pairs) >= AGREEING * len(records):
                return _with_fields(form, [(r, known[url]) for url, r in pairs.items()], base)
    return None


def _url_forms(record: Any, url: str, base: str) -> Iterator[UrlForm]:
    """A field that is the URL itself, or else the fields that it is put together from."""
    trails: dict[str, list[Trail]] = {}
    for trail, value in _scalars(record):
        if isinstance(value, str) and "/" in value and _resolved(value, base) == url:
            yield (trail,)
        elif (spelled := _in_url(value)) in url:
            trails.setdefault(spelled, []).append(trail)
    if not trails:
        return
    start = url.find("/", len("https://"))
    values = "|".join(map(re.escape, sorted(trails, key=len, reverse=True)))
    parts = re.split(rf"(?<![A-Za-z0-9])({values})(?![A-Za-z0-9])", url[start:])
    parts[0] = url[:start] + parts[0]
    # A short value may stand in the URL by chance.
    options = [[*trails[part], part] if i % 2 else [part] for i, part in enumerate(parts)]
    forms = islice(product(*options), _MAX_FORMS)
    yield from (form for form in forms if not all(isinstance(part, str) for part in form))


def _spelled(form: UrlForm, record: Any, base: str) -> str | None:
    values = [part if isinstance(part, str) else at(record, part) for part in form]
    if len(form) == 1:
        return _resolved(values[0], base)
    pairs = list(zip(form, values, strict=True))
    if not all(isinstance(part, str) or is_scalar(value) for part, value in pairs):
        return None
    return _resolved("".join(v if isinstance(p, str) else _in_url(v) for p, v in pairs), base)


def _with_fields(url: UrlForm, pairs: list[tuple[Any, Card]], base: str) -> CardForm:
    names = Counter(t for r, card in pairs for t, v in _scalars(r) if _plain(v) == card.name)
    images = Counter(
        trail
        for record, card in pairs[:_SAMPLES]
        for trail, value in _scalars(record)
        if card.image and _resolved(value, base) == card.image
    )
    return CardForm(
        url,
        max(names, key=names.__getitem__, default=None),
        _amount([(record, card.price) for record, card in pairs], is_old=False),
        _amount([(record, card.regular_price) for record, card in pairs], is_old=True),
        next((card.currency for _, card in pairs if card.currency), None),
        max(images, key=images.__getitem__, default=None),
    )


def _amount(pairs: list[tuple[Any, Decimal | None]], *, is_old: bool) -> Amount | None:
    """The field that is every card's price. With no sale among them, its name must decide."""
    priced = [(record, price) for record, price in pairs if price is not None]
    if not priced:
        return None
    amounts = (Amount(trail, scale) for trail, _ in _scalars(priced[0][0]) for scale in _SCALES)
    fitting = [x for x in amounts if all(x.of(record) == price for record, price in priced)]
    return min(fitting, key=lambda x: bool(_OLD_PRICE.search(str(x.trail))) != is_old, default=None)


def _scalars(record: Any) -> Iterator[tuple[Trail, Any]]:
    return (pair for pair in walk(record, depth=_FIELD_DEPTH) if is_scalar(pair[1]))


def _in_url(value: object) -> str:
    return quote(str(value), safe="/:@,;=+%!$&'()*", errors="replace")


def _plain(value: object) -> str:
    return " ".join(str(value).split()) if is_scalar(value) else ""


def _resolved(value: object, base: str) -> str | None:
    with suppress(urls.MalformedUrlError):
        return urls.resolve(value, base, routes=True) if isinstance(value, str) and value else None
    return None
