"""Remembering which examples a model learned from, so that it is never tested on them.

The hashes are stored in model folders, so the way they are made must never change.
"""

from collections.abc import Iterable
from hashlib import blake2b
from pathlib import Path

from pauta.evaluation.splits import Example

_FILE = "seen.bin"
_SIZE = 8


def fingerprint(example: Example) -> bytes:
    """Of the text within its case, since one template decides many cases."""
    return _hash(" ".join([example.case or "", *example.text.content.split()]))


def fingerprints(example: Example) -> set[bytes]:
    """Of the case too, which is still known if its text was converted again or taken from another column."""
    return {fingerprint(example), _hash(example.case)} if example.case else {fingerprint(example)}


def was_seen(example: Example, seen: set[bytes]) -> bool:
    return not seen.isdisjoint(fingerprints(example))


def write_seen(folder: Path, examples: Iterable[Example]) -> None:
    (folder / _FILE).write_bytes(b"".join(sorted(set[bytes]().union(*map(fingerprints, examples)))))


def read_seen(folder: Path) -> set[bytes]:
    data = (folder / _FILE).read_bytes() if (folder / _FILE).is_file() else b""
    return {data[start : start + _SIZE] for start in range(0, len(data), _SIZE)}


def _hash(words: str) -> bytes:
    return blake2b(words.encode(errors="replace"), digest_size=_SIZE).digest()
