"""Every file that ingest has met, and what became of it. Locations can hold names, so no view shows them."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from pauta.store.tables import metadata

sources = sa.Table(
    "sources",
    metadata,
    sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
    sa.Column("location", sa.Text, nullable=False),
    # A digest of the location's exact bytes. The location itself can be too long for an index.
    sa.Column("location_key", sa.LargeBinary, nullable=False),
    # For finding the file when a sheet names it. See `pauta.intake.names`.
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

# Rows of metadata that name a file. They are kept, since the file may come later.
case_files = sa.Table(
    "case_files",
    metadata,
    sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
    sa.Column("written", sa.Text, nullable=False),
    # The name as folded, or the SHA-256 of a text that came with its own metadata.
    sa.Column("path_key", sa.Text, nullable=False),
    sa.Column("name_key", sa.Text, nullable=False),
    # The folder or URL to which the row is confined, or empty.
    sa.Column("scope", sa.Text, nullable=False),
    # A row with a number has a case. One without keeps its facts for whichever case the document proves to be in.
    sa.Column("case_id", sa.BigInteger, sa.ForeignKey("cases.id", ondelete="CASCADE", name="case_files_case_id_fkey")),
    sa.Column("facts", JSONB(none_as_null=True)),
    sa.Column("document_ids", ARRAY(sa.BigInteger), nullable=False, server_default="{}"),
    sa.Column("imported_at", sa.DateTime(timezone=True), nullable=False),
    sa.Index("case_files_by_path", "path_key"),
    sa.Index("case_files_by_name", "name_key"),
    sa.Index("case_files_by_case", "case_id"),
    sa.Index("case_files_by_import", "imported_at"),
)
