"""Cases."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

revision = "0001_cases"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "cases",
        sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
        sa.Column("case_number", sa.Text),
        sa.Column("registry", sa.Text, nullable=False, server_default=""),
        sa.Column("court", sa.Text),
        sa.Column("court_key", sa.Text, nullable=False, server_default=""),
        sa.Column("subject", sa.Text),
        sa.Column("filed_on", sa.Date),
        sa.Column("submitted_on", sa.Date),
        sa.Column("birth_date", sa.Date),
        sa.Column("priority", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.Column("secret", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.Column("suspended", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.Column("parties", ARRAY(sa.Text), nullable=False, server_default="{}"),
        sa.Column("appellant", sa.Text),
        sa.Column("outcome", sa.Text),
        sa.Column("decided_on", sa.Date),
        sa.Column("pseudonyms", JSONB, nullable=False, server_default="{}"),
        sa.Column("described_at", sa.DateTime(timezone=True)),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()),
        sa.UniqueConstraint("case_number", "registry", name="cases_number_key"),
    )
