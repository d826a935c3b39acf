"""Where documents came from, and the rows of metadata that name files."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

revision = "0004_sources"
down_revision = "0003_results"


def upgrade() -> None:
    op.create_table(
        "sources",
        sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
        sa.Column("location", sa.Text, nullable=False),
        sa.Column("location_key", sa.LargeBinary, nullable=False),
        sa.Column("name_key", sa.Text, nullable=False),
        sa.Column("stamp", sa.Text),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("reason", sa.Text),
        sa.Column("advice", sa.Text),
        sa.Column(
            "document_id",
            sa.BigInteger,
            sa.ForeignKey("documents.id", ondelete="CASCADE", name="sources_document_id_fkey"),
        ),
        sa.Column("received_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()),
    )
    op.create_index("sources_by_location", "sources", ["location_key"])
    op.create_index("sources_by_name", "sources", ["name_key"])
    op.create_index("sources_by_document", "sources", ["document_id"])
    op.create_index(
        "sources_set_aside", "sources", ["status", "reason"], postgresql_where=sa.text("status <> 'stored'")
    )
    op.create_table(
        "case_files",
        sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
        sa.Column("written", sa.Text, nullable=False),
        sa.Column("path_key", sa.Text, nullable=False),
        sa.Column("name_key", sa.Text, nullable=False),
        sa.Column("scope", sa.Text, nullable=False),
        sa.Column(
            "case_id", sa.BigInteger, sa.ForeignKey("cases.id", ondelete="CASCADE", name="case_files_case_id_fkey")
        ),
        sa.Column("facts", JSONB(none_as_null=True)),
        sa.Column("document_ids", ARRAY(sa.BigInteger), nullable=False, server_default="{}"),
        sa.Column("imported_at", sa.DateTime(timezone=True), nullable=False),
    )
    op.create_index("case_files_by_path", "case_files", ["path_key"])
    op.create_index("case_files_by_name", "case_files", ["name_key"])
    op.create_index("case_files_by_case", "case_files", ["case_id"])
    op.create_index("case_files_by_import", "case_files", ["imported_at"])
