"""Remembering which examples a model learned from, so that it is never tested on them."""

from collections.abc import Iterable
from hashlib import blake2b
from pathlib import Path

from pauta.evaluation.splits import Example

_FILE = "seen.bin"
_SIZE = 8


def fingerprint(example: Example) -> bytes:
    """Stored in model folders, so it must never change. The case counts, as one template decides many cases."""
    words = " ".join([example.case or "", *example.text.content.split()])
    return blake2b(words.encode(errors="replace"), digest_size=_SIZE).digest()


def write_seen(folder: Path, examples: Iterable[Example]) -> None:
    (folder / _FILE).write_bytes(b"".join(sorted(set(map(fingerprint, examples)))))


def read_seen(folder: Path) -> set[bytes]:
    data = (folder / _FILE).read_bytes() if (folder / _FILE).is_file() else b""
    return {data[start : start + _SIZE] for start in range(0, len(data), _SIZE)}
