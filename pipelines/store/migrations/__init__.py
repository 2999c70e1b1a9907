"""Alembic migrations. Add one to `versions/`, and its revision to `REVISIONS`."""

from __future__ import annotations

import tempfile
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Final

from sqlalchemy import Connection

# Oldest first. Listed here so that opening an up-to-date store need not import Alembic.
REVISIONS: Final = ("0001", "0002")


def upgrade(connection: Connection) -> None:
    """Bring the database to the latest revision, inside the caller's transaction."""
    from alembic import command
    from alembic.config import Config

    # Alembic reads its scripts from a folder, and a deployed egg is a zip file.
    with tempfile.TemporaryDirectory() as folder:
        _copy_scripts(files(__name__), Path(folder))
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", folder.replace("%", "%%"))
        command.upgrade(config, "head")


def _copy_scripts(source: Traversable, target: Path) -> None:
    for entry in source.iterdir():
        if entry.name == "versions":
            (target / entry.name).mkdir()
            _copy_scripts(entry, target / entry.name)
        elif entry.name.endswith(".py") and entry.name != "__init__.py":
            (target / entry.name).write_bytes(entry.read_bytes())
