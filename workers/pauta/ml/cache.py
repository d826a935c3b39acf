"""Things made once and kept in the user's cache folder."""

import fcntl
import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def made_once(folder: Path, make: Callable[[Path], None]) -> Path:
    """`folder`, filled by `make` unless it exists. Of workers that start together one makes it and the rest wait."""
    if folder.exists():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            partial = folder.with_suffix(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            make(partial)
            partial.rename(folder)
    return folder


def forget_training_data(cache: Path) -> None:
    """Removes all that the cache holds of users' documents. Training makes it again when it needs it."""
    for name in ("states", "checkpoints"):
        shutil.rmtree(cache / name, ignore_errors=True)
