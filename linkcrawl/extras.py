"""The optional parts of the installation, and what to say when one is missing."""

from __future__ import annotations

from importlib.util import find_spec

from linkcrawl.pipelines.errors import InputError

# The extra of pyproject.toml that brings each optional module.
_EXTRAS = {
    "apscheduler": "scrapyd",
    "cronsim": "scrapyd",
    "dask": "dask",
    "distributed": "dask",
    "playwright": "browser",
    "psycopg": "postgres",
    "redis": "redis",
    "scrapy_playwright": "browser",
    "scrapy_redis": "redis",
    "scrapyd": "scrapyd",
    "scrapyd_client": "scrapyd",
    "scrapyduler": "scrapyd",
    "zipcodes": "zip",
}


def advice(module: str) -> str | None:
    """How to install an optional module, or None if it is not one of ours."""
    package = module.partition(".")[0]
    if package not in _EXTRAS:
        return None
    return (
        f"This needs {package}, which is not installed. "
        f"In linkcrawl's source folder, run: pip install '.[{_EXTRAS[package]}]'"
    )


def require(module: str) -> None:
    """Stop before any work is done if an optional top-level module is missing."""
    if find_spec(module) is None:
        raise InputError(advice(module) or f"This needs {module}, which is not installed.")
