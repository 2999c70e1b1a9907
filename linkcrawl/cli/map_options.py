"""The flags that say how pages are matched."""

from __future__ import annotations

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from linkcrawl.analysis.mapping.options import METHODS, NAME_KINDS, PATH_KINDS, MapOptions
from linkcrawl.cli.options import INPUT_FILE
from linkcrawl.pipelines.errors import InputError

_DEFAULTS = MapOptions()
_SHARE = click.FloatRange(0, 1)
# By the field of `MapOptions` that each sets.
_FLAGS: dict[str, tuple[str, dict[str, Any]]] = {
    "kind": (
        "--kind",
        {"type": click.Choice(NAME_KINDS), "help": "How to compare names. auto asks the data."},
    ),
    "min_confidence": (
        "--min-confidence",
        {"type": _SHARE, "metavar": "P", "help": "Match only when at least this sure."},
    ),
    "many": ("--many", {"is_flag": True, "help": "Let several pages share a record."}),
    "on_site": ("--on-site", {"is_flag": True, "help": "Match no page on another site."}),
    "destination_pattern": (
        "--destination-pattern",
        {"metavar": "REGEX", "help": "Map the pages whose URL matches."},
    ),
    "method": (
        "--method",
        {"type": click.Choice(METHODS), "help": "paper and adjacent are the published baselines."},
    ),
    "k": ("-k", {"metavar": "K", "help": "How many link paths to each page are read."}),
    "paths": ("--paths", {"type": click.Choice(PATH_KINDS), "help": "The kind of link path."}),
    "max_distance": (
        "--lambda",
        {"type": _SHARE, "metavar": "L", "help": "For the baselines: 0 is strict, 1 the closest."},
    ),
}
_FILE_OPTIONS = (
    click.option(
        "--destinations",
        type=INPUT_FILE,
        help="The pages to map: one URL a line, or a table with a url column. "
        "Default: they are found unaided.",
    ),
    click.option(
        "--decisions",
        type=INPUT_FILE,
        help="Your accepted and rejected matches, as the report downloads them. "
        "The weights are fitted to them.",
    ),
)


def map_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the flags to a command, which receives them as `options`, a `MapOptions`."""

    @functools.wraps(command)
    def gather(destinations: Path | None, decisions: Path | None, **parameters: Any) -> Any:
        from linkcrawl.analysis.mapping.records import read_decisions, read_destinations

        values = {name: parameters.pop(name) for name in _FLAGS}
        if (
            values["method"] == _DEFAULTS.method
            and values["max_distance"] != _DEFAULTS.max_distance
        ):
            raise InputError(
                "--lambda is for --method paper and adjacent. For the default method, "
                "--min-confidence trades recall for precision."
            )
        if destinations:
            values["destinations"] = read_destinations(destinations)
        if decisions:
            values |= read_decisions(decisions)._asdict()
        return command(options=MapOptions(**values), **parameters)

    for name, (flag, details) in reversed(_FLAGS.items()):
        default = getattr(_DEFAULTS, name)
        click.option(flag, name, default=default, show_default=bool(default), **details)(gather)
    for option in reversed(_FILE_OPTIONS):
        option(gather)
    return gather
