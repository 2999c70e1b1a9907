"""What is learned from requests and replies, with no browser."""

import json
import random
from decimal import Decimal
from urllib.parse import quote, urlencode

import pytest

from linkcrawl.analysis.facets.explore.scripted.spots import Spot, spot_of
from linkcrawl.analysis.facets.explore.scripted.templates import Example, spellings, template_of
from linkcrawl.analysis.facets.explore.scripted.turns import turning_of
from linkcrawl.analysis.facets.plan import Choice
from linkcrawl.analysis.facets.queries import query_of
from linkcrawl.analysis.facets.read.scripted.fields import Request, fields_of, request_of
from linkcrawl.analysis.facets.read.scripted.replies import recipe_for
from linkcrawl.analysis.facets.read.scripted.signs import Signs, signs_of
from linkcrawl.analysis.facets.read.view import Card
from linkcrawl.crawling.rendering.harmless import is_harmless
from linkcrawl.crawling.rendering.secrets import Secrets

SHOP = "https://shop.test/"
FORM = "application/x-www-form-urlencoded"


def get(target):
    return Request("GET", SHOP + target)


def post(body, target="search"):
    return Request("POST", SHOP + target, json.dumps(body), "application/json")


def nested(colour, page=0, category="Hats"):
    """A list in JSON, in a query string, in JSON."""
    filters = json.dumps(
        [[f"colour:{colour}"], f"category:{category}"] if colour else [f"category:{category}"]
    )
    return post({"requests": [{"params": urlencode({"page": page, "facetFilters": filters})}]})


def words(dice):
    return "".join(dice.choices("ab1 &=%/+,|'\"é#?[]{", k=dice.randint(1, 6)))


def anything(dice, depth=3):
    kind = dice.randrange(7 if depth else 3)
    if kind < 3:
        return (words(dice), dice.randrange(99), None)[kind]
    inner = {f"k{n}": anything(dice, depth - 1) for n in range(dice.randrange(4))}
    texts = {name: json.dumps(value) for name, value in inner.items()}
    return (inner, list(inner.values()), json.dumps(inner), urlencode(texts))[kind - 3]


@pytest.mark.parametrize("seed", range(5))
def test_a_request_put_together_again_has_the_same_fields(seed):
    dice = random.Random(seed)
    for _ in range(100):
        query = urlencode({words(dice): json.dumps(anything(dice)), "q": words(dice)})
        request = post({"a": anything(dice)}, f"{quote(words(dice), safe='')}/?{query}")
        again = request_of(fields_of(request))
        assert fields_of(again) == fields_of(request)
        assert type(json.loads(again.body)["a"]) is type(json.loads(request.body)["a"])


@pytest.mark.parametrize("seed", range(3))
def test_each_spot_has_a_url_and_a_query_of_its_own(seed):
    dice, queries = random.Random(seed), {}
    for _ in range(300):
        page = SHOP + dice.choice(["", "hats?sale=1", "#/hats"])
        spot = Spot(page, (Choice(dice.choice(["", "Size", "A/B'"]), words(dice).strip() or "x"),))
        spot = (
            spot.then(Choice(spot.choices[0].title, "S, M", dice.randrange(2)))
            if dice.random() < 0.3
            else spot
        )
        assert spot_of(spot.url) == spot
        assert queries.setdefault(query_of(spot.url), spot) == spot


@pytest.mark.parametrize(
    "request_for",
    [
        lambda label, code: nested(label),
        lambda label, code: post({"variables": {"ids": [int(code)], "take": 4}}),
        lambda label, code: get(f"hats/colour-{label.lower().replace(' ', '-')}/?size=4"),
        lambda label, code: Request("POST", SHOP, urlencode({"q": f"v4:{code}", "c": label}), FORM),
    ],
)
def test_two_presses_give_the_request_for_a_third_value(request_for):
    def example(label, code):
        return Example(spellings(label) | {"value": code}, request_for(label, code))

    template = template_of([example("Red", "4"), example("Deep Teal", "17")])
    third = example("Off White", "230")
    assert fields_of(template.filled(third.codes)) == fields_of(third.request)


def test_no_request_is_made_up_where_the_examples_leave_the_spelling_open():
    template = template_of([Example(spellings(x), get(f"?c={x.lower()}")) for x in ("Red", "Tan")])
    assert template.filled(spellings("Blue")) == get("?c=blue")
    assert template.filled(spellings("Off White")) is None
    assert (
        template_of([Example(spellings(x), get(f"?c={ord(x[0])}")) for x in ("Red", "Tan")]) is None
    )


def test_a_template_moves_to_another_listing():
    template = template_of([Example(spellings(x), nested(x)) for x in ("Red", "Deep Teal")])
    moved = template.moved([nested(None)], [nested(None, category="Caps")])
    assert fields_of(moved.filled(spellings("Tan"))) == fields_of(nested("Tan", category="Caps"))
    assert template.moved([nested(None)], [nested(None)]) is None


@pytest.mark.parametrize(
    ("first", "second", "other", "its_next"),
    [
        (nested(None), nested(None, 1), nested("Red", 3), nested("Red", 4)),
        (get("?q="), get("?q=&page=2"), get("?q=red"), get("?q=red&page=2")),
        (get("?q="), get("?q=&from=20"), get("?q=red&from=20"), get("?q=red&from=40")),
        (get("page/2"), get("page/3"), get("page/7?c=4"), get("page/8?c=4")),
        (get("?at=1798000000"), get("?at=1798000000&p=2"), get("?at=5"), get("?at=5&p=2")),
        (
            post({"q": ""}),
            post({"q": "", "after": "b3BhcXVl"}),
            post({}),
            post({"after": "bmV4dA"}),
        ),
    ],
)
def test_one_turn_gives_the_next_page_of_any_listing(first, second, other, its_next):
    turning = turning_of(first, {"query": "", "info": {"end": "b3BhcXVl"}}, second, 20)
    assert fields_of(turning.after(other, {"info": {"end": "bmV4dA"}})) == fields_of(its_next)


def record(n):
    return {"id": n, "slug": f"hat-{n}x", "t": f"Hat {n}", "was": 9900, "now": {"cents": 1000 + n}}


def card(n):
    return Card(f"{SHOP}p/hat-{n}x/{n}", f"Hat {n}", Decimal(1000 + n) / 100, currency="EUR")


def as_json(numbers):
    found = {"totalCount": 57, "edges": [{"node": record(n)} for n in numbers]}
    return json.dumps({"data": {"facets": [{"count": 3}], "products": found}})


def as_state(numbers):
    return f"<p>Loading<script>window.__STATE__ = {as_json(numbers)}; start()</script>"


def as_fragment(numbers):
    cards = (f'<li><h3><a href="{x.url}">{x.name}</a></h3>€{x.price}' for x in map(card, numbers))
    return json.dumps({"html": "".join(cards), "total": 57})


@pytest.mark.parametrize("reply", [as_json, as_state, as_fragment])
def test_the_cards_of_one_reply_teach_how_to_read_another(reply):
    recipe = recipe_for(reply([1, 2, 3, 4]), list(map(card, [1, 2, 3, 4])), SHOP)
    sheet = recipe.read(reply([31, 45, 50]), SHOP)
    assert [each[:5] for each in sheet.cards] == [card(n)[:5] for n in (31, 45, 50)]
    assert [number.value for number in sheet.numbers] == [57]
    assert recipe.read('{"errors": ["Too many requests"]}', SHOP) is None
    assert recipe_for(reply([7, 8, 9]), list(map(card, [1, 2, 3])), SHOP) is None


@pytest.mark.parametrize(
    ("sent", "harmless"),
    [
        (post({"query": "query Search { products { id } }"}, "graphql"), True),
        (post({"filter": "category:Baskets"}, "indexes/cart-wheels/query"), True),
        (Request("POST", SHOP + "ajax.php", "action=draw_products&password=", FORM), True),
        (post({"query": "mutation { addItem }"}, "graphql"), False),
        (post({"id": 4}, "cart/add.js"), False),
        (post({"id": 4}, "api/v2/basket/items"), False),
        (post({"email": "a@example.org"}), False),
        (post({"name": "view"}, "1/events"), False),
        (Request("POST", SHOP + "ajax.php", "action=shop_add_to_cart&id=4", FORM), False),
        (Request("DELETE", SHOP + "search"), False),
        (get("?add-to-cart=4"), False),
    ],
)
def test_only_what_asks_for_results_is_sent(sent, harmless):
    assert is_harmless(sent) == harmless


def test_keys_are_withheld_wherever_they_stand_and_only_this_run_can_restore_them():
    secrets, key, token = Secrets(), "k3y/9f+77==", "eyJhbGci0iJI9"
    sent = post(
        {"apiKeys": ["shop-1618033988"], "key": "manufacturer"}, f"?api-key={quote(key, safe='')}"
    )
    secrets.note(sent, {"authorization": f"Bearer {token}"})
    text = f"{sent.url} {sent.body} {key} {token}"
    withheld = secrets.withheld(text)
    assert not any(part in withheld for part in ("k3y", "1618033988", token))
    assert "manufacturer" in withheld
    assert (secrets.restored(withheld), Secrets().restored(withheld)) == (text, None)


@pytest.mark.parametrize(
    ("body", "signs"),
    [
        ('<div id="facets"></div><div id="hits">Loading</div>', Signs(True, True, True)),
        ("<label><input type=checkbox> Red</label>" * 3, Signs(True, filters=True)),
        ("<button aria-expanded=false>Colour</button>" * 3, Signs(True, filters=True)),
        (r'<script>add("{\"hasNextPage\":true}")</script>', Signs(True, endless=True)),
        ('<script>state = {"filters":[], "facets":[{}]}</script>', Signs(True, filters=True)),
        ("<button>Show filters</button>", Signs(True, filters=True)),
        ('<header><div id="search-results"></div></header><p class="filters">', Signs(True)),
        ('<ul class="filters"><li><a href="?c=red">Red</a></ul>', Signs(True)),
        ('<a href="#/hats">Hats</a><a href="#/caps">Caps</a>', Signs(True, routes=True)),
    ],
)
def test_signs_that_a_script_has_more_to_show(body, signs):
    assert signs_of(f'<body>{body}<script src="a.js"></script>') == signs
    assert signs_of(f"<body>{body.replace('script', 'p')}") == Signs()
