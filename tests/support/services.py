"""Real servers on loopback, as fixtures. A server that is not installed fails its tests."""

from __future__ import annotations

import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import psycopg
import pytest

# Generous, since only a broken server ever waits it out.
PATIENCE_SECONDS = 120
POSTGRES_PASSWORD = "s3cret-for-tests"
END_OTHER_CONNECTIONS = (
    "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
    " WHERE datname = current_database() AND pid <> pg_backend_pid()"
)


def free_port() -> int:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return int(listener.getsockname()[1])


def listening(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            pytest.fail(f"Gave up waiting for {what}.")
        time.sleep(0.05)


def program(name: str, *folders: Path) -> str:
    search_path = os.pathsep.join([*map(str, folders), os.environ.get("PATH", "")])
    found = shutil.which(name, path=search_path)
    if found is None:
        pytest.fail(f"{name} is not installed. Run `make install-services`.")
    return found


@contextmanager
def running(
    command: Sequence[str | Path],
    ready: Callable[[], object],
    *,
    stop: signal.Signals = signal.SIGTERM,
    **popen: Any,
) -> Iterator[subprocess.Popen[bytes]]:
    """Run a server, and end it with its children when the block does."""
    with tempfile.TemporaryFile() as log:
        popen = {"stdout": log, "stderr": subprocess.STDOUT, **popen}
        process = subprocess.Popen(command, start_new_session=True, **popen)
        try:
            wait_until(lambda: process.poll() is not None or ready(), f"{command[0]} to start")
            if process.poll() is not None:
                log.seek(0)
                pytest.fail(f"{command[0]} ended:\n{log.read().decode(errors='replace')}")
            yield process
        finally:
            process.send_signal(stop)
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


@contextmanager
def postgres_server() -> Iterator[str]:
    """Gives the URL of a database. It asks for a password, as a real one would."""
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    # PostgreSQL refuses to run as root, and pytest's own folders are closed to other users.
    owner = pwd.getpwnam("postgres") if os.getuid() == 0 else None
    as_owner: dict[str, Any] = {"user": owner.pw_uid, "group": owner.pw_gid} if owner else {}
    with tempfile.TemporaryDirectory() as folder:
        if owner:
            os.chown(folder, owner.pw_uid, owner.pw_gid)
        Path(folder, "password").write_text(POSTGRES_PASSWORD)
        setup = "-D data -U linkcrawl -A password --pwfile password -E UTF8 --no-locale --no-sync"
        subprocess.run(
            [program("initdb", *folders), *setup.split()],
            cwd=folder,
            check=True,
            stdout=subprocess.DEVNULL,
            **as_owner,
        )
        port = str(free_port())
        address = ["-h", "127.0.0.1", "-p", port]
        probe = [program("pg_isready", *folders), "-q", *address]
        with running(
            [program("postgres", *folders), "-D", "data", *address, "-k", folder, "-F"],
            lambda: subprocess.run(probe).returncode == 0,
            stop=signal.SIGQUIT,
            cwd=folder,
            **as_owner,
        ):
            yield f"postgresql://linkcrawl:{POSTGRES_PASSWORD}@127.0.0.1:{port}/postgres"


@pytest.fixture(scope="session")
def postgres_server_url() -> Iterator[str]:
    with postgres_server() as url:
        yield url


@pytest.fixture
def postgres_url(postgres_server_url: str) -> str:
    """An empty database. Emptying one is far quicker than creating and deleting many."""
    with psycopg.connect(postgres_server_url, autocommit=True) as connection:
        connection.execute(END_OTHER_CONNECTIONS)
        connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    return postgres_server_url


@contextmanager
def pgbouncer(postgres_url: str) -> Iterator[str]:
    """The same database through a pooler, which lends connections a transaction at a time."""
    server_port, port = urlsplit(postgres_url).port, free_port()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)  # It refuses to run as root too.
        Path(folder, "users").write_text(f'"linkcrawl" "{POSTGRES_PASSWORD}"\n')
        Path(folder, "pool.ini").write_text(
            f"[databases]\npostgres = host=127.0.0.1 port={server_port}\n[pgbouncer]\n"
            f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_file = users\npool_mode = transaction\n"
        )
        command = [program("pgbouncer", Path("/usr/sbin")), "pool.ini"]
        user = "postgres" if os.getuid() == 0 else None
        with running(command, lambda: listening(port), cwd=folder, user=user):
            yield postgres_url.replace(f":{server_port}/", f":{port}/")


@pytest.fixture
def redis_url(tmp_path: Path) -> Iterator[str]:
    """An empty Redis."""
    port = free_port()
    options = ["--bind", "127.0.0.1", "--port", str(port), "--save", "", "--dir", str(tmp_path)]
    with running([program("redis-server"), *options], lambda: listening(port)):
        yield f"redis://127.0.0.1:{port}/0"


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.services)])
def store_location(request: pytest.FixtureRequest, tmp_path: Path) -> str:
    """A place for a new store, on each database in turn."""
    if request.param == "sqlite":
        return str(tmp_path / "linkcrawl.db")
    return str(request.getfixturevalue("postgres_url"))
