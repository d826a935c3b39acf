"""A script: `installer.py SPECS PREFIX DOWNLOADS` installs conda-forge packages and what they need."""

import asyncio
import os
import shutil
import sys
from pathlib import Path

import rattler


async def install(specs: str, prefix: Path, downloads: Path) -> None:
    shutil.rmtree(prefix, ignore_errors=True)
    records = await rattler.solve(
        ["conda-forge"],
        specs.split(),
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)


if __name__ == "__main__":
    try:
        asyncio.run(install(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])))
    except Exception as error:  # rattler's errors share no base class.
        sys.exit(" ".join(str(error).split()))
    os._exit(0)  # Its threads can crash an interpreter that is shutting down.
