"""Blogs and film clubs, whose headlines say more than the title."""

from itertools import product

import pytest

from linkcrawl.analysis.mapping.domains.title_reading import read_titles
from linkcrawl.analysis.mapping.records import Records, RecordSource, load_records
from tests.support.mapping import matches, rows_of, site_of, table_of

QUALITIES = ["Long", "Dry", "Glass", "Silent", "Crimson", "Hollow"]
THINGS = ["Tide", "Season", "Harbour", "Orchard", "Signal"]
FILMS = {f"{a} {b}": 1960 + n for n, (a, b) in enumerate(product(QUALITIES, THINGS))}
VERDICTS = ["a slow burn", "Second Wind", "worth the wait", "all wet", "cold comfort for fans"]
OTHERS = [("Second Wind", 1999), ("Guest", 2004), ("Happy New Year", 1987), ("Salt", 1950)]


def catalogue(*more):
    films = [*FILMS.items(), *OTHERS, *more]
    return table_of(*(title for title, _ in films), year=[str(year) for _, year in films])


def blog(tmp_path, posts, entry="", more=None):
    """Each post is a headline and a text."""
    links = "".join(f'<li><a href="/p{n}">{head}</a>{entry}' for n, (head, _) in enumerate(posts))
    pages = {"/": f"<title>Lantern</title><ul>{links}</ul>"}
    for number, (head, text) in enumerate(posts):
        pages[f"/p{number}"] = f"<title>{head} | Lantern</title><h1>{head}</h1><p>{text}"
    return site_of(tmp_path, pages | (more or {}))


def posts_like(head, text=""):
    facts = (
        {"title": title, "upper": title.upper(), "year": year, "n": n, "verdict": VERDICTS[n % 5]}
        for n, (title, year) in enumerate(FILMS.items(), 1)
    )
    return [(head.format(**some), text.format(**some)) for some in facts]


EVERY_FILM = {f"/p{n}": f"{title}/{year}" for n, (title, year) in enumerate(FILMS.items())}

MARKED = [
    "Review: {title} ({year})",
    "Guest Review: {title}",
    "{title} review – {verdict}",
    "‘{title}’ Review: {verdict}",
    "Why “{title}” is {verdict}",
    "Looking back at {upper} today",
    "{title} - 4 stars",
    "{title} ★★★½",
    "{title}, 7/10",
    "#{n}: {title}",
    "Love and loss in {title} ({year})",
    "{year} - {title}",
    "Friday {n} May, 7.30pm: {upper} (15)",
    "{title} (PG) – 2021-05-03",
    "{title}: 25th Anniversary Edition [Blu-ray]",
    "Late Show: {title} ({year}) – {verdict}",
    "Ed Varn’s {title} Review",
    "[Kritik] {title} PG",
    "{title} in 35mm + intro by Ed Varn",
]
LEARNED = [
    "Filmkritik zu {title}",
    "Tonight’s pick: {title}",
    "Catching up with {title} at last",
    "Folge {n} – {title}",
    "Fright Month 2019 pick {title}",
    "{title}: {verdict}",
    "{verdict} – {title}",
    "{title} by critic{n}",
]


@pytest.mark.parametrize("head", MARKED)
def test_one_headline_gives_up_a_title_that_is_marked_off(tmp_path, head):
    reader = blog(tmp_path, posts_like(head)[1:2])
    assert matches(reader, catalogue(), kind="title") == {"/p0": "Long Season/1961"}


@pytest.mark.parametrize("head", LEARNED)
def test_a_sites_own_frame_is_learned_from_many_headlines(tmp_path, head):
    reader = blog(tmp_path, posts_like(head))
    assert matches(reader, catalogue(), list(EVERY_FILM), kind="title") == EVERY_FILM
    assert matches(reader, catalogue(), kind="title") == EVERY_FILM


@pytest.mark.parametrize(
    "head", ["Salt: Another Shore", "Rogue Wave: Second Wind", "She's Second Wind", "Salt (Part 2)"]
)
def test_half_of_an_unlisted_title_is_no_match(tmp_path, head):
    reader = blog(tmp_path, [*posts_like("{title}"), (head, "")])
    assert matches(reader, catalogue(), ["/p30"], kind="title") == {}


def test_capitals_keep_a_sequels_number():
    names = read_titles("Tonight: HARBOUR LIGHTS 2: THE RETURN in colour")
    assert "HARBOUR LIGHTS" not in [name.text for name in names]


def test_a_review_beats_its_tag_and_loses_to_the_films_own_page(tmp_path):
    links = '<a href="/tag/long-tide">Long Tide</a> <a href="/film/2">Long Season</a>'
    more = {"/tag/long-tide": "<title>Long Tide</title>", "/film/2": "<title>Long Season</title>"}
    reader = blog(tmp_path, posts_like("Review: {title}", links)[:2], more=more)
    assert matches(reader, catalogue(), kind="title") == {
        "/p0": "Long Tide/1960",
        "/film/2": "Long Season/1961",
    }


@pytest.mark.parametrize(
    "beside", ["<p>May 3, 2021</p>", "<p>2021</p>", "<p>Like Salt (1950).</p>"]
)
def test_a_year_beside_the_link_that_is_not_the_films_rules_nothing_out(tmp_path, beside):
    reader = blog(tmp_path, posts_like("{title}"), beside)
    assert matches(reader, catalogue(), kind="title") == EVERY_FILM


def test_a_site_that_gives_years_rules_out_a_remake_and_a_greeting(tmp_path):
    others = [("Salt", "USA 2010, 96 min"), ("Happy New Year", "To all our readers.")]
    reader = blog(tmp_path, posts_like("{title}", "UK {year}, 90 min") + others)
    assert matches(reader, catalogue(), [*EVERY_FILM, "/p30", "/p31"], kind="title") == EVERY_FILM


def test_a_site_that_only_chats_about_years_rules_nothing_out(tmp_path):
    reader = blog(tmp_path, posts_like("{title}", "I first saw it in 2005, seat {n}."))
    assert matches(reader, catalogue(), kind="title") == EVERY_FILM


def test_years_in_some_headlines_earn_no_trust_for_the_text_of_others(tmp_path):
    posts = posts_like("{title} ({year})")[:26] + posts_like("{title}", "Seat {n}, in 2005.")[26:]
    assert matches(blog(tmp_path, posts), catalogue(), kind="title") == EVERY_FILM


def test_the_posts_date_is_passed_over_for_the_films_year(tmp_path):
    reader = blog(tmp_path, posts_like("{title}", "{n} May 2021<p>Made in {year}."))
    assert matches(reader, catalogue(("Long Tide", 2021)), kind="title") == EVERY_FILM


def test_a_year_in_the_records_name_is_checked_against_the_text(tmp_path):
    reader = blog(tmp_path, [("Long Tide", "A film of 1987.")])
    records = Records.of(["Long Tide (1954)", "Long Tide (1987)"])
    assert matches(reader, records, kind="title") == {"/p0": "2"}


def test_the_namesake_of_the_sites_era_is_preferred_if_there_is_one(tmp_path):
    recent = [(f"Reel {n}", 2010 + n % 10) for n in range(100)]
    records = catalogue(("Long Tide", 2015), ("Dry Tide", 1970), *recent)
    rows = rows_of(blog(tmp_path, posts_like("{title}")), records, kind="title")
    assert (rows["/p0"].record_id, rows["/p5"].status) == ("Long Tide/1960", "ambiguous")


def test_a_film_is_preferred_to_an_episode_of_its_name_and_year(tmp_path):
    rows = ["tconst titleType primaryTitle originalTitle startYear"]
    rows += ["t1 tvEpisode Salt Salt 1950", "t2 movie Salt Salt 1950", "t3 movie Salt Salt 2010"]
    (path := tmp_path / "basics.tsv").write_text("\n".join(rows).replace(" ", "\t"))
    reader = blog(tmp_path, [("Salt (1950)", "")])
    assert matches(reader, load_records(RecordSource(str(path)))) == {"/p0": "t2"}


def test_a_sequels_number_is_no_frame(tmp_path):
    reader = blog(tmp_path, posts_like("{title} II"))
    assert matches(reader, catalogue(), list(EVERY_FILM), kind="title") == {}


def test_pages_that_share_one_title_are_named_by_their_first_lines(tmp_path):
    pages = {"/": "".join(f'<a href="{url}"><img alt="Salt"></a>' for url in EVERY_FILM)}
    for url, title in zip(EVERY_FILM, FILMS, strict=True):
        pages[url] = f"<title>Document</title><h1>Lantern</h1><h2>{title}</h2>"
    assert matches(site_of(tmp_path, pages), catalogue(), kind="title") == EVERY_FILM


@pytest.mark.parametrize(
    "entry",
    [
        '<p><a href="{url}">{title}</a><br>USA {year} | 96 mins',
        '<h3>{title} ({year})</h3><p>Dir: Ed Varn {n} mins<p><a href="{url}">IMDb</a></p>',
    ],
)
def test_a_club_with_no_pages_of_its_own_maps_to_those_it_links_to(tmp_path, entry):
    urls = {title: f"https://www.imdb.com/title/tt{year}/" for title, year in FILMS.items()}
    entries = (entry.format(url=urls[t], title=t, year=y, n=y % 100) for t, y in FILMS.items())
    reader = site_of(tmp_path, {"/": "<h1>Season</h1>" + "".join(entries)})
    expected = {urls[title]: f"{title}/{year}" for title, year in FILMS.items()}
    assert matches(reader, catalogue(("Long Tide", 1975)), kind="title") == expected
