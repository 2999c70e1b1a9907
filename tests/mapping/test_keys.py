"""Exact keys: in a table, on a page, and on pages that only cite them."""

# ruff: noqa: E501

import json
import random

import pytest

from linkcrawl.analysis.mapping.keys.types import KEY_TYPES
from linkcrawl.analysis.mapping.records import Records, RecordSource, load_records
from tests.support.mapping import matches, rows_of, site_of

ISBN, OTHER_ISBN, THIRD_ISBN = "9780306406157", "9781861972712", "9783161484100"
GTIN, ORCID = "4006381333931", "0000-0002-1825-0097"


def table(tmp_path, text, column="name", **options):
    (path := tmp_path / "table.csv").write_text(text)
    return load_records(RecordSource(path, column, **options))


def one_page(tmp_path, body, url="/p/1", title="Something Else"):
    pages = {"/": f'<a href="{url}">more</a>', url: f"<title>{title}</title><h1>{title}</h1>{body}"}
    return site_of(tmp_path, pages)


def json_ld(**members):
    return (
        f'<script type="application/ld+json">{json.dumps({"@type": "Product", **members})}</script>'
    )


@pytest.mark.parametrize(
    ("header", "cell", "body", "url"),
    [
        ("isbn", ISBN, "<p>ISBN: 978-0-306-40615-7", "/p/1"),
        ("isbn", "0-306-40615-2", f"<dl><dt>ISBN-13<dd>{ISBN}</dl>", "/p/1"),
        ("isbn", "306406152", "<p>ISBN 0306406152", "/p/1"),
        ("isbn", ISBN, "", "/book/0306406152/"),
        ("ean", GTIN, json_ld(gtin13=GTIN), "/p/1"),
        ("upc", "36000291452", json_ld(offers={"gtin14": "00036000291452"}), "/p/1"),
        ("doi", "https://doi.org/10.1000/Ab.12", "<p>doi:10.1000/ab.12.", "/p/1"),
        ("doi", "10.1000/ab.12", '<meta name="citation_doi" content="10.1000/ab.12">', "/p/1"),
        ("sku", "NF-1042", "<p>In stock <span>SKU: <b>nf1042</b></span> Category: Chinos", "/p/1"),
        ("sku", "17", "<table><tr><th>Item no.<td>17<tr><th>Colour<td>Red</table>", "/p/1"),
        ("sku", "NF 1042", "", "/p/lomond-chino-nf-1042.html"),
        ("sku", "chino-red", '<div itemscope itemtype="x/Product"><i itemprop="sku">chino-red</i></div>', "/p/1"),
    ],
)  # fmt: skip
def test_a_pages_own_key_matches_whatever_its_name(tmp_path, header, cell, body, url):
    records = table(tmp_path, f"id,name,{header}\n1,Salt Coast,\n2,Long Tide,{cell}\n")
    row = rows_of(one_page(tmp_path, body, url), records)[url]
    assert (row.record_id, row.confidence > 0.99) == ("2", True)
    assert f'key "{header} ' in row.evidence


@pytest.mark.parametrize(
    ("header", "cell", "body"),
    [
        ("email", "Mira@Saltmarsh.example", "<p>mira [at] saltmarsh [dot] example"),
        ("email", "mt@saltmarsh.example", '<a href="mailto:mt@saltmarsh.example">Write</a>'),
        ("orcid", ORCID, f'<a href="https://orcid.org/{ORCID}"><img></a>'),
    ],
)
@pytest.mark.parametrize("name", ["Mira Tolland", "Mira Quill"])
def test_a_persons_key_parts_namesakes_and_survives_a_new_surname(
    tmp_path, header, cell, body, name
):
    records = table(tmp_path, f"id,name,{header}\n1,{name},\n2,{name},{cell}\n")
    assert matches(one_page(tmp_path, body, title="Mira Tolland"), records) == {"/p/1": "2"}
    assert matches(one_page(tmp_path, body, title="Sorting 101"), records) == {}


@pytest.mark.parametrize(
    "body", ["<p>Vance (NYSE: OVM) makes tools.", "<p>Ticker: OVM", "<p>$OVM is up"]
)
def test_a_ticker_confirms_a_short_name(tmp_path, body):
    records = table(tmp_path, "id,name,ticker\n1,Orbel Vance Inc,OVM\n2,Kestrel Vance Inc,KV\n")
    assert matches(one_page(tmp_path, body, title="Vance"), records) == {"/p/1": "1"}


def test_a_name_or_a_word_in_capitals_is_no_ticker(tmp_path):
    records = table(tmp_path, "id,name,ticker\n1,Ring Energy Inc,REI\n2,Post Holdings Inc,POST\n")
    assert matches(one_page(tmp_path, "<p>REI", "/c/rei", "REI"), records) == {}
    assert matches(one_page(tmp_path, "", "/post.html", "Lantern Post"), records) == {}


def test_a_field_that_each_page_of_a_kind_has_is_its_own_key(tmp_path):
    firms = {"ORB": "Tools", "KV": "Robots", "BRN": "Foods", "ZU": "Labs"}
    pages = {
        f"/c/{n}": f"<h1>{name}</h1><p>Ticker<p>{t}<p>USA"
        for n, (t, name) in enumerate(firms.items())
    }
    pages = {"/": "".join(f'<a href="{url}">more</a>' for url in pages), **pages}
    records = Records.of([f"Firm{n} Inc" for n in range(5)], keys={"ticker": [*firms, "USA"]})
    assert matches(site_of(tmp_path, pages), records) == {f"/c/{n}": str(n + 1) for n in range(4)}


@pytest.mark.parametrize(
    "cell", ["orbel.example", "http://www.orbel.example/", "https://orbel.example"]
)
def test_a_link_to_the_rows_website_matches(tmp_path, cell):
    links = (
        '<a href="https://www.orbel.example/"><img></a> <a href="https://orbel.example/a/b">x</a>'
    )
    records = table(tmp_path, f"id,name,website\n1,Kestrel Inc,{cell}\n")
    assert matches(site_of(tmp_path, {"/": links}), records) == {"https://www.orbel.example/": "1"}
    assert matches(one_page(tmp_path, links, title="Orbel"), records) == {"/p/1": "1"}


BOOKS = f"id,name,isbn\n1,Long Tide,{ISBN}\n2,Salt Coast,{OTHER_ISBN}\n"


@pytest.mark.parametrize(
    "body",
    [
        f"<ul><li>ISBN: {ISBN}<li>ISBN: {OTHER_ISBN}</ul>",
        f"<p>As Quill shows in his long and well-known book (Saltmarsh Press, 1987, ISBN {ISBN}), the tide turns.",
        f"<p>See ISBN {ISBN} and ISBN {OTHER_ISBN} for more on the tides of this coast.",
        f'<p>Buy <a href="https://shop.example/dp/{ISBN}">it</a>',
        json_ld(**{"@type": "Article", "citation": {"isbn": ISBN}}),
        json_ld(isbn=ISBN) + json_ld(isbn=THIRD_ISBN),
    ],
)
def test_a_key_on_a_page_about_something_else_is_no_match(tmp_path, body):
    assert matches(one_page(tmp_path, body, title="Reading Notes"), table(tmp_path, BOOKS)) == {}


def test_a_page_keeps_its_own_record_beside_another_ones_key(tmp_path):
    reader = one_page(tmp_path, f"<h2>Also</h2><p>{OTHER_ISBN}", title="Long Tide")
    assert matches(reader, table(tmp_path, BOOKS)) == {"/p/1": "1"}


def test_a_key_in_the_footer_belongs_to_no_page(tmp_path):
    pages = {f"/p/{n}": f"<h1>Note {n}</h1><footer><p>ISBN: {ISBN}</footer>" for n in range(6)}
    reader = site_of(tmp_path, {"/": "".join(f'<a href="{url}">x</a>' for url in pages), **pages})
    assert matches(reader, table(tmp_path, BOOKS)) == {}


def test_another_sku_counts_against_but_another_edition_does_not(tmp_path):
    products = table(tmp_path, "id,name,sku\n1,Long Tide,NF-1042\n")
    assert matches(one_page(tmp_path, "<p>SKU: NF-2000", title="Long Tide"), products) == {}
    reader = one_page(tmp_path, f"<p>ISBN: {THIRD_ISBN}", title="Long Tide")
    assert matches(reader, table(tmp_path, BOOKS)) == {"/p/1": "1"}


@pytest.mark.parametrize(
    "options",
    [{"column": "code"}, {"column": None, "keys": "code"}, {"keys": "code", "id_column": "code"}],
)
def test_a_key_may_be_the_name_or_the_id_and_a_row_may_have_no_name(tmp_path, options):
    records = table(tmp_path, "code,name\nNF-1042,\nNF-1043,Tarn Shirt\n", **options)
    (row,) = rows_of(one_page(tmp_path, "<p>Code: NF-1042"), records).values()
    assert (row.status, row.record) == ("matched", "NF-1042")


@pytest.mark.parametrize(
    ("header", "cells", "found"),
    [
        ("x", [ISBN, OTHER_ISBN, THIRD_ISBN, "0306406152"], ["ISBN"]),
        ("x", [f"u{n}@a.example" for n in range(4)], ["email"]),
        ("x", [f"https://u{n}.example/" for n in range(4)], ["website"]),
        ("Product Code", ["a1", "a2", "a3", "a4"], ["code"]),
        ("x", ["10000001", "10000002", "10000003", "10000007"], []),
        ("x", ["os.path", "xml.dom", "html.parser", "http.client"], []),
        ("x", [f"https://a.example/{n}.jpg" for n in range(4)], []),
        ("email", ["office@a.example"] * 4, []),
        ("url", [f"https://u{n}.example/" for n in range(4)], []),
    ],
)
def test_a_key_column_is_used_unasked_only_where_that_is_safe(tmp_path, header, cells, found):
    rows = "".join(f"Name {n},{cell}\n" for n, cell in enumerate(cells))
    assert [key.type for key in table(tmp_path, f"name,{header}\n{rows}").keys] == found


@pytest.mark.parametrize(("cell", "note"), [("9.78031E+12", "has rounded"), ("12345", "not valid")])
def test_keys_that_cannot_match_are_reported(tmp_path, cell, note):
    assert note in table(tmp_path, f"{BOOKS}3,Dry Season,{cell}\n", keys="isbn").notes[-1]


def test_an_isbn_has_one_spelling_and_no_slip_passes():
    rng, isbn = random.Random(0), KEY_TYPES["ISBN"]
    for _ in range(300):
        nine = f"{rng.randrange(10**8, 10**9)}"
        ten = nine + "0123456789X"[sum(n * int(d) for n, d in enumerate(nine, 1)) % 11]
        thirteen = isbn.normal(ten)
        assert thirteen[:12] == f"978{nine}"
        assert set(isbn.find(f"ISBN {thirteen[:3]}-{thirteen[3:8]}-{thirteen[8:]}, 2nd")) == {
            thirteen
        }
        at = rng.randrange(3, 13)
        slip = (
            thirteen[:at] + str((int(thirteen[at]) + rng.randint(1, 9)) % 10) + thirteen[at + 1 :]
        )
        assert isbn.normal(slip) == ""


@pytest.mark.parametrize("name", KEY_TYPES)
def test_any_text_can_be_searched_for_keys(name):
    rng, key_type = random.Random(0), KEY_TYPES[name]
    pieces = "978 0306406152 - X 10.1000/ a @ . com http:// [ % ( ) $ AB : ٣ ² é 0000 /".split()
    for _ in range(500):
        text = rng.choice(["", " "]).join(rng.choices(pieces, k=rng.randint(0, 8)))
        assert all(isinstance(key, str) for key in (key_type.normal(text), *key_type.find(text)))
