"""URL identity: the one place that decides when two spellings are one URL, or one page."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import quote, unquote

from ada_url import URL

from linkcrawl.pipelines.errors import InputError

# Long, and with letters and digits mixed: not a number, a slug, a UUID or a database's 24-digit id.
_TOKEN = (
    r"(?![0-9a-f]{24}$)(?=.*[a-z]\d)(?=.*\d[a-z])[a-z0-9]{16,}"
    r"|(?-i:(?=.*[a-z]\d|.*\d[a-z])(?=.*[a-z][A-Z])(?=.*[A-Z]{2}))[\w%.,-]{22,}"
)
# Parameters that name a visit or a campaign, never a page.
_VISIT_PARAMETER = re.compile(
    r"(?:utm_\w+|[gdf]b?clid|msclkid|yclid|igshid|mc_[ce]id|_ga|_gl|srsltid|[gw]braid"
    r"|phpsessid|jsessionid|aspsessionid\w*|cfid|cftoken|oscsid|zenid|___sid|force_sid)"
    r"(?:=.*)?"
    # These names are as often of a conference's sessions, so the value must be a random token.
    rf"|(?:s_?id|\w+sid|_?(?:\w+[_-])?sess(?:ion)?(?:[_-]?(?:id|key|token))?)=(?:{_TOKEN})",
    re.IGNORECASE,
)
_PATH_SESSION = re.compile(r";(?:jsessionid|phpsessid|sid)=[^/;]*|/\(S\(\w{16,}\)\)(?=/)", re.I)
# A pager that escapes its own links again on every page writes "&amp;amp;p=2".
_ESCAPED_AMPERSANDS = re.compile(r"^(?:amp(?:;|%3B))+", re.IGNORECASE)
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}|%")
_UNRESERVED = frozenset("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_~")
_INDEX_FILE = re.compile(r"/(?:index\.(?:s?html?|php)|default\.(?:html?|aspx?))$", re.IGNORECASE)
# Most hrefs are like this, and need neither the parser nor any tidying.
_PLAIN_PATH = re.compile(r"(?:/[\w-][\w.-]*+)++/?", re.ASCII)
_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:")
_ORIGIN_AND_REST = re.compile(r"(https?)://([^/?#]*)([^?#]*)\??([^#]*)#?(.*)", re.DOTALL)
_LOOPBACK = re.compile(
    r"(?:(?:[\w-]+\.)*localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\])(?:[:/?#]|$)", re.IGNORECASE
)
_URL_SPACE = "".join(map(chr, range(33)))
_ASCII = "".join(map(chr, range(128)))


class MalformedUrlError(ValueError):
    """No browser could follow this link."""


def resolve(href: str, base: str, *, encoding: str = "utf-8", routes: bool = False) -> str | None:
    """The normal URL that a browser would request for `href`, or None if it is not HTTP.

    `base` is normal. `encoding` is the page's, which a browser uses for the query. `routes` keeps
    a `#!` or `#/` fragment, for crawls that render; other fragments are always dropped.
    """
    if _PLAIN_PATH.fullmatch(href) and base.count("/") == 3 and base.endswith("/"):
        return base + href[1:]
    if encoding != "utf-8" and not href.isascii():
        href = _encode_query(href, encoding)
    try:
        url = URL(href, base).href
    except (ValueError, UnicodeError) as error:
        scheme = _SCHEME.match(href.strip(_URL_SPACE))
        if scheme and scheme[0].lower() not in ("http:", "https:"):
            return None
        raise MalformedUrlError(href) from error
    return _tidy(url, routes) if url.startswith(("http://", "https://")) else None


def normalise(url: str, *, routes: bool = False) -> str:
    """The one spelling of an absolute HTTP URL. Normalising twice changes nothing."""
    try:
        href = URL(url).href
    except (ValueError, UnicodeError) as error:
        raise MalformedUrlError(url) from error
    if not href.startswith(("http://", "https://")):
        raise MalformedUrlError(url)
    return _tidy(href, routes)


def user_url(text: str, *, routes: bool = False) -> str:
    """Normalise a URL that the user typed, or say what is wrong with it."""
    text = text.strip()
    if "://" not in text:
        raise InputError(f"{text!r} is not a whole URL. {_url_hint(text)}")
    try:
        return normalise(text, routes=routes)
    except MalformedUrlError:
        raise InputError(f"{text!r} is not a valid http or https URL.") from None


def _url_hint(text: str) -> str:
    rest = text.removeprefix("//")
    if not re.match(r"[\w\[]\S*$", rest):
        return "It must begin with http:// or https:// and a host."
    # A server on the user's own machine seldom has a certificate.
    return f"Did you mean '{'http' if _LOOPBACK.match(rest) else 'https'}://{rest}'?"


def is_route(fragment: str) -> bool:
    return fragment.startswith(("!", "/")) and len(fragment.strip("!/")) > 0


def split(url: str) -> tuple[str, str, str, str, str]:
    """The scheme, host with port, path, query and fragment of a normal URL."""
    match = _ORIGIN_AND_REST.match(url)
    if match is None:
        raise MalformedUrlError(url)
    return match[1], match[2], match[3], match[4], match[5]


def host(url: str) -> str:
    """The host of a normal URL, without its port."""
    authority = url.split("/", 3)[2]
    return authority if authority.endswith("]") else authority.rsplit(":", 1)[0]


def page_key(url: str) -> str:
    """Fold the normal URLs that nearly always name one page.

    They differ in scheme, escapes in the path, doubled or last slashes, or an index file.
    """
    _, authority, path, query, route = split(url)
    if "%" in path:
        path = "/".join(unquote(part).replace("/", "%2F") for part in path.split("/"))
    if "//" in path:
        path = re.sub("/+", "/", path)
    key = authority + _INDEX_FILE.sub("", path).rstrip("/")
    return key + (f"?{query}" if query else "") + (f"#{route}" if route else "")


class Scope:
    """The start hosts, any further domains, and their subdomains.

    "www." is no subdomain of its own: a crawl from www.shop.test also covers shop.test. Ports are
    ignored, except at an IP address or localhost, where each port is another site.
    """

    def __init__(self, start_urls: Iterable[str], domains: Iterable[str] = ()) -> None:
        self._authorities: set[str] = set()
        self._domains: set[str] = set()
        for url in start_urls:
            if _is_address(host(url)):
                self._authorities.add(split(url)[1])
            else:
                self._domains.add(_without_www(host(url)))
        for domain in domains:
            self._domains.add(host(user_url(domain if "://" in domain else f"http://{domain}")))
        self._covers = lru_cache(maxsize=4096)(self._covers_authority)

    def __contains__(self, url: str) -> bool:
        return self._covers(url.split("/", 3)[2])

    def _covers_authority(self, authority: str) -> bool:
        name = host(f"http://{authority}/")
        return authority in self._authorities or any(
            name == domain or name.endswith(f".{domain}") for domain in self._domains
        )


def _without_www(name: str) -> str:
    bare = name.removeprefix("www.")
    return bare if "." in bare else name


def _is_address(name: str) -> bool:
    return name == "localhost" or name.startswith("[") or name.replace(".", "").isdigit()


def _tidy(href: str, routes: bool) -> str:
    """Finish what the WHATWG parser leaves: credentials, escapes, visit ids and the fragment."""
    scheme, authority, path, query, fragment = split(href)
    authority = authority.rpartition("@")[2]
    if "%" in path:
        path = _ESCAPE.sub(_one_escape, path)
    if ";" in path or "(" in path:
        shorter = _PATH_SESSION.sub("", path)
        if shorter != path:  # What is left may be a dot segment, which the parser must see.
            return normalise(f"{scheme}://{authority}{shorter}?{query}#{fragment}", routes=routes)
    url = f"{scheme}://{authority}{path}"
    if query and (query := _tidy_query(query)):
        url = f"{url}?{query}"
    return f"{url}#{fragment}" if routes and is_route(fragment) else url


def _tidy_query(query: str) -> str:
    if "%" in query:
        query = _ESCAPE.sub(_one_escape, query)
    parameters = query.split("&")
    if "amp" in query.lower():
        parameters = [_ESCAPED_AMPERSANDS.sub("", parameter) for parameter in parameters]
    return "&".join([p for p in parameters if p and not _VISIT_PARAMETER.fullmatch(p)])


def _one_escape(match: re.Match[str]) -> str:
    if match[0] == "%":
        return "%25"
    character = chr(int(match[0][1:], 16))
    return character if character in _UNRESERVED else match[0].upper()


def _encode_query(href: str, encoding: str) -> str:
    before, hash_sign, fragment = href.partition("#")
    path, question_mark, query = before.partition("?")
    parts = []
    for character in query:
        try:
            parts.append(quote(character, safe=_ASCII, encoding=encoding, errors="strict"))
        except UnicodeError:
            parts.append(f"%26%23{ord(character)}%3B")
    return path + question_mark + "".join(parts) + hash_sign + fragment
