"""Telling a working process from a dead or hung one."""

import faulthandler
import os
import socket
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import sqlalchemy as sa

from pauta.store import leases
from pauta.store.engine import DatabaseOutage
from pauta.store.leases import Job

# On top of every time limit: storing waits this long for PostgreSQL to come back.
STORE_PATIENCE_SECONDS = 60
_THREAD_START_SECONDS = 10


def holder_name() -> str:
    return f"{_host()}:{os.getpid()}"


def is_dead(holder: str) -> bool:
    """True only for a process of this host that is gone. Other hosts' leases are left to expire."""
    host, _, pid = holder.rpartition(":")
    try:
        return host == _host() and psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def limit_time(seconds: float) -> None:
    """End this process unless the work in hand is over, or the limit is set again, in time.

    Celery's limit would have to be set by the sender, who can't know how many of a message's jobs a worker will take.
    This one is kept by a native thread, so it also ends a call that never lets go of the interpreter.
    """
    _exit_after(seconds + STORE_PATIENCE_SECONDS)


@contextmanager
def heartbeat(engine: sa.Engine, jobs: Sequence[Job], lease_seconds: float) -> Iterator[None]:
    """Renew the jobs' lease while the block runs, and lift its time limit at the end."""
    over = threading.Event()

    def beat() -> None:
        while not over.wait(lease_seconds / 5):
            with suppress(DatabaseOutage), engine.begin() as connection:
                leases.renew(connection, jobs, lease_seconds)

    try:
        _exit_after(_THREAD_START_SECONDS)  # Python waits for ever for a thread that had no memory to start with.
        threading.Thread(target=beat, name="heartbeat", daemon=True).start()
        faulthandler.cancel_dump_traceback_later()
        yield
    finally:
        over.set()
        faulthandler.cancel_dump_traceback_later()


def _exit_after(seconds: float) -> None:
    faulthandler.dump_traceback_later(seconds, exit=True, file=2)


def _host() -> str:
    """Machines and containers can share a name, so on Linux it is joined by what makes a process id unique."""
    try:
        boot = Path("/proc/sys/kernel/random/boot_id").read_text()[:8]
        return f"{socket.gethostname()}/{boot}/{Path('/proc/self/ns/pid').stat().st_ino}"
    except OSError:
        return socket.gethostname()
