"""Links as a browser would read them."""

import pytest

from linkcrawl.extract import Extractor, PageRefusedError
from linkcrawl.extract.limits import MAX_LINKS
from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.items import Flag
from tests.support.markup import URL, links_of, page_of


def targets(html, **options):
    return [link.target.removeprefix("http://shop.test") for link in links_of(html, **options)]


def test_a_late_base_counts_and_one_in_a_comment_does_not():
    css = f"<style>{'p{color:red}' * 500}</style>"
    html = f'<!-- <base href="/old/"> -->{css}<base href="/v2/"><a href="hats">Hats</a>'
    assert targets(html) == ["/v2/hats"]


def test_malformed_links_are_counted_and_the_rest_kept():
    page = page_of(
        '<a href="http://[tbd">a</a><a href="http://shop.test:size/">b</a>'
        '<a href="\n /caps\t">c</a>'
    )
    assert [link.target for link in page.links()] == ["http://shop.test/caps"]
    assert page.malformed_links == 2


@pytest.mark.parametrize(
    ("head", "content_type"),
    [
        ("", "text/html; charset=windows-1252"),
        ("<meta charset=iso-8859-1>", "text/html"),
        ("", "text/html"),
    ],
)
def test_a_query_is_sent_in_the_pages_encoding(head, content_type):
    body = f'{head}<a href="/thé?goût=mûre">Thé</a>'.encode("cp1252")
    (link,) = links_of(body, headers={"content-type": content_type})
    assert (link.target, link.anchor.text) == ("http://shop.test/th%C3%A9?go%FBt=m%FBre", "Thé")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_outranks_the_header(encoding):
    body = '<a href="/a?q=é">é</a>'.encode(encoding)
    (link,) = links_of(body, headers={"content-type": "text/html; charset=latin1"})
    assert (link.target, link.anchor.text) == ("http://shop.test/a?q=%C3%A9", "é")


@pytest.mark.parametrize("charset", ["base64", "unicode_escape", "nonsense", "idna"])
def test_a_charset_that_is_none_is_ignored(charset):
    headers = {"content-type": f"text/html; charset={charset}"}
    assert links_of('<a href="/a">é</a>', headers=headers)[0].anchor.text == "é"


def test_a_nul_byte_hides_no_link():
    assert targets(b'<a href="/a">a</a>\0<a href="/b">b</a>') == ["/a", "/b"]


def test_every_occurrence_is_kept_and_an_image_speaks_by_its_alt():
    first, second = links_of('<a href="/p/7"><img alt="Rain Cape"></a><a href="/p/7">Rain Cape</a>')
    assert (first.anchor.text, first.anchor.alt) == ("Rain Cape", "Rain Cape")
    assert (second.anchor.text, second.anchor.alt) == ("Rain Cape", "")
    assert (first.place.flags, second.place.flags) == (Flag.IMAGE, 0)


@pytest.mark.parametrize(
    ("markup", "text", "label", "number"),
    [
        ("<div>Wool</div><div>Socks</div></a>", "Wool Socks", "Wool Socks", None),
        ("<b>W</b>ool</a>", "Wool", "Wool", None),
        ("<span>Size 4</span><span>12</span></a>", "Size 4 12", "Size 4", 12),
        ("Red <span>1,200<span>items</span></span></a>", "Red 1,200 items", "Red", 1200),
        ("<span class=badge>7</span> Red</a>", "7 Red", "Red", 7),
        ("<span>Peru</span><span> - </span><span>3</span></a>", "Peru - 3", "Peru", 3),
        ("<i class=a>1</i><i class=b>-</i><i class=count>45</i></a>", "1 - 45", "1", 45),
        ("<span>1</span> - <span>45</span></a>", "1 - 45", "1 - 45", None),
        ("<span>$</span>10</a>", "$10", "$10", None),
        ("Red</a> <span>(5)</span>", "Red", "Red", 5),
        ("Red</a> 5", "Red", "Red", 5),
        ("<span class=sr-only>Page</span> 2</a>", "2", "2", None),
        ("<i class=material-icons>close</i>Red</a>", "Red", "Red", None),
        ('<span title="Navy"></span></a>', "Navy", "Navy", None),
    ],
)
def test_an_anchors_parts_stay_apart(markup, text, label, number):
    (link,) = links_of(f'<a href="/l">{markup}')
    assert link.anchor[:3] == (text, label, number)


def test_nofollow_is_flagged_from_rel_meta_and_header():
    (link,) = links_of('<a href="/a" rel="noopener NoFollow">a</a>')
    assert (link.place.rel, link.place.flags) == ("noopener nofollow", Flag.NOFOLLOW)
    (link,) = links_of('<meta name="ROBOTS" content="noindex, nofollow"><a href="/a">a</a>')
    assert link.place.flags == Flag.NOFOLLOW
    headers = {"content-type": "text/html", "x-robots-tag": "none"}
    assert links_of('<a href="/a">a</a>', headers=headers)[0].place.flags == Flag.NOFOLLOW


def test_routes_are_one_page_unless_they_are_rendered():
    html = '<a href="#!/red">Red</a><a href="#!/blue">Blue</a><a href="#top">Top</a>'
    assert [(k.target, k.place.flags) for k in links_of(html)] == [(URL, Flag.ROUTE)] * 2
    assert targets(html, routes=True) == ["/men/list#!/red", "/men/list#!/blue"]


@pytest.mark.parametrize("kind", ["application/json", "application/pdf"])
def test_other_types_are_pages_without_links(kind):
    page = page_of('{"html": "<a href=/a>a</a>"}', headers={"content-type": kind})
    assert (page.content_type, page.blocks) == (kind, ())


def test_frames_areas_and_head_links_are_links():
    assert targets('<frameset><frame src="menu.html"></frameset>') == ["/men/menu.html"]
    assert targets('<link rel=next href="?p=2"><map><area href="/a" alt=A></map>') == [
        "/men/list?p=2",
        "/a",
    ]


def test_redirects_come_from_the_header_or_a_prompt_refresh():
    assert (
        page_of("", status=301, headers={"location": "../new"}).redirect == "http://shop.test/new"
    )
    refresh = '<meta http-equiv="Refresh" content="{}; URL=\'/new\'">'
    assert page_of(refresh.format(0)).redirect == "http://shop.test/new"
    assert page_of(refresh.format(60)).redirect is None
    assert page_of(f"<noscript>{refresh.format(0)}</noscript>").redirect is None


@pytest.mark.parametrize(
    ("href", "text", "acts"),
    [
        ("/cart/add/7", "+", True),
        ("/shop?add-to-cart=7", "Buy", True),
        ("/index.php?route=checkout/cart/add&id=7", "Buy", True),
        ("/account/logout", "Bye", True),
        ("/x.php?action=delete&id=7", "x", True),
        ("/posts/7/delete", "x", True),
        ("/w?id=7", "Add to Wish List", True),
        ("/w?id=7", "In den Warenkorb", True),
        ("/e?id=7", "Delete", True),
        ("/baskets", "Baskets", False),
        ("/home/basket", "Basket", False),
        ("/sql/delete.html", "DELETE", False),
        ("/l?style=cut-off&use=outdoor", "Cut-off", False),
    ],
)
def test_links_that_act_are_flagged(href, text, acts):
    (link,) = links_of(f'<a href="{href}">{text}</a>')
    assert bool(link.place.flags & Flag.ACTS) is acts


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        ("<div>" * 100_000, "nested too deeply"),
        ("<div>" * 9_000 + "</div>" * 9_000, "nested too deeply"),
        ("<ul><li>" * 9_000, "nested too deeply"),
        ("".join(f"<b id={n}>" for n in range(1_500)) + "<p>x" * 1_500, "nested too deeply"),
        ("<a href=/a></a>" * (MAX_LINKS + 1), "too many links"),
    ],
    ids=["unclosed", "closed", "lists", "reopened", "links"],
)
def test_a_page_past_a_limit_is_refused(html, reason):
    with pytest.raises(PageRefusedError, match=reason):
        page_of(html)


def test_untidy_old_markup_is_no_reason_to_refuse():
    rows = "".join(f"<tr><td><font size=2><a href=/p{n}>Name</a>" for n in range(3_000))
    assert len(links_of(f"<table>{rows}</table>")) == 3_000
    assert targets("<font>" * 600 + "<a href=/deep>deep</a>") == ["/deep"]


def test_the_item_selector_marks_pages_and_a_bad_one_is_named():
    assert page_of("<form class=buy></form>", item_css="form.buy").marked
    assert not page_of("<form></form>", item_css="form.buy").marked
    with pytest.raises(InputError, match=r"'form\[' is not a valid CSS selector"):
        Extractor(item_css="form[")
