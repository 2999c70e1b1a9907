"""What the scripts of static site generators share."""

from __future__ import annotations

import json
import shlex
from collections.abc import Mapping
from datetime import date
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from site_kit import HOST, Car, Run, call, cars

WRITERS = ("Ilse Varnholt", "Tobin Quill", "Mira Tolland")


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        """Log nothing."""


def half_the_cars() -> list[Car]:
    """Every second car: 203 of them, which keeps a build short."""
    return cars()[::2]


def posted(car: Car) -> date:
    """The day of a car's post: in its model year, in March or September."""
    return date(car.year, 3 if car.number % 3 else 9, 1 + car.number // 2 % 28)


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def install_npm(run: Run, packages: Mapping[str, str], **project: object) -> None:
    write(run.workdir / "package.json", json.dumps({**project, "dependencies": packages}))
    options = ["--no-audit", "--no-fund", "--ignore-scripts", "--prefer-offline"]
    call(["npm", "install", *options], cwd=run.workdir)


def serve_folder(run: Run, folder: Path, start_path: str = "/") -> None:
    _leave_restart_script(run, folder, start_path)
    handler = partial(_QuietHandler, directory=str(folder))
    with ThreadingHTTPServer((HOST, run.port), handler) as server:
        run.ready(start_path)
        server.serve_forever()


def _leave_restart_script(run: Run, folder: Path, start_path: str) -> None:
    """A built site needs no second build, so a replay starts it with this script."""
    server = ["python3", "-m", "http.server", "-b", HOST, "-d", str(folder), str(run.port)]
    ready = ["echo", "ready", run.base + start_path]
    write(run.workdir / "serve", f"#!/bin/sh\n{shlex.join(ready)}\nexec {shlex.join(server)}\n")
    (run.workdir / "serve").chmod(0o755)
