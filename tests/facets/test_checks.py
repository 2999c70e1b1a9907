"""Each observation is checked against what the site says, and repaired or reported."""

import random
from urllib.parse import urlencode

import pytest

from linkcrawl.demo.server import Response
from tests.facets.teas import CHOICES, PAGE_SIZE, TEAS, Teas, value_of, values_in
from tests.support.guided import analyse


class Uncounted:
    def total(self, teas):
        return ""


class PagerForgetsTheFilter(Teas):
    def pager(self, asked, number):
        return super().pager({}, number)


class PagerForgetsTheFilterUncounted(Uncounted, PagerForgetsTheFilter):
    pass


class PaidCards(Teas):
    badge = "<span>Sponsored</span>"

    def cards(self, teas):
        paid = random.Random(self.request.query).sample([tea for tea in TEAS if tea not in teas], 2)
        return "".join(self.card(tea, self.badge) for tea in paid) + super().cards(teas)


class PaidCardsInAnUnknownLanguage(PaidCards):
    badge = "<span>Kostuð færsla</span>"


class OnePageEmptyOnce(Teas):
    failures = 1

    def listing(self, asked):
        if asked == {"origin": "Uji", "page": "2"} and self.failures:
            self.failures -= 1
            return Response.html("")
        return super().listing(asked)


class OrderChangesUnlessSorted(Teas):
    """Ties are broken anew for each request, so pages overlap and leave teas out."""

    def __init__(self):
        self.dice = random.Random(5)

    def results(self, asked):
        teas = super().results(asked)
        return teas if "sort" in asked else self.dice.sample(teas, len(teas))

    def panel(self, asked):
        kept = {name: value for name, value in asked.items() if name != "sort"}
        links = (
            f'<a href="/teas?{urlencode({**kept, "sort": key})}">{key.title()}</a>'
            for key in ("name", "price")
        )
        return f"{super().panel(asked)}<h2>Sort by</h2><p>{' '.join(links)}</p>"


class AtMostFourPages(Teas):
    def pager(self, asked, number):
        return super().pager(asked, number) if number <= 4 else ""

    def on_page(self, teas, number):
        return super().on_page(teas, number) if number <= 4 else []


class FurnitureWords(Teas):
    def label(self, value):
        words = {
            "Green": "All Seasons Blend",
            "Black": "Open",
            "Assam": "Clear",
            "Uji": "All Spice",
        }
        return words.get(value, value)


class EscapedTwiceAndEchoed(Teas):
    def pager(self, asked, number):
        return super().pager(asked, number).replace("&page", "&amp;amp;page")


class ChosenValueSwitchesOff(Teas):
    def control(self, asked, name, value):
        if asked.get(name.lower()) != value:
            return super().control(asked, name, value)
        others = {key: each for key, each in asked.items() if key != name.lower()}
        return f'<a class=active href="/teas?{urlencode(others)}">{value}</a>'


class PastTheEndIsTheLastPage(Uncounted, Teas):
    def listing(self, asked):
        number = int(asked.pop("page", 1))
        teas = self.results(asked)
        shown = self.on_page(teas, min(number, -(-len(teas) // PAGE_SIZE)))
        content = f"<div class=grid>{self.cards(shown)}</div>{self.pager(asked, number + 1)}"
        return self.page(content, self.panel(asked))


class PastTheEndIsGone(PastTheEndIsTheLastPage):
    """Every page links to a next one. Some listings end on a full page, but not the first."""

    def results(self, asked):
        return [tea for tea in super().results(asked) if tea < 58]

    def listing(self, asked):
        before = (int(asked.get("page", 1)) - 1) * PAGE_SIZE
        return super().listing(asked) if before < len(self.results(asked)) else Response.not_found()


class ABoxOfFavourites(Teas):
    def total(self, teas):
        box = f"<section><h2>Staff love</h2><div class=row>{self.cards([3, 4, 5])}</div></section>"
        return box + super().total(teas)


class ACardForEachVariant(Teas):
    def card(self, tea):
        card = super().card(tea)
        sizes = ("small", "large") if tea % 5 == 0 else ("small",)
        return "".join(card.replace(f'/{tea}"', f'/{tea}?tin={size}"') for size in sizes)

    def total(self, teas):
        return super().total([*teas, *(tea for tea in teas if tea % 5 == 0)])


class OneTeaIsPinned(Teas):
    def cards(self, teas):
        return super().cards([7, *(tea for tea in teas if tea != 7)])


class AValueWithNoTeas(Teas):
    def panel(self, asked):
        return (
            super().panel(asked).replace("<ul>", f"<ul><li>{self.control(asked, 'Leaf', 'Red')}", 1)
        )


@pytest.mark.parametrize(
    "habit",
    [
        Teas,
        PagerForgetsTheFilter,
        PagerForgetsTheFilterUncounted,
        PaidCards,
        PaidCardsInAnUnknownLanguage,
        OnePageEmptyOnce,
        OrderChangesUnlessSorted,
        AtMostFourPages,
        FurnitureWords,
        EscapedTwiceAndEchoed,
        ChosenValueSwitchesOff,
        PastTheEndIsTheLastPage,
        PastTheEndIsGone,
        ABoxOfFavourites,
        ACardForEachVariant,
        OneTeaIsPinned,
        AValueWithNoTeas,
    ],
)
def test_a_habit_that_can_be_repaired_changes_nothing(tmp_path, habit):
    outcome, _ = analyse(tmp_path, shop := habit())
    assert values_in(outcome.rows) == shop.truth()
    assert outcome.summary["complete"], outcome.notes


class OneValueFails(Teas):
    failure = Response.html("Oops", 500)

    def listing(self, asked):
        return self.failure if asked.get("origin") == "Uji" else super().listing(asked)


class OneValueIsGone(OneValueFails):
    failure = Response.not_found()


class OneValueLeadsBack(OneValueFails):
    failure = Response.redirect("/teas", 302)


class OneValueGivesAnErrorPage(OneValueFails):
    failure = Teas().page("<h1>Hoppla</h1>")


class OneValueIsIgnored(Teas):
    """The link of one value lists every tea, although its count says otherwise."""

    def results(self, asked):
        return super().results({k: v for k, v in asked.items() if v != "Uji"})

    def control(self, asked, name, value):
        count = len(Teas.results(self, {**asked, name.lower(): value}))
        return f"{super().control(asked, name, value)} ({count})"


class OnlyTheFirstPage(Teas):
    def on_page(self, teas, number):
        return teas[:3]

    def pager(self, asked, number):
        return "<button onclick='turn()'>Load more</button>"


class OnlyTheFirstPageUncounted(Uncounted, OnlyTheFirstPage):
    pass


class LaterPagesIgnoreTheFilter(Teas):
    def listing(self, asked):
        return super().listing({"page": asked["page"]} if "page" in asked else asked)

    def on_page(self, teas, number):
        return super().on_page(teas, number)[:4]


class LaterPagesIgnoreTheFilterUncounted(Uncounted, Teas):
    def listing(self, asked):
        return super().listing({"page": asked["page"]} if "page" in asked else asked)


class OneFilterIsScripted(Teas):
    def control(self, asked, name, value):
        if name == "Leaf":
            return super().control(asked, name, value)
        return f"<label><input type=checkbox onchange='apply({len(value)})'>{value}</label>"


class UnknownStrangersInEveryListing(Teas):
    """Unmarked teas from other listings pad each filtered page."""

    def on_page(self, teas, number):
        others = [tea for tea in TEAS if tea not in teas]
        return [*super().on_page(teas, number), *others[number : number + 2]]


@pytest.mark.parametrize(
    ("habit", "said"),
    [
        (OneValueFails, '"Uji": HTTP 500'),
        (OneValueIsGone, '"Uji": HTTP 404'),
        (OneValueLeadsBack, '"Uji": it leads back'),
        (OneValueGivesAnErrorPage, '"Uji": its page shows no items'),
        (OneValueIsIgnored, '"Uji"'),
        (OnlyTheFirstPage, "Load more"),
        (OnlyTheFirstPageUncounted, "Load more"),
        (LaterPagesIgnoreTheFilter, "read only in part"),
        (LaterPagesIgnoreTheFilterUncounted, "Incomplete"),
        (OneFilterIsScripted, "of Origin were not read"),
        (UnknownStrangersInEveryListing, "where the site counts"),
    ],
)
def test_what_cannot_be_read_is_reported_and_nothing_false_is_said(tmp_path, habit, said):
    outcome, _ = analyse(tmp_path, shop := habit())
    assert values_in(outcome.rows) < shop.truth()
    assert not outcome.summary["complete"]
    assert outcome.notes[0].startswith("Incomplete: ")
    assert said in " ".join(outcome.notes)


class OneLastPageIsGoneUncounted(Uncounted, Teas):
    def listing(self, asked):
        is_gone = asked == {"origin": "Uji", "page": "3"}
        return Response.not_found() if is_gone else super().listing(asked)


def test_a_dead_link_after_a_full_page_is_a_missing_page_though_no_count_says_so(tmp_path):
    outcome, _ = analyse(tmp_path, shop := OneLastPageIsGoneUncounted())
    assert values_in(outcome.rows) == shop.truth()  # by reading it in parts
    assert not outcome.summary["complete"]
    assert '"Uji": page 3 is missing: HTTP 404' in outcome.notes[0]


def test_the_coverage_has_each_value_with_its_count_and_reason(tmp_path):
    outcome, _ = analyse(tmp_path, OneValueFails())
    coverage = {entry["value"]: entry for entry in outcome.summary["values"]}
    assert set(coverage) == {*CHOICES["Leaf"], *CHOICES["Origin"]}
    assert [coverage["Uji"][key] for key in ("found", "status", "reason")] == [
        0,
        "failed",
        "HTTP 500",
    ]
    green = sum(value_of(tea, "Leaf") == "Green" for tea in TEAS)
    assert [coverage["Green"][key] for key in ("expected", "found", "status")] == [
        green,
        green,
        "complete",
    ]


def test_a_value_with_no_count_is_unverified_but_the_result_is_complete(tmp_path):
    outcome, _ = analyse(tmp_path, PastTheEndIsTheLastPage())
    assert {entry["status"] for entry in outcome.summary["values"]} == {"unverified"}
    assert outcome.notes[0].endswith("The site shows no counts to check them against.")
