"""The schedule file: a TOML table for each crawl. A mistake in it is found when Scrapyd starts."""

from __future__ import annotations

import json
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final

from linkcrawl.crawling.arguments import options_from_arguments
from linkcrawl.pipelines.errors import InputError
from linkcrawl.scheduling.analyses import ANALYSIS_SETTING, parse_analyses
from linkcrawl.scheduling.cron import CronTrigger

_TYPES: Final[dict[str, tuple[type, ...]]] = {
    "url": (str, list),
    "spider": (str,),
    "cron": (str,),
    "every_seconds": (int,),
    "arguments": (dict,),
    "settings": (dict,),
    "analysis": (str, list),
}
_NAME = re.compile(r"[\w-]{1,60}", re.ASCII)


@dataclass(frozen=True)
class Schedule:
    name: str
    spider: str
    cron: str | None
    every_seconds: int | None
    arguments: dict[str, str]  # as `scrapy crawl` takes them with -a
    settings: dict[str, str]  # and with -s


def read_schedules(path: Path) -> list[Schedule]:
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read the schedules in {path}: {error.strerror}.") from None
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None
    schedules = []
    for name, table in tables.items():
        try:
            schedules.append(_schedule(name, table))
        except InputError as error:
            raise InputError(f"{path}, [{name}]: {error}") from None
    return schedules


def _schedule(name: str, table: Any) -> Schedule:
    _check_shape(name, table)
    _check_time(table.get("cron"), table.get("every_seconds"))
    given = {**table.get("arguments", {}), "url": table["url"]}
    arguments = {key: _text(value) for key, value in given.items()}
    arguments.setdefault("refresh", "true")
    if options_from_arguments(table["spider"], arguments).max_pages:
        # Otherwise each run would resume the last, which is at its limit already.
        arguments.setdefault("fresh", "true")
    settings = {key: _text(value, ",") for key, value in table.get("settings", {}).items()}
    if analysis := _text(table.get("analysis", "")):
        parse_analyses(analysis)
        settings[ANALYSIS_SETTING] = analysis
    return Schedule(
        name, table["spider"], table.get("cron"), table.get("every_seconds"), arguments, settings
    )


def _check_shape(name: str, table: Any) -> None:
    if not isinstance(table, dict) or not _NAME.fullmatch(name):
        raise InputError("Start each schedule with its [name], of letters, digits, - and _.")
    for key, value in table.items():
        if key not in _TYPES:
            raise InputError(f"There is no key {key!r}. There are: {', '.join(_TYPES)}.")
        if not isinstance(value, _TYPES[key]):
            raise InputError(f"The value of {key} cannot be {value!r}.")
    for key in ("url", "spider"):
        if key not in table:
            raise InputError(f"It needs a {key}.")


def _check_time(cron: str | None, every_seconds: int | None) -> None:
    if (cron is None) == (every_seconds is None):
        raise InputError("It needs either cron or every_seconds.")
    if every_seconds is not None and every_seconds < 1:
        raise InputError("every_seconds must be 1 or more.")
    if cron is not None:
        CronTrigger(cron)


def _text(value: Any, separator: str = "\n") -> str:
    if isinstance(value, dict):
        return json.dumps(value, default=str)
    return separator.join(map(str, value)) if isinstance(value, list) else str(value)
