"""The programs Pauta runs: the system's when they will do, else conda-forge's, installed on first use."""

import os
import re
import shutil
import stat
import subprocess
from collections.abc import Iterator
from functools import cache as memoize
from pathlib import Path

from pauta.binaries.conda import installed
from pauta.errors import OutageError

OLDEST_POSTGRES = 14
_CONDA_POSTGRES = 18
_POSTGRES_FOLDERS = ("usr/lib/postgresql/*/bin", "usr/pgsql-*/bin", "opt/homebrew/opt/postgresql@*/bin")
_POSTGRES_PROGRAMS = ("postgres", "initdb")
_PGVECTOR_FILES = ("lib*/vector.so", "lib*/p*sql/vector.so")
_SYSTEM_CACHE = Path("/var/cache/pauta")


@memoize
def postgres(cache: Path, major: int | None = None, *, download: bool = True) -> Path:
    """The folder of PostgreSQL's programs. Data files open only in the `major` version that made them.

    A system's server that lacks pgvector serves only the data that it made, or where conda-forge is out of reach.
    """
    versions = {folder: _major_version(folder / "postgres") for folder in _system_postgres()}
    systems = [folder for folder, found in versions.items() if (found == major if major else found >= OLDEST_POSTGRES)]
    for folder in systems:
        if any(any(folder.parent.glob(pattern)) for pattern in _PGVECTOR_FILES):
            return folder
    wanted, root = major or _CONDA_POSTGRES, cache if _server_can_reach(cache) else _SYSTEM_CACHE
    prefix = root / "programs" / f"postgresql-{wanted}"
    try:
        return installed(f"postgresql={wanted} pgvector", prefix, cache, download and not (major and systems))
    except OutageError:
        if not systems:
            raise
        return systems[0]


@memoize
def redis(cache: Path, *, download: bool = True) -> Path:
    if found := shutil.which("redis-server") or shutil.which("valkey-server"):
        return Path(found).absolute()
    return installed("redis-server>=7", cache / "programs" / "redis", cache, download) / "redis-server"


@memoize
def tesseract(cache: Path, languages: tuple[str, ...], *, download: bool = True) -> Path:
    """A tesseract that reads all of `languages`, given by its own codes, such as `por`."""
    found = shutil.which("tesseract")
    if found and set(languages) <= set(_output(found, "--list-langs").split()):
        return Path(found).absolute()
    return installed("tesseract>=5", cache / "programs" / "tesseract", cache, download) / "tesseract"


def _system_postgres() -> Iterator[Path]:
    """The one on PATH, then those that distributions keep off it, newest first."""
    on_path = [Path(found).resolve().parent] if (found := shutil.which("initdb")) else []
    others = sorted((folder for pattern in _POSTGRES_FOLDERS for folder in Path("/").glob(pattern)), reverse=True)
    for folder in on_path + others:
        if all((folder / name).is_file() for name in _POSTGRES_PROGRAMS) and _server_can_reach(folder):
            yield folder


def _server_can_reach(folder: Path) -> bool:
    """Under root, PostgreSQL runs as another user, who can't load a program from a closed folder such as /root."""
    if os.geteuid() != 0:
        return True
    real = folder.resolve()
    return all(part.stat().st_mode & stat.S_IXOTH for part in (real, *real.parents) if part.exists())


def _major_version(program: Path) -> int:
    number = re.search(r"\d+", _output(program, "--version"))
    return int(number[0]) if number else 0


def _output(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, errors="replace", check=False).stdout
