"""linkcrawl from a wheel: its compiled modules, and the page "Extending" in another project."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from linkcrawl.demo.department import Department
from linkcrawl.demo.server import serve
from linkcrawl.pipelines.store import Store
from tests.support.compose import copy_checkout
from tests.support.crawls import watched
from tests.support.proxies import Proxy

pytestmark = [pytest.mark.services, pytest.mark.xdist_group("one build of the wheel")]

MANUAL = Path(__file__).parents[2] / "docs/extending.md"


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stdout + done.stderr


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """The `bin` of an environment with our libraries, and a wheel that was built from the sdist."""
    folder = tmp_path_factory.mktemp("installed")
    copy_checkout(folder / "checkout")
    call(sys.executable, "-m", "build", "--no-isolation", "-o", folder, folder / "checkout")
    shutil.rmtree(folder / "checkout")
    venv.create(folder / "venv", symlinks=True)
    [wheel], [packages] = folder.glob("*.whl"), folder.glob("venv/lib/*/site-packages")
    python = folder / "venv/bin/python"
    call(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", wheel)
    # A folder named like this has its own .pth files ignored, and so the checkout's link too.
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    assert sorted(path.name for path in packages.iterdir() if "." not in path.name) == ["linkcrawl"]
    (python.parent / "scrapy").write_text(f'#!/bin/sh\nexec "{python}" -P -m scrapy "$@"')
    (python.parent / "scrapy").chmod(0o755)
    return python.parent


def test_the_compiled_modules_pass_the_tests_of_their_source(programs, tmp_path):
    python, tests = programs / "python", MANUAL.parents[1] / "tests"
    where = "from linkcrawl.extract import walker; assert walker.__file__.endswith('.so')"
    call(python, "-P", "-c", where)
    shutil.copytree(tests, tmp_path / "tests", ignore=shutil.ignore_patterns("__pycache__"))
    chosen = ["tests/extract", "tests/store/test_writer.py", "tests/facets/read"]
    shutil.copy(tests.parent / "pyproject.toml", tmp_path)
    call(python, "-m", "pytest", "-q", *chosen, cwd=tmp_path)


def test_without_a_compiler_the_wheel_holds_the_source_alone(tmp_path):
    copy_checkout(tmp_path)
    build = [sys.executable, "-P", "-m", "build", "--no-isolation", "--wheel", tmp_path]
    call(*build, env=os.environ | {"CC": "no-such-compiler"})
    [wheel] = tmp_path.glob("dist/*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert "linkcrawl/extract/walker.py" in names
    assert [name for name in names if name.endswith(".so")] == []


def test_the_manuals_examples_work_as_written(programs, tmp_path):
    department = Department(people=6, strangers=20)
    department.write_records(tmp_path / "people.csv")
    for name in "analysis.py", "pipelines.py":
        (tmp_path / name).write_text("raise SystemExit('A module of the user hid ours.')")
    environment = os.environ | {"PATH": f"{programs}:/usr/bin:/bin", "no_proxy": "", "NO_PROXY": ""}
    with serve(site := watched(department)) as base, serve(proxy := Proxy(site)) as proxy_base:
        text = MANUAL.read_text().replace("https://cs.example.edu", base)
        text = text.replace("http://proxy.example:3128", proxy_base)
        for language, block in re.findall(r"^```(\w+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
            if language == "python":
                with (tmp_path / block.split()[1]).open("a") as file:
                    file.write(block)
            else:
                quick = re.sub(r"crawl (staff|outline|site)", r"\g<0> -s DOWNLOAD_DELAY=0", block)
                call("sh", "-ec", quick, cwd=tmp_path, env=environment)

    rows = list(csv.DictReader((tmp_path / "map.csv").read_text().splitlines()))
    matched = {(row["url"], row["record_id"]) for row in rows if row["status"] == "matched"}
    assert matched == {(url, record) for url, record in department.truth(base).items() if record}
    with Store.open(tmp_path / "campus.db") as store:
        crawls = [(crawl.kind, crawl.state, crawl.start_urls) for crawl in store.crawls()]
    assert crawls == [(kind, "finished", (f"{base}/",)) for kind in ("import", "site")]
    assert (tmp_path / "outline.csv").read_text().startswith(f"page,heading\n{base}/,")
    pages = list(map(json.loads, (tmp_path / "pages.jsonl").read_text().splitlines()))
    assert {page["text"] for page in pages} == {""}
    assert len(proxy.paths) > len(pages) > 1
