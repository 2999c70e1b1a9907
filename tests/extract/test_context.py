"""What stands around a link, and what a page says of itself."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkcrawl.extract import Extractor
from linkcrawl.pipelines.items import Flag
from tests.support.markup import HTML, URL, links_of, page_of

VALUES = '<ul><li><a href="?c=1">Red</a></li><li><a href="?c=2">Blue</a></li></ul>'


@pytest.mark.parametrize(
    "markup",
    [
        "<dl><dt>Colour</dt><dd>{}</dd></dl>",
        "<details><summary>Colour</summary>{}</details>",
        "<fieldset><legend>Colour</legend><p>Pick one</p>{}</fieldset>",
        "<h2>Filters</h2><div><div>Colour</div><div>{}</div></div>",
        "<div><h3><button>Colour</button></h3></div>{}",
        '<div><a href="#" class="dropdown-toggle">Colour</a>{}</div>',
        '<div data-facet-name="Colour">{}</div>',
        '<div class="head">Colour <a href="/">clear</a></div>{}',
    ],
)
def test_a_list_is_named_by_its_caption(markup):
    links = links_of(markup.format(VALUES))[-2:]
    assert [link.place.caption for link in links] == ["Colour", "Colour"]


def test_a_heading_does_not_leave_its_section():
    links = links_of(f"<h1>Men</h1><section><h2>Offers</h2>{VALUES}</section><a href=/x>x</a>")
    assert [link.place.heading for link in links] == ["Offers", "Offers", "Men"]


def test_a_path_ignores_what_tells_entries_apart():
    html = '<ul class="facet f1"><li class="active r-odd"><a href=/a>a</a><li><a href=/b>b</a></ul>'
    first, second = links_of(html)
    assert first.place.path == second.place.path == "ul.facet/li/a"
    assert (first.place.flags, second.place.flags) == (Flag.SELECTED, 0)


@pytest.mark.parametrize(
    ("record", "outer", "card"),
    [
        ("<li><b>Ann {}:</b> <a href=/{}>web</a></li>", "<ul>{}</ul>", ("Ann 1:", "web")),
        ("<tr><td>Ann {}<td><a href=/{}>web</a></tr>", "<table>{}</table>", ("Ann 1", "web")),
        ("Ann {} <a href=/{}>web</a><br>", "<p>{}</p>", ("Ann 1", "web")),
        ("<dt>Ann {}<dd><a href=/{}>web</a>", "<dl>{}</dl>", ("Ann 1", "web")),
        ("<h3>Ann {}</h3><p><a href=/{}>web</a></p>", "<div>{}</div>", ("Ann 1", "web")),
        (
            "<div><i>Talk</i><br><i>Ann {}</i><a href=/{}>web</a></div>",
            "{}",
            ("Talk", "Ann 1", "web"),
        ),
        ("<td>Film {}<br><a href=/{}><img></a></td>", "<table><tr>{}</table>", ("Film 1",)),
        ("<a href=/{}><h3>Ann {}</h3><p>Dean</p></a>", "<div>{}</div>", ("Ann 1", "Dean")),
    ],
)
@pytest.mark.parametrize("size", [3, 12])
def test_a_card_holds_its_own_record_only(record, outer, card, size):
    html = outer.format("".join(record.format(n, n) for n in range(size)))
    assert links_of(html)[1].card == card


def test_options_of_a_get_form_are_links():
    html = """<form action="/find?old=1"><input type=hidden name=cat value=7><input name=q>
      <fieldset><legend>Colour</legend>
        <input type=checkbox name=c value=11 id=a checked><label for=a>Red</label>
        <label><input type=checkbox name=c value=12> Blue <span>(4)</span></label></fieldset>
      <label for=s>Size</label><select id=s name=s><option value="">All<option value=3>S</select>
      <p>Fit</p><input type=radio name=f value=1> Slim <input type=radio name=f value=2 disabled>
    </form>"""
    found = [
        (k.target.removeprefix("http://shop.test/find"), k.place.caption, k.anchor.label)
        for k in links_of(html)
    ]
    assert found == [
        ("?cat=7", "Colour", "Red"),
        ("?cat=7&c=11&c=12", "Colour", "Blue"),
        ("?cat=7&c=11", "Size", "All"),
        ("?cat=7&c=11&s=3", "Size", "S"),
        ("?cat=7&c=11&f=1", "Fit", "Slim"),
    ]


@pytest.mark.parametrize("form", ["<form method=POST>", "<form><input type=password name=p>"])
def test_forms_that_post_or_log_in_give_no_links(form):
    assert links_of(f"{form}<label><input type=checkbox name=c value=1>Red</label></form>") == []


def test_controls_that_spell_their_url_are_links_and_others_need_a_script():
    html = """<select><option value="/l?c=red">Red</select><button data-url="?p=2">More</button>
              <label><input type=checkbox>Blue</label>"""
    assert [(k.target, k.place.flags) for k in links_of(html)] == [
        ("http://shop.test/l?c=red", Flag.FORM),
        (f"{URL}?p=2", 0),
        (URL, Flag.SCRIPTED),
    ]


def test_a_page_keeps_its_text_and_structured_data():
    page = page_of(
        """<title> Cape | Shop </title><link rel=canonical href=/p/7>
        <meta property="og:type" content="product"><script>var hidden</script>
        <script type="application/ld+json">{"@graph": [{"@type": "WebSite"},
            {"@type": "Product", "offers": {"price": 19.90}}]}</script>
        <script type="application/ld+json">{broken</script>
        <h2>Menu</h2><h1>Rain <b>Cape</b></h1>
        <div itemscope itemtype="https://schema.org/Review"><i itemprop=name>Good</i></div>
        <table><tr><th>Weight:<td>2 kg</table><a href="mailto:a@shop.test">Write</a>
        <form method=post action=/basket/add></form>"""
    )
    assert (page.title, page.heading) == ("Cape | Shop", "Rain Cape")
    assert page.canonical == "http://shop.test/p/7"
    assert page.text == "Menu\nRain Cape\nGood\nWeight:\n2 kg\nWrite"
    assert page.data == {
        "items": [
            {"@type": "Product", "offers": {"price": "19.90"}},
            {"@type": "Review", "name": "Good"},
        ],
        "meta": {"og:type": "product"},
        "specs": [["Weight", "2 kg"]],
        "basket": 1,
        "contacts": ["mailto:a@shop.test"],
    }


def menu(href):
    return "<ul>" + "".join(f'<li><a href="{href}{n}">Entry {n}</a>' for n in range(10)) + "</ul>"


def test_a_repeated_menu_is_one_block_unless_its_links_are_relative():
    extractor = Extractor()

    def block(href, url):
        return extractor.page(url, 200, HTML, menu(href).encode(), 0.0).blocks[0]

    block("/m", URL)
    assert block("/m", "http://shop.test/a/") is block("/m", "http://shop.test/b/")
    assert block("m", "http://shop.test/a/").links[0].target == "http://shop.test/a/m0"
    assert block("m", "http://shop.test/b/").links[0].target == "http://shop.test/b/m0"


PIECES = [
    *(menu(href) for href in ("/m", "m", "?q=", "../u", "http://[")),
    "<div>",
    "</div>",
    "<nav><h2>Title</h2>",
    "</nav>",
    "words <a href=/a>a</a>",
    "<p class=title>Name</p>",
    "<form><input type=checkbox name=c value=1>One",
    "<base href=/v2/>",
    "<meta name=robots content=nofollow>",
]
PAGES = st.tuples(
    st.sampled_from([URL, f"{URL}?p=2", "http://shop.test/women/", "http://other.test/men/list"]),
    st.lists(st.sampled_from(PIECES), max_size=7).map("".join),
)


@settings(max_examples=120, derandomize=True, deadline=None)
@given(st.lists(PAGES, min_size=1, max_size=3))
def test_a_page_does_not_depend_on_the_pages_before_it(pages):
    extractor = Extractor()
    for url, html in pages * 3:
        assert extractor.page(url, 200, HTML, html.encode(), 0.0) == page_of(html, url)
