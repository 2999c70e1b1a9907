"""The data of the accuracy view: precision and recall over confidence, d and λ."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from linkcrawl.analysis.evaluation import attributes, mapping
from linkcrawl.analysis.facets.item_rule import ItemRule
from linkcrawl.analysis.mapping.options import MapOptions
from linkcrawl.analysis.mapping.records import RecordSource
from linkcrawl.analysis.mapping.records.formats import open_file
from linkcrawl.analysis.mapping.records.input_file import InputFile
from linkcrawl.locations import cache_folder
from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.results import AttributeRow, MappingRow, Outcome
from linkcrawl.pipelines.store import Reader
from linkcrawl.pipelines.urls import user_url

Score = attributes.AttributeScore | mapping.MappingScore

_LEAST_CONFIDENCES = (0.0, *mapping.CONFIDENCES)


@dataclass
class _View:
    figures: list[tuple[str, float]] = field(default_factory=list)
    curves: list[dict[str, Any]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add_curve(
        self, title: str, note: str, axis: str, scores: Iterable[tuple[float, Score]]
    ) -> None:
        # Where nothing is given, precision is not 0 but undefined.
        points = [(x, score.precision, score.recall) for x, score in scores if score.recall]
        if points:
            self.curves.append({"title": title, "note": note, "axis": axis, "points": points})
        else:
            self.notes.append(f"{title}: nothing was right at any setting.")


class Truth:
    """The user's known answers. Each file is for the crawls that know some of its URLs."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._facts: dict[Path, list[attributes.Fact]] = {}
        self._pages: dict[Path, dict[str, str]] = {}
        self._unused = dict.fromkeys(paths)
        for path in paths:
            if open_file(InputFile(path), ["url"]).find("record_id") is None:
                self._facts[path] = attributes.read_facts(path)
            else:
                self._pages[path] = mapping.read_truth(path)

    def accuracy_data(
        self,
        reader: Reader,
        found: Outcome[AttributeRow] | None,
        mapped: Outcome[MappingRow] | None,
    ) -> dict[str, Any] | None:
        view = _View()
        facts = [
            fact
            for path, facts in self._facts.items()
            if found and self._fits(path, {user_url(url) for url, _, _ in facts}, reader)
            for fact in facts
        ]
        pages = {
            url: record_id
            for path, pages in self._pages.items()
            if mapped and self._fits(path, pages, reader)
            for url, record_id in pages.items()
        }
        if found and facts:
            _judge_attributes(view, reader, found, facts)
        if mapped and pages:
            _judge_mapping(view, reader, mapped, pages)
        return vars(view) if view.figures else None

    def unused(self) -> Iterator[str]:
        return (f"{path} is not used: it fits no result in the report." for path in self._unused)

    def _fits(self, path: Path, urls: Iterable[str], reader: Reader) -> bool:
        fits = bool(reader.graph().nodes(urls))
        if fits:
            self._unused.pop(path, None)
        return fits


def _judge_attributes(
    view: _View, reader: Reader, found: Outcome[AttributeRow], truth: list[attributes.Fact]
) -> None:
    def score(least: float) -> attributes.AttributeScore:
        rows = (row for row in found.rows if row.confidence >= least)
        return attributes.score(truth, attributes.from_listings(rows))

    scores = {least: score(least) for least in _LEAST_CONFIDENCES}
    view.figures += [
        ("precision of values", scores[0].precision),
        ("recall of values", scores[0].recall),
        ("under the right name", scores[0].named),
    ]
    note = "This result, less the values below each confidence."
    view.add_curve("Values by confidence", note, "Least confidence", scores.items())
    rule = ItemRule(**found.options.get("rule", {}))
    if rule.given and reader.crawl.options.get("strategy") != "guided":
        note = "The published method on this crawl, for comparison."
        sweep = attributes.sweep(reader, rule, truth)
        view.add_curve("The paper's method by threshold", note, "Threshold d", sweep)
    else:
        view.notes.append("A curve over the paper's threshold d needs --strategy full and --items.")


def _judge_mapping(
    view: _View, reader: Reader, mapped: Outcome[MappingRow], truth: mapping.Truth
) -> None:
    score = mapping.score(truth, mapped.rows)
    view.figures += [("precision of matches", score.precision), ("recall of matches", score.recall)]
    view.add_curve(
        "Matches by confidence",
        "This result, less the matches below each confidence.",
        "Least confidence",
        ((c, mapping.score(truth, mapping.at_least(mapped.rows, c))) for c in _LEAST_CONFIDENCES),
    )
    if "records" not in mapped.options:
        view.notes.append("A curve over the paper's λ needs records from a file.")
        return
    saved = mapped.options["records"]
    records = RecordSource(**saved | {"site_column": None})  # The paper's method knows no sites.
    options = MapOptions("paper", destinations=tuple(truth), cache_dir=cache_folder())
    try:
        sweep = mapping.sweep(reader, records, options, truth)
    except InputError as error:
        view.notes.append(f"There is no curve over the paper's λ. {error}")
    else:
        note = "The published method, given the true pages as its destinations."
        view.add_curve("The paper's method by λ", note, "λ", sweep)
