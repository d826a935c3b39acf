"""The embedded Redis: a private socket, and nothing on disk, since the ledger can send every message again."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from pauta import binaries

_SOCKET = "redis.sock"
_OPTIONS = {"port": "0", "unixsocket": _SOCKET, "unixsocketperm": "600", "save": "", "maxmemory-policy": "noeviction"}


class Redis:
    name = "Redis"

    def __init__(self, home: Path, cache: Path) -> None:
        self._folder = home / "run"
        self._cache = cache
        self.url = f"redis+socket://{self._folder / _SOCKET}"

    @contextmanager
    def launch(self) -> Iterator[dict[str, Any]]:
        options = [word for name, value in _OPTIONS.items() for word in (f"--{name}", value)]
        # Redis won't start under a locale that the system lacks.
        yield {"args": [binaries.redis(self._cache), *options], "cwd": self._folder, "env": {"LC_ALL": "C"}}

    def answers(self) -> bool:
        with suppress(OSError), socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(10)
            connection.connect(str(self._folder / _SOCKET))
            connection.sendall(b"PING\r\n")
            return connection.recv(16) == b"+PONG\r\n"
        return False
