"""The Scrapy add-on, which adds linkcrawl's components to those that a project has."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Final

from scrapy.settings import BaseSettings
from scrapy.utils.python import global_object_name

from linkcrawl import settings as defaults
from linkcrawl.crawling.former_paths import update_former_paths

_HANDLER: Final = "linkcrawl.crawling.fetching.handler.GuardedDownloadHandler"
_PIPELINES: Final = {"linkcrawl.pipelines.storing.StorePipeline": 300}
_MIDDLEWARES: Final = {
    "linkcrawl.middlewares.proxy.AllProxyMiddleware": 740,
    # After the cache, and after any middleware of the user's that changes a request.
    "linkcrawl.middlewares.credentials.CredentialsMiddleware": 9_700,
    "linkcrawl.middlewares.guard.AddressGuardMiddleware": 9_800,
    "linkcrawl.middlewares.pacing.PacingMiddleware": 9_900,
}
# Each of ours takes the place of Scrapy's: where the user has moved it, or none if it is disabled.
_REPLACEMENTS: Final = {
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": (
        "linkcrawl.middlewares.robots.RobotsMiddleware",
        100,
    ),
    "scrapy.downloadermiddlewares.retry.RetryMiddleware": (
        "linkcrawl.middlewares.retry.BackoffRetryMiddleware",
        550,
    ),
}


class Addon:
    """Enable it with `ADDONS = {"linkcrawl.Addon": 900}`. What the user has set is kept."""

    def update_settings(self, settings: BaseSettings) -> None:
        update_former_paths(settings)
        own = {
            name: value for name, value in vars(defaults).items() if name.startswith("LINKCRAWL")
        }
        settings.setdict(own, "addon")
        add_components(settings, "ITEM_PIPELINES", _PIPELINES)
        add_components(settings, "DOWNLOADER_MIDDLEWARES", _MIDDLEWARES)
        _replace_scrapys_middlewares(settings)
        for scheme in "http", "https":  # Scrapy compares each entry's priority with its base's.
            settings["DOWNLOAD_HANDLERS"].setdefault(scheme, _HANDLER, "project")


def add_components(settings: BaseSettings, name: str, components: Mapping[str, int | None]) -> None:
    """Those that the setting does not name yet. Of equal numbers, ours come first."""
    given = settings.getdict(name)
    added = {path: order for path, order in components.items() if not _keys(given, path)}
    settings.set(name, added | given, settings.getpriority(name) or 0)


def _replace_scrapys_middlewares(settings: BaseSettings) -> None:
    name = "DOWNLOADER_MIDDLEWARES"
    for scrapys, (ours, order) in _REPLACEMENTS.items():
        given = settings.getdict(name)
        orders = [given.pop(key) for key in _keys(given, scrapys)]
        settings.set(name, given | {scrapys: None}, settings.getpriority(name) or 0)
        add_components(settings, name, {ours: orders[0] if orders else order})


def _keys(components: Mapping[Any, Any], path: str) -> list[Any]:
    """How a setting names a component: by its path, or by its class."""
    return [
        key for key in components if path == (global_object_name(key) if callable(key) else key)
    ]
