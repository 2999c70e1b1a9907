"""Choose the domain that suits a table, from its headers and a sample of its names."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence

from linkcrawl.analysis.mapping.domains.domain import Domain, Name, fold
from linkcrawl.analysis.mapping.domains.given_names import is_given_name
from linkcrawl.analysis.mapping.domains.organisations import Organisations, has_legal_form
from linkcrawl.analysis.mapping.domains.people import People
from linkcrawl.analysis.mapping.domains.person_reading import read_people
from linkcrawl.analysis.mapping.domains.products import Products
from linkcrawl.analysis.mapping.domains.text import Text
from linkcrawl.analysis.mapping.domains.titles import Titles
from linkcrawl.analysis.mapping.domains.vocabulary import ARTICLES, FUNCTION_WORDS

DOMAINS: dict[str, Domain] = {
    domain.kind: domain for domain in (People(), Titles(), Organisations(), Products(), Text())
}

AUTO, AUTO_FOR_ITEMS = "auto", "auto for items"
SAMPLE_SIZE = 500
MIN_SAMPLE = 10  # fewer titles may all be shaped like names by chance
# Nearly all people's names have a name's shape. With familiar given names, most will do.
MIN_SHAPED_SHARE, MIN_SHAPED_SHARE_IF_FAMILIAR, MIN_FAMILIAR_SHARE = 0.9, 0.7, 0.15
# Four film titles in ten hold a word such as "the" or "of"; few other names do.
MIN_PHRASE_SHARE = 0.15
MIN_LEGAL_FORM_SHARE = 0.15
MIN_MODEL_SHARE = 0.3
MIN_DATED_SHARE = 0.5

# Less the words that are names too.
_PHRASE_WORDS = FUNCTION_WORDS - {"a", "an", "to", "you", "my", "we"}
_NAMESAKE_NUMBER = re.compile(r" 0\d{3}$")
_MODEL_NUMBER = re.compile(r"\s.*(?:[A-Za-z]-?\d|\d ?(?:[A-Z]{1,2}|ml|mm|cm|kg|g)\b)")
_BRACKETED_YEAR = re.compile(r"\((?:18|19|20)\d\d\)")
# What the header of the names says they are.
_NAME_HEADERS = {
    "product": "product model device sku item article artikel produit producto",
    "organisation": "company organisation organization employer issuer security business firma",
    "title": "title primarytitle originaltitle film movie book titel titre titulo titolo",
    "text": "brand city place package",
}
# What the table's other headers say.
_OTHER_HEADERS = {
    "title": "isbn isbn10 isbn13 director directors author authors imdb imdbid",
    "product": "sku gtin ean upc mpn barcode brand manufacturer price rrp msrp preis prix precio",
    "organisation": "ticker cik lei isin duns industry sector headquarters",
}


def domain_of(kind: str, names: Sequence[str], header: str, headers: Iterable[str]) -> Domain:
    """A shop sells no people, though "Chino, Lomond" is shaped like one."""
    if kind in DOMAINS:
        return DOMAINS[kind]
    found = kind_of(names, header, (other for other in headers if other != header))
    return DOMAINS["product" if kind == AUTO_FOR_ITEMS and found != "title" else found]


def kind_of(names: Sequence[str], header: str = "", other_headers: Iterable[str] = ()) -> str:
    """The key in `DOMAINS` for a column of names, given its header and the table's other ones."""
    step = max(1, len(names) // SAMPLE_SIZE)
    sample = [name for row in range(0, len(names), step) if (name := names[row])]
    others = " ".join(other_headers)
    named, implied = _named_by(header, _NAME_HEADERS), _named_by(others, _OTHER_HEADERS)
    if (named, implied) == ("title", "product") and "title" in fold(header):
        return "product"  # Shops call a product's name its title.
    if named or not sample:
        return named or "text"
    if _share(has_legal_form, sample) >= MIN_LEGAL_FORM_SHARE:
        return "organisation"
    if _share(_BRACKETED_YEAR.search, sample) >= MIN_DATED_SHARE:
        return "title"
    people = [person for text in sample if (person := _as_person(text))]
    familiar = sum(is_given_name(name.words[0]) for name in people) / len(sample)
    mostly_people = len(people) >= MIN_SHAPED_SHARE_IF_FAMILIAR * len(sample)
    if familiar >= MIN_FAMILIAR_SHARE and mostly_people and implied != "product":
        return "person"
    return implied or _by_shape(sample, people, dated="year" in others.lower())


def _by_shape(sample: Sequence[str], people: Sequence[Name], dated: bool) -> str:
    if _share(_MODEL_NUMBER.search, sample) >= MIN_MODEL_SHARE:
        return "product"
    if _share(_is_phrase, sample) >= MIN_PHRASE_SHARE:
        return "title"
    shaped = sum(not name.text.islower() for name in people) / len(sample)
    if shaped >= MIN_SHAPED_SHARE and (not dated or len(sample) >= MIN_SAMPLE):
        return "person"
    return "title" if dated else "text"


def _named_by(headers: str, kinds: dict[str, str]) -> str:
    words = set(fold(headers))
    return next((kind for kind, some in kinds.items() if words.intersection(some.split())), "")


def _share(test: Callable[[str], object], sample: Sequence[str]) -> float:
    return sum(map(bool, map(test, sample))) / len(sample)


def _is_phrase(text: str) -> bool:
    words = fold(text)
    return not _PHRASE_WORDS.isdisjoint(words) or (
        " " in text and len(words) > 1 and words[0] in ARTICLES - {"a", "an", "i", "o", "l"}
    )


def _as_person(text: str) -> Name | None:
    found = read_people(_NAMESAKE_NUMBER.sub("", text))
    return found[0] if found and len(found[0].words) > 1 and found[0].salience == 1 else None
