"""A court's own reversal models. Their files live here, so that every worker host and every backup has them."""

import sqlalchemy as sa

from pauta.store.tables import metadata

models = sa.Table(
    "models",
    metadata,
    sa.Column("version", sa.Text, primary_key=True),
    sa.Column("language", sa.Text, nullable=False),
    sa.Column("validated", sa.Boolean, nullable=False),
    # SHA-256 of the archive: a ZIP of the model's folder.
    sa.Column("sha256", sa.Text, nullable=False),
    sa.Column("archive", sa.LargeBinary, nullable=False),
    sa.Column("created_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()),
)

# A language's active model is that of its latest row not rolled back.
activations = sa.Table(
    "activations",
    metadata,
    sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
    sa.Column("language", sa.Text, nullable=False),
    # NULL for the bundled model.
    sa.Column("version", sa.Text, sa.ForeignKey("models.version")),
    sa.Column("created_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()),
    sa.Column("rolled_back_at", sa.DateTime(timezone=True)),
)
