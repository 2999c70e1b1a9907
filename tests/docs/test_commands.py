"""Every shell command of the manual is run here, page by page in order, or is accounted for."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.commands import run
from tests.support.manual import PAGES, ROOT, blocks, shell_lines

# Commands that need a setting of their own, and the test that gives it.
RUN_ELSEWHERE = {
    r"linkcrawl demo|make demo|linkcrawl evaluate .*linkcrawl-demo/": "cli/test_demo.py",
    r"scrapyd$|cd deploy|export SCRAPYD_|curl .*/schedule.json": "deployment/test_scrapyd.py",
    r"linkcrawl .*--dask tcp://": "deployment/test_same_results.py",
    r"pip install '?\.": "deployment/test_installed.py",
}
RUN_WHOLE_ELSEWHERE = {"docs/extending.md": "deployment/test_installed.py"}
# These are the tests themselves, take minutes, or need a network or a Docker engine. Targets of
# make and options of benchmarks are checked to exist, and test_compose.py runs what Compose would.
NOT_RUN = r"make |docker compose |pip install |playwright install |uv run |python -m benchmarks"
NEEDS_SERVICES = r"--render|--dask|wget |postgresql://"


def own_lines(text):
    left_out = "|".join([*RUN_ELSEWHERE, NOT_RUN])
    return [line for line in shell_lines(text) if not re.match(left_out, line)]


def walkthroughs():
    for page in sorted({*PAGES} - {*RUN_WHOLE_ELSEWHERE}):
        if script := "\n".join(own_lines((ROOT / page).read_text())):
            needs_services = re.search(NEEDS_SERVICES, script)
            yield pytest.param(page, marks=[pytest.mark.services] if needs_services else [])


@pytest.mark.parametrize("page", list(walkthroughs()))
def test_the_commands_run(on_practice_sites, page, request, monkeypatch):
    text = on_practice_sites(page)
    for table in blocks(text, "csv"):
        Path("decisions.csv" if "decision" in table else "sites.csv").write_text(table)
    for line in own_lines(text):
        assert set(re.findall(r"https?://([^/:]+)", line)) <= {"127.0.0.1"}
        if exported := re.fullmatch(r"export (\w+)=(postgres|redis)\S+", line):
            monkeypatch.setenv(exported[1], request.getfixturevalue(f"{exported[2]}_url"))
        elif line.startswith("linkcrawl ") and not re.search(r" [|>&]+ |\$", line):
            run_linkcrawl(shlex.split(line)[1:])
        else:
            run_in_a_shell(line)


def run_linkcrawl(arguments):
    run(*arguments)
    for flag in {"-o", "--joined", "--save-warc"}.intersection(arguments):
        assert Path(arguments[arguments.index(flag) + 1]).stat().st_size > 100, arguments


def run_in_a_shell(line):
    """As in the checkout, with its environment active."""
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "SCRAPY_SETTINGS_MODULE": "linkcrawl.settings",
    }
    quick = f"{line} -a delay=0" if line.startswith("scrapy crawl") else line
    done = subprocess.run(["sh", "-ec", quick], capture_output=True, text=True, env=environment)
    # wget reports any 404, such as that of robots.txt, with status 8.
    assert done.returncode in ((0, 8) if line.startswith("wget") else (0,)), done.stderr


def test_the_tests_that_run_the_others_exist():
    for test in (*RUN_ELSEWHERE.values(), *RUN_WHOLE_ELSEWHERE.values()):
        assert (ROOT / "tests" / test).is_file()


def benchmark_calls():
    lines = (line for page in PAGES for line in shell_lines((ROOT / page).read_text()))
    return [line.split()[2:] for line in lines if line.startswith("python -m benchmarks")]


@pytest.mark.parametrize("module", sorted({module for module, *_ in benchmark_calls()}))
def test_the_benchmarks_start_and_have_their_options(module):
    usage = subprocess.check_output([sys.executable, "-m", module, "--help"], cwd=ROOT, text=True)
    words = {word for each, *arguments in benchmark_calls() if each == module for word in arguments}
    assert {word for word in words if word.startswith("--")} <= set(re.findall(r"--[\w-]+", usage))
