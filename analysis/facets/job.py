"""The attributes job: from a stored crawl to each item's values."""

from __future__ import annotations

from linkcrawl.analysis.facets import paper
from linkcrawl.analysis.facets.guided import Exploration, plan
from linkcrawl.analysis.facets.item_rule import ItemRule
from linkcrawl.analysis.facets.plan import Pages, loaded, run
from linkcrawl.analysis.facets.results.rows import table_of
from linkcrawl.analysis.facets.results.summary import coverage_of, notes_of, progress_of
from linkcrawl.analysis.facets.results.values import values_of
from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.progress import Progress
from linkcrawl.pipelines.results import AttributeRow, Outcome
from linkcrawl.pipelines.store import Reader
from linkcrawl.pipelines.urls import Scope

METHODS = ("guided", "paper")


def find_attributes(
    reader: Reader,
    *,
    method: str = "guided",
    rule: ItemRule,
    threshold: int | None = None,
    item_pages: bool = True,
    progress: Progress | None = None,
) -> Outcome[AttributeRow]:
    """Find each item's attributes in a crawl of any kind: guided, exhaustive or imported."""
    if method not in METHODS:
        raise InputError(f"There is no method {method!r}. Choose {' or '.join(METHODS)}.")
    if method == "paper":
        return paper.find_attributes(reader, _rule_for_paper(reader, rule), threshold)
    if threshold is not None:
        raise InputError("--threshold is for --method paper. The default method needs none.")
    exploration = _replay(reader, rule, item_pages, progress)
    values = values_of(exploration)
    items = exploration.listed_items()
    table = table_of(reader if item_pages else None, exploration.finder.register, items, values)
    coverage = coverage_of(exploration, values)
    summary = {
        "items": len(table.names),
        "names": table.names,
        "coverage": coverage,
        "progress": progress_of(values),
        "hidden_share": table.hidden_share,
    }
    notes = notes_of(reader, exploration, rule, table, coverage)
    return Outcome("guided", table.rows, {"item_pages": item_pages}, notes, summary)


def _replay(
    reader: Reader, rule: ItemRule, item_pages: bool, progress: Progress | None
) -> Exploration:
    """Run the guided crawl's own plan, with the store answering in the site's place."""
    read = 0

    def get(urls: list[str]) -> Pages:
        nonlocal read
        read += len(urls)
        if progress is not None:
            progress("Reading listings", read, None)
        return reader.get(urls)

    starts = list(reader.crawl.start_urls)
    landings = [page.url for page in reader.get(starts).values() if page and loaded(page)]
    scope = Scope([*starts, *landings], reader.crawl.options.get("allow_domains") or ())
    if not landings:
        # An archive may lack the very start page. Its shortest URLs are the broadest listings.
        stored = (url for url in reader.page_urls() if url in scope)
        starts = sorted(stored, key=lambda url: (len(url), url))[:3]
    return run(plan(starts, scope, rule, item_pages=item_pages), get)


def _rule_for_paper(reader: Reader, rule: ItemRule) -> ItemRule:
    """The paper needs an item pattern. Without one, take the form of the items found unaided."""
    if rule.given:
        return rule
    shapes = _replay(reader, rule, False, None).finder.shapes
    patterns = [shape.url_pattern() for shape in shapes if shape.marked]
    return ItemRule("|".join(patterns)) if patterns else rule
