"""Runs parsers in a child process, where they can be killed.

Embedded Tika holds the GIL, breaks after a fork and can hang or exhaust memory. The child is a plain subprocess
because `multiprocessing` won't start one from a daemonic process, which a Celery worker is.
"""

import ctypes
import os
import signal
import subprocess
import sys
import time
import weakref
from collections.abc import Callable
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any, cast

import psutil

from pauta.convert.faults import fault
from pauta.errors import OutageError, PautaError

_START_SECONDS = 60
_WATCH_SECONDS = 0.1
_PR_SET_PDEATHSIG = 1
_SPOOLED = "apache-tika-*.tmp"


class Helper:
    """Calls functions in a child that is started on first use, and again whenever it has died or been killed."""

    def __init__(self) -> None:
        self._child: _Child | None = None

    def call[T](self, function: Callable[..., T], *arguments: Any, seconds: float, max_memory: int) -> T:
        # One death may be someone else's doing. Two in a row are the document's.
        for _ in range(2):
            if self._child is None or self._child.parent != os.getpid():
                self._child = _Child()
            try:
                reply = self._child.ask((function, arguments), seconds, max_memory)
            except EOFError, OSError:
                self.close()
                continue
            except BaseException:
                self.close()
                raise
            if (
                self._child.memory() > max_memory // 2
            ):  # What one document leaves behind mustn't count against the next.
                self.close()
            if isinstance(reply, PautaError):
                raise reply
            return cast(T, reply)
        raise fault("parser_crash")

    def close(self) -> None:
        if self._child is not None:
            self._child.stop()
            self._child = None


class _Child:
    def __init__(self) -> None:
        self.parent = os.getpid()
        self._pipe, far_end = Pipe()
        with far_end:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", f"import {__name__} as helper; helper.serve({far_end.fileno()})"],
                pass_fds=[far_end.fileno()],
                # With no PATH, Tika doesn't go looking for other programs. Its logs can quote the document.
                env=os.environ | {"PATH": "", "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        self.stop = weakref.finalize(self, _stop, self.parent, self._process, self._pipe)
        if not (self._pipe.poll(_START_SECONDS) and self._greeted()):
            raise OutageError("The process that parses documents didn't start. Run `pauta doctor`.")

    def _greeted(self) -> bool:
        try:
            return bool(self._pipe.recv())
        except EOFError:
            return False

    def memory(self) -> int:
        try:
            return int(psutil.Process(self._process.pid).memory_info().rss)
        except psutil.Error:
            return 0

    def ask(self, request: object, seconds: float, max_memory: int) -> object:
        deadline = time.monotonic() + seconds
        self._pipe.send(request)
        while not self._pipe.poll(_WATCH_SECONDS):
            if time.monotonic() > deadline:
                raise fault("timeout")
            if self.memory() > max_memory:
                raise fault("out_of_memory")
        return self._pipe.recv()


def _stop(parent: int, process: subprocess.Popen[bytes], pipe: Connection) -> None:
    pipe.close()
    if parent == os.getpid():
        copies = _spooled_copies(process.pid) if process.poll() is None else []
        process.kill()
        process.wait()
        for copy in copies:
            copy.unlink(missing_ok=True)


def _spooled_copies(pid: int) -> list[Path]:
    """Tika parses some formats from a temporary copy, which a kill would leave behind, names and all."""
    try:
        return [path for file in psutil.Process(pid).open_files() if (path := Path(file.path)).match(_SPOOLED)]
    except psutil.Error:
        return []


def serve(descriptor: int) -> None:
    """The child's side. It ends when its parent does, and leaves Ctrl-C and SIGTERM for the parent to act on."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    pipe = Connection(descriptor)
    pipe.send(True)
    while True:
        pipe.send(_answer(*pipe.recv()))


def _answer(function: Callable[..., object], arguments: tuple[object, ...]) -> object:
    try:
        return function(*arguments)
    except PautaError as error:
        return error
    except ImportError as error:
        return OutageError(f"A parser can't be loaded ({error}). Install Pauta again.")
    except MemoryError:
        return fault("out_of_memory")
    except Exception:
        return fault("corrupt")
