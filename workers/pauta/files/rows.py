"""The one reader of tables, in any format."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import IO, cast

from pauta.errors import InputError
from pauta.files.objects import json_rows, jsonl_rows, parquet_rows
from pauta.files.remote import filesystem, is_url, public_url, reaching
from pauta.files.sheets import csv_rows, workbook_rows
from pauta.files.table import Namer, Row
from pauta.files.text import fold

_Reader = Callable[[IO[bytes], str, Namer], Iterator[Row]]

# The content says what a file is, since court systems export CSV as `.xls` and people rename files.
_SIGNATURES: dict[bytes, _Reader] = {
    b"PK\x03\x04": workbook_rows,
    b"\xd0\xcf\x11\xe0": workbook_rows,
    b"PAR1": parquet_rows,
}
_BEFORE_TEXT = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"
_JSONL = re.compile(r"\.(jsonl|ndjson)(\.gz)?$", re.IGNORECASE)
_JSON = re.compile(r"\.json(\.gz)?$", re.IGNORECASE)
_LONGEST_HEADING = 200


def read_rows(path: Path | str, columns: Iterable[str] | Mapping[str, Iterable[str]] = ()) -> Iterator[Row]:
    """The rows of a JSONL, JSON, CSV, XLSX, XLS, ODS or Parquet file, gzipped or not. `-` is standard input.

    `columns` are the names that the caller looks for, each perhaps with its other spellings. They match whatever the
    case, accents and punctuation, and they tell a header from the title above it. Other columns keep their headings.
    """
    spellings = columns if isinstance(columns, Mapping) else dict.fromkeys(columns, ())
    names = {_bare(spelling): name for name, others in spellings.items() for spelling in (*others, name)}
    return read_table(path, lambda heading: names.get(_bare(heading)))


def read_table(path: Path | str, namer: Namer) -> Iterator[Row]:
    """As `read_rows`, for a caller with its own way to recognize headings."""
    name = "standard input" if str(path) == "-" else public_url(str(path))
    remembered = lru_cache(1024)(namer)
    try:
        with _open(str(path)) as file:
            stream = cast(IO[bytes], gzip.GzipFile(fileobj=file)) if _start(file).startswith(b"\x1f\x8b") else file
            yield from _reader(_start(stream), name)(
                stream, name, lambda heading: remembered(heading) if len(heading) < _LONGEST_HEADING else None
            )
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        raise InputError(f"Can't read {name}: {getattr(error, 'strerror', None) or 'the file is damaged'}.") from None


def is_jsonl(name: str) -> bool:
    return bool(_JSONL.search(name))


def _bare(heading: str) -> str:
    return re.sub(r"[\W_]+", "", fold(heading)) or heading


def _open(path: str) -> IO[bytes]:
    if is_url(path):
        files, inner = filesystem(path)
        with reaching(public_url(path), OSError):
            return io.BytesIO(files.cat_file(inner))
    file = sys.stdin.buffer if path == "-" else Path(path).open("rb")  # noqa: SIM115
    return file if file.seekable() else io.BytesIO(file.read())


def _start(stream: IO[bytes]) -> bytes:
    start = stream.read(256)
    stream.seek(0)
    return start


def _reader(start: bytes, name: str) -> _Reader:
    if reader := _SIGNATURES.get(start[:4]):
        return reader
    text = start.replace(b"\0", b"").lstrip(_BEFORE_TEXT)
    if _JSON.search(name) or re.match(rb"\[\s*[{\]]|\{\s*\n", text):
        return json_rows
    return jsonl_rows if is_jsonl(name) or text.startswith(b"{") else csv_rows
