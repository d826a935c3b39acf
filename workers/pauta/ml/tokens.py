"""Text to tokens, keeping each token's place in the original.

Trained heads depend on every detail here. A change is a new preparation, named in the card, beside this one.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Regex, Tokenizer, normalizers

PREPARATION = "recased-1"
N_SHAPES = 4

_BLOCK = 20_000  # Characters tokenized at a time: an encoding takes some hundred bytes a token.
_BLOCK_END = re.compile(r"(?<=\w)\s")
_PLAIN = {"“”„": '"', "‘’`´": "'", "‐‑‒–—―−": "-", "\f\v\x85": "\n"}
_TO_PLAIN = [(re.compile(f"[{fancy}]"), plain) for fancy, plain in _PLAIN.items()]
_RULED_LINE = re.compile(r"([._*=~…-])\1{3,}")
_CAPITALS = re.compile(r"(?<![^\W\d_])[A-ZÀ-ÖØ-ÞĀ-Ž][A-ZÀ-ÖØ-ÞĀ-Ž\u0300-\u036f]+(?![^\W\d_])")
_ACRONYM = re.compile(r"[B-DF-HJ-NP-TV-XZ]+|[IVX]+")
_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
_BROKEN_WORD = r"(?<=\p{L})[-\x{ad}][ \t\r]{0,4}\n\s{0,8}(?=\p{Ll})"


@dataclass(frozen=True, slots=True)
class Tokens:
    """`shapes` hold what tokens lose: 1 for a word that was in capitals, plus 2 for the first word of a line.

    A piece begins on each line and after each stop, so a sentence is a run of whole pieces."""

    ids: NDArray[np.int32]
    starts: NDArray[np.int32]
    ends: NDArray[np.int32]
    begins_word: NDArray[np.bool_]
    shapes: NDArray[np.int8]
    begins_piece: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.ids)

    def word_bounds(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        return self.starts[self.begins_word], self.ends[np.roll(self.begins_word, -1)]


class Splitter:
    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # "[SEP]" in a document is only text.
        self.first_id, self.last_id = tokenizer.encode("").ids
        repairs = [normalizers.Replace(Regex(_BROKEN_WORD), ""), normalizers.NFC()]
        repairs += [normalizers.Replace(ligature, letters) for ligature, letters in _LIGATURES.items()]
        tokenizer.normalizer = normalizers.Sequence([*repairs, *filter(None, [tokenizer.normalizer])])
        self._tokenizer = tokenizer

    @classmethod
    def load(cls, file: Path) -> "Splitter":
        return cls(Tokenizer.from_file(str(file)))

    def split(self, text: str) -> Tokens:
        blocks = [self._split_block(text[start:end], start) for start, end in _blocks(text)]
        return Tokens(*(np.concatenate([getattr(block, name) for block in blocks]) for name in Tokens.__slots__))

    def _split_block(self, text: str, offset: int) -> Tokens:
        plain = _plain(text)
        recased = recase(plain)
        (encoding,) = self._tokenizer.encode_batch([recased], add_special_tokens=False)  # This form frees the GIL.
        starts, ends = np.fromiter(chain.from_iterable(encoding.offsets), np.int32).reshape(-1, 2).T
        before, after = _characters(plain), _characters(recased)
        changed = np.append(before != after, [False, False])
        line = np.append(0, np.cumsum(before == "\n"))[ends]
        shapes = (changed[starts] | changed[starts + 1]) + 2 * (np.diff(line, prepend=0 if offset else -1) > 0)
        ids = np.array(encoding.ids, dtype=np.int32)
        last = after[ends - 1]
        pieces = (shapes >= 2) | np.roll((last == ".") | (last == "!") | (last == "?"), 1)
        words = _word_beginnings(after, starts)
        return Tokens(ids, starts + offset, ends + offset, words, shapes.astype(np.int8), pieces)


def recase(text: str) -> str:
    """Words in capitals, which cased vocabularies shatter, in Title Case. Every character keeps its place."""

    def titled(match: re.Match[str]) -> str:
        word = match[0]
        title = word[0] + word[1:].replace("İ", "i").lower()
        return title if word.isupper() and not _ACRONYM.fullmatch(word) else word

    return _CAPITALS.sub(titled, text)


def _plain(text: str) -> str:
    text = text.encode("utf-8", "replace").decode()  # Lone surrogates become "?", one for one.
    for fancy, plain in _TO_PLAIN:
        text = fancy.sub(plain, text)
    return _RULED_LINE.sub(lambda match: match[1].ljust(len(match[0])), text)


def _blocks(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    while len(text) - start > 2 * _BLOCK:
        gap = _BLOCK_END.search(text, start + _BLOCK, start + 2 * _BLOCK)
        end = gap.start() if gap else start + 2 * _BLOCK
        yield start, end
        start = end
    yield start, len(text)


def _characters(text: str) -> NDArray[np.str_]:
    return np.frombuffer(text.encode("utf-32-le"), dtype="<U1")


def _word_beginnings(characters: NDArray[np.str_], starts: NDArray[np.int32]) -> NDArray[np.bool_]:
    """A token continues a word when there are letters, or digits, on both sides of its start."""
    points = characters.view(np.uint32)
    letter = np.char.isalpha(characters) | ((points >= 0x300) & (points < 0x370))
    kind = np.concatenate([[0], letter + 2 * np.char.isdigit(characters), [0]])
    begins: NDArray[np.bool_] = (kind[starts + 1] == 0) | (kind[starts] != kind[starts + 1])
    begins[1:] &= starts[1:] != starts[:-1]
    begins[:1] = True
    return begins
