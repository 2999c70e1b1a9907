"""What changed between two crawls of a site.

An absence counts only where the crawl could see. Whatever lies on or behind a page that failed to
load, on an item page that was not read, or in a listing that was not read to its end, is reported
as unknown, never as gone or as new.
"""

from linkcrawl.analysis.diff.changes import Change, Diff
from linkcrawl.analysis.diff.comparing import compare
from linkcrawl.analysis.diff.crawls import choose_crawls, previous_crawl

__all__ = ["Change", "Diff", "choose_crawls", "compare", "previous_crawl"]
