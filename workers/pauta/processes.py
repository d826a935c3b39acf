"""Child processes that never outlive their parent."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    from pauta.settings import Settings

# Reading ends when the parent closes the pipe or dies, even by SIGKILL. Process 0 is the watchdog's whole group.
_WATCHDOG = "trap '' HUP INT TERM; read _; kill -s KILL 0"


def environment(settings: Settings) -> dict[str, str]:
    """The variables under which another `pauta` process has these same settings."""
    inherited = {name: value for name, value in os.environ.items() if not name.upper().startswith("PAUTA_")}
    values = settings.model_dump(exclude_none=True)
    return inherited | {f"PAUTA_{name.upper()}": str(value) for name, value in values.items()}


def interrupt_on_termination() -> None:
    """Have SIGTERM and a closed terminal unwind the program as Ctrl-C does, unless `nohup` says otherwise."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    """Whether the condition came true in time. Polls quickly at first, since most waits are short."""
    deadline, pause = time.monotonic() + seconds, 0.005
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(pause)
        pause = min(pause * 1.2, 0.2)
    return True


class Children:
    """A process group of its own, so that Ctrl-C reaches only the parent, which then stops it in good order.

    On exit each child gets SIGTERM and `grace` seconds. Whatever is left, grandchildren included, is killed.
    """

    def __init__(self, settings: Settings | None = None, grace: float = 30) -> None:
        self._environment = environment(settings) if settings else dict(os.environ)
        self.grace = grace
        self._started: list[subprocess.Popen[Any]] = []

    def __enter__(self) -> Self:
        self._watchdog = subprocess.Popen(["/bin/sh", "-c", _WATCHDOG], stdin=subprocess.PIPE, process_group=0)
        return self

    def start(
        self, command: Sequence[str | Path], env: Mapping[str, str] | None = None, **options: Any
    ) -> subprocess.Popen[Any]:
        """Start a program. `env` adds variables, and `options` go to `Popen`."""
        options.setdefault("stdin", subprocess.DEVNULL)
        variables = {**self._environment, **(env or {})}
        child = subprocess.Popen(command, env=variables, process_group=self._watchdog.pid, **options)
        self._started = [each for each in self._started if each.returncode is None] + [child]
        return child

    def pauta(self, *arguments: str, **options: Any) -> subprocess.Popen[Any]:
        # -P keeps the working folder, which may be an archive full of other people's files, off the import path.
        return self.start([sys.executable, "-P", "-m", "pauta", *arguments], **options)

    def __exit__(self, *_: object) -> None:
        try:
            for child in self._started:
                child.terminate()
            wait_until(lambda: all(child.poll() is not None for child in self._started), self.grace)
        finally:
            self._kill_group()

    def _kill_group(self) -> None:
        self._signal_group(signal.SIGKILL)
        self._watchdog.communicate()
        for child in self._started:
            child.kill()
            child.wait()
        wait_until(lambda: not self._signal_group(0), 0.3)

    def _signal_group(self, number: int) -> bool:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._watchdog.pid, number)
            return True
        return False
