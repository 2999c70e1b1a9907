import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from linkcrawl.cli import main


def test_the_demo_runs_both_jobs_and_prints_what_evaluate_measures(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(tmp_path)
    arguments = ["demo", "--store", "mine.db", "--no-browser"]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    folder = tmp_path / "linkcrawl-demo"
    assert (folder / "report.html").as_uri() in result.stderr
    assert (folder / "report.html").read_text().lower().startswith("<!doctype html>")
    assert [path.name for path in tmp_path.rglob("*.db")] == ["mine.db"]
    printed = re.findall(r"Precision ([\d.]+)%, recall ([\d.]+)%", result.stdout)
    jobs = {"shop": "attributes", "people": "map", "films": "map"}
    for (name, job), figures in zip(jobs.items(), printed, strict=True):
        files = [str(folder / f"{name}-truth.csv"), str(folder / f"{name}.csv")]
        scored = CliRunner().invoke(main, ["evaluate", job, *files]).stdout.splitlines()[1]
        measured = [100 * float(cell) for cell in scored.split(",")[:2]]
        assert list(map(float, figures)) == pytest.approx(measured, abs=0.06)
        assert min(measured) >= 90
    assert re.search(r"(\d+) of \1 rows got the right page", result.stdout)
    assert re.search(r"/product/[\w-]+/ +\d+\.\d\d +\w", result.stdout), "URL, price and colour"


def test_a_folder_that_cannot_be_made_is_explained(tmp_path: Path) -> None:
    (tmp_path / "file").touch()
    result = CliRunner().invoke(main, ["demo", "--folder", str(tmp_path / "file" / "demo")])
    assert result.exit_code == 2
    assert "Give another --folder" in result.stderr
