"""The Scrapy settings of one crawl by linkcrawl's spiders."""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Final

from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from linkcrawl import extras
from linkcrawl import settings as defaults
from linkcrawl.addon import add_components
from linkcrawl.crawling.former_paths import COMPONENT_SETTINGS, update_former_paths
from linkcrawl.crawling.options import CrawlOptions
from linkcrawl.pipelines.errors import InputError

SPLASH_SLOT: Final = "splash"  # of Scrapy's downloader

# With throttling off, as many connections as a browser opens to one host, and two more.
_UNTHROTTLED_CONNECTIONS = 8
_RENDERED_AT_ONCE = 4  # Each open page takes the renderer some 100 MB.
_OLD_TLS = {
    "DOWNLOAD_TLS_MIN_VERSION": "TLSv1.0",
    "DOWNLOADER_CLIENT_TLS_CIPHERS": "DEFAULT:@SECLEVEL=0",
}
_RENDERERS = {
    "splash": "linkcrawl.crawling.rendering.splash.SplashRenderer",
    "browser": "linkcrawl.crawling.rendering.browser.BrowserRenderer",
}
_REFRESHER = {"linkcrawl.middlewares.refresh.RefreshMiddleware": 110}  # just after robots.txt
_PERFORMER = "linkcrawl.crawling.rendering.performer.Performer"
# In another project, that project has chosen these before any spider is made.
_OF_THE_PROCESS = (
    "ADDONS ASYNCIO_EVENT_LOOP BOT_NAME COMMANDS_MODULE LOG_LEVEL SPIDER_MODULES"
    " TWISTED_REACTOR_ENABLED"
).split()
_NUMBERS = (
    "AUTOTHROTTLE_MAX_DELAY AUTOTHROTTLE_START_DELAY AUTOTHROTTLE_TARGET_CONCURRENCY"
    " DOWNLOAD_DELAY DOWNLOAD_TIMEOUT LINKCRAWL_MAX_RETRY_AFTER LINKCRAWL_RENDER_QUIET"
    " LINKCRAWL_RENDER_TIMEOUT LINKCRAWL_WORKER_TIMEOUT LINKCRAWL_REFRESH_DAYS"
)
_WHOLE_NUMBERS = (
    "CONCURRENT_REQUESTS CONCURRENT_REQUESTS_PER_DOMAIN DEPTH_LIMIT DOWNLOAD_MAXSIZE"
    " URLLENGTH_LIMIT REDIRECT_MAX_TIMES RETRY_TIMES LINKCRAWL_TIMEOUT_RETRIES"
    " LINKCRAWL_RENDER_SCROLLS"
)
_SWITCHES = (
    "AUTOTHROTTLE_ENABLED COOKIES_ENABLED DOWNLOAD_VERIFY_CERTIFICATES HTTPCACHE_ENABLED"
    " HTTPPROXY_ENABLED LINKCRAWL_FEEDS RETRY_ENABLED ROBOTSTXT_OBEY"
)


def apply_defaults(settings: BaseSettings) -> None:
    """linkcrawl's politeness and limits, where the project sets none of its own."""
    for name, value in vars(defaults).items():
        if name.isupper() and name not in _OF_THE_PROCESS:
            settings.set(name, value, "addon")
    settings.set("SCHEDULER", "linkcrawl.crawling.scheduler.FrontierScheduler", "spider")


def apply_user_settings(given: Mapping[str, Any], settings: BaseSettings) -> None:
    """As from `-s`, where a dictionary or a list is written in JSON."""
    for name, value in given.items():
        if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
            with suppress(ValueError):
                value = json.loads(value)
        if isinstance(settings[name], BaseSettings) and not isinstance(value, Mapping | None):
            raise InputError(
                f"The setting {name} must be a dictionary in JSON, such as "
                f"""-s {name}='{{"name": 100}}'."""
            )
        settings.set(name, value, "cmdline")


def configure(settings: BaseSettings, options: CrawlOptions | None) -> None:
    """Add our components and what the options imply. A setting that the user gave wins."""
    if options is not None:
        settings.setdict(_implied_by(options), "spider")
    _check_values(settings)
    update_former_paths(settings)
    _check_components(settings)
    longest = max(settings.getfloat("AUTOTHROTTLE_MAX_DELAY"), settings.getfloat("DOWNLOAD_DELAY"))
    settings.set("AUTOTHROTTLE_MAX_DELAY", longest, "cmdline")
    add_components(settings, "ADDONS", {"linkcrawl.Addon": 900})
    add_components(settings, "EXTENSIONS", {"linkcrawl.scheduling.extension.Unattended": 500})
    if options is not None and options.refresh:
        add_components(settings, "DOWNLOADER_MIDDLEWARES", _REFRESHER)
    if options is not None and options.render in _RENDERERS:
        _add_renderer(settings, options.render)
    if options is not None and options.presses:
        add_components(settings, "DOWNLOADER_MIDDLEWARES", {_PERFORMER: 45})


def _add_renderer(settings: BaseSettings, renderer: str) -> None:
    if renderer == "browser":
        extras.require("scrapy_playwright")
    else:
        settings["DOWNLOAD_SLOTS"].setdefault(SPLASH_SLOT, {"delay": 0})
    add_components(settings, "DOWNLOADER_MIDDLEWARES", {_RENDERERS[renderer]: 50})


def _implied_by(options: CrawlOptions) -> dict[str, Any]:
    implied: dict[str, Any] = {}
    if options.delay is not None:
        implied.update(DOWNLOAD_DELAY=options.delay, AUTOTHROTTLE_START_DELAY=options.delay)
    if options.delay == 0:
        implied["AUTOTHROTTLE_ENABLED"] = False
        implied["CONCURRENT_REQUESTS_PER_DOMAIN"] = _UNTHROTTLED_CONNECTIONS
    if options.ignore_robots:
        implied["ROBOTSTXT_OBEY"] = False
    if options.insecure:
        implied.update(_OLD_TLS, DOWNLOAD_VERIFY_CERTIFICATES=False)
    if options.render in _RENDERERS:
        implied["CONCURRENT_REQUESTS"] = _RENDERED_AT_ONCE
    return implied


def _check_values(settings: BaseSettings) -> None:
    for names, read, expected in (
        (_NUMBERS, settings.getfloat, "a number, 0 or more"),
        (_WHOLE_NUMBERS, settings.getint, "a whole number, 0 or more"),
        (_SWITCHES, settings.getbool, "True or False"),
    ):
        for name in names.split():
            try:
                valid = read(name) >= 0
            except (TypeError, ValueError):
                valid = False
            if not valid:
                raise InputError(f"The setting {name} must be {expected}, not {settings[name]!r}.")


def _check_components(settings: BaseSettings) -> None:
    for name in COMPONENT_SETTINGS:
        for path, order in settings.getdict(name).items():
            if not isinstance(order, int | float | None):
                raise InputError(f"{name} must give {path} a number or null, not {order!r}.")
            if order is not None:
                _check_loads(name, path)
    for path in filter(None, settings.getdict("DOWNLOAD_HANDLERS").values()):
        _check_loads("DOWNLOAD_HANDLERS", path)


def _check_loads(setting: str, path: Any) -> None:
    try:
        load_object(path)
    except (ImportError, NameError, TypeError, ValueError) as error:
        raise InputError(f"{setting} names {path}, which cannot be loaded: {error}.") from None
