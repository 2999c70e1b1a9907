"""The services of docker-compose.yml, run natively with their own commands and health checks.

Only addresses and folders are changed: every host is loopback, and every port a free one.
"""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import yaml

from tests.support.services import free_port, program, running

CHECKOUT = Path(__file__).parents[2]
SECRETS = {
    "POSTGRES_PASSWORD": "postgres-secret",
    "REDIS_PASSWORD": "redis-secret",
    "SCRAPYD_PASSWORD": "scrapyd-secret",
}


def docker_compose(*arguments: str, **variables: str) -> subprocess.CompletedProcess[str]:
    """Run the real program, with every profile on and no .env file."""
    with tempfile.NamedTemporaryFile() as empty:
        command = [program("docker-compose"), "--env-file", empty.name]
        return subprocess.run(
            [*command, "--profile", "workers", "--profile", "dask", *arguments],
            cwd=CHECKOUT,
            env={"PATH": os.environ["PATH"], "HOME": str(Path.home()), **variables},
            capture_output=True,
            text=True,
        )


class NativeStack:
    def __init__(self, folder: Path, environment: dict[str, str], **variables: str) -> None:
        """`environment` overrides that of each service; `variables` fill the file's own."""
        resolved = docker_compose("config", **SECRETS, **variables)
        assert resolved.returncode == 0, resolved.stderr
        self.services: dict[str, Any] = yaml.safe_load(resolved.stdout)["services"]
        self.ports: dict[str, int] = defaultdict(free_port)
        self._folder = folder
        self._environment = environment

    def environment(self, name: str) -> dict[str, str]:
        own = {
            k: self._local(str(v)) for k, v in self.services[name].get("environment", {}).items()
        }
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        return {**os.environ, "PATH": path, **own, **self._environment}

    def command(self, name: str) -> list[str]:
        command = self.services[name]["command"]
        return list(map(self._local, shlex.split(command) if isinstance(command, str) else command))

    def is_healthy(self, name: str) -> bool:
        kind, *words = map(self._local, self.services[name]["healthcheck"]["test"])
        check = ["sh", "-c", *words] if kind == "CMD-SHELL" else words
        return not subprocess.run(check, env=self.environment(name), capture_output=True).returncode

    def up(self, name: str, **popen: Any) -> AbstractContextManager[subprocess.Popen[bytes]]:
        return running(
            self.command(name),
            lambda: self.is_healthy(name),
            cwd=self._folder,
            env=self.environment(name),
            **popen,
        )

    def _local(self, text: str) -> str:
        hosts = "|".join(["0.0.0.0", "redis", "postgres", "splash", "dask-scheduler"])
        text = re.sub(rf"(?<![\w-])(?:{hosts})(?![\w-]|://)", "127.0.0.1", text.replace("$$", "$"))
        ports = "5432|6379|6800|8050|8786|8787|8788"
        return re.sub(rf"\b(?:{ports})\b", lambda port: str(self.ports[port[0]]), text)


def copy_checkout(folder: Path) -> None:
    """What a build needs, since building leaves files behind."""
    for package in ("linkcrawl", "analysis", "pipelines"):
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(CHECKOUT / package, folder / package, symlinks=True, ignore=ignored)
    for name in ("pyproject.toml", "setup.py", "README.md", "LICENSE"):
        if (CHECKOUT / name).exists():
            shutil.copy(CHECKOUT / name, folder)
