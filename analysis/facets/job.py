"""The attributes job: from a stored crawl to each item's values, through the five stages."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import partial

from linkcrawl.analysis.facets.explore.crawl import Exploration
from linkcrawl.analysis.facets.explore.scripted.passes import explore_site
from linkcrawl.analysis.facets.infer.memberships import Inference
from linkcrawl.analysis.facets.item_rule import ItemRule
from linkcrawl.analysis.facets.label.values import values_of
from linkcrawl.analysis.facets.plan import Action, Views, run
from linkcrawl.analysis.facets.profile.site import SiteProfile
from linkcrawl.analysis.facets.profile.stated import Stated
from linkcrawl.analysis.facets.summary import summary_of
from linkcrawl.analysis.facets.table import table_of
from linkcrawl.analysis.facets.verdict import Findings, notes_of, problems_of
from linkcrawl.analysis.facets.views import StoredViews
from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.gc_pause import collecting_less_often, collector_paused
from linkcrawl.pipelines.progress import Progress
from linkcrawl.pipelines.results import AttributeRow, Outcome
from linkcrawl.pipelines.store import Reader
from linkcrawl.pipelines.urls import Scope

METHODS = ("guided", "paper")
_NOTHING_STATED = Stated()
_STARTS_IN_PLACE = 3


def find_attributes(
    reader: Reader,
    *,
    method: str = "guided",
    rule: ItemRule,
    threshold: int | None = None,
    item_pages: bool = True,
    stated: Stated = _NOTHING_STATED,
    variants: bool = False,
    progress: Progress | None = None,
) -> Outcome[AttributeRow]:
    """Find each item's attributes in a crawl of any kind: guided, exhaustive or imported."""
    if method not in METHODS:
        raise InputError(f"There is no method {method!r}. Choose {' or '.join(METHODS)}.")
    if method == "paper":
        from linkcrawl.analysis.facets import paper  # Only this method needs SciPy.

        with _pause(reader):
            return paper.find_attributes(reader, _rule_for_paper(reader, rule), threshold)
    if threshold is not None:
        raise InputError("--threshold is for --method paper. The default method needs none.")
    with _pause(reader):
        exploration = _replay(reader, rule, stated, item_pages, progress)  # read, profile, explore
        return _outcome(reader, exploration, stated, item_pages=item_pages, variants=variants)


def _pause(reader: Reader) -> AbstractContextManager[None]:
    """Dask's client makes cycles for as long as it runs, and only the collector frees them."""
    return collector_paused() if reader.shared_folder is None else collecting_less_often()


def _outcome(
    reader: Reader, exploration: Exploration, stated: Stated, *, item_pages: bool, variants: bool
) -> Outcome[AttributeRow]:
    ledger, register = exploration.ledger, exploration.profile.items.register
    if variants and not (item_pages or ledger.fed):
        raise InputError(
            "--variants needs the items' own pages, since the shop has no product feed. "
            "Crawl without --skip-item-pages."
        )
    inference = Inference(ledger)
    values = values_of(ledger, inference, stated)
    items = inference.catalogue | ledger.unlisted
    pages = reader if item_pages else None
    table = table_of(pages, register, items, values, ledger.samples, ledger.fed, variants=variants)
    findings = Findings(reader.crawl, exploration, values, table)
    problems = problems_of(findings)
    options = {"item_pages": item_pages, "variants": variants}
    summary = summary_of(findings, complete=not problems)
    return Outcome("guided", table.rows, options, notes_of(findings, problems), summary)


def _replay(
    reader: Reader, rule: ItemRule, stated: Stated, item_pages: bool, progress: Progress | None
) -> Exploration:
    """Run the guided crawl's own plan, with the store answering in the site's place."""
    starts, scope = _starts(reader)
    render = reader.crawl.options.get("render")
    new_profile = partial(SiteProfile, scope, rule, stated, routes=render not in (None, "none"))
    views = StoredViews(reader, new_profile().reader, loosely=True)
    read = 0

    def answer(actions: list[Action]) -> Views:
        nonlocal read
        read += len(actions)
        if progress is not None:
            progress("Reading listings", read, None)
        return views.answer(actions)

    return run(explore_site(new_profile, starts, item_pages=item_pages), answer)


def _starts(reader: Reader) -> tuple[Sequence[str], Scope]:
    starts = list(reader.crawl.start_urls)
    pages = reader.get(starts, text=False).values()
    landings = [page.url for page in pages if page and page.status < 300]
    scope = Scope([*starts, *landings], reader.crawl.options.get("allow_domains") or ())
    if not landings and reader.crawl.kind == "import":
        # An archive may lack the very start page. Its shortest URLs are the broadest listings.
        stored = (url for url in reader.page_urls() if url in scope)
        starts = sorted(stored, key=lambda url: (len(url), url))[:_STARTS_IN_PLACE]
    return starts, scope


def _rule_for_paper(reader: Reader, rule: ItemRule) -> ItemRule:
    """The paper needs an item pattern. Without one, take the form of the items found unaided."""
    if rule.given:
        return rule
    shapes = _replay(reader, rule, _NOTHING_STATED, False, None).profile.items.shapes.all
    patterns = [shape.url_pattern() for shape in shapes if shape.marked]
    return ItemRule("|".join(patterns)) if patterns else rule
