"""Reading labelled decisions from a file, or from a folder with a file for each split."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from pauta.convert import detect_language
from pauta.errors import InputError
from pauta.evaluation.labels import read_label
from pauta.evaluation.splits import HELD_OUT_SHARE, Example, Method, Splits, case_key, hold_out, split, usable_method
from pauta.files import DateReader, Row, read_rows
from pauta.languages import language_code
from pauta.records import Text

_FILE_NAMES = {"train": "train|training", "dev": "dev|val|valid|validation", "test": "test"}
USUAL_HEADINGS = {
    "text": ("text", "preprocessed_full_text_first_instance_court_ruling", "texto", "testo"),
    "label": ("label", "outcome", "resultado", "esito"),
    "date": ("date", "decided_on", "date_appeal_panel_ruling", "data do julgamento", "data della decisione", "data"),
    "case": ("case_number", "case", "número do processo", "processo", "numero di ruolo"),
    "language": ("language",),
}


@dataclass(frozen=True, slots=True)
class Columns:
    """The user's headings. One left as None is looked for under its usual names."""

    text: str | None = None
    label: str | None = None
    date: str | None = None
    case: str | None = None


def load_splits(path: Path, columns: Columns, method: Method = "time", seed: int = 0) -> Splits:
    """A folder's own splits, with any that it lacks taken from train; or one file, divided by `method`."""
    train, left_out = read_examples(split_file(path, "train"), columns)
    if not path.is_dir() or not (find_split(path, "test") or find_split(path, "dev")):
        return split(train, method, seed, left_out)
    held = {}
    for name in ("test", "dev"):
        if file := find_split(path, name):
            held[name], more = read_examples(file, columns)
            left_out += more
        else:
            train, held[name] = hold_out(train, len(train) * HELD_OUT_SHARE, usable_method(train, method), seed)
    return Splits(train, held["dev"], held["test"], "given", left_out)


def split_file(path: Path, name: str) -> Path:
    """The file itself, or that split's file in a folder."""
    if file := find_split(path, name) if path.is_dir() else path:
        return file
    raise InputError(f"{path} has no {name} file. Name one {name}.jsonl, .csv or .parquet, or give a single file.")


def find_split(folder: Path, name: str) -> Path | None:
    named = re.compile(rf"(?:.*[ _-])?(?:{_FILE_NAMES[name]})(?:[ _-].*)?\.(?:jsonl?|[ct]sv|xlsx|parquet)(?:\.gz)?")
    files = sorted(file for file in folder.iterdir() if named.fullmatch(file.name.lower()))
    if len(files) > 1:
        raise InputError(f"{folder} has more than one {name} file: {files[0].name} and {files[1].name}. Keep one.")
    return files[0] if files else None


def read_examples(file: Path, columns: Columns) -> tuple[list[Example], int]:
    """The file's examples, and how many rows were left out for want of a text or an outcome on the merits."""
    rows = _read_fields(file, columns)
    dates = DateReader(row["date"] for row in rows)
    examples = [example for row in rows if (example := _example(row, dates))]
    if not examples:
        raise InputError(f"{file} has no row with both a text and an outcome.")
    return examples, len(rows) - len(examples)


def read_cell[T](row: Row, field: str, read: Callable[[Any], T]) -> T:
    """One value of a row, with the row's place added to any complaint about it."""
    try:
        return read(row[field])
    except ValueError as error:
        raise InputError(f"{row.where}: the {field} {error}.") from None


def _read_fields(file: Path, columns: Columns) -> list[Row]:
    chosen = {field: [name] for field in USUAL_HEADINGS if (name := getattr(columns, field, None))}
    headings = {**USUAL_HEADINGS, **chosen}
    rows, found = read_fields(file, headings)
    for field in ("text", "label", *chosen):
        if rows and field not in found:
            raise InputError(f"{file} has no column '{headings[field][0]}'. Name the right one with --{field}-column.")
    return rows


def read_fields(file: Path, headings: Mapping[str, Sequence[str]]) -> tuple[list[Row], set[str]]:
    """Each row with just these fields, each from the first of its headings that it has; and the fields found."""
    found: set[str] = set()

    @lru_cache(64)
    def sources(keys: tuple[str, ...]) -> list[str]:
        chosen = {field: next((name for name in names if name in keys), "") for field, names in headings.items()}
        found.update(field for field, name in chosen.items() if name)
        return list(chosen.values())

    rows = read_rows(file, [name for names in headings.values() for name in names])
    return [Row(zip(headings, map(row.get, sources(tuple(row))), strict=True), row.where) for row in rows], found


def _example(row: Row, dates: DateReader) -> Example | None:
    label, content = read_cell(row, "label", read_label), str(row["text"] or "")
    if label is None or not content.strip():
        return None
    language = language_code(row["language"]) or detect_language(content)
    return Example(Text(content, language), label, case_key(row["case"]), read_cell(row, "date", dates.read))
