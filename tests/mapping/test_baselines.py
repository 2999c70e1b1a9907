"""The link-paths paper's worked examples, and its method end to end."""

import pytest

from linkcrawl.analysis.graph.site import SiteGraph, link_paths
from linkcrawl.analysis.mapping.paper.alignment import search, word_distance
from linkcrawl.analysis.mapping.paper.bags import bag_of_anchors, rank_bags
from tests.support.mapping import matches, rows_of, site_of, table_of, whole


def page(*links):
    return "".join(f'<p><a href="{url}">{text}</a>' for text, url in links)


ROTH, HAN, ADVE = (f"http://{name}.example/" for name in ("danr", "hanj", "vadve"))
FIGURE_2 = {
    "/": page(("People", "/people"), ("Research", "/research")),
    "/people": page(("Faculty", "/faculty")),
    "/research": page(("Data Mining", "/data")),
    "/faculty": page(("Dan Roth", "/roth"), ("Jiawei Han", "/han"), ("Vikram Adve", "/adve")),
    "/data": page(("Dan Roth", "/roth"), ("Jiawei Han", "/han")),
    "/roth": page(("Personal Site", ROTH)),
    "/han": page(("Personal Site", HAN)),
    "/adve": page(("Personal Site", ADVE)),
}
RECORDS = table_of("Luigi Delle Site", "Dan Andresen", "Roth, Dan", "Jiawei Han", "Vikram S. Adve")


@pytest.mark.parametrize("loopless", [True, False])
def test_the_three_ranked_bags_of_figure_2(tmp_path, loopless):
    reader = site_of(tmp_path, FIGURE_2)
    nodes = reader.graph().nodes([ROTH, HAN, ADVE])
    paths = link_paths(reader, list(nodes.values()), 2, loopless=loopless)
    bags = {url: bag_of_anchors(anchors for _, anchors in paths[n]) for url, n in nodes.items()}
    shared = [("Research", 1 / 2), ("Data Mining", 1 / 2), ("Personal Site", 2 / 5)]
    general = [("People", 1 / 3), ("Faculty", 1 / 3)]
    assert rank_bags(bags) == {
        ROTH: [("Dan Roth", 1), *shared, *general],
        HAN: [("Jiawei Han", 1), *shared, *general],
        ADVE: [("Vikram Adve", 1), *general, ("Personal Site", 1 / 5)],
    }


@pytest.mark.parametrize(
    ("anchor", "name", "distance"),
    [
        ("Personal Site", "Luigi Delle Site", 11 / 16),
        ("Roth Dan", "Dan Andresen", 8 / 12),
        ("Roth Dan", "Dan Roth", 0 / 8),
        ("Dan", "Jordan Lee", 1),
        ("…", "Dan Roth", 1),
    ],
)
def test_word_distances(anchor, name, distance):
    assert word_distance(anchor, name) == distance


def test_the_first_perfect_match_ends_the_search():
    retrieved = {"a": [(0.7, 1)], "b": [(0.6, 2), (0.0, 3)], "c": [(0.0, 0)]}
    assert [found.record for found in search("abc", retrieved.__getitem__)] == [3, 0, 2, 1]


def test_lambda_runs_from_strict_to_approximate(tmp_path):
    reader, sites = site_of(tmp_path, FIGURE_2), [ROTH, HAN, ADVE]
    exact = {ROTH: "Roth, Dan", HAN: "Jiawei Han"}
    assert matches(reader, RECORDS, sites, method="paper", max_distance=0) == exact
    assert matches(reader, RECORDS, sites, method="paper") == exact | {ADVE: "Vikram S. Adve"}
    strict = rows_of(reader, RECORDS, sites, method="paper", max_distance=0)[ADVE]
    assert (strict.status, strict.confidence) == ("none", round(12 / 13, 3))


def test_adjacent_anchors_see_only_the_last_link(tmp_path):
    reader = site_of(tmp_path, FIGURE_2)
    assert matches(reader, RECORDS, [ROTH], method="adjacent") == {ROTH: "Luigi Delle Site"}
    assert matches(reader, RECORDS, method="adjacent", max_distance=0) == {
        "/roth": "Roth, Dan",
        "/han": "Jiawei Han",
    }


def test_the_default_method_maps_figure_2_unaided(tmp_path):
    rows = rows_of(site_of(tmp_path, FIGURE_2), RECORDS)
    assert {url: (row.record, row.profile) for url, row in rows.items()} == {
        ROTH: ("Roth, Dan", whole("/roth")),
        HAN: ("Jiawei Han", whole("/han")),
        ADVE: ("Vikram S. Adve", whole("/adve")),
    }


def test_of_parallel_links_a_path_takes_the_first_with_text(tmp_path):
    reader = site_of(tmp_path, {"/": page(("<img>", "/a"), ("First", "/a/"), ("Second", "/a"))})
    start, target = (reader.graph().nodes([whole(p)])[whole(p)] for p in ("/", "/a"))
    assert SiteGraph.of(reader).anchors_along([(start, target)]) == [["First"]]
