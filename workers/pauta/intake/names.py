"""File names: what they say a file is, how legacy ones read, and how a sheet's name is matched to one."""

import re
import unicodedata
from itertools import takewhile

from pauta.files import fold

INSIDE = "!/"
"""Stands between an archive's location and a member's name."""

_CLUTTER_FOLDERS = {"__macosx", "$recycle.bin", "system volume information", "@eadir", ".trashes", ".git", ".svn"}
_CLUTTER = re.compile(r"thumbs\.db|ehthumbs\.db|desktop\.ini|\.ds_store|\.directory|\.gitkeep|(\._|~\$|\.~lock\.).*")
_UNFINISHED = re.compile(r"\..*|.*\.(part|partial|filepart|crdownload|download|tmp|temp|!ut)")
_TABLES = {"csv", "tsv", "xlsx", "xlsm", "xlsb", "xls", "ods", "parquet", "json"}
_NO_DOCUMENTS = {
    *("mp3", "wav", "wma", "ogg", "m4a", "flac", "mp4", "avi", "wmv", "asf", "mov", "mkv", "mpg", "mpeg", "webm"),
    *("exe", "dll", "msi", "lnk", "url", "css", "js", "ico", "sqlite", "mdb", "accdb", "md5", "sha256"),
}
_ARCHIVE_ENDING = re.compile(r"\.(zip|7z|rar|tar(\.gz|\.bz2|\.xz|\.zst)?|tgz|tbz2?|txz|gz|bz2|xz|zst)$", re.IGNORECASE)
_DOCUMENT_ENDING = re.compile(r"\.(pdf|p7m|p7s|docx?|odt|rtf|html?|xml|txt|wpd|tiff?|jpe?g|png|gz|bz2|xz)$")
_TYPED = str.maketrans("\\‘’–—", "/''--")
_LETTERS = "áàâãçéêèíìóòôõúùüºª°"
_LONGEST_KEY = 600  # An index entry holds about 2,700 bytes.


def base_name(location: str) -> str:
    return location.rpartition("/")[2]


def extension(location: str) -> str:
    _, dot, ending = base_name(location).rpartition(".")
    return ending.lower() if dot else ""


def skip_reason(path: str) -> str | None:
    """Why a file needn't be opened, given its path below the folder or archive being read."""
    *folders, name = path.lower().split("/")
    if _CLUTTER.fullmatch(name) or not _CLUTTER_FOLDERS.isdisjoint(folders):
        return "clutter"
    ending = extension(name)
    return "table" if ending in _TABLES else "not_a_document" if ending in _NO_DOCUMENTS else None


def is_unfinished(path: str) -> bool:
    """Whether the file, or a folder above it, has a name that programs use while they copy."""
    return any(map(_UNFINISHED.fullmatch, path.lower().split("/")))


def is_archive_name(location: str) -> bool:
    return bool(_ARCHIVE_ENDING.search(location))


def is_under(location: str, root: str) -> bool:
    return location == root or location.startswith((root.rstrip("/") + "/", root + INSIDE))


def common_folder(locations: list[str]) -> str:
    levels = zip(*(location.split("/") for location in locations), strict=False)
    return "/".join(parts[0] for parts in takewhile(lambda parts: len(set(parts)) == 1, levels))


def readable(location: str) -> str:
    """A location fit to store and show. Bytes that weren't UTF-8 arrive here as lone surrogates."""
    if not location.isprintable():
        decoded = "/".join(_decode(part.encode(errors="surrogateescape")) for part in location.split("/"))
        location = "".join(c if c.isprintable() else " " for c in decoded)
    return unicodedata.normalize("NFC", location)


def path_key(path: str) -> str:
    """A path without what people vary: case, accents, kinds of slash and quote, an archive's extension."""
    parts = [" ".join(part.split()) for part in fold(path).translate(_TYPED).replace(INSIDE, "/").split("/")]
    *folders, name = [part for part in parts if part not in ("", ".", "..")] or [""]
    return "/".join([*(_ARCHIVE_ENDING.sub("", folder) for folder in folders), name])[-_LONGEST_KEY:]


def name_key(key: str) -> str:
    """The last part of a path key, without its extensions."""
    return _shorter_names(base_name(key))[-1]


def ways_to_name(key: str) -> list[str]:
    """The path keys by which a sheet may name this file, from the most exact to the least."""
    *folders, name = key.split("/")
    names = _shorter_names(name)
    return ["/".join([*folders[start:], short]) for start in range(len(folders) + 1) for short in names]


def _shorter_names(name: str) -> list[str]:
    names = [name]
    while (shorter := _DOCUMENT_ENDING.sub("", names[-1])) and shorter != names[-1]:
        names.append(shorter)
    return names


def _decode(name: bytes) -> str:
    """Windows wrote names in code page 850 in ZIP files, and in 1252 elsewhere. Neither is marked."""
    try:
        return name.decode()
    except UnicodeDecodeError:
        return max((name.decode(page, "replace") for page in ("cp850", "cp1252")), key=_likelihood)


def _likelihood(name: str) -> int:
    capitals = sum(map(str.isupper, name)) > sum(map(str.islower, name))
    return sum(1 + (letter.isupper() == capitals) for letter in name if letter.lower() in _LETTERS)
