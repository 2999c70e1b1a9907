"""Facts that disagree, and confidences that add up."""

# ruff: noqa: E501

import math
from itertools import product

import pytest

from linkcrawl.analysis.mapping.job import map_pages
from linkcrawl.analysis.mapping.options import MapOptions
from linkcrawl.analysis.mapping.records import Records
from linkcrawl.demo import department, films
from tests.support.mapping import directory_of, matches, practice, rows_of, site_of, table_of, whole

GIVEN = ["Ilse", "Tobin", "Mira", "Noor", "Farid"]
PEOPLE = [f"{a} {b}" for a, b in product(GIVEN, ["Varnholt", "Quill", "Tolland", "Jorsen"])]
TITLES = [f"{a} {b}" for a, b in product(["Long", "Dry", "Glass", "Hollow"], ["Tide", "Season", "Harbour", "Signal", "Orchard"])]  # fmt: skip


def pages_with(tmp_path, names, bodies, site="Lantern"):
    links = "".join(f'<li><a href="/p/{n}">{name}</a>' for n, name in enumerate(names))
    pages = {f"/p/{n}": f"<h1>{names[n]}</h1>{body}" for n, body in enumerate(bodies)}
    return site_of(tmp_path, {"/": f"<title>{site}</title><ul>{links}</ul>", **pages})


@pytest.mark.parametrize("form", ["<p>by {}", "<p>Author: {}", "<p>A.<p>B.<p>C.<p>D.<p>E.<p>It is the best that {} has written."])  # fmt: skip
def test_another_authors_book_is_not_the_record(tmp_path, form):
    authors = ["Edwin Castley", *PEOPLE[1:]]
    rows = rows_of(pages_with(tmp_path, TITLES, map(form.format, authors)), table_of(*TITLES, author=PEOPLE), kind="title")  # fmt: skip
    assert [url for url, row in rows.items() if row.status != "matched"] == ["/p/0"]
    assert rows["/p/0"].confidence < 0.1
    assert "the name fits, but" in rows["/p/0"].evidence


def test_an_author_may_be_spelled_otherwise_or_be_one_of_several(tmp_path):
    shown = ["Fyodor Dostoevsky", "I. Quill", "Tobin J. Quill", *PEOPLE[3:]]
    held = ["Fyodor Dostoyevsky", "Edwin Castley, Ilse Quill", "Quill, Tobin", *PEOPLE[3:]]
    reader = pages_with(tmp_path, TITLES, (f"<p>by {name}" for name in shown))
    assert len(matches(reader, table_of(*TITLES, author=held), kind="title")) == len(TITLES)


def test_a_fact_that_the_site_seldom_states_costs_next_to_nothing(tmp_path):
    bodies = [f"<p>by {name}" * (n < 4) for n, name in enumerate(PEOPLE)]
    rows = rows_of(pages_with(tmp_path, TITLES, bodies), table_of(*TITLES, author=PEOPLE), kind="title")  # fmt: skip
    assert min(row.confidence for row in rows.values()) > 0.98


@pytest.mark.parametrize(
    ("site", "body"),
    [("Saltmarsh University", ""), ("People", "<p>Affiliation: Kestrel Institute")],
)
def test_a_namesake_at_another_place_is_not_the_record(tmp_path, site, body):
    records = table_of(*PEOPLE[:2], affiliation=["Highfell University", "Saltmarsh University"])
    assert matches(pages_with(tmp_path, PEOPLE[:1], [body], site), records) == {}


def test_where_many_have_moved_on_another_place_costs_little(tmp_path):
    places = ["Saltmarsh University", "Highfell University"] * 10
    reader = pages_with(tmp_path, PEOPLE, [""] * 20, "Saltmarsh University")
    assert len(matches(reader, table_of(*PEOPLE, affiliation=places))) == 20


def test_a_rare_value_counts_for_more_than_a_common_one(tmp_path):
    records = table_of(*PEOPLE, town=["Ansel", *["Brindle"] * 19])
    reader = pages_with(tmp_path, PEOPLE[:2], ["<p>Ansel", "<p>Brindle"])
    details = map_pages(reader, records, MapOptions()).details
    rare, common = (details[whole(url)]["factors"][-2][0] for url in ("/p/0", "/p/1"))
    assert rare > 3 > 0.5 > common > 0


def test_a_persons_year_that_disagrees_rules_the_record_out(tmp_path):
    reader = pages_with(tmp_path, PEOPLE[:2], ["<p>Born: 1990", "<p>Born: 1951"])
    records = table_of(*PEOPLE[:2], born=["1931", "1951"])
    assert list(matches(reader, records, kind="person")) == ["/p/1"]


def test_a_common_name_is_less_sure_than_a_rare_one(tmp_path):
    others = [name for n in range(60) for name in (f"Wei Lund{'aeiou'[n % 5] * (n // 5 + 1)}x", f"Ka{'l' * (n + 1)} Zhang")]  # fmt: skip
    reader = directory_of(tmp_path, ["Wei Zhang", "Ilse Varnholt"])
    rows = rows_of(reader, table_of("Wei Zhang", "Ilse Varnholt", *others), kind="person")
    assert 0.5 < rows["/p/0"].confidence < 0.8 < 0.95 < rows["/p/1"].confidence


def test_a_new_film_does_not_take_an_old_ones_record_on_a_blog_of_new_films(tmp_path):
    years = [2000 + n for n in range(20)]
    bodies = [f"<p>3 May {year}" for year in [2024, *years[1:]]]
    records = table_of(*TITLES, year=["1954", *map(str, years[1:])])
    found = matches(pages_with(tmp_path, TITLES, bodies), records, kind="title")
    assert (len(found), "/p/0" in found) == (19, False)


@pytest.mark.parametrize(
    "footer",
    ["<p>© 2019 Lantern", "<p>2019 © Lantern", "<p>Lantern 2019. All rights reserved.", "<div>Copyright</div><div>2019</div>"],
)  # fmt: skip
def test_a_copyright_year_is_not_the_films(tmp_path, footer):
    records = table_of("Long Tide", "Long Tide", year=["1954", "2019"])
    reader = pages_with(tmp_path, ["Long Tide"], [f"<footer>{footer}</footer>"])
    assert rows_of(reader, records, kind="title")["/p/0"].status == "ambiguous"


@pytest.mark.parametrize("site", [department.Department(1, 20, 200), films.FilmSite(1, 20)])
@pytest.mark.parametrize("pattern", [None, "."])
def test_the_factors_sum_to_the_log_odds_of_the_confidence(tmp_path, site, pattern):
    outcome = map_pages(*practice(tmp_path, site), MapOptions(destination_pattern=pattern))
    rows = [row for row in outcome.rows if row.confidence]
    assert len(rows) > 10
    for row in rows:
        total = sum(factor[0] for factor in outcome.details[row.url]["factors"])
        assert 1 / (1 + math.exp(-total)) == pytest.approx(row.confidence, abs=0.005)


def two_folders(tmp_path):
    """Half of the pages are talks, which look just like the people's own pages."""
    urls = {f"/{'talks' if n % 2 else 'people'}/{n}": name for n, name in enumerate(PEOPLE)}
    links = "".join(f'<li><a href="{url}">{name}</a>' for url, name in urls.items())
    pages = {"/": f"<ul>{links}</ul>"} | {url: f"<h1>{name}</h1>" for url, name in urls.items()}
    pairs = [(whole(url), name) for url, name in urls.items()]
    return site_of(tmp_path, pages), tuple(pairs[::2]), tuple(pairs[1::2])


def test_rejections_teach_it_which_kind_of_page_is_wrong(tmp_path):
    reader, people, talks = two_folders(tmp_path)
    assert len(matches(reader, table_of(*PEOPLE))) == 20
    outcome = map_pages(
        reader, table_of(*PEOPLE), MapOptions(rejected=talks[:7], accepted=people[:3])
    )
    assert {(row.url, row.record_id) for row in outcome.rows if row.record_id} == set(people)
    assert "'pages like dept.test/talks/*' -" in " ".join(outcome.notes)


def test_rejections_that_have_nothing_in_common_leave_the_rest_alone(tmp_path):
    reader, people, talks = two_folders(tmp_path)
    rows = rows_of(reader, table_of(*PEOPLE), rejected=(*people[:2], *talks[:2]))
    assert sorted(row.confidence for row in rows.values())[-16] > 0.9


def test_acceptances_teach_it_that_a_loose_spelling_is_right_here(tmp_path):
    firms = [f"{title.replace(' ', '').title()}" for title in TITLES]
    records = Records.of(
        [f"Tobin {firm} Inc" if n < 8 else f"{firm} Inc" for n, firm in enumerate(firms)]
    )
    reader = directory_of(tmp_path, firms)
    assert len(matches(reader, records)) == 12
    accepted = tuple((whole(f"/p/{n}"), str(n + 1)) for n in range(4))
    assert len(matches(reader, records, accepted=accepted)) == 20
