"""The logins, on a server that belongs to someone else. Roles are server-wide, so it isn't the session's."""

from contextlib import closing

import psycopg2
import pytest
import sqlalchemy as sa

from pauta import local
from pauta.errors import PautaError
from pauta.settings import Settings
from pauta.store.engine import engine_for
from pauta.store.roles import ROLES, check_logins, with_logins
from pauta.store.upgrade import upgrade
from tests.fixtures.services import administer


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with local.services(Settings(home=tmp_path_factory.mktemp("theirs"))) as running:
        administer(running, "ALTER SYSTEM SET fsync = off", "SELECT pg_reload_conf()")
        administer(running, "DROP DATABASE pauta WITH (FORCE)")
        yield running


@pytest.fixture
def court(server):
    """Settings with one URL: that of a plain owner, on a server that has none of Pauta's roles."""
    administer(
        server,
        'DROP DATABASE IF EXISTS "Court 1" WITH (FORCE)',
        f"DROP ROLE IF EXISTS {', '.join(ROLES)}, clerk",
        "CREATE ROLE clerk LOGIN CREATEROLE PASSWORD 'p@ss:%/word'",
        'CREATE DATABASE "Court 1" OWNER clerk',
    )
    return Settings(database_url=login(server, "clerk", "p@ss:%/word"))


def login(server, user, password):
    url = sa.make_url(server.database_url).set(username=user, password=password, database="Court 1")
    return url.render_as_string(hide_password=False)


def ask(url, statement):
    with closing(engine_for(url).raw_connection()) as connection:
        connection.detach()
        cursor = connection.cursor()
        cursor.execute(statement)
        return cursor.fetchone()


def test_the_owners_url_is_enough_for_real_logins_that_cannot_switch_role(court):
    upgrade(court)
    upgrade(court)
    settings = with_logins(court, workers=True)
    check_logins(settings)
    for role, field in ROLES.items():
        assert ask(getattr(settings, field), "SELECT session_user") == (role,)
        for other in {*ROLES, "clerk", "pauta"} - {role}:
            with pytest.raises(psycopg2.errors.InsufficientPrivilege):
                ask(getattr(settings, field), f"SET ROLE {other}")
    assert len({sa.make_url(getattr(settings, field)).password for field in ("database_url", *ROLES.values())}) == 4
    assert ask(settings.analyst_url, "SELECT count(*) FROM backlog") == (0,)
    with pytest.raises(psycopg2.errors.InsufficientPrivilege):
        ask(settings.analyst_url, "COMMIT; BEGIN READ WRITE; CREATE TEMPORARY TABLE scratch (n integer)")


def test_a_given_password_is_set_and_an_upgrade_without_it_leaves_it_alone(court, server):
    upgrade(court)
    chosen = login(server, "pauta_analyst", "d'oeste %s; --")
    upgrade(court.model_copy(update={"analyst_url": chosen}))
    upgrade(with_logins(court))
    assert ask(chosen, "SELECT session_user") == ("pauta_analyst",)
    with pytest.raises(PautaError, match=r"pauta_analyst: .*password authentication failed.* Set PAUTA_ANALYST_URL"):
        check_logins(with_logins(court))


def test_an_owner_who_may_not_create_roles_is_told_so_and_can_use_ready_ones(court, server):
    administer(server, "ALTER ROLE clerk NOCREATEROLE")
    with pytest.raises(PautaError, match="CREATEROLE"):
        upgrade(court)
    administer(server, *(f"CREATE ROLE {role} LOGIN PASSWORD 'theirs'" for role in ROLES))
    settings = court.model_copy(update={field: login(server, role, "theirs") for role, field in ROLES.items()})
    upgrade(settings)
    check_logins(settings)
    assert ask(settings.analyst_url, "SELECT count(*) FROM analytics.documents") == (0,)


def test_an_analyst_with_more_rights_is_found(court, server):
    upgrade(court)
    with pytest.raises(PautaError, match="pauta_analyst has too many rights"):
        check_logins(court.model_copy(update={"analyst_url": with_logins(court).reviewer_url}))
    administer(server, "GRANT pauta_worker TO pauta_reviewer")
    with pytest.raises(PautaError, match="pauta_reviewer has too many rights"):
        check_logins(with_logins(court))
