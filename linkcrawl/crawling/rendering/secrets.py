"""Keep the keys of a page's requests in memory only. All that is stored has stand-ins for them."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Mapping
from typing import Final
from urllib.parse import quote

from linkcrawl.analysis.facets.read.scripted.fields import Request, fields_of, name_of

_SECRET_NAME: Final = re.compile(r"key|token|secret|auth|signature|nonce|csrf|xsrf", re.IGNORECASE)
_SURE_NAME: Final = re.compile(r"api[-_]?key|access[-_]?token|secret|authorization", re.IGNORECASE)
_PAGING_NAME: Final = re.compile(r"page|next|cursor|continu", re.IGNORECASE)
_LEAST_LENGTH: Final = 8  # A shorter text would be found all over a page.
_STAND_IN: Final = re.compile(r"withheld-[0-9a-f]{16}")


class Secrets:
    def __init__(self) -> None:
        self._by_stand_in: dict[str, str] = {}

    def note(self, request: Request, headers: Mapping[str, str]) -> None:
        named = [(name_of(path), value) for path, value in fields_of(request).items()]
        named += [(name, value.rpartition(" ")[2]) for name, value in headers.items()]
        for secret in (value for name, value in named if _is_secret(name, value)):
            once = quote(secret, safe="")
            for spelled in (secret, once, quote(once, safe="")):
                digest = hashlib.sha256(spelled.encode(errors="replace")).hexdigest()
                self._by_stand_in[f"withheld-{digest[:16]}"] = spelled

    def withheld(self, text: str) -> str:
        for stand_in, secret in self._by_stand_in.items():
            text = text.replace(secret, stand_in)
        return text

    def restored(self, text: str) -> str | None:
        """None if it has a stand-in that this run has not seen the key for."""
        if any(each not in self._by_stand_in for each in _STAND_IN.findall(text)):
            return None
        return _STAND_IN.sub(lambda match: self._by_stand_in[match[0]], text)


def _is_secret(name: str, value: object) -> bool:
    """A filter may call its attribute a "key", but that is made of words."""
    if not isinstance(value, str) or len(value) < _LEAST_LENGTH or _PAGING_NAME.search(name):
        return False
    is_random = " " not in value and len(re.findall(r"\d+|[a-z][A-Z]", value)) > 1
    return bool(_SURE_NAME.search(name) or (_SECRET_NAME.search(name) and is_random))
