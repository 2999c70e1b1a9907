"""docker-compose.yml, checked by Docker Compose itself. No image is built or run."""

import subprocess
from pathlib import Path

import pytest

from linkcrawl.demo.server import serve
from tests.support.compose import CHECKOUT, SECRETS, NativeStack, docker_compose
from tests.support.crawls import Web, linking, read

pytestmark = pytest.mark.services


@pytest.mark.parametrize("missing", SECRETS)
def test_no_password_has_a_default(missing: str) -> None:
    checked = docker_compose("config", "-q", **{k: v for k, v in SECRETS.items() if k != missing})
    assert checked.returncode != 0
    assert f"set {missing}" in checked.stderr


def test_services_are_checked_and_reachable_only_from_this_machine(tmp_path: Path) -> None:
    services = NativeStack(tmp_path, {}).services
    assert {name for name, service in services.items() if "healthcheck" not in service} == {
        "worker"
    }
    ports = [port for service in services.values() for port in service.get("ports", ())]
    assert len(ports) == 2
    assert all("127.0.0.1" in str(port) for port in ports)
    assert "\nUSER linkcrawl\n" in (CHECKOUT / "deploy" / "Dockerfile").read_text()


def test_the_workers_command_crawls_through_redis(tmp_path: Path, postgres_url: str) -> None:
    start = "/?dept=1&sort=a;b"
    with serve(Web({start: linking("/a"), "/a": "A"})) as base:
        environment = {"LINKCRAWL_STORE": postgres_url}
        stack = NativeStack(tmp_path, environment, CRAWL=f"site {base}{start} --delay '0'")
        with stack.up("redis"):
            subprocess.run(stack.command("worker"), env=stack.environment("worker"), check=True)
    assert read(postgres_url).fetched == {start, "/a"}
