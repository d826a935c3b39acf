"""The policy under which each text was masked."""

from alembic import op

revision = "0006_policies"
down_revision = "0005_review"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE policies (digest bytea PRIMARY KEY, content jsonb NOT NULL);
        ALTER TABLE releases ADD COLUMN policy bytea;
    """)
