"""The user's own headers and cookies, and the only origins that may see them."""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote_to_bytes

from ada_url import URL

from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.urls import user_url

_HEADER = re.compile(r"([!#$%&'*+.^_`|~0-9A-Za-z-]+):[ \t]*([^\x00-\x08\x0a-\x1f\x7f]*)")
_COOKIES = re.compile(r"[^\x00-\x20\x7f=;]+=[^\x00-\x1f\x7f]*")


def origin(url: str) -> str:
    """The scheme, host and port of a normal URL."""
    return url[: url.index("/", len("https://"))]


class Credentials:
    """Extra headers for the start URLs' origins. No message or `repr` ever shows a value.

    A start at http:// also covers https:// on that host, but never the other way round.
    """

    def __init__(self, urls: Sequence[str], headers: Sequence[str], cookies: Sequence[str]) -> None:
        common = _parse_headers(_with_files(headers))
        if pairs := [*filter(None, [common.get("Cookie")]), *_parse_cookies(_with_files(cookies))]:
            common["Cookie"] = "; ".join(pairs)
        self.by_origin: dict[str, dict[str, str]] = {}
        for url in urls:
            start = origin(user_url(url))
            if own := basic_login(url) | common:
                for trusted in start, start.replace("http://", "https://"):
                    self.by_origin.setdefault(trusted, {}).update(own)

    def cookies_for(self, url: str) -> dict[str, str]:
        return cookie_values(self.by_origin.get(origin(url), {}).get("Cookie", ""))

    def has_cookie(self, name: str) -> bool:
        return any(name in self.cookies_for(f"{site}/") for site in self.by_origin)


def cookie_values(header: str) -> dict[str, str]:
    pairs = (pair.strip().partition("=") for pair in header.split(";"))
    return {name: value for name, _, value in pairs if name}


def _with_files(values: Sequence[str]) -> list[str]:
    """Replace each "@FILE" by its lines, which keeps secrets out of process lists and job logs."""
    lines = []
    for value in values:
        if not value.startswith("@"):
            lines.append(value)
            continue
        try:
            text = Path(value[1:]).expanduser().read_text("utf-8-sig", errors="replace")
        except OSError as error:
            raise InputError(f"Cannot read {value[1:]}: {error.strerror}.") from None
        lines.extend(filter(str.strip, text.splitlines()))
    return lines


def _parse_headers(lines: Sequence[str]) -> dict[str, str]:
    headers = {}
    for number, line in enumerate(lines, 1):
        match = _HEADER.fullmatch(line.strip())
        if match is None:
            raise InputError(f"--header number {number} is not one line like 'Name: value'.")
        headers[match[1].title()] = match[2]
    return headers


def _parse_cookies(lines: Sequence[str]) -> list[str]:
    for number, line in enumerate(lines, 1):
        if not _COOKIES.fullmatch(line.strip()):
            raise InputError(f"--cookie number {number} is not one line like 'name=value'.")
    return [line.strip().rstrip(";") for line in lines]


def basic_login(url: str) -> dict[str, str]:
    """The Basic authorisation that a browser makes of http://name:password@host/."""
    parsed = URL(url.strip())
    if not parsed.username:
        return {}
    pair = unquote_to_bytes(f"{parsed.username}:{parsed.password}")
    return {"Authorization": f"Basic {b64encode(pair).decode()}"}
