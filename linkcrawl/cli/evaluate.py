"""`linkcrawl evaluate`: results against known answers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from linkcrawl.analysis.facets.item_rule import ItemRule
from linkcrawl.analysis.mapping.options import MapOptions
from linkcrawl.cli.display import say
from linkcrawl.cli.map_options import map_options
from linkcrawl.cli.options import INPUT_FILE, crawl_option, output_option, store_option
from linkcrawl.cli.record_options import record_options
from linkcrawl.output import columns_of, write_rows
from linkcrawl.pipelines.errors import InputError

if TYPE_CHECKING:
    from linkcrawl.analysis.mapping.records import RecordSource
    from linkcrawl.pipelines.results import Outcome
    from linkcrawl.pipelines.store import Reader

_ATTRIBUTE_MEASURES = ("precision", "recall", "named", "weighted_precision", "weighted_recall")
_MAPPING_MEASURES = ("precision", "recall", "mrr", "coverage")
_DECIMALS = 4
_Answers = TypeVar("_Answers", bound=Sized)

_truth_argument = click.argument("truth", type=INPUT_FILE)
_results_argument = click.argument("results", type=INPUT_FILE, required=False)


def _item_options(command: Callable[..., None]) -> Callable[..., None]:
    usage = "Default: as the crawl was told."
    click.option("--item-text", metavar="TEXT", help=f"What only item pages say. {usage}")(command)
    return click.option("--items", metavar="REGEX", help=f"The URLs of items. {usage}")(command)


@click.group("evaluate", short_help="Score results against known answers.")
def command() -> None:
    """Score the results of either job against known answers, or try a range of settings.

    \b
    Examples:
      linkcrawl evaluate attributes truth.csv items.csv
      linkcrawl evaluate map truth.csv
      linkcrawl evaluate sweep-attributes truth.csv --items '/p/\\d+'
    """


@command.command()
@_truth_argument
@_results_argument
@output_option
@store_option
@crawl_option
def attributes(
    truth: Path, results: Path | None, output: Path | None, store: str, crawl: int | None
) -> None:
    """Score RESULTS, or else the latest saved attributes.

    TRUTH has the columns url, attribute and value. Precision and recall count (item, value) pairs,
    and named is the share of right pairs under the right attribute. The weighted figures are those
    of the paper's equations 3 to 6. Rows whose source is static are not judged.

    \b
    Example:
      linkcrawl evaluate attributes truth.csv items.csv
    """
    from linkcrawl.analysis.evaluation.attributes import from_listings, read_facts, score

    known = _filled(read_facts(truth), truth)
    found = list(
        read_facts(results) if results else from_listings(_saved("attributes", store, crawl).rows)
    )
    _write_scores(_ATTRIBUTE_MEASURES, score(known, found), output)
    _say_if_unrelated({fact[0] for fact in known}, {fact[0] for fact in found})


@command.command("map")
@_truth_argument
@_results_argument
@output_option
@store_option
@crawl_option
def mapping(
    truth: Path, results: Path | None, output: Path | None, store: str, crawl: int | None
) -> None:
    """Score RESULTS, or else the latest saved mapping.

    TRUTH has the columns url and record_id, which is empty for a page that has no record. Recall
    is right mappings over pages that have a record, mrr the mean reciprocal rank of the right
    record, and coverage the share of pages that were given any record.

    \b
    Example:
      linkcrawl evaluate map truth.csv pages.csv
    """
    from linkcrawl.analysis.evaluation.mapping import read_rows, read_truth, score

    known = _filled(read_truth(truth), truth)
    rows = read_rows(results) if results else _saved("map", store, crawl).rows
    _write_scores(_MAPPING_MEASURES, score(known, rows), output)
    _say_if_unrelated(set(known), {row.url for row in rows})


@command.command("sweep-attributes")
@_truth_argument
@click.option(
    "--threshold",
    "thresholds",
    type=click.IntRange(min=1),
    metavar="D",
    multiple=True,
    help="A threshold to try. Repeatable. Default: eleven from 2 to 30.",
)
@_item_options
@output_option
@store_option
@crawl_option
def sweep_attributes(
    truth: Path,
    thresholds: tuple[int, ...],
    items: str | None,
    item_text: str | None,
    output: Path | None,
    store: str,
    crawl: int | None,
) -> None:
    """Score the paper's method at each threshold d, on a crawl made with --strategy full.

    \b
    Example:
      linkcrawl evaluate sweep-attributes truth.csv --items '/p/\\d+'
    """
    from linkcrawl.analysis.evaluation.attributes import THRESHOLDS, read_facts, sweep

    known = _filled(read_facts(truth), truth)
    with _reader(store, crawl, "facets") as reader:
        scores = sweep(reader, _rule(reader, items, item_text), known, thresholds or THRESHOLDS)
        _write_sweep({"threshold": int}, _ATTRIBUTE_MEASURES, scores, output)


@command.command("sweep-map")
@_truth_argument
@record_options
@map_options
@output_option
@store_option
@crawl_option
def sweep_mapping(
    truth: Path,
    records: RecordSource,
    options: MapOptions,
    output: Path | None,
    store: str,
    crawl: int | None,
) -> None:
    """Score a baseline at each --lambda, or the default method at each --min-confidence.

    \b
    Example:
      linkcrawl evaluate sweep-map truth.csv --records people.csv --column name \\
        --method paper --destinations truth.csv
    """
    from linkcrawl.analysis.evaluation.mapping import read_truth, sweep

    known = _filled(read_truth(truth), truth)
    setting = "min_confidence" if options.method == MapOptions().method else "lambda"
    with _reader(store, crawl, "site") as reader:
        scores = sweep(reader, records, options, known)
        _write_sweep({setting: float}, _MAPPING_MEASURES, scores, output)


@command.command()
@click.option("--threshold", type=click.IntRange(min=1), metavar="D", help="Default: 5.")
@_item_options
@output_option
@store_option
@crawl_option
def links(
    threshold: int | None,
    items: str | None,
    item_text: str | None,
    output: Path | None,
    store: str,
    crawl: int | None,
) -> None:
    """Show how the paper's method classes the links of each listing.

    The kinds are drill-down, roll-up, unrelated query, item, pagination and other.

    \b
    Example:
      linkcrawl evaluate links --items '/p/\\d+' -o links.csv
    """
    from linkcrawl.analysis.facets.paper import QueryLink, query_links

    with _reader(store, crawl, "facets") as reader:
        rows = query_links(reader, _rule(reader, items, item_text), threshold)
        write_rows(columns_of(QueryLink), rows, output)


def _filled(answers: _Answers, path: Path) -> _Answers:
    if not answers:
        raise InputError(f"{path} holds no answers to score against.")
    return answers


def _say_if_unrelated(known: set[str], found: set[str]) -> None:
    """Scores of zero more often mean another host or port than a wrong result."""
    from linkcrawl.pipelines.urls import page_key, user_url

    truth, results = ({page_key(user_url(url)) for url in urls} for urls in (known, found))
    if not results:
        say("The results have no row to score.")
    elif truth.isdisjoint(results):
        say(
            "The truth and the results share no URL. "
            f"The truth has {min(known)}, for example, and the results have {min(found)}."
        )


def _saved(job: str, location: str, crawl: int | None) -> Outcome[Any]:
    from linkcrawl.pipelines.store import Store

    with Store.open(location) as store:
        load = store.load_attributes if job == "attributes" else store.load_mappings
        for each in [store.crawl(crawl)] if crawl else reversed(store.crawls()):
            if outcome := load(each):
                return outcome
    raise InputError(
        f"{f'Crawl {crawl}' if crawl else 'The store'} has no saved result of `linkcrawl {job}`. "
        "Run that first, or name a file of results after the truth."
    )


@contextmanager
def _reader(location: str, crawl: int | None, kind: str) -> Iterator[Reader]:
    from linkcrawl.pipelines.store import Store

    with Store.open(location) as store:
        yield store.reader(store.crawl(crawl, None if crawl else (kind, "import")))


def _rule(reader: Reader, items: str | None, item_text: str | None) -> ItemRule:
    told = (reader.crawl.options.get(name) for name in ("items", "item_text", "item_css"))
    return ItemRule(items, item_text) if items or item_text else ItemRule(*told)


def _write_scores(measures: Sequence[str], score: object, output: Path | None) -> None:
    write_rows(dict.fromkeys(measures, float), [_cells(measures, score)], output)


def _write_sweep(
    setting: dict[str, type],
    measures: Sequence[str],
    scores: Iterable[tuple[float, object]],
    output: Path | None,
) -> None:
    rows = [(value, *_cells(measures, score)) for value, score in scores]
    write_rows({**setting, **dict.fromkeys(measures, float)}, rows, output)


def _cells(measures: Sequence[str], score: object) -> list[float]:
    return [round(getattr(score, measure), _DECIMALS) for measure in measures]
