"""Find sums of money in text, in any country's spelling."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from linkcrawl.analysis.facets.read.product import currencies
from linkcrawl.analysis.facets.read.product.text import SEAM

_LONGEST_NUMBER = 28  # characters, with separators and seams
_MOST_DIGITS = 13  # before the point. A longer number is a code.
_LETTER = r"A-Za-zÀ-ÖØ-öø-žА-яء-ي"
_POINT = rf"(?:{SEAM}?[.,٫]{SEAM}?)"
NUMBER = re.compile(
    rf"""(?P<whole>
        \d{{1,3}} (?: (?P<group>[ .,'’٬]) \d{{3}} (?:(?P=group)\d{{3}})* )(?!\d)
      | \d{{1,2}} (?:,\d\d)+ ,\d{{3}}(?!\d)    # lakhs and crores
      | \d+ | (?<![\w.,])(?=\.\d\d(?![\d,])) )
    (?: {_POINT}(?P<fraction>\d+) | [.,]\ (?P<spaced>\d\d)(?![\d%])(?![.,]\d)
      | {_POINT}[-–—]{{1,2}} | {SEAM}(?P<raised>\d\d)(?![\d%]|[.,]\d|\ %) )?""",
    re.VERBOSE,
)
_GAP = rf"[ {SEAM}]?"
_START = rf"(?=[\d.])(?<![\d{_LETTER}])"  # of a number
_NUMBER_BEFORE = re.compile(rf"{_START}{NUMBER.pattern}(?P<gap>{_GAP})$", re.VERBOSE)
_NUMBER_AFTER = re.compile(rf"(?P<gap>(?:\.(?!\d\d?(?![\d,])))?{_GAP}){NUMBER.pattern}", re.VERBOSE)
_RANGE_START = re.compile(rf"{_START}{NUMBER.pattern}(?P<dash>{_GAP}[-–—]{_GAP})$", re.VERBOSE)
_CENTS_AFTER = re.compile(rf"{_GAP}(\d\d)(?![\d%]|[., ]\d|{_GAP}[%€])")
_WORDS = sorted((sign for sign in currencies.CODES if re.match(f"[{_LETTER}]", sign)), key=len)
_SYMBOLS = sorted(currencies.CODES.keys() - set(_WORDS))
# A country may stand apart from its dollar sign: "US $5", "C $5".
_DOLLARS = [f"{country} $" for country in "US AU CA C NZ HK NT R".split()]


def _any_of(signs: Sequence[str]) -> str:
    """A pattern for the first that fits. It tries only those that begin with the right letter."""
    rests = defaultdict(list)
    for sign in signs:
        rests[re.escape(sign[0])].append(re.escape(sign[1:]))
    branches = (f"{first}(?:{'|'.join(rest)})" for first, rest in rests.items())
    return f"(?=[{''.join(rests)}])(?:{'|'.join(branches)})"


_SIGN = re.compile(
    rf"{_any_of(_SYMBOLS)}|(?<![{_LETTER}]){_any_of([*_DOLLARS, *_WORDS[::-1]])}(?![{_LETTER}])"
)
_DIGIT = re.compile(r"\d")
_DECLARED = re.compile(r"\d+(?:\.\d+)?")

# How far apart the markup holds the text at two offsets: 0 within one run of text.
Apart = Callable[[int, int], int]
_CENTS_APART = 3  # Cents are the number's sibling or child; a count of reviews is further off.


class Money(NamedTuple):
    amount: Decimal
    sign: str  # as `currencies.CODES` spells it, or "" for a bare number
    start: int
    end: int


def find_money(text: str, apart: Apart = lambda first, second: 0) -> Iterator[Money]:
    """Each number that has a currency's sign beside it.

    >>> [str(money.amount) for money in find_money("2 for 1.299,50 € or CHF 1'450.–")]
    ['1299.50', '1450']
    """
    taken = 0
    for sign in _SIGN.finditer(text):
        if sign.start() >= taken and (money := _money_at(text, sign, taken, apart)):
            if money.start < sign.start():
                yield from _start_of_range(text, money, taken)
            taken = money.end
            yield money


def has_price(text: str) -> bool:
    """Whether the text holds a sum of money."""
    return bool(_DIGIT.search(text)) and any(find_money(" ".join(text.split())))


def amount_of(number: re.Match[str], sign: str = "", raised: bool = True) -> Decimal | None:
    """The value of a match of `NUMBER`. `raised` is whether digits after a seam are its cents."""
    whole = number["whole"]
    fraction = number["fraction"] or number["spaced"] or (number["raised"] if raised else "")
    if not fraction and _ends_in_thousandths(number, sign):
        whole, fraction = whole[:-4], whole[-3:]
    digits = "".join(_DIGIT.findall(whole))
    if len(digits) > _MOST_DIGITS:
        return None
    return Decimal(f"0{digits}.{fraction[:6]}" if fraction else digits)


def declared_amount(value: object) -> Decimal | None:
    """A price that is meant for machines, though often written as for people. Zero is none."""
    text = " ".join(value.split()) if isinstance(value, str) else ""
    if _DECLARED.fullmatch(text):
        return Decimal(text) or None if len(text.partition(".")[0]) <= _MOST_DIGITS else None
    number = NUMBER.search(text)
    return amount_of(number) or None if number and not text.startswith("-") else None


def _ends_in_thousandths(number: re.Match[str], sign: str) -> bool:
    """Whether "1.250" is one and a quarter, as it is in dinars, and "0.125" is anywhere."""
    if number["group"] not in (".", ",") or number["whole"].count(number["group"]) > 1:
        return False
    return number["whole"][0] == "0" or currencies.decimals_of(currencies.CODES.get(sign)) == 3


def _money_at(text: str, sign: re.Match[str], taken: int, apart: Apart) -> Money | None:
    name = sign[0].replace(" ", "")
    before = None if name in currencies.ONLY_BEFORE else _number_before(text, sign, taken, apart)
    after = None if name in currencies.ONLY_AFTER else _NUMBER_AFTER.match(text, sign.end())
    if before and after and (money := _split_by_sign(text, before, sign, apart)):
        return money
    number = _nearer(before, sign, after, apart) if before and after else before or after
    if number is None or (name == "R" and not _is_rand(text, number)):
        return None
    whole_only = _has_false_cents(number, apart)
    amount = amount_of(number, name, raised=not whole_only)
    end = max(sign.end(), number.end("whole") if whole_only else number.end())
    return None if amount is None else Money(amount, name, min(sign.start(), number.start()), end)


def _start_of_range(text: str, top: Money, taken: int) -> Iterator[Money]:
    """The first sum of "10,50 – 20,00 €", which has no sign. "Size 10 - 20,00 €" has none."""
    number = _RANGE_START.search(text, max(taken, top.start - _LONGEST_NUMBER), top.start)
    if number and (number["fraction"] or not _ends_a_phrase(number)):
        amount = amount_of(number, top.sign)
        if amount and amount < top.amount:
            yield Money(amount, top.sign, number.start(), number.start("dash"))


def _number_before(
    text: str, sign: re.Match[str], taken: int, apart: Apart
) -> re.Match[str] | None:
    number = _NUMBER_BEFORE.search(text, max(taken, sign.start() - _LONGEST_NUMBER), sign.start())
    if number and number["raised"] and _is_two_numbers(number, apart):
        number = _NUMBER_BEFORE.search(text, number.start("raised"), sign.start())
    if number and _ends_a_phrase(number) and apart(number.start(), sign.start()) >= _CENTS_APART:
        return None  # the last word of a name, as in "Model 12", on the line above
    return number


def _is_two_numbers(number: re.Match[str], apart: Apart) -> bool:
    """Whether "12", a seam and "19" before a sign are the end of a name, and then a price."""
    steps = apart(number.start(), number.start("raised"))
    return steps > _CENTS_APART or (steps > 1 and _ends_a_phrase(number))


def _ends_a_phrase(number: re.Match[str]) -> bool:
    return number.start() > 0 and number.string[number.start() - 1] != SEAM


def _has_false_cents(number: re.Match[str], apart: Apart) -> bool:
    return bool(number["raised"]) and apart(number.start(), number.start("raised")) > _CENTS_APART


def _split_by_sign(
    text: str, before: re.Match[str], sign: re.Match[str], apart: Apart
) -> Money | None:
    """The French way, with the sign for a point: "19€99"."""
    cents = _CENTS_AFTER.match(text, sign.end())
    if (
        sign[0] != "€"
        or not cents
        or (cents[0][0] == " " and before["gap"])
        or before["fraction"]
        or before["raised"]
    ):
        return None
    whole = amount_of(before)
    if whole is None or apart(before.start(), cents.start(1)) > _CENTS_APART:
        return None
    return Money(whole + Decimal(f"0.{cents[1]}"), sign[0], before.start(), cents.end())


def _nearer(
    before: re.Match[str], sign: re.Match[str], after: re.Match[str], apart: Apart
) -> re.Match[str]:
    """The number that a sign between two belongs to."""
    left = (apart(before.start("gap") - 1, sign.start()), len(before["gap"]))
    right = (apart(sign.start(), after.start("whole")), len(after["gap"]))
    if left != right:
        return before if left < right else after
    has_own_sign = after.string[after.end() : after.end() + 5].lstrip().startswith(sign[0])
    return before if has_own_sign or after["gap"].startswith(".") else after


def _is_rand(text: str, number: re.Match[str]) -> bool:
    """Whether "R" and a number are a price, and not a model such as "R7" or "R1250GS"."""
    spelled_as_money = number["group"] or len(number["fraction"] or "") == 2
    return bool(spelled_as_money) and not text[number.end() : number.end() + 1].isalpha()
