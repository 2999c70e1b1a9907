"""A misread shop is put right by its profile, as the manual shows."""

import re
import tomllib
from pathlib import Path
from urllib.parse import urlencode

import pytest

import linkcrawl
from linkcrawl.demo.server import serve
from tests.facets.teas import TEAS, Teas, values_in
from tests.support.commands import rows_of, run

MANUAL = Path(__file__).parents[2] / "docs/attributes.md"
QUICK = ("--delay", 0, "--skip-item-pages", "--render", "none", "--strict")


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Misread(Teas):
    """Its pager is an icon with a token of its own, and a script hides one filter."""

    def other(self, path):
        if not path.startswith("/t/"):
            return super().other(path)
        query = bytes.fromhex(path.removeprefix("/t/")).decode()
        return self.listing(dict(pair.split("=") for pair in query.split("&")))

    def __call__(self, request):
        if "page" in dict(request.parameters):
            return self.other("/nowhere")
        return super().__call__(request)

    def pager(self, asked, number):
        token = urlencode({**asked, "page": number}).encode().hex()
        return f'<a class=onward href="/t/{token}"><i></i></a>'

    def results(self, asked):
        return [tea for tea in super().results(asked) if "today" not in asked or tea % 2]

    def panel(self, asked):
        links = f'<a href="/teas?{urlencode({**asked, "today": "yes"})}">Today</a>'
        return f"{super().panel(asked)}<h2>Delivery</h2><p>{links}</p>"

    def control(self, asked, name, value):
        if name == "Leaf":
            return super().control(asked, name, value)
        return f"<label><input type=checkbox onchange='go({len(value)})'>{value} (9)</label>"


def edited(exported, lines):
    """The exported file, with each of the manual's lines put under its section's heading."""
    for section in lines.strip().split("\n\n"):
        heading = section.partition("\n")[0]
        has_it = f"\n{heading}\n" in exported
        exported = exported.replace(heading, section, 1) if has_it else f"{exported}{section}\n"
    return exported


def saved_values():
    with linkcrawl.Store() as store:
        return values_in(store.saved_attributes().rows)


def test_the_manuals_profile_puts_a_misread_shop_right():
    lines = re.search(r"```toml\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    with serve(shop := Misread()) as base:
        run("attributes", base, *QUICK, exit_code=3)
        assert {attribute for _, attribute, _ in saved_values()} == {"Leaf", "Delivery"}
        run("export", "profile", "-o", "shop.toml")
        Path("shop.toml").write_text(edited(Path("shop.toml").read_text(), lines))
        run("attributes", base, *QUICK, "--profile", "shop.toml", "--fresh")
    renamed = {(tea, name.replace("Leaf", "Type"), value) for tea, name, value in shop.truth()}
    assert saved_values() == renamed
    assert tomllib.loads(run("export", "profile").stdout)["pager"] == {"next": "a.onward"}


class TwoLists(Teas):
    """Beside the results stands a longer, richer list of other teas, which changes too."""

    def total(self, teas):
        others = [tea for tea in TEAS if tea not in teas][:9] or TEAS[:9]
        return f"<section class=shelf>{''.join(map(self.card, others))}</section>"

    def cards(self, teas):
        return "".join(f'<p><a class=hit href="/tea/{tea}">Tea {tea}</a></p>' for tea in teas)


def test_the_list_of_results_can_be_stated():
    Path("shop.toml").write_text('[items]\nresults = "a.hit"\n')
    with serve(shop := TwoLists()) as base:
        run("attributes", base, *QUICK, "--profile", "shop.toml")
    assert saved_values() == shop.truth()


def test_an_unedited_profile_changes_nothing_and_a_name_needs_no_crawl():
    with serve(Teas()) as base:
        before = run("attributes", base, *QUICK).stdout
    run("export", "profile", "-o", "shop.toml")
    assert run("attributes", "--profile", "shop.toml").stdout == before
    Path("shop.toml").write_text('filters.rename = {leaf = "Type"}\nfilters.ignore = ["Origin"]')
    rows = rows_of(run("attributes", "--profile", "shop.toml").stdout)
    assert {row["attribute"] for row in rows if row["source"] != "static"} == {"Type"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"[pager\n", "It must be TOML"),
        (b"[paging]\n", "none of its sections"),
        (b'[pager]\nnxt = "a"', "has no key 'nxt'"),
        (b'[filters]\nignore = "Size"', "must be a list"),
        (b'[pager]\nnext = "a[["', "not a valid CSS selector"),
        (b'[items]\nurls = "(a"', "not a valid regular"),
        (b'[filters.add]\nLinen = "/linen"', 'write [filters.add."Linen"]'),
        ('[filters]\nignore = ["Größe"]'.encode("cp1252"), "is not UTF-8"),
    ],
)
def test_a_bad_profile_is_refused_before_any_request(text, message):
    Path("shop.toml").write_bytes(text)
    options = ("--profile", "shop.toml")
    assert message in run("attributes", "http://127.0.0.1:9/", *options, exit_code=2).stderr
    assert not Path("linkcrawl.db").exists()
