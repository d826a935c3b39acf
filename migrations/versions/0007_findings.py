"""Sections, vectors, groups of repetitive appeals, and the answers to a court's own tasks."""

from alembic import op

revision = "0007_findings"
down_revision = "0006_policies"


def upgrade() -> None:
    op.execute("""
        ALTER TABLE inferences ADD COLUMN sections jsonb NOT NULL DEFAULT '[]';
        ALTER TABLE masks ADD COLUMN sections jsonb NOT NULL DEFAULT '[]';
        CREATE TABLE vectors (
            document_id bigint PRIMARY KEY REFERENCES inferences ON DELETE CASCADE,
            model_version text NOT NULL,
            vector real[] NOT NULL
        );
        CREATE TABLE judgments (
            document_id bigint REFERENCES inferences ON DELETE CASCADE,
            task text,
            labels text[],
            value double precision,
            model_version text NOT NULL,
            validated boolean NOT NULL,
            PRIMARY KEY (document_id, task)
        );
        CREATE TABLE case_groups (
            case_id bigint PRIMARY KEY REFERENCES cases ON DELETE CASCADE,
            group_id bigint NOT NULL,
            similarity double precision NOT NULL
        );
    """)
