"""Which text names a filter."""

import pytest

from tests.support.listings import boxes, each, filters_of, links, panel, view_of

RED_BLUE = links("c", "Red,Blue")
BOXES = boxes("c", "Red,Blue")
OPTIONS = each('<option value="{n}">{v}</option>', "Red,Blue")
SIZES = f"<section><h3>Size</h3>{links('s', 'Small,Large')}</section>"
SHAPES = {
    "heading": f"<h3>Colour</h3>{RED_BLUE}",
    "heading with a count": f"<h3>Colour <span>(2)</span></h3>{RED_BLUE}",
    "definition list": f"<dl><dt>Colour</dt><dd>{RED_BLUE}</dd></dl>",
    "summary": f"<details><summary>Colour <i>0 selected</i></summary>{RED_BLUE}</details>",
    "legend over wrapping labels": f"<fieldset><legend>Colour</legend>{BOXES}</fieldset>",
    "plain text": f"<div>Colour</div>{RED_BLUE}",
    "colon": "Colour: " + each('<a href="?c={n}">{v}</a> ', "Red,Blue"),
    "attribute": f'<div aria-label="Colour">{RED_BLUE}</div>',
    "labelled by": f'<div aria-labelledby="t">{RED_BLUE}</div><span id="t">Colour</span>',
    "select's label": f'<label for="c">Colour</label><select id="c" name="c">{OPTIONS}</select>',
    "select's prompt": f'<select name="c"><option value="">Colour</option>{OPTIONS}</select>',
    "words for a screen reader first": f"<h3><span>Filter by </span>Colour</h3>{RED_BLUE}",
    "clear button between": f"<h3>Colour</h3><div><button>Clear</button>{RED_BLUE}</div>",
    "search box between": "<h3>Colour</h3><div><div class='find'><label>Which one?</label>"
    f"<input type='text'></div>{RED_BLUE}</div>",
    "unseen legend under a heading": "<h3>Colour</h3><div><fieldset>"
    f"<legend class='sr-only'>colourCode</legend>{BOXES}</fieldset></div>",
    "rest behind a button": f"<h3>Colour</h3>{links('c', 'Red')}<div>"
    f"<button aria-expanded='false'>+ More</button><div>{boxes('c', 'Blue')}</div></div>",
    "link that opens its section": f"<a href='#'>Colour</a><div>{RED_BLUE}</div>",
    "box that opens its section": "<input type='checkbox' id='open'>"
    f"<label for='open'>Colour</label>{RED_BLUE}",
    "entries with a title's class": "<h3>Colour</h3>"
    + each("<div class='label'><input type='checkbox' name='c{n}'> {v}</div>", "Red,Blue"),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_filter_is_named(shape):
    html = panel(f"<h2>Filters</h2>{SIZES}<div class='group'>{SHAPES[shape]}</div>")
    assert filters_of(html) == {"Size": "Small,Large", "Colour": "Red,Blue"}


def test_a_filter_of_one_value_keeps_its_own_title():
    group = "<div class='group'><div class='title'>{}</div><div>{}</div></div>"
    html = group.format("Brand", boxes("b", "Ash")) + group.format("Fit", boxes("f", "Slim"))
    assert filters_of(panel(html)) == {"Brand": "Ash", "Fit": "Slim"}


def test_values_under_a_value_have_the_filters_title():
    entry = "<li><div class='label'><label><input type='checkbox'>{}</label></div>{}</li>"
    inner = f"<ul>{entry.format('Navy', '')}{entry.format('Teal', '')}</ul>"
    tree = f"<h3>Colour</h3><ul>{entry.format('Blue', inner)}{entry.format('Red', '')}</ul>"
    assert filters_of(panel(tree)) == {"Colour": "Blue,Navy,Teal,Red"}


def test_sections_that_are_closed_are_named_and_are_no_values():
    section = "<section><a>{}</a>{}</section>"
    closed = "".join(section.format(title, "") for title in ("Fit", "Brim", "Band"))
    html = panel(closed + section.format("Colour", RED_BLUE))
    assert filters_of(html) == {"Colour": "Red,Blue"}
    assert view_of(html).closed_groups == ("Fit", "Brim", "Band")


def test_a_caption_is_shown_for_its_only_list_but_names_no_attribute():
    html = panel(f"<h3>Filter by</h3>{RED_BLUE}")
    assert filters_of(html) == {"Filter by": "Red,Blue"}
    assert view_of(html).groups[0].title == ""


def test_the_range_of_items_shown_is_no_title():
    html = panel(f"<p>1–6 von 25 Artikeln</p>{RED_BLUE}")
    assert next((group.title, group.caption) for group in view_of(html).groups) == ("", "")


def test_a_panel_that_is_repeated_for_phones_counts_once():
    html = panel(f"<div class='phone'>{SIZES}</div><div class='desk'>{SIZES}</div>")
    assert filters_of(html) == {"Size": "Small,Large"}
