"""Installing a conda-forge package into a folder, with no conda and no root."""

import subprocess
import sys
from pathlib import Path

from pauta.errors import OutageError
from pauta.processes import Children

_LONGEST_PREFIX = 255  # The room that conda's programs leave for their own path.


def installed(spec: str, prefix: Path, cache: Path, download: bool) -> Path:
    """The `bin` folder of the package. Safe when several processes ask at once, and after an interrupted install."""
    complete = prefix / ".complete"
    if not complete.exists():
        if not download:
            raise OutageError(f"{prefix.name} isn't installed. Run `pauta fetch`.")
        if len(bytes(prefix.absolute())) > _LONGEST_PREFIX:
            raise OutageError(f"Can't install {prefix.name} under so long a path. Set PAUTA_CACHE to a shorter one.")
        _install_once(spec, prefix.absolute(), cache.absolute() / "conda", complete)
    return prefix.absolute() / "bin"


def _install_once(spec: str, prefix: Path, downloads: Path, complete: Path) -> None:
    from filelock import FileLock

    # A process of its own: the installer's native threads survive neither a fork nor a running event loop.
    command = [sys.executable, "-P", str(Path(__file__).with_name("installer.py")), spec, str(prefix), str(downloads)]
    with Children(grace=0) as children:
        _make_open_folder(prefix.parent)
        with FileLock(f"{prefix}.lock"):
            if complete.exists():
                return
            print(f"Installing {prefix.name} from conda-forge into {prefix.parent}", file=sys.stderr)
            installer = children.start(command, stderr=subprocess.PIPE, text=True, umask=0o022)
            complaint = installer.communicate()[1].strip().rpartition("\n")[2]
            if installer.returncode:
                raise OutageError(
                    f"Can't install {prefix.name} from conda-forge ({complaint}). "
                    "Install it with the system's package manager, or run `pauta fetch` with a network."
                )
            complete.touch()


def _make_open_folder(folder: Path) -> None:
    """Whatever the umask, since under root another user runs what is installed here."""
    if not folder.exists():
        _make_open_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        folder.chmod(0o755)
