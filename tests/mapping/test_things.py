"""Products and organisations."""

import random
from itertools import product

import pytest

from linkcrawl.analysis.mapping.domains.choice import DOMAINS, kind_of
from linkcrawl.analysis.mapping.records import Records, RecordSource, load_records
from tests.support.mapping import directory_of, matches, row_for, rows_of, site_of, table_of

X200S = ["Veltra X200 256GB", "Veltra X-200 128GB", "Veltra X2000 128GB"]


@pytest.mark.parametrize("kind", ["product", "auto"])
def test_model_numbers_and_sizes_decide(tmp_path, kind):
    row = row_for(tmp_path, "Veltra X200 128 GB", table_of(*X200S), kind=kind)
    assert (row.status, row.record, row.candidates) == ("matched", "Veltra X-200 128GB", "")
    row = row_for(tmp_path, "Orlan Drill 18V DX-41", table_of("Orlan Drill 18V DX-14"), kind=kind)
    assert row.status == "none"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Lomond Classic Chino", "Chino, Lomond Classic"),
        ("Lomond Classic Chino", "Northfold Lomond Classic Chino (AW26)"),
        ("Lomond Classic Chino", "LOMOND CLASSIC CHINOS"),
        ("Lomond Clssc Chino", "Chino - Lomond Classic"),
        ("Northfold Lomond Classic Chino", "Lomond Classic Chino"),
        ("Lomond Rain Coat", "Lomond Raincoat"),
        ("Orlan 124 TC", "TC, Orlan 124"),
        ("Orlan Kettle (White)", "Orlan Kettle"),
        ("Orlan Kettle", "Orlan Kettle (White)"),
        ("Lomond Men's T-Shirt", "Lomond Mens TShirt"),
        ("Orlan DX-41", "Orlan Cordless Drill DX 41"),
        ("Veltra X200", "Veltra X200 5G"),
        ("Veltra S9+", "Veltra S9 Plus"),
        ("Veltra G6 Plus", "veltra g(6) plus"),
        ("Veltra K20 / Veltra 9T", "Veltra K20"),
        ("Orlan Kettle 1,5 Litre", "Orlan Kettle 1.5L"),
        ("Buy Lomond Classic Chino | Northfold", "Lomond Classic Chino"),
    ],
)
def test_one_product(tmp_path, text, name):
    assert row_for(tmp_path, text, table_of(name, "Tarn Slim Shirt"), kind="product").record == name


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Veltra X200 Pro", "Veltra X200"),
        ("Veltra X200", "Veltra X200 Pro"),
        ("Veltra Flip 7", "Veltra Flip"),
        ("Veltra Ace 5", "Veltra 5"),
        ("Veltra A5", "Veltra 5A"),
        ("Orlan 10 Pro", "Veltra 10 Pro"),
        ("Case for Veltra X200", "Veltra X200"),
        ("Lomond Slim Chino", "Lomond Classic Chino"),
        ("Lomond Chino", "Lomond Classic Chino"),
        ("Orlan Kettle 1.7 L", "Orlan Kettle 1.5 L"),
        ("Chino", "Lomond Classic Chino"),
    ],
)
def test_two_products(tmp_path, text, name):
    assert row_for(tmp_path, text, table_of(name), kind="product").status == "none"


@pytest.mark.parametrize("spelling", ["{}", "{} (AW26)"])
@pytest.mark.parametrize(
    "names",
    [("Lomond Chino", "Lomond Chino (Tall)"), ("Veltra B210", "Veltra B-210")],
    ids=["brackets", "spacing"],
)
def test_siblings_each_get_their_own_record(tmp_path, names, spelling):
    records, pages = table_of(*map(spelling.format, names)), ["/p/0", "/p/1"]
    rows = rows_of(directory_of(tmp_path, names), records, pages, kind="product")
    assert [rows[page].record for page in pages] == [spelling.format(name) for name in names]


def test_a_sibling_that_the_table_lacks_does_not_take_the_record(tmp_path):
    reader = directory_of(tmp_path, ["Lomond Chino", "Lomond Chino (Tall)"])
    records = table_of("Lomond Chino (Tall)")
    assert list(matches(reader, records, ["/p/0", "/p/1"], kind="product")) == ["/p/1"]


def test_a_size_that_the_site_leaves_out_is_ambiguous(tmp_path):
    assert row_for(tmp_path, "Veltra X200", table_of(*X200S), kind="product").status == "ambiguous"


@pytest.mark.parametrize("text", ["Veltra Z1", "Z1 Veltra", "Z1 by Veltra"])
@pytest.mark.parametrize("columns", [("brand", "model"), ("model", "brand"), "model"])
def test_brand_and_model_in_separate_columns(tmp_path, text, columns):
    (path := tmp_path / "t.csv").write_text("id,brand,model\n1,Orlan,Z1\n2,Veltra,Z1\n3,Veltra,Z2")
    assert row_for(tmp_path, text, load_records(RecordSource(path, columns))).record_id == "2"


def test_the_heading_over_a_link_gives_the_brand_and_a_code_name_does_not_outvote_it(tmp_path):
    models = {"Veltra": ["Nova 3", "Nova 5 Pro", "Z1"], "Orlan": ["Tern 2", "Tern 4", "Lark One"]}
    codes = iter(["lavender", "daisy", "rosy", "river", "chef", "potter"])
    pages, expected = {"/": ""}, {}
    for brand, names in models.items():
        pages["/"] += f"<h2>{brand}</h2><table>"
        for name, code in zip(names, codes, strict=False):
            url = f"/devices/{code}/"
            pages["/"] += f'<tr><th><a href="{url}">{name}</a><td><a href="{url}">{code}</a>'
            pages[url], expected[url] = f"<title>{code}</title>", f"{name}/{brand}"
        pages["/"] += "</table>"
    rows = [*((n, b) for b in models for n in models[b]), ("Z1", "Orlan"), ("Daisy", "Kestrel")]
    records = table_of(*(name for name, _ in rows), brand=[brand for _, brand in rows])
    assert matches(site_of(tmp_path, pages), records) == expected


def test_a_word_that_the_table_uses_is_no_template(tmp_path):
    names = [f"Veltra {word}" for word in ("Nova", "Tern", "Lark", "Wren", "Kite", "Rook")]
    records = table_of(*names, *(f"Orlan {n} Pro" for n in range(5)))
    reader = directory_of(tmp_path, [f"{name} Pro" for name in names])
    assert matches(reader, records, kind="product") == {}


def test_a_products_words_may_come_in_any_order_and_spacing():
    rng, domain = random.Random(0), DOMAINS["product"]
    for _ in range(300):
        words = rng.sample(["Lomond", "Chino", "Classic", "Northfold", "Steel"], 3)
        code, size = f"{rng.choice('DXQ')}%s{rng.randrange(10, 999)}", f"{rng.randrange(1, 99)}%sml"
        first, second = (
            ", ".join(rng.sample([*words, code % gap, size % gap.strip("-")], 5))
            for gap in rng.sample(["", " ", "-"], 2)
        )
        seen, held = domain.read(first)[0], domain.parse(second)[0]
        assert domain.odds(seen, held, {}) >= 100
        assert domain.odds(seen, domain.parse(second.replace("ml", "0ml"))[0], {}) <= 0


@pytest.mark.parametrize("kind", ["organisation", "auto"])
@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Brindle Tools", "Brindle Tools Corporation"),
        ("Orbel", "Orbel Corporation"),
        ("Orbel Ltd", "ORBEL, INC."),
        ("Orbel", "Orbel Corp /DE/"),
        ("Orbel", "The Orbel Company - Class A Common Stock"),
        ("Orbel", "Orbel.com, Inc."),
        ("Orbel", "Orbel Com Inc"),
        ("Orbel", "Orbel Technology Holdings S.A."),
        ("Orbel Group", "Orbel GmbH & Co. KG"),
        ("OrbelVance", "Orbel Vance Corp"),
        ("Quill & Vance", "Quill and Vance LLP"),
        ("Orbel International", "Orbel Intl Inc"),
        ("Orbel logo", "Orbel plc"),
        ("奥贝尔 Orbel", "Orbel N.V."),
        ("奥贝尔", "奥贝尔股份有限公司"),
    ],
)
def test_one_organisation(tmp_path, text, name, kind):
    assert (
        row_for(tmp_path, text, table_of(name, "Brindle Foods Corporation"), kind=kind).record
        == name
    )


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Brindle Tools", "Brindle Foods Corporation"),
        ("Orbel Robotics", "Orbel Inc"),
        ("Orbel cuts jobs", "Orbel Inc"),
        ("Vance", "Orbel Vance Inc"),
        ("OVM", "Orbel Vance Machines Corp"),
        ("Holdings", "Orbel Holdings"),
    ],
)
def test_two_organisations(tmp_path, text, name):
    assert row_for(tmp_path, text, table_of(name), kind="organisation").status == "none"


@pytest.mark.parametrize(
    ("title", "name"), [("Vance", "Orbel Vance Inc"), ("OVM", "Orbel Vance Machines Corp")]
)
def test_the_page_can_confirm_a_short_name(tmp_path, title, name):
    reader = directory_of(tmp_path, [title], f"<p>{name} makes tools.")
    assert matches(reader, table_of(name, "Brindle Foods Inc")) == {"/p/0": name}


def test_a_first_word_is_enough_in_a_small_table_but_not_in_a_large_one(tmp_path):
    reader, others = directory_of(tmp_path, ["Orbel"]), [f"Firm{n} Inc" for n in range(6_000)]
    assert matches(reader, table_of("Orbel Gold Corp", *others[:100])) == {
        "/p/0": "Orbel Gold Corp"
    }
    assert matches(reader, table_of("Orbel Gold Corp", *others)) == {}


FIRMS = [a + b for a, b in product(["Or", "Bri", "Ve", "Ka", "Zu"], ["bel", "ndle", "ltra", "mon"])]


@pytest.mark.parametrize("url", ["/c/{}", "/tag/{}/"])
@pytest.mark.parametrize(
    "form",
    ["{} news", "Latest {} layoffs in 2026 | what we know of {}", "Aktuelles zu {}", "{}新闻"],
)
def test_words_that_every_title_and_link_share_hide_no_name(tmp_path, form, url):
    """The table has only a quarter of the site's companies."""
    reader = directory_of(tmp_path, [form.format(firm, firm) for firm in FIRMS], url=url)
    records = table_of(*(f"{firm} Corporation" for firm in FIRMS[::4]))
    assert matches(reader, records) == {
        url.format(n): f"{FIRMS[n]} Corporation" for n in range(0, 20, 4)
    }


@pytest.mark.parametrize(
    "outside",
    [
        '<a href="https://press.example/2020/orbel">Orbel</a>',
        '<a href="https://orbel.example/">Orbel</a>',
        '<p>Website: <a href="https://orbel.example/">orbel.example</a>',
    ],
)
def test_a_companys_page_on_the_site_beats_one_outside(tmp_path, outside):
    pages = {"/": f'<a href="/c/1"><img></a><p>{outside}', "/c/1": f"<h1>Orbel</h1>{outside}"}
    pages |= {f"/news/{n}": outside for n in range(8)}
    assert matches(site_of(tmp_path, pages), table_of("Orbel Inc")) == {"/c/1": "Orbel Inc"}


def test_a_company_with_no_page_on_the_site_gets_the_one_outside(tmp_path):
    reader = site_of(tmp_path, {"/": '<a href="https://orbel.example/"><img alt="Orbel logo"></a>'})
    assert matches(reader, table_of("Orbel Inc")) == {"https://orbel.example/": "Orbel Inc"}
    assert rows_of(reader, table_of("Orbel Inc"), on_site=True) == {}


@pytest.mark.parametrize(
    ("names", "header", "others", "kind"),
    [
        (["Chino, Lomond Classic", "Shirt, Tarn"], "name", ["id", "price"], "product"),
        (["The Lomond Chino"], "Title", ["Variant SKU"], "product"),
        (["Long Tide, The"], "Title", ["ISBN", "price"], "title"),
        (["Orbel", "Brindle"], "name", ["ticker"], "organisation"),
        (["Ilse Varnholt", "Robert Quill"], "name", ["company", "industry"], "person"),
        (["Dry Season (2017)", "Orbel Inc (1999)"], "name", [], "title"),
        (["Der Sturm", "La Frontera", "Il Porto", "Salz"], "name", [], "title"),
    ],
)
def test_the_other_columns_help_to_tell_the_kind(names, header, others, kind):
    assert kind_of(names, header, others) == kind


def test_a_price_that_differs_costs_nothing(tmp_path):
    names = [f"Veltra Nova {n}" for n in range(30)]
    pages = {"/": "".join(f'<li><a href="/p/{n}">{name}</a>' for n, name in enumerate(names))}
    pages |= {f"/p/{n}": f"<h1>{name}</h1><p>Price: {100 + n}" for n, name in enumerate(names)}
    records = Records.of(names, context={"price": [999, *range(101, 130)]})
    assert len(matches(site_of(tmp_path, pages), records)) == 30


@pytest.mark.parametrize("brand", ["Eider 54", "Ironmere Outfitters of the Far Northern Isles"])
@pytest.mark.parametrize("form", ["{brand} {name} (AW26)", "{name} - {brand}", "{name}"])
def test_a_brand_that_the_page_gives_apart_may_be_in_the_tables_name(tmp_path, brand, form):
    reader = directory_of(tmp_path, ["Lomond Chino"], f"<p>Brand: {brand}")
    names = [form.format(brand=brand, name=name) for name in ("Lomond Chino", "Lomond Shirt")]
    assert matches(reader, table_of(*names), kind="product") == {"/p/0": names[0]}
