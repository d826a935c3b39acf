"""What the web servers share."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager

from pauta.errors import InputError

LOOPBACK = "127.0.0.1"


def url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


@contextmanager
def listening(host: str, port: int) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        raise InputError(f"Can't listen on {host}:{port} ({error}). Choose another --host or --port.") from None


def is_free(port: int) -> bool:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError:
        return False
    return True
