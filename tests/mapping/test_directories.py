"""Directories of people, in the many shapes that real ones take."""

# A piece of markup reads best on one line.
# ruff: noqa: E501

import pytest

from linkcrawl.analysis.mapping.records import Records
from tests.support.mapping import matches, rows_of, site_of, table_of

PEOPLE = ["Ilse Varnholt", "Tobin Quill", "Xiaolin Okoro", "Mira Tolland", "Farid Eskaki"]
UNLISTED = "Zhiyuan Dunmont"  # on the site, and not in the table
ADVISER = "Robert Castley"  # in the table, and only mentioned on the site
EVERYONE = [*PEOPLE[:2], UNLISTED, *PEOPLE[2:]]
RECORDS = table_of(*PEOPLE, ADVISER, "Luigi Delle Site")

ENTRIES = {
    "name": '<li><a href="{url}">{name}</a>, Professor</li>',
    "inverted": '<li><a href="{url}">{last}, {first}</a></li>',
    "split cells": '<tr><td>{last}</td><td>{first}</td><td><a href="{url}">web</a></td></tr>',
    "linked surname": '<tr><td><a href="{url}">{last}</a></td><td>{first}</td><td>Physics</td></tr>',
    "split spans": '<p><span>{first}</span> <span>{last}</span> <a href="{url}">Website</a></p>',
    "row": '<tr><td>{name}</td><td>Room 1{n}</td><td><a href="{url}">web page</a></td></tr>',
    "link first": '<tr><td><a href="{url}">[www]</a></td><td>{name}</td></tr>',
    "lines": '{name} (<a href="{url}">home page</a>)<br>',
    "one paragraph": '<b>{name}</b> <a href="{url}">homepage</a>; ',
    "definitions": '<dt>{name}<dd>Databases. <a href="{url}">Personal</a>',
    "flat headings": '<h3>{name}</h3><p>Lecturer</p><p><a href="{url}">Homepage</a></p>',
    "bare url": '<div><b>Gradual Typing Revisited</b><br><i>{name}</i><br><a href="{url}">{url}</a></div>',
    "labelled": '<div><h4>{name}</h4><p>Web: <a href="{url}">{url}</a></p></div>',
    "photo": '<div><a href="{url}"><img src="p.jpg" alt="Photo of {name}"></a></div>',
    "caption": '<figure><a href="{url}"><img src="p.jpg"></a><figcaption>{name}</figcaption></figure>',
    "photo names it": '<div><img src="p.jpg" alt="{name}"><h5>{name}</h5><a href="{url}">Visit</a></div>',
    "icons": '<div><h4>{name}</h4><a href="https://twitter.com/{last}"><i class="tw"></i></a>'
    '<a href="{url}"><i class="globe"></i></a><a href="https://github.com/{last}"><i></i></a></div>',
    "tooltip": '<div><a href="{url}" title="{name}\'s website"><i class="home"></i></a></div>',
    "wrapped": '<a href="{url}"><div><h3>{name}</h3><p>PhD Student</p><p>Robot Learning</p></div></a>',
    "wrapped role first": '<a href="{url}"><p>Postdoc</p><h3>{name}</h3><p>Soft Matter</p></a>',
    "with adviser": '<div><h4>{name}</h4><p>Advisor: <b>' + ADVISER + '</b></p><a href="{url}">Website</a></div>',
    "adviser's column": "<tr><td>{name}</td><td>" + ADVISER + '</td><td><a href="{url}">link</a></td></tr>',
    "capitals": '<li><a href="{url}">DR. {upper}, PH.D.</a></li>',
    "alumni": '<li><a href="{url}">{name} (PhD 201{n}, now at Kestrel Institute)</a></li>',
    "two scripts": '<li><a href="{url}">{name} 王小{n}</a></li>',
    "another language": '<div><h4>Prof. Dr. rer. nat. {name}</h4><a href="{url}">Persönliche Webseite</a></div>',
}  # fmt: skip


def entry(form, number, url):
    name = EVERYONE[number]
    first, last = name.split()
    return form.format(url=url, name=name, first=first, last=last, upper=name.upper(), n=number)


def directory(form, urls):
    entries = "".join(entry(form, number, url) for number, url in enumerate(urls))
    tag = {"<tr": "table", "<li": "ul", "<dt": "dl"}.get(form[:3], "div")
    return f"<title>People</title><h1>People</h1><{tag}>{entries}</{tag}>"


def expected(urls):
    return {url: name for url, name in zip(urls, EVERYONE, strict=True) if name != UNLISTED}


@pytest.mark.parametrize("shape", ENTRIES)
def test_off_site_pages_map_from_their_links_alone(tmp_path, shape):
    urls = [f"https://u{number}.example/" for number in range(len(EVERYONE))]
    reader = site_of(tmp_path, {"/": directory(ENTRIES[shape], urls)})
    assert matches(reader, RECORDS, urls) == expected(urls)
    assert matches(reader, RECORDS) == expected(urls)


PROFILES = {
    "words": '<a href="{url}">Personal Site</a> <a href="https://lab{n}.example/">Lab website</a>',
    "label": '<dl><dt>Office</dt><dd>1{n}</dd><dt>Website</dt><dd><a href="{url}">{url}</a></dd></dl>',
    "table": '<table><tr><th>Homepage:</th><td><a href="{url}">u{n}.example</a></td></tr></table>',
    "icon": '<a href="{url}"><i></i></a> <a href="https://github.com/u{n}"><i></i></a>',
    "name": '<a href="{url}">{name}\'s homepage</a>',
    "sentence": '<p>For more, see my <a href="{url}">personal web page</a>.</p>',
    "new tab": '<a href="{url}">Website <span>(opens in a new tab)</span></a>',
}


def department(onward, title="{name} | Physics | Saltmarsh", heading="<h1>{name}</h1>"):
    profiles = [f"/people/{number}" for number in range(len(EVERYONE))]
    sites = [f"https://u{number}.example/" for number in range(len(EVERYONE))]
    pages = {"/": directory(ENTRIES["name"], profiles)}
    for number, (profile, site) in enumerate(zip(profiles, sites, strict=True)):
        form = f'<title>{title}</title><a href="/">Home page</a>{heading}<p>Professor</p>{onward}'
        pages[profile] = entry(form, number, site)
    return pages, profiles, sites


@pytest.mark.parametrize("shape", PROFILES)
def test_a_profile_leads_on_to_the_personal_site(tmp_path, shape):
    pages, profiles, sites = department(PROFILES[shape])
    reader = site_of(tmp_path, pages)
    assert matches(reader, RECORDS) == matches(reader, RECORDS, sites) == expected(sites)
    assert rows_of(reader, RECORDS)[sites[0]].profile == "http://dept.test" + profiles[0]
    assert matches(reader, RECORDS, profiles) == expected(profiles)


@pytest.mark.parametrize(
    "onward",
    [
        '<a href="https://scholar.google.com/citations?user={n}">Google Scholar</a>',
        '<a href="https://github.com/{last}"><i></i></a>',
        '<a href="https://lab{n}.example/">Research group website</a>',
        '<a href="https://saltmarsh.example/">Website</a>',
        '<a href="https://press.example/{n}.pdf">link</a>',
        '<a href="https://index.example/{first}-{last}/"><img></a>',
        '<a href="https://press.example/1996/{last}Survey/">https://press.example/1996/{last}Survey/</a>',
    ],
)
def test_a_profile_that_links_only_elsewhere_is_the_own_page(tmp_path, onward):
    pages, profiles, _ = department(onward)
    assert matches(site_of(tmp_path, pages), RECORDS) == expected(profiles)


@pytest.mark.parametrize(
    "site", ["/~u{}/", "/sites/u{}", "/people/{}/own/", "http://u{}.dept.test/"]
)
@pytest.mark.parametrize("shape", ["name", "row"])
def test_the_personal_site_may_be_on_the_same_server(tmp_path, site, shape):
    profiles = [f"/people/{number}/" for number in range(len(EVERYONE))]
    sites = [site.format(number) for number in range(len(EVERYONE))]
    pages = {"/": directory(ENTRIES[shape], profiles)}
    for number, (profile, url) in enumerate(zip(profiles, sites, strict=True)):
        pages[profile] = entry('<h1>{name}</h1><a href="{url}">Personal Site</a>', number, url)
        pages[url] = "<title>Welcome</title>"
    assert matches(site_of(tmp_path, pages), RECORDS) == expected(sites)


def test_a_card_that_offers_both_gives_the_site_and_the_profile(tmp_path):
    pages, _, sites = department("")
    form = '<div><h4><a href="/people/{n}">{name}</a></h4><a href="{url}">Website</a></div>'
    reader = site_of(tmp_path, pages | {"/": directory(form, sites)})
    assert matches(reader, RECORDS) == expected(sites)
    assert rows_of(reader, RECORDS)[sites[1]].profile == "http://dept.test/people/1"


@pytest.mark.parametrize(
    "heading",
    [
        "<h1>Physics</h1><h2>{name}</h2>",
        "<center><b>{name}</b></center>",
        '<meta property="og:title" content="{name}">',
    ],
)
def test_a_page_without_a_title_of_its_own_is_named_by_its_opening(tmp_path, heading):
    pages, profiles, _ = department("", title="Physics", heading=heading)
    reader = site_of(tmp_path, pages | {"/": "<title>Physics</title>"})
    assert matches(reader, RECORDS, profiles) == expected(profiles)


def test_the_own_page_wins_over_all_that_mention_its_owner(tmp_path):
    others = {
        "/news/1": "Ilse Varnholt Wins Kestrel Medal",
        "/talks/7": "Seminar: Ilse Varnholt",
        "/tag/ilse-varnholt/": "Ilse Varnholt",
        "/~iv/papers.html": "Ilse Varnholt",
        "/~iv/cv.pdf": "Ilse Varnholt",
        "/cs101/": "CS 101 (Ilse Varnholt), Fall",
    }
    links = "".join(f'<li><a href="{url}">{text}</a>' for url, text in others.items())
    pages = {
        "/": f'<ul>{links}</ul><p><a href="/~iv/">Ilse Varnholt</a>',
        "/~iv/": "<title>Home</title>",
    }
    pages |= {url: f"<title>{text}</title>" for url, text in others.items()}
    assert matches(site_of(tmp_path, pages), RECORDS) == {"/~iv/": "Ilse Varnholt"}


def test_a_name_without_a_record_blocks_the_adviser_on_its_path(tmp_path):
    pages = {
        "/": f'<a href="/~rc/">{ADVISER}</a>',
        "/~rc/": f'<title>{ADVISER}</title><h2>Students</h2><a href="/~zd/">{UNLISTED}</a>',
    }
    rows = rows_of(site_of(tmp_path, pages), RECORDS, ["/~zd/"])
    assert (rows["/~zd/"].status, rows["/~zd/"].record_id) == ("none", "")
    assert f"no record fits '{UNLISTED}'" in rows["/~zd/"].evidence


@pytest.mark.parametrize("student", ["Tobin Quill", UNLISTED])
def test_a_students_home_page_is_not_the_advisers(tmp_path, student):
    site = "http://u1.example/"
    pages = {
        "/": f'<a href="/people/rc">{ADVISER}</a>',
        "/people/rc": f"<h1>{ADVISER}</h1><h2>Students</h2>"
        f'<ul><li>{student} <a href="{site}">homepage</a></li></ul>',
    }
    theirs = {site: student} if student in PEOPLE else {}
    assert matches(site_of(tmp_path, pages), RECORDS) == {"/people/rc": ADVISER} | theirs


def test_a_page_that_only_lies_behind_somebody_is_not_theirs(tmp_path):
    pages = {"/": f'<a href="/~rc/">{ADVISER}</a>', "/~rc/": '<a href="/sailing">sailing</a>'}
    assert matches(site_of(tmp_path, pages), RECORDS, ["/sailing"]) == {}


def test_a_fuller_spelling_on_the_page_vetoes_the_anchor(tmp_path):
    pages = {
        "/": '<p><a href="/~do/">Dana Okoro</a><p><a href="/n">Dana Okoro Joins Us</a>',
        "/n": '<a href="/~do/">more</a>',
        "/~do/": "<title>Dana F. Okoro</title>",
        "/~do/papers": "<title>Dana Okoro</title>",
    }
    reader = site_of(tmp_path, pages)
    assert matches(reader, table_of("Dana L. Okoro")) == {}
    assert matches(reader, table_of("Dana L. Okoro", "Dana Faye Okoro")) == {
        "/~do/": "Dana Faye Okoro"
    }


@pytest.mark.parametrize(
    ("text", "url"), [("I. Varnholt", "http://ilsevarnholt.example/"), ("Ilse Varnholt", "/~ibv/")]
)
def test_the_url_can_fill_in_what_the_link_leaves_out(tmp_path, text, url):
    records = table_of("Ilse B. Varnholt", "Ingo A. Varnholt", *["Ilse K. Varnholt"] * ("~" in url))
    reader = site_of(tmp_path, {"/": f'<a href="{url}">{text}</a>'})
    assert matches(reader, records) == {url: "Ilse B. Varnholt"}


def test_a_paper_that_its_author_links_to_is_not_their_page(tmp_path):
    paper = "http://press.example/1996/QuillSurvey/"
    pages = {
        "/": '<a href="/q/">T. Quill</a>',
        "/q/": "<title>Position Statement of Tobin Quill</title>"
        f'<p><b>Quill, Tobin, 1996.</b> <a href="{paper}">{paper}</a>',
    }
    assert matches(site_of(tmp_path, pages), RECORDS) == {"/q/": "Tobin Quill"}


def test_an_archive_prefers_the_page_that_it_holds(tmp_path):
    pages = {
        "/": '<dl><dt>Tobin Quill <a href="/report/q.html">(Report)</a> <a href="/~q/">(Personal)</a>',
        "/report/q.html": "<title>Tobin Quill</title>",
    }
    assert list(matches(site_of(tmp_path, pages, kind="import"), RECORDS)) == ["/report/q.html"]
    assert list(matches(site_of(tmp_path, pages, kind="site"), RECORDS)) == ["/~q/"]


def test_a_namesake_without_a_site_keeps_a_row_beside_one_that_has(tmp_path):
    people = ["Wei Zhang", "Wei Zhang", "Tobin Quill", "Mira Tolland"]
    entries = "".join(f'<li><a href="/people/{n}">{name}</a>' for n, name in enumerate(people))
    pages = {"/": f"<ul>{entries}</ul>"}
    for n, name in enumerate(people):
        site = f'<p><a href="/~u{n}/">Personal Site</a></p>' * (n != 1)
        pages[f"/people/{n}"] = f"<title>{name}</title><h1>{name}</h1>{site}"
    records = table_of(*people, office=["North", "South", "East", "West"])
    rows = rows_of(site_of(tmp_path, pages), records)
    assert {url for url, row in rows.items() if row.status == "ambiguous"} == {"/~u0/", "/people/1"}


@pytest.mark.parametrize(
    "news", ["Welcome {}", "Meet {}", "Congratulations, {}!", "{}: Advances in Sorting"]
)
def test_news_that_many_pages_link_to_is_not_the_own_page(tmp_path, news):
    headline = news.format("Tobin Quill")
    link = f'<a href="/?p=2">{headline}</a>'
    pages = {"/": '<a href="/?p=1">Tobin Quill</a>', "/?p=1": f"<title>Tobin Quill</title>{link}"}
    pages |= {"/?p=2": f"<title>{headline}</title>"} | {f"/?p={n}": link for n in range(3, 12)}
    assert matches(site_of(tmp_path, pages), RECORDS) == {"/?p=1": "Tobin Quill"}


def test_a_page_of_hobbies_is_not_the_home_page(tmp_path):
    urls = [f"/people/u{number}/" for number in range(len(EVERYONE))]
    pages = {"/": directory(ENTRIES["caption"], urls)}
    for url, name in zip(urls, EVERYONE, strict=True):
        pages[url] = f'<title>{name}</title><a href="personal.html">Personal</a>'
        pages[url + "personal.html"] = "<title>Sailing</title>"
    assert matches(site_of(tmp_path, pages), RECORDS) == expected(urls)


def test_listings_that_reprint_a_profile_do_not_hide_its_link(tmp_path):
    site = "https://quill.example/"
    entry = f'<p><a href="/quill">Tobin Quill</a><p>Web: <a href="{site}">{site}</a>'
    pages = {"/": "".join(f'<a href="/list{n}">{n}</a>' for n in range(5))}
    pages |= {f"/list{n}": entry for n in range(5)}
    pages["/quill"] = f'<title>Tobin Quill</title><p>Web: <a href="{site}">{site}</a>'
    assert rows_of(site_of(tmp_path, pages), RECORDS)[site].profile.endswith("/quill")


def test_a_double_surname_alone_is_no_full_name(tmp_path):
    reader = site_of(tmp_path, {"/": '<a href="/~x/">Barr-Quill</a>'})
    assert matches(reader, table_of("Ilse Barr-Quill", *PEOPLE), ["/~x/"]) == {}


@pytest.mark.parametrize(("shown", "found"), [("Dana Lund", {}), ("D. Lund", {"/~x/": "1"})])
def test_an_initial_in_an_alias_stands_for_the_records_own_name(tmp_path, shown, found):
    reader = site_of(tmp_path, {"/": f'<a href="/~x/">{shown}</a>'})
    records = Records.of(["Derek Lund"], aliases=["D. Lund"])
    assert matches(reader, records, ["/~x/"], kind="person") == found


def test_the_last_word_of_a_sentence_does_not_name_a_link_in_the_next(tmp_path):
    prose = 'We thank <b>Tobin Quill</b>. See <a href="https://a.example/">https://a.example/</a>'
    assert matches(site_of(tmp_path, {"/": f"<p>{prose}</p>"}), RECORDS) == {}


@pytest.mark.parametrize("text", ["Faculty Website", "Tobin's website", "Dr. Quill's home page"])
def test_a_profile_may_call_the_site_by_its_owner(tmp_path, text):
    links = f'<a href="https://a.example/">{text}</a> <a href="https://b.example/">Ilse\'s site</a>'
    pages = {"/": '<a href="/p/1">Tobin Quill</a>', "/p/1": f"<title>Tobin Quill</title>{links}"}
    assert matches(site_of(tmp_path, pages), RECORDS) == {"https://a.example/": "Tobin Quill"}


def test_a_users_folder_beats_a_report_that_names_its_owner_better(tmp_path):
    links = '<li><a href="/~tq/">Professor Quill</a>, Tobin (Sorting)<li><a href="/95/tq.html">Tobin Quill</a>'
    pages = {
        "/": f"<ul>{links}</ul>",
        "/~tq/": "<p>Hi",
        "/95/tq.html": "<title>Tobin Quill</title>",
    }
    assert matches(site_of(tmp_path, pages), RECORDS) == {"/~tq/": "Tobin Quill"}


def test_a_papers_website_is_not_its_first_authors(tmp_path):
    urls = {name: f"/author/a{number}/" for number, name in enumerate(PEOPLE[:3])}
    cards = "".join(f'<h3><a href="{url}">{name}</a></h3>' for name, url in urls.items())
    authors = ", ".join(f'<a href="{url}">{name}</a>' for name, url in urls.items())
    pages = {"/": f'{cards}<a href="/papers">Papers</a>'}
    pages["/papers"] = f'<p>{authors} (2020). <a href="https://sort.example/">Website</a></p>'
    pages |= {url: f"<title>{name}</title>" for name, url in urls.items()}
    assert matches(site_of(tmp_path, pages), RECORDS) == {url: name for name, url in urls.items()}


def test_a_name_that_ends_at_the_bracket_names_the_link_in_it(tmp_path):
    site = "https://a.example/"
    prose = f'<p>This week the talk is by Tobin Quill (<a href="{site}">{site}</a>), at noon.</p>'
    assert matches(site_of(tmp_path, {"/": prose}), RECORDS) == {site: "Tobin Quill"}


def test_a_hyphenated_given_name_is_found_among_many_of_its_surname(tmp_path):
    crowd = [f"Yian{letter} Quill" for letter in "abcdefghijklmnopqrstuvwxyz"]
    reader = site_of(tmp_path, {"/": '<a href="/~x/">Yi-An Quill</a>'})
    assert matches(reader, table_of("Yi-An Quill", *crowd), kind="person") == {
        "/~x/": "Yi-An Quill"
    }
