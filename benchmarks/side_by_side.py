"""Pauta beside the plain and the tuned implementation: `python benchmarks/side_by_side.py FOLDER... [--skip plain]`.

Each system is a fresh process, timed from its start to its end on the PDFs in the folders. Downloads and one-time
exports come first and aren't timed. Pauta's time includes making a new database, and starting and stopping services.
Every document is scored: where a language has no starter, the Portuguese one stands in, since the cost is the same.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import baselines
import psutil

from pauta.ml.cache import digest, made_once
from pauta.ml.card import bundled_reversal, read_card, write_card
from pauta.pipeline.analyse import Analyser
from pauta.settings import load_settings

PAUTA = [sys.executable, "-m", "pauta"]
TOTALS = """select count(*) as documents, count(reversal_probability) as scored, sum(pages)::int as pages,
    sum(tokens)::int as tokens, sum(windows)::int as windows from analytics.documents"""


def timed(command: list, **environment: str) -> tuple[float, int, str]:
    """Seconds, the largest resident size of any one process in MB, and the output."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen(command, env=os.environ | environment, stdout=subprocess.PIPE, text=True) as process:
        while True:
            try:
                output = process.communicate(timeout=1)[0]
                break
            except subprocess.TimeoutExpired:
                peak = max(peak, *map(resident, [process, *process.children(recursive=True)]))
    if process.returncode:
        sys.exit(f"{' '.join(map(str, command[:4]))} failed.")
    return time.perf_counter() - start, peak >> 20, output


def resident(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.Error:
        return 0


def edited(model: Path, folder: Path, **changes) -> Path:
    write_card(shutil.copytree(model, folder), replace(read_card(model), **changes))
    return folder


def run_pauta(folders: list[Path], language: str) -> tuple[float, int, dict[str, int]]:
    with tempfile.TemporaryDirectory() as scratch:
        environment = {"PAUTA_HOME": f"{scratch}/home"}
        if language not in bundled_reversal():
            model = edited(bundled_reversal()["pt"], Path(scratch) / "model", language=language)
            environment["PAUTA_REVERSAL_MODEL"] = str(model)
        seconds, peak, _ = timed([*PAUTA, "run", *folders], **environment)
        return seconds, peak, json.loads(timed([*PAUTA, "sql", "--json", TOTALS], **environment)[2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--language", default="pt", help="the language of the PDFs")
    parser.add_argument("--skip", action="append", default=[], choices=["plain", "tuned"])
    arguments, settings = parser.parse_args(), load_settings()
    files = sorted(file for folder in arguments.folders for file in folder.rglob("*.pdf"))
    Analyser(settings).load()
    exported = made_once(settings.cache / "benchmarks" / digest(baselines.DEPTHS), baselines.export)
    own, peak, totals = run_pauta(arguments.folders, arguments.language)
    print(totals)
    print(f"pauta {own:7.1f} s {totals['pages'] / own:6.2f} pages/s {peak:5} MB", flush=True)
    for system in (each for each in ("tuned", "plain") if each not in arguments.skip):
        seconds, peak, tokens = timed([sys.executable, baselines.__file__, system, exported, *files])
        rate = f"{seconds:7.1f} s {totals['pages'] / seconds:6.2f} pages/s {peak:5} MB"
        print(f"{system} {rate} {tokens.strip()} tokens; Pauta is {seconds / own:.2f} times as fast", flush=True)


if __name__ == "__main__":
    main()
