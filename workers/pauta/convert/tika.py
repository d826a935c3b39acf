"""Embedded Tika, and what its answers and a server's have in common. It runs in the helper process."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from pauta.convert.faults import fault
from pauta.convert.numbering import inline_overrides
from pauta.convert.revisions import edit_member

Metadata = Mapping[str, str | list[str]]

_DOCUMENT_TYPES = re.compile(
    r"pdf|msword|ms-word|wordprocessingml|opendocument\.text|rtf|wordperfect|html|related|rfc822"
)
_FAILURE_KEY = re.compile(r"(?:x-tika|tk):(?:exception:(?!warn|embedded)|warning$)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Parsed:
    """Tika's XHTML for a file, then for any attachments that it reported apart."""

    parts: tuple[str, ...]
    metadata: Metadata

    def values(self, key: str) -> list[str]:
        value = self.metadata.get(key, [])
        return [value] if isinstance(value, str) else value

    @property
    def media_type(self) -> str:
        return "".join(self.values("Content-Type")[:1]).partition(";")[0]

    def check(self) -> None:
        """Tika reports most failures in the metadata of an answer that looks like a success."""
        failures = [f"{key} {value}" for key, value in self.metadata.items() if _FAILURE_KEY.match(key)]
        if failures:
            raise fault(cause_of(failures))
        if self.values("pdf:hasCollection") == ["true"]:
            raise fault("portfolio")
        if not _DOCUMENT_TYPES.search(self.media_type):
            raise fault("password_protected" if "protected" in self.media_type else "unsupported_format")


def cause_of(failures: Iterable[str]) -> str:
    report = " ".join(failures).lower()
    if "encrypted" in report:
        return "password_protected"
    if re.search(r"write.?limit", report):
        return "too_many_pages"
    return "out_of_memory" if "outofmemory" in report else "corrupt"


def parse_embedded(data: bytes, max_characters: int) -> Parsed:
    try:
        return _extract(data, max_characters)
    except TypeError as error:  # What the binding raises for any Java exception.
        if "OOXMLParser" not in str(error):
            raise fault(cause_of([str(error)])) from None
    return _extract(edit_member(data, "word/numbering.xml", inline_overrides), max_characters)


def _extract(data: bytes, max_characters: int) -> Parsed:
    import iscc_tika

    extractor = (
        iscc_tika.Extractor()
        .set_xml_output(True)
        .set_extract_string_max_length(max_characters)
        .set_office_config(iscc_tika.OfficeParserConfig().set_include_headers_and_footers(True))
        .set_pdf_config(iscc_tika.PdfParserConfig().set_ocr_strategy(iscc_tika.PdfOcrStrategy.NO_OCR))
        .set_ocr_config(iscc_tika.TesseractOcrConfig().set_skip_ocr(True))
    )
    xhtml, metadata = extractor.extract_bytes_to_string(bytearray(data))
    if xhtml and not xhtml.rstrip().endswith("</html>"):  # For most formats, the only sign that it stopped early.
        raise fault("too_many_pages" if len(xhtml) >= max_characters else "corrupt")
    return Parsed((xhtml,), metadata)
