"""The ledger: one row for each distinct document, and one for each piece of work still to do on it."""

import sqlalchemy as sa

from pauta.store.tables import metadata

batches = sa.Table(
    "batches",
    metadata,
    sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
    # active, paused or cancelled.
    sa.Column("state", sa.Text, nullable=False, server_default="active"),
    sa.Column("urgent", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("created_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()),
)

documents = sa.Table(
    "documents",
    metadata,
    sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
    sa.Column("sha256", sa.Text, nullable=False, unique=True),
    sa.Column("size", sa.BigInteger, nullable=False),
    # The original is UTF-8 text that needs no parser, perhaps with a language that its sender stated.
    sa.Column("ready_text", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("stated_language", sa.Text),
    sa.Column("case_id", sa.BigInteger, sa.ForeignKey("cases.id")),
    # pending, done, quarantined or cancelled. A pending document has at least one job, and no other has any.
    sa.Column("status", sa.Text, nullable=False, server_default="pending"),
    # For one that was quarantined or cancelled: the stage it stopped at, a stable code, and what to do about it.
    sa.Column("stage", sa.Text),
    sa.Column("reason", sa.Text),
    sa.Column("advice", sa.Text),
    sa.Column("language", sa.Text),
    sa.Column("pages", sa.Integer),
    sa.Column("ocr_pages", sa.Integer),
    # appellate or first_instance. Only an appellate ruling whose result could be read has an outcome.
    sa.Column("kind", sa.Text),
    sa.Column("outcome", sa.Text),
    # The latest score.
    sa.Column("tokens", sa.Integer),
    sa.Column("windows", sa.Integer),
    sa.Column("probability", sa.Double),
    sa.Column("label", sa.Text),
    sa.Column("note", sa.Text),
    sa.Column("model_version", sa.Text),
    sa.Column("validated", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("received_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()),
    sa.Column("finished_at", sa.DateTime(timezone=True)),
    sa.Index("documents_by_case", "case_id"),
    sa.Index("documents_by_finish", "finished_at"),
    sa.Index("documents_stopped", "status", "reason", postgresql_where=sa.text("reason IS NOT NULL")),
    sa.Index(
        "documents_scored",
        "case_id",
        "id",
        postgresql_include=["probability", "model_version", "validated"],
        postgresql_where=sa.text("probability IS NOT NULL AND kind = 'first_instance'"),
    ),
    sa.Index(
        "documents_decided",
        "case_id",
        "id",
        postgresql_include=["outcome"],
        postgresql_where=sa.text("outcome IS NOT NULL"),
    ),
)

jobs = sa.Table(
    "jobs",
    metadata,
    sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
    sa.Column("document_id", sa.BigInteger, sa.ForeignKey("documents.id", ondelete="CASCADE"), nullable=False),
    # NULL for masking again, which no pause may hold up.
    sa.Column("batch_id", sa.BigInteger, sa.ForeignKey("batches.id")),
    sa.Column("stage", sa.Text, nullable=False),
    # Which slice of a long document.
    sa.Column("part", sa.Integer),
    # Bytes to convert or to read, or pages left for OCR.
    sa.Column("weight", sa.BigInteger, nullable=False),
    sa.Column("urgent", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("paused", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("attempts", sa.Integer, nullable=False, server_default="0"),
    # Nobody may take the job before this: the end of a lease, or of the wait after an outage.
    sa.Column("due_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()),
    # Set while a message that names the job should be on the queue.
    sa.Column("sent_at", sa.DateTime(timezone=True)),
    # The fencing token of the latest claim, and the process that made it, as host:pid.
    sa.Column("token", sa.Uuid),
    sa.Column("holder", sa.Text),
    # What was out of reach when the job was last tried.
    sa.Column("outage", sa.Text),
    sa.Column("created_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()),
    sa.Index("jobs_by_document", "document_id"),
    sa.Index(
        "jobs_unsent", "stage", "urgent", "created_at", "id", postgresql_where=sa.text("sent_at IS NULL AND NOT paused")
    ),
    sa.Index("jobs_sent", "stage", "urgent", "sent_at", postgresql_where=sa.text("sent_at IS NOT NULL")),
)
