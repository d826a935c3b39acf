"""Each court's settings: whether its cases are scored, and its yearly target."""

from collections.abc import Collection, Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from pauta.files import fold
from pauta.store.tables.review import courts

PREDICTION_OFF = "Prediction is switched off for this court."
DEFAULT = "*"

_WITHOUT_PREDICTION = sa.text("""
    SELECT d.id
    FROM documents d LEFT JOIN cases c ON c.id = d.case_id LEFT JOIN courts own USING (court_key)
    WHERE d.id = ANY(:ids) AND NOT coalesce(own.prediction, (SELECT prediction FROM courts WHERE court_key = '*'))
""")

_LIST = sa.text("""
    SELECT
        coalesce(seen.court, own.court) AS court,
        coalesce(seen.cases, 0) AS cases,
        coalesce(own.prediction, fallback.prediction) AS prediction,
        coalesce(own.target_years, fallback.target_years) AS target_years
    FROM (SELECT court_key, min(court) AS court, count(*) AS cases FROM cases WHERE court_key <> '' GROUP BY 1) seen
    FULL JOIN courts own USING (court_key)
    CROSS JOIN (SELECT * FROM courts WHERE court_key = '*') fallback
    ORDER BY 1
""")


def court_key(court: str) -> str:
    """What a court's name is matched by, however it is typed."""
    return fold(" ".join(court.split()))


def without_prediction(connection: sa.Connection, document_ids: Collection[int]) -> set[int]:
    """Those of the documents that must not be scored."""
    return set(connection.scalars(_WITHOUT_PREDICTION, {"ids": list(document_ids)}))


def list_courts(connection: sa.Connection) -> Sequence[sa.Row[Any]]:
    """The settings in force for every court that has cases or settings, and the defaults."""
    return connection.execute(_LIST).all()


def configure(connection: sa.Connection, court: str, **changes: bool | int) -> bool:
    """Change a court's settings, or those of `DEFAULT`. Returns whether any case names that court yet."""
    key = court_key(court)
    row = insert(courts).values(court_key=key, court=court, **changes)
    connection.execute(row.on_conflict_do_update(index_elements=[courts.c.court_key], set_=changes))
    seen = sa.text("SELECT EXISTS (SELECT FROM cases WHERE court_key = :key)")
    return key == DEFAULT or bool(connection.scalar(seen, {"key": key}))
