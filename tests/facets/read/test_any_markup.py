"""Seeded pages: shapes in any company are read as they are alone, and no markup breaks reading."""

import random

import pytest

from tests.facets.read.test_titles import SHAPES
from tests.support.listings import HOST, ITEMS, filters_of, listing, panel, read

FILTERS = {"Tint": "Rust,Sage", "Cloth": "Felt,Straw", "Maker": "Ash,Elm", "Fit": "Slim,Wide"}


def random_panel(draw):
    sections = []
    for number, (title, values) in enumerate(FILTERS.items()):
        first, second = values.split(",")
        markup = draw.choice(list(SHAPES.values())).replace("Colour", title)
        markup = markup.replace("Red", first).replace("Blue", second).replace("?c=", f"?c{number}=")
        for name in ("c", "t", "open"):
            markup = markup.replace(f'"{name}"', f'"{name}{number}"')
            markup = markup.replace(f"'{name}'", f"'{name}{number}'")
        depth = draw.randrange(3)
        sections.append(f"<section>{'<div>' * depth}{markup}{'</div>' * depth}</section>")
    draw.shuffle(sections)
    return panel("".join(sections))


@pytest.mark.parametrize("seed", range(40))
def test_filters_of_any_shapes_stand_together(seed):
    html = random_panel(random.Random(seed))
    assert filters_of(html) == FILTERS
    assert read(html)["items"] == ITEMS


@pytest.mark.parametrize("seed", range(40))
def test_a_page_with_tags_lost_and_moved_gives_only_its_own_links(seed):
    draw = random.Random(seed)
    tags = random_panel(draw).split("<")
    for _ in range(20):
        tag = tags.pop(draw.randrange(len(tags)))
        if draw.random() < 0.7:
            tags.insert(draw.randrange(len(tags)), tag)
    page = read("<".join(tags))
    assert all(url.startswith(HOST) for url in page["items"])
    assert len(set(page["items"])) == len(page["items"])
    assert all(entry["attribute"] and entry["value"] for entry in page["filters"])


def test_a_very_deep_page_is_read():
    assert read(listing("<div><a href='/x'>x</a>" * 1500 + "</div>" * 1500))["items"] == ITEMS
