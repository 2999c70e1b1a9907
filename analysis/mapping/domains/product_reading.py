"""Read a product's name as words, model numbers and measures, however they are spaced."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from linkcrawl.analysis.mapping.domains.decorations import year_of
from linkcrawl.analysis.mapping.domains.domain import ONE_FIELD, SEPARATOR, WITHOUT_FILLER, Name
from linkcrawl.analysis.mapping.index.words import to_ascii

# The trust of a reading for each bracket that it leaves out, which may tell two products apart.
# A year in brackets is left out more freely.
WITHOUT_BRACKETS = 1 / 5

_UNITS = frozenset(
    "gb tb mb ml cl l kg g mg oz lb lbs mm cm m ft inch v w kw ah mah hz mp pack pcs".split()
)
_SPELLED = {
    "inches": "inch", "litre": "l", "liter": "l", "ltr": "l", "volt": "v",
    "watt": "w", "pk": "pack", "gray": "grey", "mens": "men", "womens": "women",
}  # fmt: skip
_JOINERS = frozenset({"the", "and", "by", "with", "of", "in"})
_LONGEST_PREFIX = 2  # letters that belong to the number beside them: "DX 41", "9 SE"
_TOKEN = re.compile(r"\d+(?:\.\d+)?|[a-z]+|,")
_MEASURE = re.compile(rf"[\d.]+(?:{'|'.join(_UNITS)})")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d\d?(?!\d))")
_INCHES = re.compile(r'(?<=\d)(?:"|-?in\b| in\b(?! ?\w))')
_PLUS = re.compile(r"(?<=\w)\+")
_BRACKETS = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]")
_BRACKETED_MODEL = re.compile(r"\(\d\w?\)")  # "Veltra G (5S)", unlike "Lomond Chino (AW26)"
_OR = re.compile(r"\s+/\s+|(?<=\w)/(?=\w)(?<!\d/)|(?<=\d)/(?=\d*[A-Za-z](?![Bb]))")


def read_products(text: str, maker: str = "") -> list[Name]:
    """The whole text as a name, then less each bracket from the last, then what a slash parts.

    >>> [name.words for name in read_products("Veltra X-200/X 300 (128 GB)")][1:]
    [('veltra', 'x200', 'x300'), ('veltra', 'x200'), ('veltra', 'x300')]
    """
    names, bare, trust = [_product(text, maker)], text, 1.0
    for brackets in reversed([] if _BRACKETED_MODEL.search(text) else [*_BRACKETS.finditer(text)]):
        bare = bare[: brackets.start()] + bare[brackets.end() :]
        trust *= WITHOUT_FILLER if year_of(brackets[1]) else WITHOUT_BRACKETS
        names.append(_product(bare, maker)._replace(trust=trust))
    for form in _alternatives(bare):
        names.append(_product(form, maker)._replace(trust=min(trust, WITHOUT_FILLER)))
    return [name for name in names if name.words]


def record_products(text: str, maker: str) -> list[Name]:
    """Also what stands before a dash, where a list gives the maker or the colour after it."""
    first = SEPARATOR.split(text, maxsplit=1)[0]
    short = _product(first, maker)._replace(trust=ONE_FIELD)
    is_name = first != text and " / " not in text and len(short.words) > 1
    return [*read_products(text, maker), *([short] if is_name else [])]


def uninverted(name: Name) -> Name:
    """A list may file "Orlan DX 41 SE" as "SE, Orlan DX 41"."""
    last, comma, first = name.text.partition(", ")
    return name._replace(words=product_words(f"{first} {last}")) if comma else name


def is_measure(word: str) -> bool:
    return _MEASURE.fullmatch(word) is not None


def has_digit(word: str) -> bool:
    return not word.isalpha()


def _product(text: str, maker: str) -> Name:
    return Name(text.strip(), product_words(text), mark=" ".join(product_words(maker)))


@lru_cache(maxsize=1 << 16)
def product_words(text: str) -> tuple[str, ...]:
    """A number is one word with its unit, or with the few letters beside it."""
    plain = _DECIMAL_COMMA.sub(".", to_ascii(text).lower().replace("'", ""))
    tokens = _TOKEN.findall(_PLUS.sub(" plus ", _INCHES.sub(" inch ", plain)))
    tokens = [_SPELLED.get(token, token) for token in tokens if token not in _JOINERS]
    return tuple(word for word in _with_codes(_with_units(tokens)) if word != ",")


def _with_units(tokens: Sequence[str]) -> list[str]:
    words: list[str] = []
    for token in tokens:
        if token in _UNITS and words and _is_number(words[-1]):
            words[-1] += token
        else:
            words.append(token)
    return words


def _with_codes(tokens: Sequence[str]) -> list[str]:
    words: list[str] = []
    for previous, token, following in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        opens_another = _is_prefix(token) and _is_number(following)
        if (_is_prefix(previous) and _is_number(token)) or (
            _is_number(previous) and _is_prefix(token) and not opens_another
        ):
            words[-1] += token
        else:
            words.append(token)
    return words


def _is_number(token: str) -> bool:
    return token[-1:].isdigit()


def _is_prefix(token: str) -> bool:
    return token.isalpha() and len(token) <= _LONGEST_PREFIX


def _alternatives(text: str) -> Iterator[str]:
    """In "Veltra X200/X300", the one word after the slash stands for the last before it."""
    first, *others = _OR.split(text)
    if others:
        yield first
    stem = first.rpartition(" ")[0]
    yield from (f"{stem} {other}" if len(product_words(other)) == 1 else other for other in others)
