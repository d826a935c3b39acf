"""Cases, with all that metadata says of them."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from pauta.store.tables import metadata

cases = sa.Table(
    "cases",
    metadata,
    sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
    # NULL while only a file name says which case this is.
    sa.Column("case_number", sa.Text),
    # The court's folded name where a number is unique only within its court (an Italian R.G.), else empty.
    sa.Column("registry", sa.Text, nullable=False, server_default=""),
    sa.Column("court", sa.Text),
    sa.Column("court_key", sa.Text, nullable=False, server_default=""),
    sa.Column("subject", sa.Text),
    sa.Column("filed_on", sa.Date),
    sa.Column("submitted_on", sa.Date),
    # The oldest party's.
    sa.Column("birth_date", sa.Date),
    sa.Column("priority", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("secret", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("suspended", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("parties", ARRAY(sa.Text), nullable=False, server_default="{}"),
    sa.Column("appellant", sa.Text),
    sa.Column("outcome", sa.Text),
    sa.Column("decided_on", sa.Date),
    sa.Column("pseudonyms", JSONB, nullable=False, server_default="{}"),
    # When metadata last spoke of it. NULL for a case known only from the number in a document.
    sa.Column("described_at", sa.DateTime(timezone=True)),
    sa.Column("created_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()),
    sa.UniqueConstraint("case_number", "registry", name="cases_number_key"),
)
