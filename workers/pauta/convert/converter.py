"""Reading a file: its text through Tika, and its scanned pages through OCR."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pauta.convert import markup
from pauta.convert.draft import Draft
from pauta.convert.envelope import unwrap
from pauta.convert.faults import fault
from pauta.convert.finishing import Converted, finish, split_pages
from pauta.convert.formats import identify
from pauta.convert.helper import Helper
from pauta.convert.language import detect_language
from pauta.convert.layer import readable_pages, sparse_pages
from pauta.convert.ocr import merge, ocr_models, recognize
from pauta.convert.revisions import accept_revisions
from pauta.convert.tika import Parsed, parse_embedded
from pauta.convert.xhtml import flowing_text, pdf_pages

if TYPE_CHECKING:
    from pauta.convert.server import TikaServer
    from pauta.settings import Settings


_MB = 1 << 20
_PDF = "application/pdf"
_CHARACTERS_A_PAGE = 5000
_OCR_PAGES_A_CALL = 8
_SECONDS_A_PAGE = 0.1
_BASE_MEMORY = 2048 * _MB


class Converter:
    """Keep one a process, and use it from one thread at a time. Failures are `DocumentError` or `OutageError`."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._max_characters = min(settings.max_pages * _CHARACTERS_A_PAGE, 2**31 - 1)
        self._helper = Helper()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._helper.close()

    def convert(self, data: bytes) -> Converted:
        draft = self.read(data)
        while draft.pending:
            draft = self.ocr(data, draft)
        return finish(draft)

    def time_limit(self, size: int) -> float:
        """The most seconds that `read` or `ocr` can take on a file of `size` bytes."""
        pages = min(self._settings.max_pages, size // 100)
        return (_OCR_PAGES_A_CALL + 1) * self._seconds(size) + 3 * pages * _SECONDS_A_PAGE

    def read(self, data: bytes) -> Draft:
        """All the text that needs no OCR, and which pages do."""
        if len(data) > self._settings.max_file_mb * _MB:
            raise fault("too_large")
        data = unwrap(data)
        readers = {"pdf": self._read_pdf, "image": self._read_image, "office": self._read_office}
        draft = readers.get(identify(data), self._read_text)(data)
        return draft if self._settings.ocr else replace(draft, pending=(), unread=draft.pending)

    def ocr(self, data: bytes, draft: Draft) -> Draft:
        """Read the next few pending pages, so that a long scan can be stored and resumed between calls."""
        numbers = draft.pending[:_OCR_PAGES_A_CALL]
        pages, recognized = list(draft.pages), list(draft.recognized)
        for number, image in zip(numbers, self._render(unwrap(data), draft, numbers), strict=True):
            language = detect_language(pages[number - 2]) if number > 1 else None
            reading = recognize(self._tesseract, image, language, time.monotonic() + self._seconds(0))
            pages[number - 1] = merge(reading.text, pages[number - 1])
            recognized.append((number, reading.confidence))
        return replace(draft, pages=tuple(pages), pending=draft.pending[len(numbers) :], recognized=tuple(recognized))

    def _read_pdf(self, data: bytes) -> Draft:
        from pauta.convert import proofing, scans

        count = self._within_limit(self._isolated(scans.count_pdf_pages, data))
        parsed = self._parse(data, count)
        pages = readable_pages(pdf_pages(parsed.parts[0]), parsed)
        if len(pages) != count:
            raise fault("corrupt")
        pages = self._isolated(proofing.proofread, data, pages, pages=count)
        sparse = sparse_pages(pages)
        pending = self._isolated(scans.find_scans, data, sparse, pages=len(sparse)) if sparse else []
        return Draft(tuple(page or "" for page in pages), _PDF, tuple(sorted({*pending, *_unmapped(pages)})))

    def _read_image(self, data: bytes) -> Draft:
        from pauta.convert import scans

        count, media_type = self._isolated(scans.describe_image, data)
        return Draft(("",) * self._within_limit(count), media_type, tuple(range(1, count + 1)))

    def _read_office(self, data: bytes) -> Draft:
        parsed = self._parse(self._isolated(accept_revisions, data))
        return Draft((flowing_text(parsed.parts),), parsed.media_type)

    def _read_text(self, data: bytes) -> Draft:
        text = markup.decode(data)
        if markup.is_html(text):
            parsed = self._parse(markup.for_tika(text))
            title, draft = " ".join(parsed.values("dc:title")), Draft((flowing_text(parsed.parts),), "text/html")
        else:
            self._within_limit(max(text.rstrip().count("\f") + 1, len(text) // _CHARACTERS_A_PAGE))
            title, draft = "", Draft(split_pages(text), "text/plain")
        if len(draft.pages) == 1 and markup.is_error_page(f"{title}\n{draft.pages[0]}"):
            raise fault("error_page")
        if draft.media_type == "text/plain" and text.startswith("<?xml"):
            raise fault("unsupported_format")
        return draft

    def _parse(self, data: bytes, pages: int = 0) -> Parsed:
        if self._server is None:
            parsed = self._isolated(parse_embedded, data, self._max_characters, pages=pages)
        else:
            parsed = self._server.parse(data, self._max_characters, self._seconds(len(data), pages))
        parsed.check()
        return parsed

    def _render(self, data: bytes, draft: Draft, numbers: tuple[int, ...]) -> list[bytes]:
        from pauta.convert import scans

        if draft.media_type != _PDF:
            return self._isolated(scans.render_image_pages, data, numbers)
        # Text that Tika has read is hidden, since OCR would only misspell it, stamps included.
        return self._isolated(scans.render_pdf_pages, data, {n: bool(draft.pages[n - 1]) for n in numbers})

    def _isolated[T](self, function: Callable[..., T], data: bytes, *arguments: Any, pages: int = 0) -> T:
        seconds, memory = self._seconds(len(data), pages), _BASE_MEMORY + 4 * len(data)
        return self._helper.call(function, data, *arguments, seconds=seconds, max_memory=memory)

    def _seconds(self, size: int, pages: int = 0) -> float:
        return self._settings.parse_timeout + size / _MB + pages * _SECONDS_A_PAGE

    def _within_limit(self, pages: int) -> int:
        if pages > self._settings.max_pages:
            raise fault("too_many_pages")
        return pages

    @cached_property
    def _server(self) -> TikaServer | None:
        if self._settings.tika_url is None:
            return None
        from pauta.convert.server import TikaServer

        return TikaServer(self._settings.tika_url)

    @cached_property
    def _tesseract(self) -> Path:
        from pauta import binaries

        return binaries.tesseract(self._settings.cache, tuple(ocr_models().values()))


def _unmapped(pages: list[str | None]) -> list[int]:
    return [number for number, page in enumerate(pages, 1) if page is None]
