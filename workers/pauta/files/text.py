"""Bytes into text, and text into a form that ignores case and accents."""

import io
import re
import unicodedata
from pathlib import Path
from typing import IO, cast

from pauta.errors import InputError

# What Windows, Excel and everything else write in Pauta's languages. A wider choice would only add wrong guesses.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_HIGH_BYTES = bytes(range(0x80, 0x100))
_SAMPLE_BYTES = 1 << 16
_LARGEST_WHOLE = 1 << 30


def fold(text: str) -> str:
    """The text in lower case and without accents, for comparing what people type."""
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))


def read_text(path: Path | str) -> str:
    """The text of a file, with its line ends as they are."""
    return decode(Path(path).read_bytes(), str(path))


def decode(data: bytes, name: str) -> str:
    return data.decode(_encoding(data, name))


def whole_text(stream: IO[bytes], name: str) -> IO[str]:
    """A stream in the encoding that fits all of it, since a sheet's first accent may come late. It can seek."""
    data = io.BytesIO()
    while chunk := stream.read(1 << 20):
        data.write(chunk)
        if data.tell() > _LARGEST_WHOLE:
            raise InputError(f"{name} is over {_LARGEST_WHOLE >> 20} MB. Split it, or save it as JSONL or Parquet.")
    data.seek(0)
    return io.TextIOWrapper(data, _encoding(data.getvalue(), name), newline="")


def open_text(stream: IO[bytes], name: str) -> IO[str]:
    """A stream too long to hold, in the encoding of its start. Bytes that don't fit it become lone surrogates."""
    buffered = io.BufferedReader(cast(io.RawIOBase, stream), _SAMPLE_BYTES)
    sample = buffered.peek(_SAMPLE_BYTES)
    if len(sample) == _SAMPLE_BYTES and b"\0" not in sample:
        sample = sample.rstrip(_HIGH_BYTES)  # The cut may fall inside a character.
    return io.TextIOWrapper(buffered, _encoding(sample, name), errors="surrogateescape")


def _encoding(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False).best()
    if best is None:
        raise InputError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return "utf_8_sig" if best.encoding == "utf_8" else best.encoding
