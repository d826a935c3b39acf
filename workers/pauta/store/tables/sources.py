"""Every file that ingest has met, and what became of it. Locations can hold names, so no view shows them."""

import sqlalchemy as sa

from pauta.store.tables import metadata

sources = sa.Table(
    "sources",
    metadata,
    sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
    sa.Column("location", sa.Text, nullable=False),
    # A digest of the location's exact bytes. The location itself can be too long for an index.
    sa.Column("location_key", sa.LargeBinary, nullable=False),
    sa.Column("path_key", sa.Text, nullable=False),
    sa.Column("name_key", sa.Text, nullable=False),
    # Changes when the file does. NULL means that the next scan must read it again.
    sa.Column("stamp", sa.Text),
    # stored, duplicate, skipped or refused; or opened, for an archive, whose members are counted in its place.
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("reason", sa.Text),
    sa.Column("advice", sa.Text),
    sa.Column(
        "document_id",
        sa.BigInteger,
        sa.ForeignKey("documents.id", ondelete="CASCADE", name="sources_document_id_fkey"),
    ),
    sa.Column("received_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()),
    sa.Index("sources_by_location", "location_key"),
    sa.Index("sources_by_name", "name_key"),
    sa.Index("sources_by_document", "document_id"),
    sa.Index("sources_set_aside", "status", "reason", postgresql_where=sa.text("status <> 'stored'")),
)
