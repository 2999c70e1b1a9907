"""What a control says."""

import pytest

from tests.support.listings import each, filters_of, links, panel, read


@pytest.mark.parametrize(
    ("entry", "value", "count"),
    [
        ('<a href="?v=1">Red (12)</a>', "Red", 12),
        ('<a href="?v=1">Red (1,200 items)</a>', "Red", 1200),
        ('<a href="?v=1">Red <span class="count">12</span></a>', "Red", 12),
        ('<a href="?v=1">Red</a> &nbsp;<span>(12)</span>', "Red", 12),
        ('<a href="?v=1">Red<i class="clipped"> (12) items</i> <span>(12)</span></a>', "Red", 12),
        ('<a href="?v=1"><b class="count">6</b> 1970</a>', "1970", 6),
        ('<a href="/all?v=1&locale=en">Red (12)</a>', "Red", 12),
        ('<a href="?v=1">Size 12</a>', "Size 12", None),
        ('<a href="?v=1">1/2 in (13 mm)</a>', "1/2 in (13 mm)", None),
        ('<a href="?v=1">&#xfeff;$10 - $20</a>', "$10 - $20", None),
        ('<a href="?v=1" aria-label="Refine by Colour: Red"></a>', "Red", None),
        ('<a href="?v=1" aria-label="Apply Red filter">Red</a>', "Red", None),
        ('<a href="?v=1" title="Midnight blue">Midni…</a>', "Midnight blue", None),
        ('<a href="?v=1"><div>Used</div><div>Worn, but in good order.</div></a>', "Used", None),
        ('<a href="?v=1"><i class="stars-4"></i> &amp; up</a>', "4 & up", None),
        ('<a href="?v=1"><i title="3 out of 5"></i><p>(7)</p></a>', "3", 7),
        ('<a href="?v=1"><i class="rating" style="width:80%"></i> and up</a>', "4 and up", None),
        ('<input type="checkbox"><a href="?v=1">Red</a>', "Red", None),
        ('<input type="checkbox" id="r" name="v"><label for="r">Red (3)</label>', "Red", 3),
        ('<a href="?v=1">Less than 4 cm</a>', "Less than 4 cm", None),
    ],
)
def test_a_value_and_its_count(entry, value, count):
    [found] = read(panel(f"<h3>Kind</h3><ul><li>{entry}</li></ul>"))["filters"]
    assert (found["attribute"], found["value"], found["count"]) == ("Kind", value, count)


def test_swatches_lose_the_sentence_that_they_share():
    swatches = each('<a href="?c={n}" title="Nur {v} Hüte zeigen"></a>', "rote,blaue,grüne")
    assert filters_of(panel(f"<h3>Farbe</h3><div>{swatches}</div>")) == {
        "Farbe": "rote,blaue,grüne"
    }


def test_clear_is_a_value_only_in_the_midst_of_a_list():
    html = panel(f"<h3>Lens</h3>{links('l', 'All,Amber,Clear,Smoke,Reset')}")
    assert filters_of(html) == {"Lens": "Amber,Clear,Smoke"}


def test_the_default_of_several_filters_is_no_value_in_any_language():
    radios = '<label><input type="radio" name="{v}" value="0" checked>Kaikki</label>'
    radios += '<label><input type="radio" name="{v}" value="1">Kyllä</label>'
    html = panel(each("<h3>{v}</h3><div>" + radios + "</div>", "Lippa,Nauha,Vuori"))
    assert filters_of(html) == {"Lippa": "Kyllä", "Nauha": "Kyllä", "Vuori": "Kyllä"}


def test_a_template_that_no_script_has_filled_is_no_value():
    html = panel("<h3>Brand</h3><label><input type='checkbox' name='b'>{{ brand.name }}</label>")
    assert filters_of(html) == {}
