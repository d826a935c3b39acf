"""What may be read and by whom: releases, corrections, accounts, court settings and the audit trail."""

from datetime import datetime

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import JSONB, TSVECTOR

from pauta.store.tables import metadata


def _document(table: str, target: str = "documents.id", *, primary_key: bool = False) -> sa.Column[int]:
    key = sa.ForeignKey(target, ondelete="CASCADE", name=f"{table}_document_id_fkey")
    return sa.Column("document_id", sa.BigInteger, key, nullable=False, primary_key=primary_key, autoincrement=False)


def _now(name: str) -> sa.Column[datetime]:
    return sa.Column(name, sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now())


# Masked text is shown only through a row here, and the row goes when the text is withdrawn.
releases = sa.Table(
    "releases",
    metadata,
    _document("releases", "masks.document_id", primary_key=True),
    # NULL, secret or review.
    sa.Column("withheld", sa.Text),
    # SHA-256 of the masked text.
    sa.Column("digest", sa.LargeBinary, nullable=False),
    # NULL while the text is withheld, so that no search can probe it.
    sa.Column("words", TSVECTOR),
    # The digest of its row in `policies`. With a foreign key, every worker would lock that one row.
    sa.Column("policy", sa.LargeBinary),
    sa.Index("releases_withheld", "withheld", "document_id", postgresql_where=sa.text("withheld IS NOT NULL")),
    sa.Index("releases_by_word", "words", postgresql_using="gin"),
)

policies = sa.Table(
    "policies",
    metadata,
    sa.Column("digest", sa.LargeBinary, primary_key=True),
    sa.Column("content", JSONB, nullable=False),
)

corrections = sa.Table(
    "corrections",
    metadata,
    sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
    _document("corrections"),
    sa.Column("value", sa.Text, nullable=False),
    sa.Column("masked", sa.Boolean, nullable=False),
    sa.Column("label", sa.Text, nullable=False),
    sa.Column("role", sa.Text),
    sa.Index("corrections_by_document", "document_id"),
)

# An approval holds for one exact masked text.
approvals = sa.Table(
    "approvals",
    metadata,
    _document("approvals", primary_key=True),
    sa.Column("digest", sa.LargeBinary, nullable=False),
)

# Append-only, by trigger. It holds no text and has no foreign key, so that it outlives an erased document.
audit = sa.Table(
    "audit",
    metadata,
    sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
    _now("at"),
    sa.Column("actor", sa.Text, nullable=False),
    sa.Column("action", sa.Text, nullable=False),
    sa.Column("document_id", sa.BigInteger),
    sa.Column("detail", JSONB, nullable=False, server_default="{}"),
    sa.Index("audit_by_document", "document_id"),
)

accounts = sa.Table(
    "accounts",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("role", sa.Text, nullable=False),
    sa.Column("password_hash", sa.Text, nullable=False),
    sa.Column("failed_logins", sa.Integer, nullable=False, server_default="0"),
    _now("tried_at"),
    _now("created_at"),
)

sessions = sa.Table(
    "sessions",
    metadata,
    # SHA-256 of the cookie: a copy of the database opens no session.
    sa.Column("digest", sa.LargeBinary, primary_key=True),
    sa.Column(
        "account",
        sa.Text,
        sa.ForeignKey("accounts.name", ondelete="CASCADE", name="sessions_account_fkey"),
        nullable=False,
    ),
    _now("opened_at"),
)

# The row whose key is `*` holds the defaults, and a NULL elsewhere means the default.
courts = sa.Table(
    "courts",
    metadata,
    sa.Column("court_key", sa.Text, primary_key=True),
    sa.Column("court", sa.Text, nullable=False),
    sa.Column("prediction", sa.Boolean),
    sa.Column("target_years", sa.Integer),
)
