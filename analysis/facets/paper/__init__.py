"""The published method for hidden attributes, kept faithful as a baseline.

These modules use the words of its paper (EDBT 2011): an *object* is an item, a *query* is a
listing, and a *result page* is one page of a listing.
"""

from linkcrawl.analysis.facets.paper.job import (
    DEFAULT_THRESHOLD,
    QueryLink,
    find_attributes,
    query_links,
)

__all__ = ["DEFAULT_THRESHOLD", "QueryLink", "find_attributes", "query_links"]
