"""Connecting to a Dask cluster, and giving its workers a crawl to read."""

from __future__ import annotations

import logging
import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Final

from distributed import Client, LocalCluster

from linkcrawl.analysis.distributed import tasks
from linkcrawl.analysis.distributed.reader import ClusterReader
from linkcrawl.analysis.sharing.shared import close_opened
from linkcrawl.pipelines.errors import InputError, LinkcrawlError
from linkcrawl.pipelines.store import Crawl, Reader, Store

SHARED_VARIABLE: Final = "LINKCRAWL_SHARED_DIR"
_CONNECT_SECONDS: Final = 10
# Long enough for workers that were started together with this command.
_WORKER_SECONDS: Final = 60
_ANY_LOOPBACK_PORT: Final = "127.0.0.1:0"


@contextmanager
def cluster_reader(store: Store, crawl: Crawl, address: str) -> Iterator[Reader]:
    """A reader whose parts run on the Dask scheduler at `address`, or on a "local" cluster.

    What the workers read is exported, and lasts as long as the block. They need no access to
    the store, but must see the folder $LINKCRAWL_SHARED_DIR under the same path.
    """
    reader = store.reader(crawl)
    with _shared_folder() as folder, _connected(address) as client:
        _check_workers(client, folder)
        on_cluster = ClusterReader(reader, client, folder)
        try:
            yield on_cluster
        finally:
            close_opened(on_cluster)
            with suppress(OSError):
                client.run(tasks.forget, folder, on_error="ignore")


@contextmanager
def _shared_folder() -> Iterator[Path]:
    parent = os.environ.get(SHARED_VARIABLE) or None
    try:
        folder = tempfile.TemporaryDirectory(
            prefix="linkcrawl-", dir=parent, ignore_cleanup_errors=True
        )
    except OSError as error:
        raise InputError(f"Cannot write in {SHARED_VARIABLE}={parent}: {error.strerror}.") from None
    with folder as name:
        yield Path(name).resolve()


@contextmanager
def _connected(address: str) -> Iterator[Client]:
    with ExitStack() as stack:
        cluster = stack.enter_context(_local_cluster()) if address == "local" else address
        try:
            client = Client(cluster, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except ValueError as error:
            raise InputError(
                f"--dask takes 'local' or an address such as tcp://host:8786 ({error})."
            ) from None
        except OSError:
            raise LinkcrawlError(f"No Dask scheduler answers at {address}.") from None
        stack.callback(client.close)
        yield client


def _local_cluster() -> LocalCluster:
    # The steps are pure Python, so a worker gains nothing from a second thread.
    return LocalCluster(  # type: ignore[no-untyped-call]
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=_ANY_LOOPBACK_PORT,
        worker_dashboard_address=None,
        scheduler_kwargs={"dashboard": False},
        silence_logs=logging.CRITICAL,
    )


def _check_workers(client: Client, folder: Path) -> None:
    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except TimeoutError:
        raise LinkcrawlError("The Dask scheduler has no workers.") from None
    try:
        versions = client.run(tasks.code_version)
    except ImportError:
        raise LinkcrawlError("Every Dask worker needs linkcrawl and its dask extra.") from None
    sees_folder = client.run(Path.is_dir, folder)
    for worker, version in versions.items():
        if version != tasks.code_version():
            raise LinkcrawlError(
                f"The Dask worker {worker} has linkcrawl {version}, not {tasks.code_version()}."
            )
        if not sees_folder.get(worker, True):
            raise InputError(
                f"The Dask worker {worker} cannot see {folder.parent}. Set {SHARED_VARIABLE} to a "
                "folder that this machine and all workers have under the same path."
            )
