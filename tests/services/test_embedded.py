"""The embedded servers, started and stopped by real processes."""

import os
import shutil
import signal
import stat
import subprocess
import sys
from contextlib import suppress

import psutil
import psycopg2
import pytest
import sqlalchemy as sa

from pauta import binaries, local
from pauta.errors import InputError, OutageError
from pauta.local.home import private_home, short_name
from pauta.processes import Children
from pauta.settings import Settings
from pauta.store.engine import database, transact
from tests.fixtures.ledger import query
from tests.fixtures.services import redis_client
from tests.services.support import eventually, listening, processes_of, skip_outside_ci

# Holds the services, and adds a row for each line that it reads.
USER = """
import sys
import sqlalchemy as sa
from pauta import local
from pauta.settings import Settings
from pauta.store.engine import database

with local.services(Settings(), redis=True) as settings:
    for _ in sys.stdin:
        with database(settings).begin() as connection:
            print(connection.scalar(sa.text("INSERT INTO batches DEFAULT VALUES RETURNING id")), flush=True)
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Under a closed folder, too long for a socket, and with characters that URLs and shells give a meaning to."""
    closed = tmp_path_factory.mktemp("closed")
    closed.chmod(0o700)
    return closed / ("Tribunal de Justiça, 2ª vara & d'oeste #1 100% " * 3) / "home"


@pytest.fixture
def start(home):
    with Children(Settings(home=home)) as children:
        yield lambda *prefix, **env: children.start(
            [*prefix, sys.executable, "-c", USER], env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )


def write(user):
    user.stdin.write("\n")
    user.stdin.flush()
    return int(user.stdout.readline())


def leave(user):
    user.stdin.close()
    assert user.wait() == 0


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def test_commands_at_once_share_the_servers_and_the_last_stops_them(start, home):
    users = [start() for _ in range(3)]
    assert len({write(user) for user in users}) == 3
    for user in users:
        assert write(user)
        leave(user)
    assert processes_of(home) == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_the_servers_stop_when_their_only_command_is_ended(start, home, number):
    user = start()
    write(user)
    assert len(processes_of(home)) > 4
    user.send_signal(number)
    user.wait()
    eventually(lambda: not processes_of(home))


def test_the_next_command_recovers_when_everything_was_killed(start, home):
    row = write(start())
    kill(processes_of(home))
    with local.services(Settings(home=home), redis=True) as settings:
        assert query(settings, "SELECT id FROM batches WHERE id = :id", id=row) == [(row,)]
        assert redis_client(settings).ping()
    eventually(lambda: not processes_of(home))


def test_servers_that_die_under_a_command_are_started_again(home):
    with local.services(Settings(home=home), redis=True) as settings:
        before = processes_of(home)
        kill(before)
        eventually(
            lambda: {"postgres", "redis-server"} <= {each.name() for each in set(processes_of(home)) - {*before}}
        )
        assert transact(database(settings), lambda connection: connection.scalar(sa.select(1)), 240) == 1
    assert processes_of(home) == []


def test_nothing_is_open_to_other_users_or_the_network(home):
    home.mkdir(parents=True, exist_ok=True)
    home.chmod(0o755)
    with local.services(Settings(home=home), redis=True) as settings:
        assert stat.S_IMODE(home.stat().st_mode) == 0o700
        assert listening(processes_of(home)) == set()
        assert 0 not in {each.uids().effective for each in processes_of(home) if each.name() == "postgres"}
        assert redis_client(settings).config_get("maxmemory-policy") == {"maxmemory-policy": "noeviction"}
        with pytest.raises(psycopg2.OperationalError, match="password authentication failed"):
            psycopg2.connect(settings.analyst_url, user="pauta")
        with pytest.raises(sa.exc.DataError):
            query(settings, "SELECT 'Quaresma'::integer")
    assert "Quaresma" not in (home / "run" / "postgresql.log").read_text()


def test_a_server_that_cannot_start_says_why_in_one_line(home, pauta):
    with local.services(Settings(home=home)):
        configuration = home / "postgres" / "data" / "postgresql.auto.conf"
    configuration.write_text("shared_buffers = 'plenty'\n")
    result = pauta("--home", home, "status")
    configuration.write_text("")
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert "PostgreSQL didn't start" in line
    assert "contains errors" in line
    assert processes_of(home) == []


def test_a_folder_that_users_share_is_refused_as_a_home_and_left_as_it_is(tmp_path):
    tmp_path.chmod(0o1777)
    with pytest.raises(InputError, match="shared with other users"), local.services(Settings(home=tmp_path)):
        pass
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o1777


def test_a_long_homes_address_stays_the_same_and_must_be_private(home):
    home = private_home(home)
    with short_name(home) as first, short_name(home) as second:
        assert first == second and first.resolve() == home
    first.parent.chmod(0o777)
    with pytest.raises(InputError, match="not private"), short_name(home):
        pass
    shutil.rmtree(first.parent)


@pytest.mark.skipif(os.geteuid() != 0, reason="nobody else can enter another user's home")
def test_root_does_not_take_over_another_users_home(own_home):
    (own_home / "run").mkdir()
    shutil.chown(own_home / "run", "nobody")
    with pytest.raises(InputError, match="belongs to another user"), local.services(Settings()):
        pass


def test_the_users_own_servers_start_nothing(settings):
    with local.services(settings, redis=True) as filled:
        assert filled == settings
    assert list(settings.home.iterdir()) == []


@pytest.mark.skipif(os.geteuid() != 0, reason="every other test already runs as an ordinary user")
def test_an_ordinary_user_needs_no_privilege(start, tmp_path):
    as_user = ["unshare", "--map-user=nobody"]
    if not shutil.which("unshare") or subprocess.run([*as_user, "true"]).returncode:
        pytest.skip("needs user namespaces")
    user = start(*as_user, PAUTA_HOME=str(tmp_path / "home"))
    assert write(user) == 1
    leave(user)
    assert processes_of(tmp_path) == []


def test_conda_forges_postgresql_serves_where_the_system_has_none(monkeypatch, own_home):
    monkeypatch.setattr(binaries, "_system_postgres", lambda: iter(()))
    monkeypatch.setattr(binaries, "postgres", binaries.postgres.__wrapped__)
    settings = Settings()
    try:
        programs = binaries.postgres(settings.cache)
    except OutageError as error:
        skip_outside_ci(str(error))
    with local.services(settings) as settings:
        assert query(settings, "SELECT setting FROM pg_config WHERE name = 'BINDIR'") == [(str(programs),)]
        assert query(settings, "SELECT lower('AÇÃO'), count(*) FROM analytics.documents") == [("ação", 0)]
        assert query(settings, "SELECT now() AT TIME ZONE 'America/Sao_Paulo' < now() AT TIME ZONE 'UTC'") == [(True,)]
    assert processes_of(own_home) == []
