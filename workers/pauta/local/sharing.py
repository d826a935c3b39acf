"""One server shared by every command on a home: the first starts it and the last stops it.

Three file locks do it, because the kernel frees them however a process ends:
`gate` lets one command at a time start or stop the server, `users` is shared by the commands that need it,
and `alive` is inherited by every process of the server.
"""

import fcntl
import json
import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any, Protocol

from pauta.errors import InputError, OutageError, PautaError
from pauta.processes import wait_until

log = logging.getLogger(__name__)

_PATIENCE = 600  # Seconds. Recovering a large database after a crash is slow; a server that fails says so at once.


class Server(Protocol):
    name: str

    def launch(self) -> AbstractContextManager[dict[str, Any]]:
        """Prepare the files, and give the arguments for `Popen`. No process of this server is running."""

    def answers(self) -> bool: ...


class Shared:
    def __init__(self, server: Server, home: Path) -> None:
        self._server = server
        self._folder = home / "run"
        self._folder.mkdir(exist_ok=True)
        if self._folder.stat().st_uid != os.geteuid():  # Files that root added would lock their owner out.
            raise InputError(f"{home} belongs to another user. Run Pauta as that user, or set PAUTA_HOME.")

    @contextmanager
    def use(self) -> Iterator[None]:
        with self._open("users") as users:
            try:
                with self.gate():
                    fcntl.flock(users, fcntl.LOCK_SH)
                    self._ensure_running()
                with self._restarting():
                    yield
            finally:
                with self.gate():
                    if _try_exclusive(users):
                        wait_until(self._interrupt, _PATIENCE)

    @contextmanager
    def gate(self) -> Iterator[None]:
        with self._open("gate") as gate:
            fcntl.flock(gate, fcntl.LOCK_EX)
            yield

    def _ensure_running(self) -> None:
        if not self._comes_up():
            self._start()
            if not self._comes_up():
                raise OutageError(f"The embedded {self._server.name} didn't start: {self._last_words()}")

    def _comes_up(self) -> bool:
        """False once it is gone. What is left of a killed server takes a moment to go."""
        if not wait_until(lambda: self._is_gone() or self._server.answers(), _PATIENCE):
            raise OutageError(f"The embedded {self._server.name} doesn't answer: {self._last_words()}")
        return not self._is_gone()

    def _start(self) -> None:
        with self._server.launch() as popen, self._open("alive") as alive, self._file("log").open("w") as output:
            fcntl.flock(alive, fcntl.LOCK_EX)
            popen["pass_fds"] = [alive, *popen.get("pass_fds", ())]
            script = Path(__file__).with_name("keeper.py")
            keeper = subprocess.Popen(
                [sys.executable, "-IS", script, self._file("users"), json.dumps(popen, default=str)],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=popen["pass_fds"],
                start_new_session=True,
            )
            self._file("pid").write_text(str(keeper.pid))
        threading.Thread(target=keeper.wait, daemon=True).start()

    def _interrupt(self) -> bool:
        """Whether it is gone. Sent until it is, since a server that is only starting can miss the signal."""
        if self._is_gone():
            return True
        with suppress(OSError, ValueError):
            os.killpg(int(self._file("pid").read_text()), signal.SIGINT)
        return False

    @contextmanager
    def _restarting(self) -> Iterator[None]:
        leaving = threading.Event()
        watcher = threading.Thread(target=self._restart_until, args=[leaving], daemon=True)
        watcher.start()
        try:
            yield
        finally:
            leaving.set()
            watcher.join()

    def _restart_until(self, leaving: threading.Event) -> None:
        while not leaving.wait(1):
            try:
                with self.gate():
                    if self._is_gone():
                        log.warning("The embedded %s stopped; starting it again.", self._server.name)
                        self._ensure_running()
            except (PautaError, OSError) as error:
                log.warning("%s", error)
                leaving.wait(5)

    def _is_gone(self) -> bool:
        with self._open("alive") as alive:
            return _try_exclusive(alive)

    def _last_words(self) -> str:
        lines = self._file("log").read_text(errors="replace").strip().splitlines()
        fatal = [line for line in lines if "FATAL" in line or "PANIC" in line]
        return f"{' '.join((fatal or lines)[-1:])} (see {self._file('log')})"

    def _file(self, kind: str) -> Path:
        return self._folder / f"{self._server.name.lower()}.{kind}"

    @contextmanager
    def _open(self, kind: str) -> Iterator[int]:
        with self._file(kind).open("a") as file:
            yield file.fileno()


def _try_exclusive(descriptor: int) -> bool:
    with suppress(BlockingIOError):
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    return False
