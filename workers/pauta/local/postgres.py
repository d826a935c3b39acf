"""The embedded PostgreSQL: its files and its private socket are in PAUTA_HOME/postgres."""

import os
import pwd
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import psycopg2

from pauta import binaries
from pauta.errors import OutageError
from pauta.local.home import opened, secret
from pauta.processes import Children

OWNER = DATABASE = "pauta"

_LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
_ENVIRONMENT = {"PATH": os.defpath, "LC_ALL": "C"}
_CONFIGURATION = """
listen_addresses = ''
unix_socket_directories = '..'  # Relative to the data folder, so the length of its path doesn't matter.
unix_socket_permissions = 0700
port = 5432
max_connections = 200
shared_buffers = 256MB
max_wal_size = 2GB
random_page_cost = 1.1
jit = off
# An error or its statement can quote a document.
log_min_messages = log
log_min_error_statement = panic
log_error_verbosity = terse
log_checkpoints = off
"""


def programs_for(home: Path, cache: Path, download: bool = True) -> Path:
    version = home / "postgres" / "data" / "PG_VERSION"
    return binaries.postgres(cache, int(version.read_text()) if version.exists() else None, download=download)


class Postgres:
    name = "PostgreSQL"

    def __init__(self, home: Path, cache: Path) -> None:
        self.folder = home / "postgres"
        self.folder.mkdir(mode=0o700, exist_ok=True)
        self.data = self.folder / "data"
        self._cache = cache
        self._password = secret(self.folder / "password")

    def url(self, database: str = DATABASE) -> str:
        return f"postgresql://{OWNER}:{self._password}@/{database}?host={self.folder}&port=5432"

    @contextmanager
    def launch(self) -> Iterator[dict[str, Any]]:
        programs = programs_for(self.folder.parent, self._cache)
        with self._unprivileged() as (folder, popen):
            if not self.data.exists():
                self._initialize(programs, folder, popen)
            # They name a process id, which a zombie or a stranger may have by now.
            for stale in (self.data / "postmaster.pid", *self.folder.glob(".s.PGSQL.*")):
                stale.unlink(missing_ok=True)
            yield {"args": [programs / "postgres", "-D", folder / "data"], "env": _ENVIRONMENT, **popen}

    def answers(self) -> bool:
        try:
            psycopg2.connect(self.url("postgres"), connect_timeout=10).close()
        except psycopg2.OperationalError as error:
            if "password authentication failed" in str(error):
                raise OutageError(f"{self.folder / 'password'} was changed. Put the original back.") from None
            return False
        return True

    def create_database(self) -> None:
        with closing(psycopg2.connect(self.url("postgres"))) as connection, suppress(psycopg2.errors.DuplicateDatabase):
            connection.autocommit = True
            connection.cursor().execute(f"CREATE DATABASE {DATABASE}")

    def _initialize(self, programs: Path, folder: Path, popen: dict[str, Any]) -> None:
        """Under another name until it is whole, so that an interruption leaves no half-made database."""
        draft = self.folder / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        command = [str(programs / "initdb"), f"--pgdata={folder / draft.name}", f"--pwfile={folder / 'password'}"]
        command += [f"--username={OWNER}", "--auth=scram-sha-256", "--encoding=UTF8", f"--locale={_LOCALE}"]
        with Children(grace=0) as children:
            initdb = children.start(command, _ENVIRONMENT, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, **popen)
            complaint = " ".join(initdb.communicate()[1].decode(errors="replace").split())
        if initdb.returncode:
            raise OutageError(f"Can't create the database in {self.folder}: {complaint}")
        with (draft / "postgresql.conf").open("a") as configuration:
            configuration.write(_CONFIGURATION)
            configuration.flush()
            os.fsync(configuration.fileno())
        draft.rename(self.data)

    @contextmanager
    def _unprivileged(self) -> Iterator[tuple[Path, dict[str, Any]]]:
        """The folder as the server names it, and the arguments for `Popen` that keep it from running as root."""
        if os.geteuid() != 0:
            yield self.folder.resolve(), {"cwd": "/"}
            return
        user = self._hand_over()
        with opened(self.folder) as descriptor:
            # An open descriptor leads that user into this one folder, and every folder above it stays closed.
            popen = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": [], "pass_fds": [descriptor]}
            yield Path(f"/proc/self/fd/{descriptor}"), {"cwd": "/", **popen}

    def _hand_over(self) -> pwd.struct_passwd:
        try:
            user = pwd.getpwnam("postgres")
        except KeyError:
            user = pwd.getpwnam("nobody")
        if self.folder.stat().st_uid != user.pw_uid:
            for path in (*self.folder.rglob("*"), self.folder):
                os.chown(path, user.pw_uid, user.pw_gid, follow_symlinks=False)
        return user
