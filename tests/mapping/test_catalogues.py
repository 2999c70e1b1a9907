"""Catalogues of films, as common kinds of site software write them."""

# A piece of markup reads best on one line.
# ruff: noqa: E501

import re
from html import escape

import pytest

from linkcrawl.analysis.mapping.scoring.lists import MIN_RECORDS
from linkcrawl.demo.films import Film
from tests.support.mapping import matches, site_of, table_of

SHOWN = [
    Film("", *facts)
    for facts in [
        ("Long Tide, The", 1987), ("Winter in the Glass Mountains, A", 1961), ("Contact", 1997),
        ("Harbour Lights II", 1990), ("Harbour Lights", 1988), ("Salt & Signal: The Return", 2003),
        ("Café Frontier", 1975), ("300", 2006), ("Interview, The", 1998), ("Dry Season", 2017),
        ("Orchard, Orchard", 1969), ("Home Movie", 2001),
    ]
]  # fmt: skip
UNLISTED = [Film("", "Harbour Lights 3", 1993), Film("", "Hollow Crown of Thorns", 2011)]
NOT_SHOWN = [
    Film("", *facts)
    for facts in [
        ("Long Tide, The", 1954), ("Winter in the Glass Mountain Huts, A", 1999), ("About", 2004),
        ("Drama", 2010), ("Western", 1997), ("Home", 2009), ("Ed Varn", 1994), ("3", 1971),
        ("Next", 2007), ("Details", 2003), ("Coming Soon", 1999), ("Film Noir", 2007), ("9", 2009),
    ]
]  # fmt: skip
FILMS = [*SHOWN, *UNLISTED]
CATALOGUE = SHOWN + NOT_SHOWN + [Film("", f"Reel {n}", 1900) for n in range(MIN_RECORDS)]
RECORDS = table_of(*(film.title for film in CATALOGUE), year=[str(film.year) for film in CATALOGUE])
MENU = ["Home", "About", "Contact", "Coming Soon", "Drama", "Western", "Film Noir", "Ed Varn"]

# The film's URL, its entry in the listing, and its page.
STYLES = {
    "shop": (
        "/catalogue/{slug}_{n}/",
        '<li><a href="{url}"><img alt="{title}"></a><h3><a href="{url}" title="{title}">{cut}</a></h3>'
        "<p>£9.99</p></li>",
        "<title>{title} | Lantern</title><h1>{title}</h1><table><tr><th>Year<td>{year}</table>",
    ),
    "wiki": (
        "/wiki/{n}_{slug}",
        '<li><i><a href="{url}">{title}</a></i> ({year})</li>',
        "<title>{title} ({year} film) - Lanternpedia</title><h1>{title} ({year} film)</h1>",
    ),
    "table browser": (
        "/db/films/{n}",
        '<tr><td><a href="{url}">{n}</a></td><td>{raw}</td><td>{year}</td><td>Drama</td></tr>',
        "<title>db: films: {n}</title><h1>films: {n}</h1><table><tr><td>{n}<td>{raw}<td>{year}</table>",
    ),
    "admin": (
        "/admin/film/{n}/change/",
        '<tr><th><a href="{url}">{raw}</a></th><td>{year}</td></tr>',
        "<title>{raw} | View film | Site admin</title><h1>View film</h1><h2>{raw}</h2>",
    ),
    "blog": (
        "/{slug}-{n}/",
        '<article><a href="{url}"><img></a><h2><a href="{url}">{cut}</a></h2><time>3 May 2021</time></article>',
        "<title>{title} ({year}) – Lantern</title><h1>Lantern</h1><h2>{title} ({year})</h2>",
    ),
    "poster wall": (
        "/film.php?id={n}",
        '<td><a href="{url}"><img src="{n}.jpg"></a></td>',
        "<title>Lantern :: {upper}</title><h1>{upper}</h1><p>Drama, {year}, 96 min</p>",
    ),
    "trailers": (
        "/trailers/studio{n}/{squashed}/",
        '<li><a href="{url}"><img alt=""><h3>{cut}</h3></a></li>',
        "<title>{title} - Movie Trailers - Lantern</title><p>In cinemas 4 May {year}</p>",
    ),
    "streaming": (
        "/title/{n}",
        '<div><a href="{url}"><span>7.{n}</span><div>{title}</div><div>{year} · Drama</div></a></div>',
        "<title>Watch {title} Online | Lantern</title><h1>{title}</h1>",
    ),
    "ranking": (
        "/m/{n}",
        '<li><a href="{url}">{n}. {title}</a> <span>({year})</span></li>',
        "<title>Lantern</title><h1>Lantern</h1>",
    ),
    "cinema": (
        "/whats-on/{slug}-{n}",
        '<div><b>Fri 1{n} May</b><h3>{title} (15)</h3><p>Ed Varn, UK {year}</p><a href="{url}">Book now</a></div>',
        "<title>{title} (15) | Lantern Cinema</title><h1>{title} (15)</h1><p>UK {year}</p>",
    ),
    "wordy titles": (
        "/f{n}.html",
        '<td><a href="{url}"><img></a></td>',
        '<title>{title} ({year}) playing this week at Lantern</title>'
        '<a href="https://tickets.example/{slug}/"><img></a>',
    ),
    "links only": (
        "https://{squashed}-{n}.example/",
        '<li><a href="{url}"><img alt="{title} ({year}) poster"></a></li>',
        None,
    ),
    "captions only": (
        "https://studio.example/{n}",
        '<td><a href="{url}"><img></a><br>{title} ({year})</td>',
        None,
    ),
}  # fmt: skip


def written(form, number, url=""):
    film = FILMS[number - 1]
    title, words = film.shown, re.findall("[a-z0-9]+", film.shown.lower())
    cut = title if len(title) < 25 else title[:21] + "..."
    texts = {"title": title, "raw": film.title, "upper": title.upper(), "cut": cut}
    return form.format(
        n=number, url=url, year=film.year, slug="-".join(words), squashed="".join(words),
        **{name: escape(text) for name, text in texts.items()},
    )  # fmt: skip


@pytest.mark.parametrize("style", STYLES)
def test_films_are_found_and_menus_are_not(tmp_path, style):
    url_form, entry, page = STYLES[style]
    urls = {number: written(url_form, number) for number in range(1, len(FILMS) + 1)}
    menu = "".join(f'<li><a href="/{text.replace(" ", "-")}/">{text}</a>' for text in MENU)
    menu = f"<nav><ul>{menu}</ul></nav>"
    entries = "".join(written(entry, number, url) for number, url in urls.items())
    tag = {"<tr": "table", "<td": "table", "<li": "ul"}.get(entry[:3], "div")
    pager = '<p><a href="/?page=3">3</a> <a href="/?page=2">Next</a></p>'
    pages = {"/": f"<title>Lantern</title>{menu}<main><{tag}>{entries}</{tag}>{pager}</main>"}
    pages |= {
        f"/{t.replace(' ', '-')}/": f"<title>{t} | Lantern</title>{menu}<h1>{t}</h1>" for t in MENU
    }
    if page:
        pages |= {url: written(page, number) + menu for number, url in urls.items()}
    reader = site_of(tmp_path, pages)

    expected = {urls[n]: f"{film.title}/{film.year}" for n, film in enumerate(SHOWN, 1)}
    assert matches(reader, RECORDS, list(urls.values()), kind="title") == expected
    assert matches(reader, RECORDS, kind="title") == expected


def test_a_domain_alone_can_name_a_film(tmp_path):
    site = "https://www.harbourlightsthemovie.example/"
    reader = site_of(tmp_path, {"/": f'<a href="{site}"><img></a>'})
    assert matches(reader, RECORDS, [site], kind="title") == {site: "Harbour Lights/1988"}


def test_an_official_site_may_be_linked_from_every_tab_but_not_from_every_film(tmp_path):
    official = '<a href="https://{}.example/">Official site</a>'
    films = {"/film/1": "Dry Season", "/film/2": "Café Frontier", "/film/3": "Harbour Lights"}
    pages = {"/": "".join(f'<li><a href="{url}">{title}</a>' for url, title in films.items())}
    pages |= {url: f"<h1>{title}</h1>{official.format('studio')}" for url, title in films.items()}
    for tab in "", "/cast", "/reviews", "/photos", "/trivia", "/quotes":
        pages[f"/film/1{tab}"] = f"<title>Dry Season: {tab[1:]}</title>{official.format('own')}"
    assert matches(site_of(tmp_path, pages), RECORDS, kind="title") == {
        "https://own.example/": "Dry Season/2017",
        "/film/2": "Café Frontier/1975",
        "/film/3": "Harbour Lights/1988",
    }


def test_a_blog_has_dates_tags_authors_and_a_footer_that_are_no_films(tmp_path):
    footer = '<p>Page 2 / 3 <a href="/page3">»</a><footer><a href="http://reel.example/">Reel</a>'
    entry = (
        '<article><h2><a href="/f{n}.html">{title}</a></h2><p>3 May 2021</p>'
        '<p><a href="/author/ed-varn">Ed Varn</a> <a href="/tag/{year}">{year}</a></p></article>'
    )
    page = "<title>{title}</title><p>Published 3 May 2021<p>A {year} film."
    numbers = range(1, len(SHOWN) + 1)
    pages = {"/": "".join(written(entry, n) for n in numbers) + footer}
    pages |= {f"/f{n}.html": written(page, n) for n in numbers}
    films = [*CATALOGUE, Film("", "Reel", 2000), Film("", "23", 1998)]
    records = table_of(*(f.title for f in films), year=[str(f.year) for f in films])
    expected = {f"/f{n}.html": f"{film.title}/{film.year}" for n, film in enumerate(SHOWN, 1)}
    assert matches(site_of(tmp_path, pages), records, kind="title") == expected
