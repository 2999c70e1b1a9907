"""Recognise links that act: basket, wish list, log out, delete. No crawl follows them.

The rules ask for a verb, or for a whole path, so that a category named "Baskets" and a manual's
page on `delete` are still crawled.
"""

from __future__ import annotations

import re
from typing import Final

from linkcrawl.extract.anchors import Attributes

_LIST: Final = (
    r"(?:shopping[-_]?)?(?:cart|basket|bag|trolley)|wish[-_]?lists?|compare|product_compare"
    r"|favou?rites?|bookmarks?|watchlist|panier|warenkorb|carrito|carrello|winkelwagen"
)
_CHANGE: Final = r"add|remove|delete|clear|empty|update|change|toggle"
_VERB: Final = (
    r"(?:my|user[-_]?)?(?:log|sign)[-_]?(?:out|off)|unsubscribe|abmelden|deconnexion"
    rf"|(?:{_CHANGE})[-_]?(?:to|from)?[-_]?(?:{_LIST})|(?:{_LIST})[-_]?(?:{_CHANGE})"
    r"|delete|destroy|trash|buy[-_]?now|upvote|downvote"
)
_SCRIPT: Final = r"(?:\.(?:php|aspx?|jsp|cgi|do|action))?"
_ACTING_URL: Final = re.compile(
    rf"/(?:{_VERB}|remove){_SCRIPT}(?:[/?;]|$)"
    rf"|/(?:(?:log|sign)[-_]?(?:out|off)\.html|delete[-_]\w+\.php)"
    rf"|[/=](?:{_LIST})(?:/index)?/(?:{_CHANGE})\b"
    rf"|^(?:/[a-z][a-z])?/(?:{_LIST}|checkout){_SCRIPT}(?:/?$|/?\?|/\d)"
    rf"|[?&](?:{_VERB}|remove_item|add_product)(?:[=&]|$)"
    rf"|[?&](?:action|act|do|cmd|op|task|route|controller|main_page)=(?:\w+(?:[./]|%2F))*"
    rf"(?:{_VERB}|{_CHANGE}|{_LIST}|add_?product|buy|vote|purge|(?:un)?watch)(?:[&#]|$)"
)
# Every acting URL holds one of these, and looking for them is far quicker than the full rule.
_HINT: Final = re.compile(
    r"out|off|unsub|abmeld|deconn|add|remove|delete|clear|empty|update|change|toggle|destroy"
    r"|trash|buy|vote|cart|basket|bag|trolley|wish|compare|favo|bookmark|watch|purge|panier"
    r"|waren|carr|winkel"
)
_ACTING_TEXT: Final = re.compile(
    r"(?:(?:add|save|move)\b.{0,40}\bto|remove\b.{0,40}\bfrom|empty|clear) (?:my |your |the )?"
    r"(?:shopping )?(?:cart|basket|bag|trolley|wish ?list|compare|comparison|favou?rites)"
    r"|(?:log|sign)[ -]?(?:me )?(?:out|off)(?: \(.*\))?|unsubscribe|buy (?:it )?now"
    r"|in den warenkorb|auf (?:den merkzettel|die wunschliste)|abmelden|ausloggen"
    r"|ajouter au panier|(?:se )?déconne(?:xion|cter)|añadir al? (?:la cesta|carrito)"
    r"|cerrar sesión|aggiungi al carrello|in winkelwagen|uitloggen"
)
# A manual links to its page on "delete", so these act only where the URL carries an id.
_DELETING_TEXT: Final = re.compile(
    r"delete(?: (?:this|my) \w+| account| item)?|löschen|supprimer|eliminar|verwijderen"
)
_CARRIES_ID: Final = re.compile(r"\?.*=|/\d+(?:/|$)")


def url_acts(url: str) -> bool:
    rest = url[url.find("/", 8) :].lower()
    return _HINT.search(rest) is not None and _ACTING_URL.search(rest) is not None


def link_acts(url: str, text: str, attributes: Attributes) -> bool:
    """Whether a link acts by its text or markup. `url_acts` judges its target."""
    if len(attributes) > 1:
        method = attributes.get("data-method") or attributes.get("data-turbo-method") or "get"
        if method.lower() != "get" or "data-post" in attributes or "data-confirm" in attributes:
            return True
    text = text.lower()
    return bool(
        _ACTING_TEXT.fullmatch(text) or (_DELETING_TEXT.fullmatch(text) and _CARRIES_ID.search(url))
    )
