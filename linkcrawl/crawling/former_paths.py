"""Settings that name a component by the path that it had in version 0.1 keep working."""

from __future__ import annotations

from typing import Final

from scrapy.settings import BaseSettings, default_settings

COMPONENT_SETTINGS: Final = (
    "ADDONS",
    "DOWNLOADER_MIDDLEWARES",
    "EXTENSIONS",
    "ITEM_PIPELINES",
    "SPIDER_MIDDLEWARES",
)

_FORMER_DOWNLOADER = "linkcrawl.crawling.fetching.throttle.UnpacedDownloader"
_FORMER_HANDLER = "linkcrawl.crawling.fetching.handler.PoliteDownloadHandler"
# None is for one whose work another component has taken over.
_MOVED = {
    "pipelines.storing.StorePipeline": "linkcrawl.pipelines.storing.StorePipeline",
    "linkcrawl.crawling.fetching.throttle.HostThrottle": "scrapy.extensions.throttle.AutoThrottle",
    "linkcrawl.crawling.rendering.splash_adapter.AdaptedSplashMiddleware": None,
}


def update_former_paths(settings: BaseSettings) -> None:
    if settings["DOWNLOADER"] == _FORMER_DOWNLOADER:
        _replace(settings, "DOWNLOADER", default_settings.DOWNLOADER)
    for name in COMPONENT_SETTINGS:
        given = settings.getdict(name)
        moved = {_MOVED.get(path, path): order for path, order in given.items()}
        _replace(settings, name, {path: order for path, order in moved.items() if path})
    handlers = settings.getdict("DOWNLOAD_HANDLERS")
    if _FORMER_HANDLER in handlers.values():
        others = {scheme: path for scheme, path in handlers.items() if path != _FORMER_HANDLER}
        _replace(settings, "DOWNLOAD_HANDLERS", others)
        # That handler saw to headers, cookies and decompression, so its settings left these out.
        for name in "DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES":
            if not settings[f"{name}_BASE"]:
                scrapys = getattr(default_settings, f"{name}_BASE")
                _replace(settings, name, scrapys | settings.getdict(name))


def _replace(settings: BaseSettings, name: str, value: object) -> None:
    settings.set(name, value, settings.getpriority(name) or 0)
