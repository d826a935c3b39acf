"""The client of a Tika server."""

import hashlib
import json
from collections import Counter
from http.client import HTTPException
from urllib.error import HTTPError, URLError
from urllib.request import ProxyHandler, Request, build_opener

from pauta.convert.faults import fault
from pauta.convert.tika import Parsed
from pauta.errors import OutageError

_CONTENT_KEYS = ("X-TIKA:content", "tk:content")
_CAUSES = {413: "too_large", 415: "unsupported_format", 422: "corrupt"}
_PROBE_SECONDS = 10
_STRIKES = 3


class _UnansweredError(OutageError):
    """The server took the request, then hung or fell over: its own trouble, or the document's doing."""

    def __init__(self, cause: str) -> None:
        super().__init__("The Tika server (the `tika_url` setting) stopped answering.")
        self.cause = cause


class TikaServer:
    def __init__(self, url: str) -> None:
        self._url = f"{url.rstrip('/')}/rmeta/xml"
        self._opener = build_opener(ProxyHandler({}))  # Documents are not for the web proxy's eyes.
        self._strikes: Counter[bytes] = Counter()

    def parse(self, data: bytes, max_characters: int, seconds: float) -> Parsed:
        """A document is blamed only when it keeps bringing down a server that has just proved healthy."""
        digest = hashlib.sha256(data).digest()
        if digest in self._strikes:
            self._put(b"<html><p>Pauta</p></html>", max_characters, min(_PROBE_SECONDS, seconds))
        try:
            parsed = self._put(data, max_characters, seconds)
        except _UnansweredError as error:
            self._strikes[digest] += 1
            if self._strikes[digest] < _STRIKES:
                raise OutageError(str(error)) from None
            del self._strikes[digest]
            raise fault(error.cause) from None
        del self._strikes[digest]
        return parsed

    def _put(self, data: bytes, max_characters: int, seconds: float) -> Parsed:
        try:
            with self._opener.open(self._request(data, max_characters), timeout=seconds) as response:
                return _parsed(response.read())
        except HTTPError as error:
            raise _refusal(error.code) from None
        except URLError, ValueError:
            raise OutageError("The Tika server can't be reached. Start it, or check the `tika_url` setting.") from None
        except (OSError, HTTPException) as error:
            raise _UnansweredError("timeout" if isinstance(error, TimeoutError) else "parser_crash") from None

    def _request(self, data: bytes, max_characters: int) -> Request:
        headers = {
            "Accept": "application/json",
            "Content-Type": "application/octet-stream",
            "writeLimit": str(max_characters),
            "X-Tika-OCRskipOcr": "true",
            "X-Tika-PDFOcrStrategy": "no_ocr",
        }
        return Request(self._url, data, headers, method="PUT")


def _refusal(status: int) -> Exception:
    if status in _CAUSES:
        return fault(_CAUSES[status])
    if status == 500:
        return _UnansweredError("parser_crash")
    return OutageError(f"The Tika server (the `tika_url` setting) answered with status {status}.")


def _parsed(body: bytes) -> Parsed:
    try:
        entries = json.loads(body)
        parts = tuple("".join(entry.pop(key, "") for key in _CONTENT_KEYS) for entry in entries)
        return Parsed(parts, entries[0])
    except ValueError, LookupError, TypeError, AttributeError:
        raise OutageError("What answers at the `tika_url` setting isn't a Tika server.") from None
