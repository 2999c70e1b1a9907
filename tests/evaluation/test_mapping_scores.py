import pytest

from linkcrawl.analysis.evaluation.mapping import (
    at_least,
    pooled,
    read_rows,
    read_truth,
    score,
    sweep,
    whole_score,
)
from linkcrawl.analysis.mapping.options import MapOptions
from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.results import MappingRow
from tests.support.mapping import site_of, table_of, whole

TRUTH = {whole("/a/"): "1", whole("/b"): "2", whole("/c"): "3", whole("/d"): ""}


def row(path, record_id, confidence=1.0, candidates=""):
    return MappingRow(whole(path), record_id, "Name", "", confidence, "", "", candidates)


ROWS = [
    row("/a/index.html", "1"),
    row("/b", "", 0.4, "20: Other | 2: Name"),
    row("/d", "9", 0.6),  # a page that has no record
    row("/news", "3", 0.7),  # a known record, on another page
    row("/student", "8"),  # the truth knows neither
]


def test_a_mapping_is_judged_when_the_truth_lists_its_page_or_record():
    found = score(TRUTH, ROWS)
    assert (found.precision, found.recall, found.coverage) == (1 / 3, 1 / 3, 2 / 4)
    assert found.mrr == (1 + 1 / 2 + 0) / 3


def test_withheld_matches_still_count_for_the_rank():
    assert score(TRUTH, at_least(ROWS, 0.8)).precision == 1
    nothing = score(TRUTH, at_least(ROWS, 1.1))
    assert (nothing.precision, nothing.recall, nothing.mrr) == (0, 0, 0.5)


def test_pooling_adds_counts():
    assert (
        pooled([score(TRUTH, ROWS), score({whole("/e"): "5"}, [row("/e", "5")])]).precision == 2 / 4
    )


def test_sweeps_trade_precision_for_recall(tmp_path):
    names = {"/a": "Ilse Varnholt", "/b": "Tobin Quill", "/c": "Personal Site"}
    reader = site_of(
        tmp_path, {"/": "".join(f'<li><a href="{u}">{n}</a>, 2024' for u, n in names.items())}
    )
    records = table_of("Ilse Varnholt", "Tobin B. Quill", "Luigi Delle Site")
    truth = dict(zip(map(whole, names), ["Ilse Varnholt", "Tobin B. Quill", ""], strict=True))

    by_lambda = dict(sweep(reader, records, MapOptions("paper"), truth))
    assert [by_lambda[most][:2] for most in (0, 0.1, 0.6, 0.7)] == [(1, 1), (2, 2), (2, 2), (2, 3)]
    by_confidence = dict(sweep(reader, records, MapOptions(destinations=tuple(truth)), truth))
    assert [by_confidence[least].recall for least in (0.5, 0.95, 0.99)] == [1, 0.5, 0]


def test_files_are_read_or_refused_by_name(tmp_path):
    path = tmp_path / "map.csv"
    path.write_text("url,record_id\nHTTP://Dept.test/a,007\nhttp://dept.test/b,\n")
    assert score(read_truth(path), read_rows(path))[:3] == (1, 1, 1)
    path.write_text("url,record_id\ndept.test/a,1\n")
    with pytest.raises(InputError, match=r"map\.csv.*not a whole URL"):
        read_truth(path)
    path.write_text("url,record_id,confidence\nhttp://dept.test/a,1,high\n")
    with pytest.raises(InputError, match="not a number"):
        read_rows(path)


def test_a_whole_truth_judges_every_match_and_finds_a_record_once():
    truth = {"http://a.test/1": "x", "http://a.test/2": "x", "http://a.test/3": "y|z"}
    pairs = [("http://a.test/2", "x"), ("http://a.test/3", "z"), ("http://a.test/news", "w")]
    rows = [MappingRow(url, record, "", "matched", 1.0, "") for url, record in pairs]
    assert (whole_score(truth, rows).precision, whole_score(truth, rows).recall) == (2 / 3, 1.0)
