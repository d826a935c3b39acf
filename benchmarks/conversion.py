"""Pages a second for conversion and seconds a page for OCR, on one core.

Usage: python benchmarks/conversion.py [FOLDER_OF_PDFS]     (default: the demo archive, and scans made from it)
"""

import io
import os
import sys
import time
from pathlib import Path

import psutil
import pypdfium2

from pauta.convert import Converter, Draft, finish
from pauta.demo import ARCHIVE
from pauta.settings import load_settings

OCR_PAGES = 20
LONG_RECORD_PAGES = 5000


def cpu_seconds() -> float:
    """Of this process, of its helper, and of the tesseract runs that have ended."""
    living = sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())
    return sum(os.times()[:4]) + living


class Stopwatch:
    def __init__(self) -> None:
        self.started = time.perf_counter(), cpu_seconds()

    def report(self, name: str, pages: int) -> None:
        wall, cpu = time.perf_counter() - self.started[0], cpu_seconds() - self.started[1]
        print(
            f"{name}: {pages} pages in {wall:.2f} s; {pages / wall:.1f} pages a second; {cpu / pages:.4f} CPU s a page"
        )


def born_digital(converter: Converter, files: list[bytes]) -> list[tuple[bytes, Draft]]:
    """Returns the files that are left for OCR."""
    watch = Stopwatch()
    drafts = [converter.read(data) for data in files]
    for draft in drafts:
        if not draft.pending:
            finish(draft)
    watch.report("conversion", sum(len(draft.pages) for draft in drafts))
    return [(data, draft) for data, draft in zip(files, drafts, strict=True) if draft.pending]


def scanned(converter: Converter, scans: list[tuple[bytes, Draft]]) -> None:
    watch, pages = Stopwatch(), 0
    for data, draft in scans:
        if pages < OCR_PAGES:
            pages += len(converter.ocr(data, draft).recognized)
    watch.report("OCR", pages)


def as_scan(data: bytes) -> bytes:
    first, *others = (page.render(scale=3, grayscale=True).to_pil() for page in pypdfium2.PdfDocument(data))
    file = io.BytesIO()
    first.save(file, "PDF", save_all=True, append_images=others, resolution=216)
    return file.getvalue()


def long_record(converter: Converter) -> None:
    record, file = pypdfium2.PdfDocument.new(), io.BytesIO()
    parts = [pypdfium2.PdfDocument(path) for path in sorted(ARCHIVE.iterdir())]
    while len(record) < LONG_RECORD_PAGES:
        for part in parts:
            record.import_pages(part)
    record.save(file)
    watch = Stopwatch()
    watch.report("one long record", converter.convert(file.getvalue()).pages)
    helper = sum(child.memory_info().rss for child in psutil.Process().children())
    print(f"memory after it: {psutil.Process().memory_info().rss >> 20} MB, and {helper >> 20} MB in the helper")


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else ARCHIVE
    files = [path.read_bytes() for path in sorted(folder.rglob("*.pdf"))]
    with Converter(load_settings()) as converter:
        watch = Stopwatch()
        watch.report("first document, with start-up", converter.convert(min(ARCHIVE.iterdir()).read_bytes()).pages)
        scans = born_digital(converter, files)
        scanned(converter, scans or [(scan, converter.read(scan)) for scan in map(as_scan, files[:5])])
        long_record(converter)


if __name__ == "__main__":
    main()
