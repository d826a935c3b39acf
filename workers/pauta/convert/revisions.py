"""Tika reads the tracked deletions of RTF and ODT files as if they stood: `improcedente` for `procedente`."""

import io
import re
import zipfile
from collections.abc import Callable

from pauta.convert.formats import is_odt, is_rtf

_RTF_DELETION = re.compile(
    rb"\{(?:\s*\\[a-z]+-?\d*){0,40}?\s*\\deleted(?![a-z0])(?:[^{}\\]|\\(?!deleted0|plain).)*+\}", re.DOTALL
)
_RTF_COMMENT = re.compile(rb"(?<=\{\\\*\\)(?=annotation|atn)")
_ODT_DELETIONS = re.compile(rb"<text:tracked-changes\b.*</text:tracked-changes>", re.DOTALL)


def accept_revisions(data: bytes) -> bytes:
    if is_rtf(data):
        # A reader skips a starred group whose name it doesn't know.
        return _RTF_COMMENT.sub(b"skipped", _RTF_DELETION.sub(b"", data))
    if is_odt(data):
        return edit_member(data, "content.xml", lambda content: _ODT_DELETIONS.sub(b"", content))
    return data


def edit_member(archive: bytes, name: str, edit: Callable[[bytes], bytes]) -> bytes:
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive)) as source, zipfile.ZipFile(copy, "w") as target:
        for member in source.namelist():
            content = source.read(member)
            target.writestr(member, edit(content) if member == name else content)
    return copy.getvalue()
