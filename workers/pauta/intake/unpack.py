"""Turns one file into the documents in it, through any nesting of archives, and accounts for all the rest."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, cast

from pauta.files.rows import is_jsonl
from pauta.intake import archives, names
from pauta.intake.budget import Budget, Exhausted, expands_too_much
from pauta.intake.found import Document, Found, Refusal, SetAside, read_content, too_large
from pauta.intake.ready_text import jsonl_documents
from pauta.intake.walk import Entry
from pauta.settings import Settings

_FAULTS = (Refusal, OSError, *archives.DAMAGE)


def stamps_if_unchanged(entry: Entry, settings: Settings) -> tuple[str, str] | tuple[()]:
    """The stamp of a document, then that of any other file, which is read again if the limits change."""
    limits = f"{settings.max_file_mb}:{settings.max_archive_depth}:{settings.max_archive_expansion}"
    return (entry.stamp, f"{entry.stamp}:{limits}") if entry.stamp else ()


def unpack(entry: Entry, settings: Settings, scratch: Path) -> Iterator[Found]:
    """All that `entry` holds. What is said of the file itself comes last, so a scan that is cut short does it again."""
    stamps = stamps_if_unchanged(entry, settings) or (None, None)
    for found in _outermost(entry, settings, scratch):
        if isinstance(found, SetAside) and found.reason == "unreadable":
            stamps = (None, None)
        own = found.location == entry.location
        yield replace(found, stamp=stamps[isinstance(found, SetAside)]) if own else found


def _outermost(entry: Entry, settings: Settings, scratch: Path) -> Iterator[Found]:
    if reason := names.skip_reason(entry.path):
        yield SetAside(entry.location, "skipped", reason)
        return
    budget = Budget(entry.size or settings.max_file_mb << 20, settings.max_archive_expansion)
    try:
        with entry.open() as stream:
            try:
                yield from _Unpacker(settings, scratch, budget).file(entry.location, stream, entry.size, depth=0)
            except archives.DAMAGE:
                raise archives.damaged() from None
    except (*_FAULTS, Exhausted) as error:
        yield _refused(entry.location, error)


@dataclass(frozen=True, slots=True)
class _Unpacker:
    settings: Settings
    scratch: Path
    budget: Budget

    def file(self, location: str, stream: IO[bytes], size: int | None, depth: int) -> Iterator[Found]:
        start = cast(io.BufferedReader, stream).peek(512)
        if (inner := archives.decompressed(stream, start)) is not None:
            yield from self._compressed(location, self.budget.meter(inner), depth)
        elif archives.is_tar(start):
            yield from self._archive(location, archives.tar_members(stream), depth)
        elif archives.is_zip(start):
            yield from self._zip(location, stream, depth)
        elif is_jsonl(location):
            yield from jsonl_documents(location, stream)
        elif names.is_archive_name(location) and size is not None and not start.startswith(b"%PDF"):
            raise archives.damaged()
        else:
            yield self._document(location, stream, size)

    def _compressed(self, location: str, inner: io.BufferedReader, depth: int) -> Iterator[Found]:
        self._check_depth(depth)
        if reason := names.skip_reason(names.base_name(location).rpartition(".")[0]):
            yield SetAside(location, "skipped", reason)
        else:  # A compressed tar is one archive, not two.
            yield from self.file(location, inner, None, depth + (not archives.is_tar(inner.peek(512))))

    def _zip(self, location: str, stream: IO[bytes], depth: int) -> Iterator[Found]:
        with stream if stream.seekable() else read_content(stream, None, self.scratch).file as file:
            try:
                members = archives.zip_members(file)
            except archives.DAMAGE:
                if names.is_archive_name(location):
                    raise
                members = None  # Perhaps a DOCX that was cut short, which conversion can tell.
            if members is None:
                size = file.seek(0, io.SEEK_END)
                file.seek(0)
                yield self._document(location, file, size)
            else:
                yield from self._archive(location, members, depth)

    def _archive(self, location: str, members: Iterator[archives.Member], depth: int) -> Iterator[Found]:
        self._check_depth(depth)
        outcome = SetAside(location, "skipped", "empty_archive")
        for member in members:
            outcome = SetAside(location, "opened")
            inside = location + names.INSIDE + member.name.removeprefix("./").lstrip("/")
            try:
                yield from self._member(inside, member, depth + 1)
            except _FAULTS as error:
                yield _refused(inside, error)
        yield outcome

    def _member(self, location: str, member: archives.Member, depth: int) -> Iterator[Found]:
        self.budget.admit(None)
        if member.open is None:
            yield SetAside(location, "skipped", "not_a_file")
        elif reason := names.skip_reason(member.name):
            yield SetAside(location, "skipped", reason)
        else:
            self.budget.admit(member.size)
            with member.open() as stream:
                yield from self.file(location, self.budget.meter(stream), member.size, depth)

    def _document(self, location: str, stream: IO[bytes], size: int | None) -> Document:
        limit = self.settings.max_file_mb << 20
        if size is not None and size > limit:
            raise too_large(limit)
        return Document(location, read_content(stream, limit, self.scratch))

    def _check_depth(self, depth: int) -> None:
        if depth >= (limit := self.settings.max_archive_depth):
            advice = f"Archives are nested more than {limit} deep. Unpack them, or raise PAUTA_MAX_ARCHIVE_DEPTH."
            raise Refusal("archive_too_deep", advice)


def _refused(location: str, error: BaseException) -> SetAside:
    if isinstance(error, OSError) and not archives.is_damage(error):
        return SetAside(location, "refused", "unreadable", f"{error.strerror or type(error).__name__}.")
    refusal = expands_too_much() if isinstance(error, Exhausted) else error
    refusal = refusal if isinstance(refusal, Refusal) else archives.damaged()
    return SetAside(location, "refused", refusal.reason, refusal.advice)
