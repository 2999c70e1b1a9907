"""What the site scripts share. They run in their own environments, so this needs only Python 3.9.

    uv run benchmarks/sites/NAME.py --port N --truth truth.csv --workdir DIR

prints `ready <start URL>`, and serves on loopback until it is stopped.
"""

from __future__ import annotations

import argparse
import csv
import json
import secrets
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import distribution
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

HOST = "127.0.0.1"
_MAKE_SPELLINGS = {
    "capri": "mercury",
    "chevroelt": "chevrolet",
    "chevy": "chevrolet",
    "maxda": "mazda",
    "mercedes-benz": "mercedes",
    "toyouta": "toyota",
    "vokswagen": "volkswagen",
    "vw": "volkswagen",
}
_START_SECONDS = 600  # A busy machine can take minutes.


class Car(NamedTuple):
    number: int
    name: str
    make: str
    origin: str
    cylinders: int
    year: int
    pounds: int

    @property
    def years(self) -> str:
        if self.year <= 1973:
            return "1970 to 1973"
        return "1974 to 1977" if self.year <= 1977 else "1978 to 1982"


def cars() -> list[Car]:
    """The 406 cars of the package vega-datasets."""
    source = distribution("vega-datasets").locate_file("vega_datasets/_data/cars.json")
    found = []
    for number, car in enumerate(json.loads(Path(str(source)).read_text("utf-8")), start=1):
        word = car["Name"].split()[0]
        make = _MAKE_SPELLINGS.get(word, word).title()
        facts = car["Origin"], car["Cylinders"], int(car["Year"][:4]), car["Weight_in_lbs"]
        found.append(Car(number, car["Name"].title(), make, *facts))
    return found


class Run:
    """The command line of a site script. `workdir` is a folder of this site's own.

    It is emptied, unless the script can `reuse` it and an earlier run filled it for this port.
    """

    def __init__(self, description: str | None, *, reuse: bool = False) -> None:
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("--port", type=int, required=True)
        parser.add_argument("--truth", type=Path, required=True)
        parser.add_argument("--workdir", type=Path, required=True)
        args = parser.parse_args()
        self.port: int = args.port
        self.base = f"http://{HOST}:{self.port}"
        self.workdir: Path = args.workdir.resolve() / Path(sys.argv[0]).stem
        self._truth: Path = args.truth.resolve()
        self._filled = self.workdir / f"filled-for-{self.port}"
        self.is_filled = reuse and self._filled.exists() and self._truth.exists()
        if not self.is_filled:
            shutil.rmtree(self.workdir, ignore_errors=True)
            self.workdir.mkdir(parents=True)
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that child servers are stopped

    def write_truth(self, rows: Iterable[tuple[str, str, object]]) -> None:
        """Each row is an item's path, an attribute and a value."""
        with self._truth.open("w", newline="", encoding="utf-8") as file:
            out = csv.writer(file)
            out.writerow(["url", "attribute", "value"])
            out.writerows((self.base + path, name, value) for path, name, value in rows)

    def ready(self, start_path: str) -> None:
        self._filled.touch()
        print(f"ready {self.base}{start_path}", flush=True)

    def serve_wsgi(self, app: Any, start_path: str) -> None:
        import waitress

        server = waitress.create_server(app, host=HOST, port=self.port)
        self.ready(start_path)
        server.run()

    def serve_django(self, start_path: str) -> None:
        from django.contrib.staticfiles.handlers import StaticFilesHandler
        from django.core.wsgi import get_wsgi_application

        self.serve_wsgi(StaticFilesHandler(get_wsgi_application()), start_path)

    def serve_php(self, root: Path, start_path: str, *settings: str) -> None:
        options = [f"-d{s}" for s in ("opcache.enable_cli=1", "allow_url_fopen=0", *settings)]
        command = ["php", *options, "-q", "-S", f"{HOST}:{self.port}", "-t", str(root)]
        with running(command, (HOST, self.port)) as server:
            self.ready(start_path)
            server.wait()

    def add_empty_package(self, name: str) -> None:
        """Let a script define the models of a Django application itself."""
        sys.modules[name] = package = ModuleType(name)
        package.__path__ = [str(self.workdir)]

    def django_settings(self) -> dict[str, Any]:
        database = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(self.workdir / "site.db")}
        return {
            "SECRET_KEY": secrets.token_hex(),
            "ALLOWED_HOSTS": [HOST],
            "ROOT_URLCONF": "__main__",
            "SITE_ID": 1,
            "STATIC_URL": "/static/",
            "STATIC_ROOT": str(self.workdir / "static"),
            "MEDIA_URL": "/media/",
            "MEDIA_ROOT": str(self.workdir / "media"),
            "EMAIL_BACKEND": "django.core.mail.backends.dummy.EmailBackend",
            "DEFAULT_AUTO_FIELD": "django.db.models.AutoField",
            "DATABASES": {"default": database},
        }

    def unpack_debian(self, *packages: str) -> Path:
        """Unpack packages without installing them, and point their links into the new tree."""
        root = self.workdir / "root"
        with tempfile.TemporaryDirectory(dir=self.workdir) as scratch:
            call(["apt-get", "-qq", "download", *packages], cwd=scratch)
            for package in Path(scratch).glob("*.deb"):
                call(["dpkg-deb", "-x", str(package), str(root)])
        for link in [path for path in root.rglob("*") if path.is_symlink()]:
            target = link.readlink()
            if target.is_absolute():
                link.unlink()
                link.symlink_to(root / target.relative_to("/"))
        return root


def django_templates(*context_processors: str) -> list[dict[str, Any]]:
    usual = [
        "django.template.context_processors.request",
        "django.template.context_processors.i18n",
        "django.contrib.auth.context_processors.auth",
        "django.contrib.messages.context_processors.messages",
    ]
    options = {"context_processors": [*usual, *context_processors]}
    backend = "django.template.backends.django.DjangoTemplates"
    return [{"BACKEND": backend, "APP_DIRS": True, "OPTIONS": options}]


class NoMigrations:
    """A MIGRATION_MODULES value that turns migrations off for every application."""

    def __contains__(self, label: str) -> bool:
        return True

    def __getitem__(self, label: str) -> None:
        return None


def call(command: Sequence[str], **options: Any) -> None:
    """Run a command to its end. Standard output is kept for the `ready` line."""
    subprocess.run(command, check=True, stdout=sys.stderr, **options)


@contextmanager
def running(command: Sequence[str], address: tuple[str, int] | str) -> Iterator[Any]:
    """A server, once it accepts connections at a port or a Unix socket."""
    family = socket.AF_UNIX if isinstance(address, str) else socket.AF_INET
    with subprocess.Popen(command, stdout=sys.stderr) as server:
        try:
            deadline = time.monotonic() + _START_SECONDS
            while True:
                with socket.socket(family) as probe:
                    if probe.connect_ex(address) == 0:
                        break
                if server.poll() is not None or time.monotonic() > deadline:
                    sys.exit(f"{command[0]} did not start.")
                time.sleep(0.1)
            yield server
        finally:
            server.terminate()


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
