"""The schedule file."""

import re
from pathlib import Path

import pytest
from scrapy.settings import Settings

from linkcrawl.pipelines.errors import InputError
from linkcrawl.scheduling.schedules import Schedule, read_schedules

EXAMPLE = Path(__file__).parents[2] / "deploy" / "schedules.toml"
SHOP = '[shop]\nurl = "https://shop.example/"\nspider = "facets"\n'
NIGHTLY = f'{SHOP}cron = "0 2 * * *"\n'


def read(folder: Path, text: str) -> list[Schedule]:
    (folder / "schedules.toml").write_text(text)
    return read_schedules(folder / "schedules.toml")


def test_the_shipped_file_crawls_nothing_until_its_examples_are_uncommented(tmp_path: Path) -> None:
    assert read_schedules(EXAMPLE) == []
    examples = re.findall(r"^# (\[\w+\]|\w+ = .*)$", EXAMPLE.read_text(), re.MULTILINE)
    shop, department = read(tmp_path, "\n".join(examples))
    assert shop.arguments["item_text"] == "Add to basket"
    assert shop.settings["LINKCRAWL_ANALYSIS"].splitlines()[1] == "diff -o shop-changes.csv"
    assert (department.spider, department.cron) == ("site", "0 4 * * sun")


def test_a_crawl_with_a_page_limit_begins_afresh_each_time(tmp_path: Path) -> None:
    [shop] = read(tmp_path, NIGHTLY + "arguments = { max_pages = 9, skip_item_pages = true }")
    assert (shop.arguments["fresh"], shop.arguments["max_pages"]) == ("true", "9")


def test_a_schedule_refreshes_unless_it_says_not_to(tmp_path: Path) -> None:
    [usual], [whole] = (
        read(tmp_path, NIGHTLY + x) for x in ("", "arguments = { refresh = false }")
    )
    assert (usual.arguments["refresh"], whole.arguments["refresh"]) == ("true", "False")


def test_settings_are_spelled_as_scrapy_reads_them(tmp_path: Path) -> None:
    [shop] = read(tmp_path, NIGHTLY + 'settings = { CODES = [500, 503], HEADERS = { A = "b" } }')
    settings = Settings(dict(shop.settings))
    assert (settings.getlist("CODES"), settings.getdict("HEADERS")) == (["500", "503"], {"A": "b"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[shop", "not valid TOML"),
        ('url = "https://shop.example/"', r"Start each schedule with its \[name\]"),
        ('[shop]\ncron = "0 2 * * *"', r"\[shop\]: It needs a url"),
        (SHOP, "either cron or every_seconds"),
        (SHOP + "every_seconds = 0", "1 or more"),
        (SHOP + 'cron = "at night"', "no cron time"),
        (SHOP + 'cron = "0 2 31 feb *"', "no cron time"),
        (SHOP + "cron = 2", "cron cannot be 2"),
        (NIGHTLY + "depth = 2", "no key 'depth'"),
        (NIGHTLY + "arguments = { dleay = 1 }", "Did you mean 'delay'"),
        (NIGHTLY.replace("facets", "shop"), "must be facets or site"),
        (NIGHTLY + 'analysis = "rm -r results"', "must start with one of attributes"),
        (NIGHTLY + 'analysis = "attributes --wyde"', "--wyde"),
    ],
)
def test_a_mistake_is_named(tmp_path: Path, text: str, message: str) -> None:
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)
