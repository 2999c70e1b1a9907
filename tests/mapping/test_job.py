import json
import pickle
import random
from itertools import cycle

import pytest

from linkcrawl.analysis.evaluation.mapping import score
from linkcrawl.analysis.mapping import by_record, parts
from linkcrawl.analysis.mapping.job import map_pages
from linkcrawl.analysis.mapping.options import METHODS, MapOptions
from linkcrawl.analysis.mapping.records import Records
from linkcrawl.analysis.sharing import swept
from linkcrawl.demo import department, films
from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.items import Page
from linkcrawl.pipelines.store import Reader
from tests.support.mapping import BASE, matches, practice, rows_of, site_of, table_of, whole
from tests.support.practice import every_page
from tests.support.stores import stored

PAGES = {
    "/": '<ul><li><a href="/p/1">Ilse Varnholt</a><li><a href="/p/2">Tobin Quill</a></ul>'
    '<p><a href="/old/iv">Prof. Varnholt</a>',
    "/p/1": '<title>Ilse Varnholt</title><a href="http://ilse.example/">Homepage</a>',
    "/p/2": "<title>Tobin Quill</title>",
    "/old/iv": "<title>Ilse Varnholt | Physics</title>",
}
SITE = "http://ilse.example/"
RECORDS = table_of("Ilse Varnholt", "Tobin Quill", "Noor Jorsen")


@pytest.fixture
def reader(tmp_path):
    return site_of(tmp_path, PAGES)


@pytest.mark.parametrize(
    "site",
    [department.Department(seed, 40, 500, form) for seed, form in enumerate(department.LAYOUTS)]
    + [films.FilmSite(seed, 40, form) for seed, form in enumerate(films.LAYOUTS)],
    ids=[*department.LAYOUTS, *films.LAYOUTS],
)
def test_practice_sites_are_mapped_unaided(tmp_path, site):
    outcome = map_pages(*practice(tmp_path, site), MapOptions())
    found = score(site.truth(BASE), outcome.rows)
    assert found.precision >= 0.96
    assert found.recall >= 0.95
    assert outcome.summary["matched"] == found.judged  # no menu, genre or news page is matched


def test_each_record_gets_one_page_unless_many(reader):
    both = ["/old/iv", "/p/1"]
    rows = rows_of(reader, RECORDS, both)
    assert [row.status for row in rows.values()] == ["none", "matched"]
    assert f"its record went to {whole('/p/1')}" in rows["/old/iv"].evidence
    assert matches(reader, RECORDS, both, many=True) == dict.fromkeys(both, "Ilse Varnholt")
    assert set(matches(reader, RECORDS, many=True)) == {SITE, "/old/iv", "/p/2"}


def test_two_entries_of_one_list_leave_their_one_record_ambiguous(tmp_path):
    reader = site_of(
        tmp_path, {"/": '<a href="/p/1">Tobin Quill</a> <a href="/p/2">Tobin Quill</a>'}
    )
    assert [row.status for row in rows_of(reader, RECORDS).values()] == ["ambiguous"] * 2


def test_namesakes_on_one_site_are_parted_by_context_and_by_what_is_left(tmp_path):
    entry = '<li><a href="/p/{}">Mira Tolland</a><p>{}</li>'
    reader = site_of(tmp_path, {"/": entry.format(1, "Optics") + entry.format(2, "On leave")})
    records = Records.of(["Mira Tolland"] * 2, context={"field": ["Geology", "Optics"]})
    assert matches(reader, records, ["/p/1", "/p/2"]) == {"/p/1": "2", "/p/2": "1"}


def test_min_confidence_withholds_a_match_and_lists_it(reader):
    row = rows_of(reader, RECORDS, ["/p/2"], min_confidence=0.999)["/p/2"]
    assert (row.status, row.record_id, row.candidates) == ("none", "", "Tobin Quill: Tobin Quill")


def test_a_rejected_site_gives_way_to_its_profile(reader):
    assert matches(reader, RECORDS) == {SITE: "Ilse Varnholt", "/p/2": "Tobin Quill"}
    rejected = ((SITE, "Ilse Varnholt"), (whole("/p/2"), ""))
    assert matches(reader, RECORDS, rejected=rejected) == {"/p/1": "Ilse Varnholt"}


@pytest.mark.parametrize("method", METHODS)
def test_accepted_pairs_stand_and_take_their_records(reader, method):
    accepted = (
        (whole("/old/iv"), "Ilse Varnholt"),
        ("http://noor.example/", "Noor Jorsen"),
        (whole("/p/2"), "gone"),
    )
    outcome = map_pages(reader, RECORDS, MapOptions(method, accepted=accepted, max_distance=0))
    found = {row.url: row for row in outcome.rows if row.record_id}
    assert list(found) == [whole("/old/iv"), whole("/p/2"), "http://noor.example/"]
    assert found[whole("/old/iv")].confidence == 1
    assert any("'gone'" in note for note in outcome.notes)


def test_destinations_keep_their_order_and_spelling(reader):
    rows = rows_of(reader, RECORDS, ["/p/2/index.html", "/nowhere", "/p/1"])
    assert [(url, row.status) for url, row in rows.items()] == [
        ("/p/2/index.html", "matched"),
        ("/nowhere", "none"),
        ("/p/1", "matched"),
    ]


def test_a_pattern_chooses_the_destinations(reader):
    assert list(rows_of(reader, RECORDS, destination_pattern=r"/p/\d")) == ["/p/1", "/p/2"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"destination_pattern": "zzz"}, "No page's URL matches"),
        ({"destination_pattern": "("}, "not a valid regular expression"),
        ({"destinations": ("http://other.test/",)}, "Is it the right crawl"),
        ({"k": 0}, "-k must be"),
        ({"max_distance": float("nan")}, "--lambda must be"),
        ({"kind": "dog"}, "person, title, organisation, product, text"),
    ],
)
def test_bad_options_name_their_cause(reader, options, cause):
    with pytest.raises(InputError, match=cause):
        map_pages(reader, RECORDS, MapOptions(**options))


def test_the_details_explain_a_row_in_json(reader):
    details = json.loads(json.dumps(map_pages(reader, RECORDS, MapOptions()).details))[SITE]
    assert [step["anchor"] for step in details["paths"][0]] == ["", "Ilse Varnholt", "Homepage"]
    assert details["evidence"][0] == {
        "kind": "paths",
        "text": "Ilse Varnholt",
        "source": whole("/p/1"),
        "weight": 3.5,
    }
    assert [found["record_id"] for found in details["candidates"]] == ["Ilse Varnholt"]
    records = table_of("Tobin Quill", town=["Ansel"], room=[""], field=["Optics"])
    (only,) = map_pages(reader, records, MapOptions()).details[whole("/p/2")]["candidates"]
    assert only["context"] == "Ansel, Optics"


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("kind", ["person", "title", "text"])
def test_a_crawl_without_links_or_a_table_without_words_maps_nothing(
    tmp_path, reader, method, kind
):
    for bare in Page(whole("/"), 200), Page(whole("/"), 500):
        assert rows_of(stored(tmp_path, [bare]), RECORDS, method=method, kind=kind) == {}
    assert matches(reader, table_of("?"), method=method, kind=kind) == {}
    assert rows_of(reader, RECORDS, [], method=method, kind=kind) == {}


@pytest.mark.parametrize("method", ["combined", "paper"])
@pytest.mark.parametrize("site", [department.Department(0, 20, 200), films.FilmSite(0, 20)])
def test_work_that_is_shared_out_gives_the_same_rows(tmp_path, monkeypatch, method, site):
    reader, source = practice(tmp_path, site)
    alone = map_pages(reader, source, MapOptions(method))
    monkeypatch.setattr(parts, "PAGES_AT_ONCE", 7)
    workers = cycle([Reader(reader.tables, reader.crawl) for _ in range(3)])

    def copy(value):
        return pickle.loads(pickle.dumps(value))

    monkeypatch.setattr(swept, "WINDOW", 50)
    reader = Reader(reader.tables, reader.crawl)
    reader.workers, reader.shared_folder = 3, tmp_path
    reader.map = lambda task, some: [copy(copy(task)(next(workers), copy(p))) for p in some]
    assert map_pages(reader, source, MapOptions(method)) == alone


@pytest.mark.parametrize("method", ["combined", "paper"])
def test_the_order_of_the_crawl_changes_no_row(tmp_path, method):
    site = department.Department()
    reader, source = practice(tmp_path, site)
    pages = list(every_page(site, whole("/")))
    random.Random(1).shuffle(pages)
    options = MapOptions(method)
    shuffled = map_pages(stored(tmp_path, pages, start=whole("/")), source, options)
    assert shuffled.rows == map_pages(reader, source, options).rows


def test_on_site_keeps_the_profile(reader):
    assert matches(reader, RECORDS, on_site=True) == {
        "/p/1": "Ilse Varnholt",
        "/p/2": "Tobin Quill",
    }
    assert rows_of(reader, RECORDS, [SITE], on_site=True)[SITE].evidence == "it is on another site"


def test_the_outcome_keeps_each_record_and_each_rejection(reader, monkeypatch):
    options = MapOptions(rejected=((whole("/p/2"), "Tobin Quill"),))
    summary = json.loads(json.dumps(map_pages(reader, RECORDS, options).summary))
    assert [(row[0], row[2], row[5][:12]) for row in summary["by_record"]["rows"]] == [
        ("Ilse Varnholt", SITE, 'path "Ilse V'),
        ("Tobin Quill", "", "you rejected"),
        ("Noor Jorsen", "", "no page or l"),
    ]
    assert summary["rejected"] == [
        {"url": whole("/p/2"), "record_id": "Tobin Quill", "record": "Tobin Quill"}
    ]
    monkeypatch.setattr(by_record, "MAX_SAVED", 1)
    saved = map_pages(reader, RECORDS, options).summary["by_record"]
    assert (len(saved["rows"]), saved["left_out"]) == (2, 1)
