"""Where a form's option leads: with the fewest fields first, and then as a browser sends it."""

import pytest

from linkcrawl.analysis.facets.read.view import How
from tests.support.listings import URL, control_of, panel

RED = '<label><input type="checkbox" name="c" value="red"> Red</label>'
SORT = '<select name="sort"><option value="new">New</option><option>Old</option></select>'


@pytest.mark.parametrize(
    ("markup", "queries"),
    [
        (f"<form>{RED}</form>", ["c=red"]),
        (f'<form><input type="hidden" name="in" value="7">{RED}</form>', ["in=7&c=red"]),
        (f"<form>{SORT}{RED}</form>", ["c=red", "sort=new&c=red"]),
        (f'<form>{RED}<button name="go" value="1">Go</button></form>', ["c=red", "go=1&c=red"]),
        (f'<form><input type="hidden" name="csrf" value="x">{RED}</form>', ["c=red"]),
        ('<form id="f"></form>' + RED.replace("name=", 'form="f" name='), ["c=red"]),
        (f"<table><form><tr><td>{RED}</td></tr></form></table>", ["c=red"]),
        ("<form>" + RED.replace('"c"', '"c[]"') + "</form>", ["c%5B%5D=red", "c=red"]),
        ('<input type="checkbox" data-url="?c=red"> Red', ["c=red"]),
        ('<select><option value="/c/hats?c=red">Red</option></select>', ["c=red"]),
    ],
    ids="plain hidden default button token owner table brackets attribute address".split(),
)
def test_a_form_is_sent(markup, queries):
    control = control_of(panel(markup), "Red")
    assert (control.how, control.urls) == (How.FORM, tuple(f"{URL}?{q}" for q in queries))


@pytest.mark.parametrize(
    ("markup", "query"),
    [
        (RED, "c=red"),
        (f'<form method="post">{RED}</form>', "c=red"),
        (
            '<form><select><option value="red">Red</option></select>'
            '<input type="hidden" name="tint" value=""></form>',
            "tint=red",
        ),
        ('<div data-param="tint"><button data-value="red">Red</button></div>', "tint=red"),
    ],
    ids=["no form", "post", "copied into a hidden field", "named by an attribute"],
)
def test_what_only_a_script_sends_is_guessed(markup, query):
    control = control_of(panel(markup), "Red")
    assert (control.how, control.url, control.urls[0]) == (How.SCRIPT, None, f"{URL}?{query}")


def test_a_form_that_logs_in_is_never_sent():
    assert control_of(panel(f'<form><input type="password">{RED}</form>'), "Red").urls == ()
