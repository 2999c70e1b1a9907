"""Tell a request that asks for results from one that changes something, or reports the visit."""

from __future__ import annotations

import re
from typing import Final

from linkcrawl.analysis.facets.read.scripted.fields import Request, fields_of, name_of
from linkcrawl.extract.actions import url_acts
from linkcrawl.pipelines import urls

_CHANGES: Final = (
    r"cart|basket|checkout|orders|wish-?list|log-?(?:in|out)|sign-?(?:in|up)|register|password"
    r"|(?:un)?subscri(?:be|ptions?)|newsletter|contact|reviews?|comments?|vote"
)
_REPORTS: Final = r"track(?:ing)?|collect|analytics|events?|beacon|telemetry|metrics|log|rum|pixel"
_OTHER_PATH: Final = re.compile(
    rf"[/_.-](?:{_CHANGES})(?:\.\w+|[_-](?:add|create|post|submit|items?))?(?:/[\w.]+)?/?$"
    rf"|/(?:{_REPORTS})/?$",
    re.IGNORECASE,
)
_OTHER_COMMAND: Final = re.compile(rf"(?:^|[/_.-])(?:{_CHANGES})(?:$|[/_.-])", re.IGNORECASE)
_COMMAND_NAME: Final = re.compile(r"(?:^|[_-])(?:action|ajax|route|task|cmd|form_type)$")
_PERSONAL_NAME: Final = re.compile(r"passw|e-?mail|add[-_]?to[-_]?cart", re.IGNORECASE)
_MUTATION: Final = re.compile(r"(?:^|\})\s*mutation\b")


def is_harmless(request: Request) -> bool:
    """A search may be a POST. Nothing else that is no GET is ever sent."""
    if url_acts(request.url) or request.method not in ("GET", "POST"):
        return False
    if request.method == "GET":
        return True
    if _OTHER_PATH.search(urls.split(request.url)[2]):
        return False
    texts = ((name_of(p), v) for p, v in fields_of(request).items() if v and isinstance(v, str))
    return not any(_changes_something(name, value) for name, value in texts)


def _changes_something(name: str, value: str) -> bool:
    is_command = _COMMAND_NAME.search(name) and _OTHER_COMMAND.search(value)
    return bool(is_command or _PERSONAL_NAME.search(name) or _MUTATION.search(value))
