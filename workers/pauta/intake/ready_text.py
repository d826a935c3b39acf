"""Documents that arrive as text: rows of a JSONL file, or mappings from the Python API."""

from collections.abc import Iterator, Mapping
from itertools import chain, islice
from typing import IO, Any

from pauta.errors import InputError
from pauta.files import DateReader, Row
from pauta.files.objects import jsonl_row
from pauta.files.table import name_columns
from pauta.files.text import open_text
from pauta.intake import cells
from pauta.intake.found import Content, Document, Found, Refusal, SetAside
from pauta.intake.metadata import RowError, dates_of, describe
from pauta.intake.names import INSIDE
from pauta.intake.vocabulary import text_column
from pauta.languages import language_code

LONGEST_ROW = 64 << 20
_SAMPLE_ROWS = 100
_SAMPLE_CHARACTERS = 16 << 20

_Rows = Iterator[tuple[int, Row | InputError]]


def jsonl_documents(location: str, stream: IO[bytes]) -> Iterator[Found]:
    """A document for each row, then the file itself. A file whose rows have no text is skipped as a table."""
    rows = _rows(stream)
    head = list(_sample(rows))
    parsed = [row for _, row in head if isinstance(row, Row)]
    if head and not parsed:
        raise Refusal("bad_row", str(head[0][1]))
    if not any("text" in row for row in parsed):
        yield SetAside(location, "skipped", "table")
        return
    dates = dates_of(parsed)
    for number, row in chain(head, rows):
        yield _found(location, f"line {number}", row, dates)
    yield SetAside(location, "opened")


def text_document(given: Mapping[str, Any]) -> Found:
    """The document in a mapping with `text`, and perhaps `id`, `language` and metadata. Raises InputError."""
    where = "A text given to ingest"
    row = Row(zip(name_columns(given, text_column, where), given.values(), strict=True), where)
    return _document("api:", None, row, DateReader(()))


def _rows(stream: IO[bytes]) -> _Rows:
    try:
        text = open_text(stream, "The file")
    except InputError as error:
        raise Refusal("bad_row", str(error)) from None
    for number, line in enumerate(iter(lambda: text.readline(LONGEST_ROW), ""), 1):
        if len(line) == LONGEST_ROW:
            raise Refusal("too_large", f"Line {number} is over {LONGEST_ROW >> 20} MB. Put one document on each line.")
        try:
            if (row := jsonl_row(line, f"Line {number}", text_column)) is not None:
                yield number, row
        except InputError as error:
            yield number, error


def _sample(rows: _Rows) -> _Rows:
    """The first rows, which show whether there are texts, and whether days or months come first."""
    characters = 0
    for number, row in islice(rows, _SAMPLE_ROWS):
        yield number, row
        if (characters := characters + len(str(row))) > _SAMPLE_CHARACTERS:
            return


def _found(file: str, line: str, row: Row | InputError, dates: DateReader) -> Found:
    try:
        if isinstance(row, InputError):
            raise row
        return _document(file, line, row, dates)
    except InputError as error:
        name = cells.text(row.get("id")) if isinstance(row, Row) else None
        advice = error.anonymous if isinstance(error, RowError) else str(error)
        return SetAside(f"{file}{INSIDE}{name or line}", "refused", "bad_row", advice)


def _document(file: str, line: str | None, row: Row, dates: DateReader) -> Document:
    if not isinstance(text := row.get("text"), str):
        raise InputError(f"{row.where}: 'text' is missing or is not a string.")
    content = Content.of(text.encode(errors="replace"))
    location = f"{file}{INSIDE}{cells.text(row.get('id')) or line or content.sha256}"
    described = describe(row, dates)
    description = described if described.says_anything else None
    language = language_code(row.get("language"))
    return Document(location, content, ready_text=True, language=language, description=description)
