"""Alembic's entry point. `upgrade` hands it an open connection."""

from alembic import context

from linkcrawl.pipelines.store.schema import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
