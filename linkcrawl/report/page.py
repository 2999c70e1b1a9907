"""Packing the data, the styles and the scripts into one page."""

from __future__ import annotations

import base64
import hashlib
from importlib.resources import files
from typing import Any

import jinja2

_STYLES = ("base.css", "views.css")
_SCRIPTS = (
    "dom.js",
    "address.js",
    "controls.js",
    "csv.js",
    "charts.js",
    "catalogue-index.js",
    "items.js",
    "catalogue.js",
    "coverage.js",
    "decisions.js",
    "review.js",
    "evidence.js",
    "matches.js",
    "records.js",
    "places.js",
    "changes.js",
    "summaries.js",
    "main.js",
)


def render_page(crawls: list[dict[str, Any]]) -> str:
    """The page's security policy lets it run its own script alone, and request only pictures."""
    style = "\n".join(map(_asset, _STYLES))
    script = "\n".join(['"use strict";', *map(_asset, _SCRIPTS)])
    environment = jinja2.Environment(autoescape=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment.from_string(_asset("page.html")).render(
        title=f"{crawls[0]['title']} · linkcrawl report",
        data=crawls,
        style=style,
        script=script,
        style_hash=_policy_hash(style),
        script_hash=_policy_hash(script),
    )


def _asset(name: str) -> str:
    return files("linkcrawl.report").joinpath("assets", name).read_text("utf-8")


def _policy_hash(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
