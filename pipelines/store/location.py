"""Where a store is: a path or an SQLAlchemy URL, whose password is never shown."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

import sqlalchemy as sa

from linkcrawl.pipelines.errors import InputError


@dataclass(frozen=True)
class Location:
    name: str  # safe to show
    url: sa.URL = field(repr=False)
    path: Path | None  # of an SQLite file
    secrets: tuple[str, ...] = field(default=(), repr=False)

    @classmethod
    def parse(cls, location: str | os.PathLike[str]) -> Location:
        text = os.fspath(location)
        if "://" not in text:
            return cls._of_file(text)
        try:
            url = sa.make_url(text)
        except (sa.exc.ArgumentError, ValueError):
            url = None
        # An "@" left in the host, or after it, is the tail of a password that was not escaped.
        if url is None or (url.host and "@" in url.host + (url.database or "")):
            raise InputError(
                "The store's URL is malformed. Write postgresql://USER:PASSWORD@HOST:PORT/DATABASE,"
                " with any of @ : / ? in the password percent-encoded."
            )
        backend = url.get_backend_name()
        if backend == "sqlite":
            return cls._of_file(url.database or "")
        if backend in ("postgresql", "postgres"):
            return cls._of_server(url)
        raise InputError(f"A store is an SQLite file or a PostgreSQL database, not {backend!r}.")

    @classmethod
    def _of_file(cls, name: str) -> Location:
        if name in ("", ":memory:"):
            raise InputError("A store needs a file name, such as linkcrawl.db.")
        path = Path(name).expanduser().resolve()
        return cls(name, sa.URL.create("sqlite", database=str(path)), path)

    @classmethod
    def _of_server(cls, url: sa.URL) -> Location:
        secrets = [url.password] if url.password else []
        for key, values in url.normalized_query.items():
            if "password" in key.lower():
                secrets += values
        shown = sa.URL.create("postgresql", url.username, None, url.host, url.port, url.database)
        spellings = {form for s in secrets for form in (s, quote(s, safe="")) if form}
        return cls(
            shown.render_as_string(),
            url.set(drivername="postgresql+psycopg"),
            None,
            tuple(sorted(spellings, key=len, reverse=True)),
        )

    def redact(self, text: str) -> str:
        for secret in self.secrets:
            text = text.replace(secret, "***")
        return text
