"""Run by Alembic for `pauta db upgrade`, which lends it a connection inside an open transaction."""

from alembic import context

from pauta.store.tables import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
context.run_migrations()
