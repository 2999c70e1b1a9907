"""The signs that shops write for currencies, and the ISO 4217 code that each stands for."""

from __future__ import annotations

import re
from decimal import Decimal
from functools import lru_cache
from urllib.parse import urlsplit

# Codes that are also everyday words or brands (ALL, AMD, CUP, TOP) count only when declared.
_PRINTED_CODES = """
    AED ARS AUD AZN BDT BGN BHD BRL BYN CAD CHF CLP CNY COP CRC CZK DKK DOP DZD EGP EUR GBP GHS GTQ
    HKD HRK HUF IDR ILS INR IQD ISK JOD JPY KES KRW KWD KZT LKR MAD MDL MKD MXN MYR NGN NOK NPR NZD
    OMR PEN PHP PKR PLN PYG QAR RON RSD RUB SAR SEK SGD THB TND TRY TWD TZS UAH UGX USD UYU UZS VND
    XAF XOF ZAR
""".split()
_SIGNS = {
    "AED": "د.إ درهم Dhs",
    "AMD": "֏",
    "ARS": "AR$",
    "AUD": "A$ AU$",
    "AZN": "₼",
    "BDT": "৳ Tk",
    "BGN": "лв",
    "BHD": "د.ب",
    "BRL": "R$",
    "BYN": "б.р.",
    "CAD": "C$ CA$ CAD$ CDN$ Can$",
    "CHF": "Fr. SFr.",
    "CNY": "元 RMB CN¥",
    "CRC": "₡",
    "CZK": "Kč",
    "DOP": "RD$",
    "DZD": "د.ج",
    "EGP": "ج.م جنيه E£",
    "EUR": "€ Euro Euros euro euros Eur eur",
    "GBP": "£ ￡ ₤",
    "GEL": "₾",
    "GHS": "₵ GH₵",
    "HKD": "HK$",
    "HRK": "kn",
    "HUF": "Ft",
    "IDR": "Rp",
    "ILS": '₪ ש"ח ש״ח NIS',
    "INR": "₹ Rs ₨",
    "IRT": "تومان",
    "JOD": "د.ا",
    "JPY": "¥ ￥ 円 JP¥",
    "KES": "KSh Ksh",
    "KRW": "₩ ￦ 원",
    "KWD": "د.ك KD",
    "KZT": "₸ тг",
    "MAD": "DH د.م",
    "MKD": "ден",
    "MXN": "MX$ Mex$",
    "MYR": "RM",
    "NGN": "₦",
    "NZD": "NZ$",
    "PEN": "S/",
    "PHP": "₱",
    "PLN": "zł Zł zl pln",
    "QAR": "ر.ق",
    "RON": "lei Lei LEI",
    "RSD": "din дин Дин",
    "RUB": "₽ руб Руб рублей рубля р. Р",
    "SAR": "ر.س ريال ریال ﷼ SR",
    "SEK": "kr Kr :-",
    "SGD": "S$ SG$",
    "THB": "฿ บาท",
    "TND": "DT د.ت",
    "TRY": "₺ TL",
    "TWD": "NT$",
    "UAH": "₴ грн",
    "USD": "$ ＄ US$ U$S",
    "UZS": "сум so'm",
    "VND": "₫ đ VNĐ",
    "XOF": "FCFA CFA",
    "ZAR": "R",
}
CODES = {code: code for code in _PRINTED_CODES} | {
    sign: code for code, signs in _SIGNS.items() for sign in signs.split()
}
# Signs that are a currency on one side of a number only: "R 250", but not "250 R".
ONLY_BEFORE = frozenset(("R", "RM", "S/", "Tk"))
ONLY_AFTER = frozenset("Ft kn đ din DT TL DH Р р. 元 円 원 :- Euro Euros euro euros".split())

# For the code that a shared sign has above: what the sign means in other countries.
_ELSEWHERE = {
    "USD": "ar:ARS au:AUD ca:CAD cl:CLP co:COP hk:HKD mx:MXN nz:NZD sg:SGD tw:TWD uy:UYU",
    "SEK": "dk:DKK da:DKK is:ISK no:NOK nb:NOK nn:NOK",
    "JPY": "cn:CNY zh:CNY",
    "CNY": "tw:TWD hk:HKD",
    "INR": "pk:PKR lk:LKR np:NPR",
    "RUB": "by:BYN",
    "RON": "md:MDL",
    "SAR": "qa:QAR om:OMR ir:IRR",
}
_SHARED_SIGNS = frozenset(
    "$ ＄ kr Kr :- ¥ ￥ 元 Rs ₨ руб Руб рублей рубля р. Р ریال lei Lei LEI ريال ﷼".split()
)
_DECIMALS = dict.fromkeys("CLP HUF IDR IRR IRT ISK JPY KRW PYG UGX VND XAF XOF".split(), 0) | (
    dict.fromkeys("BHD IQD JOD KWD LYD OMR TND".split(), 3)
)
_MOST_DECIMALS = Decimal("0.0001")  # More are the noise of a float or of a tax rate.
_CODE = re.compile("[A-Z]{3}")


def is_shared(sign: str) -> bool:
    """Whether several currencies use this sign."""
    return sign in _SHARED_SIGNS


def code_of(sign: str, url: str = "", language: str = "") -> str | None:
    """The currency of a sign or code. A shared sign goes by the site's domain, then its language.

    >>> code_of("$"), code_of("$", "https://shop.example.ca/"), code_of("kr", language="nb")
    ('USD', 'CAD', 'NOK')
    """
    return _code_at(sign, "/".join(url.split("/", 3)[:3]), language)


@lru_cache(maxsize=256)
def _code_at(sign: str, origin: str, language: str) -> str | None:
    code = CODES.get(sign)
    if code is None:
        return sign.upper() if _CODE.fullmatch(sign.upper()) else None
    if not is_shared(sign):
        return code
    meanings = dict(entry.split(":") for entry in _ELSEWHERE[code].split())
    tongue, _, region = language.lower().replace("_", "-").partition("-")
    # The dollar countries' letters are also the names of languages: ar, ca.
    places = (_domain_ending(origin), region, "" if code == "USD" else tongue)
    return next((meanings[place] for place in places if place in meanings), code)


def decimals_of(code: str | None) -> int:
    return _DECIMALS.get(code or "", 2)


def rounded(amount: Decimal, code: str | None) -> Decimal:
    """An amount with its currency's usual decimals, so that 19.5 and 19.500 are spelled alike."""
    has_cents = amount.as_tuple().exponent == -decimals_of(None)
    amount = amount.quantize(_MOST_DECIMALS)
    is_bare_and_whole = code is None and not has_cents and amount == amount.to_integral_value()
    usual = amount.quantize(Decimal(1).scaleb(0 if is_bare_and_whole else -decimals_of(code)))
    return usual if usual == amount else amount.normalize()


def _domain_ending(url: str) -> str:
    return (urlsplit(url).hostname or "").rpartition(".")[2]
