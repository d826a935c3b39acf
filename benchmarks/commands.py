"""Commands and API calls with warm caches: `python benchmarks/commands.py`. Each time is the median of three."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pauta
from pauta import local
from pauta.convert import Converter
from pauta.demo import ARCHIVE
from pauta.records import PAGE_BREAK
from pauta.settings import load_settings

PAUTA = Path(sys.executable).with_name("pauta")


def report(name: str, run: Callable[[], object]) -> None:
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        run()
        seconds.append(time.perf_counter() - start)
    print(f"{name:<44}{statistics.median(seconds):6.2f} s", flush=True)


def command(*arguments: object) -> Callable[[], object]:
    return lambda: subprocess.run([PAUTA, *map(str, arguments)], check=True, capture_output=True)


def main(scratch: Path) -> None:
    os.environ["PAUTA_HOME"] = str(scratch / "home")
    settings, pdf, page = load_settings(), ARCHIVE / "despejo.pdf", scratch / "page.txt"
    with Converter(settings) as converter:
        text = converter.convert(pdf.read_bytes()).text.content.split(PAGE_BREAK)[0]
    page.write_text(text)
    edits = iter(range(10))

    def run_one_new_page() -> None:
        page.write_text(f"{text} {next(edits)}")
        command("run", page)()

    start = time.perf_counter()
    command("demo")()
    print(f"{'pauta demo, in a new home (once)':<44}{time.perf_counter() - start:6.2f} s")
    report("pauta --help", command("--help"))
    for name in ("anonymize", "predict"):
        report(f"pauta {name}, one page", command(name, page))
        report(f"pauta.{name}(), one page, models loaded", lambda name=name: getattr(pauta, name)(text))
    report("pauta run, one new page, start to end", run_one_new_page)
    report("pauta run, nothing new", command("run", ARCHIVE))
    report("pauta status, services down", command("status"))
    with local.services(settings, redis=True):
        report("pauta status, services up", command("status"))
        report("pauta sql, services up", command("sql", "select * from analytics.backlog"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
