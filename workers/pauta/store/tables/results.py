"""What each stage leaves behind. Only `masks.text` and `masks.passages` are free of names."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from pauta.store.tables import metadata


def _document(*, primary_key: bool = True) -> sa.Column[int]:
    key = sa.ForeignKey("documents.id", ondelete="CASCADE")
    return sa.Column("document_id", sa.BigInteger, key, primary_key=primary_key, nullable=False)


# A conversion that still has pages to read by OCR.
drafts = sa.Table("drafts", metadata, _document(), sa.Column("payload", sa.LargeBinary, nullable=False))

texts = sa.Table(
    "texts",
    metadata,
    _document(),
    sa.Column("content", sa.Text, nullable=False),
    sa.Column("media_type", sa.Text, nullable=False),
    # The document's own number, as read in it.
    sa.Column("case_number", sa.Text),
    sa.Column("ocr_page_numbers", ARRAY(sa.Integer), nullable=False),
    sa.Column("poor_ocr", sa.Boolean, nullable=False),
    sa.Column("created_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()),
)

# The parts of a long document that the models have read so far.
slices = sa.Table(
    "slices",
    metadata,
    _document(),
    sa.Column("version", sa.Text, primary_key=True),
    sa.Column("part", sa.Integer, primary_key=True),
    sa.Column("payload", sa.LargeBinary, nullable=False),
)

inferences = sa.Table(
    "inferences",
    metadata,
    _document(),
    sa.Column("tagger_version", sa.Text, nullable=False),
    # Lists of `records.Entity`, `Passage` and `Section` as objects, with offsets into `texts.content`.
    sa.Column("entities", JSONB, nullable=False),
    sa.Column("passages", JSONB, nullable=False),
    sa.Column("sections", JSONB, nullable=False, server_default="[]"),
)

# Every score ever given. Rows are only added.
scores = sa.Table(
    "scores",
    metadata,
    sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
    _document(primary_key=False),
    sa.Column("model_version", sa.Text, nullable=False),
    sa.Column("probability", sa.Double, nullable=False),
    sa.Column("label", sa.Text),
    sa.Column("validated", sa.Boolean, nullable=False),
    sa.Column("created_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()),
    sa.Index("scores_by_document", "document_id"),
)

# Deleting a row withdraws the document's text.
masks = sa.Table(
    "masks",
    metadata,
    _document(),
    sa.Column("text", sa.Text, nullable=False),
    # A list of `records.Span` as objects, with offsets into `texts.content`.
    sa.Column("spans", JSONB, nullable=False),
    # A list of {start, end, weight, text}, cut from `text` above.
    sa.Column("passages", JSONB, nullable=False),
    # A list of `records.Section` as objects, with offsets into `text` above.
    sa.Column("sections", JSONB, nullable=False, server_default="[]"),
    sa.Column("secret", sa.Boolean, nullable=False),
    sa.Column("health_data", sa.Boolean, nullable=False),
    sa.Column("review_reasons", ARRAY(sa.Text), nullable=False),
    sa.Column("created_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()),
)
