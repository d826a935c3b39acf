"""PAUTA_HOME: a folder closed to other users, the secrets in it, and a short name for its sockets."""

import fcntl
import hashlib
import os
import re
import secrets
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pauta.errors import InputError

# A socket's whole path must fit in 104 bytes on macOS and 108 on Linux, and goes into URLs and libpq's list of hosts.
_FIT_FOR_SOCKETS = re.compile(r"[A-Za-z0-9_./-]{1,72}")


def private_home(home: Path) -> Path:
    home = home.resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    mode = home.stat().st_mode
    if mode & stat.S_ISVTX or home == home.parent:
        raise InputError(f"{home} is shared with other users. Set PAUTA_HOME to a folder of Pauta's own.")
    if mode & 0o077:
        home.chmod(0o700)
    return home


def secret(file: Path) -> str:
    """The random password kept in this file, made on first use."""
    if not file.exists():
        with tempfile.NamedTemporaryFile("w", dir=file.parent) as draft:
            draft.write(secrets.token_hex(16))
            draft.flush()
            os.fsync(draft.fileno())
            with suppress(FileExistsError):  # Another command was first, and its password stands.
                file.hardlink_to(draft.name)
    return file.read_text().strip()


@contextmanager
def short_name(home: Path) -> Iterator[Path]:
    """The home itself, or where its path won't do for a socket, a link to it that is the same for every command."""
    if _FIT_FOR_SOCKETS.fullmatch(str(home)):
        yield home
        return
    folder = Path("/tmp", f"pauta-{hashlib.sha256(bytes(home)).hexdigest()[:16]}")
    folder.mkdir(mode=0o700, exist_ok=True)
    if ((found := folder.lstat()).st_uid, found.st_mode & ~stat.S_ISGID) != (os.geteuid(), stat.S_IFDIR | 0o700):
        raise InputError(f"{folder} is not private to this user. Have it removed, or choose a shorter PAUTA_HOME.")
    with opened(folder) as descriptor:
        fcntl.flock(descriptor, fcntl.LOCK_SH)  # systemd's cleaner of /tmp spares a locked folder.
        with suppress(FileExistsError):
            (folder / "home").symlink_to(home)
        yield folder / "home"


@contextmanager
def opened(path: Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
