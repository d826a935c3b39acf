"""Time and peak memory of `pauta ingest` on folders of small files, and of a second scan of each.

    python benchmarks/ingest.py [FILES...]        # 10000 and 100000 by default

Each figure is for the whole command, start-up included, against embedded services that are already running.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from pauta import local, processes
from pauta.settings import Settings

FILE_BYTES = 4096
FILES_PER_FOLDER = 1000


def fill(archive: Path, count: int) -> None:
    noise = random.Random(0)
    for number in range(count):
        folder = archive / str(number // FILES_PER_FOLDER)
        if number % FILES_PER_FOLDER == 0:
            folder.mkdir(parents=True)
        (folder / f"decisão {number}.pdf").write_bytes(noise.randbytes(FILE_BYTES))
    os.sync()


def measure(title: str, count: int, settings: Settings, archive: Path) -> None:
    started = time.perf_counter()
    command = [sys.executable, "-m", "pauta", "ingest", str(archive)]
    with subprocess.Popen(command, env=processes.environment(settings), stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit("pauta ingest failed.")
    seconds, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    rate, megabytes = count / seconds, usage.ru_maxrss / 1024
    print(f"{count:>7,} files, {title}: {seconds:6.1f} s, {rate:7,.0f} a second, {cpu:5.1f} CPU-s, {megabytes:.0f} MB")


def main() -> None:
    for count in map(int, sys.argv[1:] or (10_000, 100_000)):
        with tempfile.TemporaryDirectory() as scratch:
            archive = Path(scratch, "archive")
            fill(archive, count)
            with local.services(Settings(home=Path(scratch, "home")), redis=True) as settings:
                measure(" first scan", count, settings, archive)
                measure("second scan", count, settings, archive)


if __name__ == "__main__":
    main()
