"""How long a report of 100,000 items keeps its reader waiting, in Chromium and in Firefox.

These are times on the clock, each the best of a few tries, so run it on an idle machine.
"""

from __future__ import annotations

from pathlib import Path

from benchmarks.measuring import Figure
from tests.support.browsers import BROWSERS, Tab, open_browser
from tests.support.reports import large_report

_ITEMS, _TRIES = 100_000, 3
_SHOWN = """async () => {
    while (!document.querySelector(".item")) await new Promise(requestAnimationFrame);
    return performance.now();
}"""
# Until the frame after the one that draws the result.
_TIMED = """async (selector, text) => {
    const [node, started] = [document.querySelector(selector), performance.now()];
    text ? Object.assign(node, {value: text}).dispatchEvent(new Event("input")) : node.click();
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - started;
}"""
_ACTIONS = {
    "search": (".search", "al"),
    "filter": (".facet label input", ""),
    "sort": (".sorting .price", ""),
}


def run_large(workdir: Path) -> list[Figure]:
    report = large_report(workdir, _ITEMS)
    work = f"{_ITEMS:,} items of 13 values each, {report.stat().st_size / 1e6:.0f} MB"
    figures = []
    for name in BROWSERS:
        (workdir / name).mkdir()
        with open_browser(name, workdir / name) as browser:
            tab = browser.new_tab()
            tab.resize(1280, 720)
            tries = [_milliseconds(tab, report) for _ in range(_TRIES)]
        for step in tries[0]:
            best = min(each[step] for each in tries) / 1000
            figures.append(Figure(f"report_{step}_{name}", best, "s", work))
    return figures


def _milliseconds(tab: Tab, report: Path) -> dict[str, float]:
    times = {}
    for step, action in _ACTIONS.items():
        tab.open(report.as_uri())
        times["open"] = tab.run(_SHOWN)
        times[step] = tab.run(_TIMED, *action)
    return times
