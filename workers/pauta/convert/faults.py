"""Every reason for which conversion quarantines a document."""

from pauta.errors import DocumentError

_ADVICE = {
    "empty": "the file is empty; copy it again from its source",
    "truncated": "the file is cut short; copy it again from its source",
    "corrupt": "the file is damaged; open it and save it again, or copy it again from its source",
    "password_protected": "the file needs a password; supply a copy without one",
    "error_page": "the file is a web error or login page, not a document; download it again",
    "unsupported_format": "not a PDF, DOCX, DOC, ODT, RTF, WordPerfect, HTML, text, image or .p7m file",
    "portfolio": "the file is a PDF portfolio; extract the documents that it holds",
    "detached_signature": "the envelope holds a signature but no document; supply the signed file itself",
    "no_text": "no text was found in the file",
    "needs_ocr": "the file is a scan and OCR is off; turn the `ocr` setting on and retry",
    "too_large": "the file is larger than the `max_file_mb` setting allows",
    "too_many_pages": "the document is longer than the `max_pages` setting allows",
    "timeout": "reading the file took too long and was stopped; raise `parse_timeout` to give it longer",
    "out_of_memory": "reading the file took too much memory and was stopped; split it or save it again",
    "parser_crash": "the parser crashes on this file; open it and save it again",
}


def fault(cause: str) -> DocumentError:
    return DocumentError(cause, _ADVICE[cause])
