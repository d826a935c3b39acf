"""A small archive to try Pauta on. Its courts, cases and people are all invented; `tools/make_demo.py` prints it."""

from pathlib import Path

ARCHIVE = Path(__file__).parent / "archive"
METADATA = Path(__file__).parent / "metadata.csv"
