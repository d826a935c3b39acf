"""JSON Lines, JSON and Parquet: formats whose rows carry their own keys."""

import json
from collections.abc import Iterator
from typing import IO, Any

from pauta.errors import InputError
from pauta.files.table import Namer, Row, name_columns
from pauta.files.text import open_text, whole_text

_BLANK = " \t\r\n\ufeff\x1a"
_REMARKS = ("#", "//", "```")
_PARQUET_BATCH = 256


def jsonl_rows(stream: IO[bytes], name: str, namer: Namer) -> Iterator[Row]:
    for number, line in enumerate(open_text(stream, name), 1):
        if (row := jsonl_row(line, f"{name}, line {number}", namer)) is not None:
            yield row


def jsonl_row(line: str, where: str, namer: Namer) -> Row | None:
    """The object on one line, or None if the line is blank or only a remark."""
    if not (line := line.strip(_BLANK)) or line.startswith(_REMARKS):
        return None
    try:
        line.encode()
    except UnicodeError:
        raise InputError(f"{where}: not UTF-8, unlike the lines before it. Save the file as UTF-8.") from None
    return _row(next(_values(line, where, single=True)), where, namer)


def json_rows(stream: IO[bytes], name: str, namer: Namer) -> Iterator[Row]:
    """The objects of an array, or objects that follow one another, as saved pages of an API do."""
    values = _values(whole_text(stream, name).read().rstrip(_BLANK), name, single=False)
    objects = (item for value in values for item in (value if isinstance(value, list) else [value]))
    for number, item in enumerate(objects, 1):
        yield _row(item, f"{name}, object {number}", namer)


def parquet_rows(stream: IO[bytes], name: str, namer: Namer) -> Iterator[Row]:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        items = (item for batch in ParquetFile(stream).iter_batches(_PARQUET_BATCH) for item in batch.to_pylist())
        for number, item in enumerate(items, 1):
            yield _row(item, f"{name}, row {number}", namer)
    except pyarrow.ArrowException:
        raise InputError(f"{name} is damaged or is not a Parquet file.") from None


def _values(text: str, where: str, *, single: bool) -> Iterator[Any]:
    decoder, at = json.JSONDecoder(strict=False), 0
    try:
        while at < len(text):
            if text[at] in _BLANK:
                at += 1
                continue
            value, at = decoder.raw_decode(text, at)
            if single and text[at:] not in ("", ","):
                raise json.JSONDecodeError("More follows the object", text, at)
            yield value
    except json.JSONDecodeError as error:
        place = f"column {error.colno}" if single else f"line {error.lineno}, column {error.colno}"
        advice = "Each line must hold one whole JSON object." if single else "Export the file again."
        raise InputError(f"{where}: not valid JSON ({error.msg}, {place}). {advice}") from None
    except RecursionError, ValueError:
        raise InputError(f"{where}: the JSON is nested too deeply, or holds an endless number.") from None


def _row(item: Any, where: str, namer: Namer) -> Row:
    if not isinstance(item, dict):
        raise InputError(f"{where}: expected a JSON object with named fields.")
    return Row(zip(name_columns(item, namer, where), item.values(), strict=True), where)
