"""The move that a `Refresh` header, or its <meta> twin, asks for."""

from __future__ import annotations

import re

# A longer wait is a page to be read, such as a slide show, not a move.
# As the HTML standard has it, a quote ends the URL only if the same quote began it.
_REFRESH = re.compile(
    r"""\s*0*[0-5](?:\.[\d.]*)?(?:\s*[;,]|\s)\s*(?:url\s*=\s*)?+(?:'([^']*)|"([^"]*)|(.*))""",
    re.IGNORECASE | re.DOTALL,
)


def refresh_href(value: str) -> str:
    """Empty if the page stays where it is.

    >>> refresh_href("0; url=/o'brien/")
    "/o'brien/"
    """
    match = _REFRESH.match(value)
    return "".join(match.groups("")).strip() if match else ""
