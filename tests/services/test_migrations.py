import pytest
import sqlalchemy as sa

from pauta.store.engine import database
from pauta.store.tables import metadata
from pauta.store.upgrade import migrate, revisions, stored_revision, upgrade
from tests.services.support import contents, fill_every_column

# From the catalogue, since Alembic's own comparison is blind to the conditions of indexes and to checks.
DEFINITIONS = sa.text("""
    WITH ours AS (
        SELECT oid, relname FROM pg_class
        WHERE relnamespace = 'public'::regnamespace AND relkind = 'r' AND relname <> 'alembic_version'
    )
    SELECT concat_ws(' ', relname, attname, format_type(atttypid, atttypmod), attnotnull, attidentity, attgenerated,
        pg_get_expr(adbin, adrelid))
    FROM ours JOIN pg_attribute ON attrelid = ours.oid LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
    WHERE attnum > 0 AND NOT attisdropped
    UNION ALL SELECT pg_get_indexdef(indexrelid) FROM ours JOIN pg_index ON indrelid = ours.oid
    UNION ALL SELECT concat_ws(' ', relname, conname, pg_get_constraintdef(pg_constraint.oid))
    FROM ours JOIN pg_constraint ON conrelid = ours.oid
""")


def schema_after(settings, build):
    with database(settings).connect() as connection:
        build(connection)
        return sorted(connection.scalars(DEFINITIONS))


def test_migrations_produce_exactly_the_declared_schema(empty_settings):
    declared = schema_after(empty_settings, metadata.create_all)
    assert len(declared) > 100
    assert schema_after(empty_settings, migrate) == declared


@pytest.mark.parametrize("revision", revisions())
def test_data_stored_at_each_revision_survives_the_upgrade(empty_settings, revision):
    with database(empty_settings).begin() as connection:
        migrate(connection, revision)
        assert stored_revision(connection) == revision
        fill_every_column(connection)
        before = contents(connection)
    upgrade(empty_settings)
    with database(empty_settings).connect() as connection:
        assert stored_revision(connection) == revisions()[-1]
        assert before and all(before.values())
        assert contents(connection, like=before) == before
