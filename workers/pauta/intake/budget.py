"""The limit on how far one file may expand, over all the archives nested in it."""

import io
from typing import IO, Any

from pauta.intake.found import Refusal

# Any archive may grow to this, since a small one of repetitive text compresses very well.
_ALWAYS_ALLOWED = 64 << 20
# Charged for each member, so that an archive of endless empty files also runs out.
_MEMBER_COST = 1 << 10
_BUFFER = 1 << 16
_ADVICE = "It expands far more than documents do. If it is sound, unpack it or raise PAUTA_MAX_ARCHIVE_EXPANSION."


class Exhausted(Exception):
    """The budget is spent, so no more of the outermost file is read."""


class Budget:
    def __init__(self, size: int, expansion: int) -> None:
        self._left = max(size * expansion, _ALWAYS_ALLOWED)

    def admit(self, size: int | None) -> None:
        """Refuses a member whose stated size is too much, without reading it and at no cost to the others."""
        self.spend(_MEMBER_COST)
        if size is not None and size > self._left:
            raise expands_too_much()

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise Exhausted

    def meter(self, stream: IO[bytes]) -> io.BufferedReader:
        """A decompressing stream, with all that is read from it charged."""
        return io.BufferedReader(_Metered(stream, self), _BUFFER)


def expands_too_much() -> Refusal:
    return Refusal("archive_expansion", _ADVICE)


class _Metered(io.RawIOBase):
    def __init__(self, stream: IO[bytes], budget: Budget) -> None:
        self._stream = stream
        self._budget = budget

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        self._budget.spend(len(data))
        buffer[: len(data)] = data
        return len(data)
