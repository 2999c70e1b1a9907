"""Give a page's bytes as UTF-8, in whatever encoding a browser would read them."""

from __future__ import annotations

from w3lib.encoding import html_to_unicode

# The Encoding Standard never sends a query in these.
_READ_ONLY = ("utf-16-le", "utf-16-be", "replacement", "x-user-defined")


def to_utf8(body: bytes, content_type: str) -> tuple[bytes, str]:
    """The page as valid UTF-8, and the encoding that its links' queries are sent in."""
    encoding, html = html_to_unicode(content_type, body)
    return html.encode(), "utf-8" if encoding in _READ_ONLY else encoding
