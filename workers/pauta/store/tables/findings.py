"""What the small heads leave behind. A document's rows go when its inference does."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY

from pauta.store.tables import metadata


def _inferred() -> sa.Column[int]:
    key = sa.ForeignKey("inferences.document_id", ondelete="CASCADE")
    return sa.Column("document_id", sa.BigInteger, key, primary_key=True)


# Plain arrays, so that a database and its backups open with or without pgvector. They come from unmasked text.
vectors = sa.Table(
    "vectors",
    metadata,
    _inferred(),
    sa.Column("model_version", sa.Text, nullable=False),
    sa.Column("vector", ARRAY(sa.REAL), nullable=False),
)

judgments = sa.Table(
    "judgments",
    metadata,
    _inferred(),
    sa.Column("task", sa.Text, primary_key=True),
    sa.Column("labels", ARRAY(sa.Text)),
    sa.Column("value", sa.Double),
    sa.Column("model_version", sa.Text, nullable=False),
    sa.Column("validated", sa.Boolean, nullable=False),
)

# As `pauta groups` last found them. `similarity` is to the group's first case.
case_groups = sa.Table(
    "case_groups",
    metadata,
    sa.Column("case_id", sa.BigInteger, sa.ForeignKey("cases.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("group_id", sa.BigInteger, nullable=False),
    sa.Column("similarity", sa.Double, nullable=False),
)
