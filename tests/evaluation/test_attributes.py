from pathlib import Path

import pytest

from linkcrawl.analysis.evaluation.attributes import AttributeScore, Fact, read_facts, score
from linkcrawl.pipelines.errors import InputError


def facts(item: str, values: str, attribute: str = "Tag") -> list[Fact]:
    return [(f"http://shop.test/{item}", attribute, value) for value in values]


def test_the_paper_weighs_items_by_their_true_values() -> None:
    result = score(facts("1", "abc") + facts("2", "a"), facts("1", "ab") + facts("2", "axyz"))
    assert result == AttributeScore(3 / 6, 3 / 4, 1.0, 0.8125, 3 / 4)


def test_a_page_that_is_no_item_costs_only_the_precision_of_pairs() -> None:
    result = score(facts("1", "a") + facts("2", "a"), facts("1", "a") + facts("about", "a"))
    assert (result.precision, result.weighted_precision, result.recall) == (0.5, 1.0, 0.5)


def test_naming_is_judged_on_right_pairs_only() -> None:
    found = facts("1", "a") + facts("1", "bx", "Size")
    assert score(facts("1", "ab"), found).named == 0.5


def test_spellings_of_urls_names_and_values_are_folded() -> None:
    truth = [("http://shop.test/thé/", "Colours", "-Dark  Red"), *facts("1", "a", "Categories")]
    found = [
        ("https://SHOP.test/th%C3%A9/index.html", "Filter by colour:", "'-dark red"),
        *facts("1", "A", "Category"),
    ]
    assert set(score(truth, found)) == {1.0}


def test_nothing_found_scores_zero() -> None:
    assert set(score(facts("1", "a"), [])) == {0.0}


def test_reading_drops_static_rows_and_names_a_bad_url(tmp_path: Path) -> None:
    path = tmp_path / "found.csv"
    path.write_text(
        "url,attribute,value,source\nhttp://a.test/,A,1,both\nhttp://a.test/,B,2,static\n"
    )
    assert read_facts(path) == [("http://a.test/", "A", "1")]
    path.write_text("url,attribute,value\n/p/1,A,1\n")
    with pytest.raises(InputError, match=r"found\.csv.*'/p/1'"):
        read_facts(path)
