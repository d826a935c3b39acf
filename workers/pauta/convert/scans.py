"""Pages as pictures: which ones hold writing that isn't in the text layer, and their images for OCR.

It runs in the helper process, since PDFium and image decoders can hang or crash as Tika can.
"""

import io
import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from pauta.convert.faults import fault

if TYPE_CHECKING:
    from PIL.Image import Image

_OCR_DPI = 200
_INK_DPI = 50
_MAX_PIXELS = 20_000_000
_INK_CONTRAST = 60
_MIN_INK_PIXELS = 60
_MARGIN = 0.06
_MIN_PICTURE_SHARE = 0.2
_MIN_GLYPH_SEGMENTS = 8
_MIN_OUTLINE_SEGMENTS = 3000


def count_pdf_pages(data: bytes) -> int:
    try:
        with pdfium.PdfDocument(data) as document:
            return len(document)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY)
        raise fault("password_protected" if locked else "corrupt") from None


def describe_image(data: bytes) -> tuple[int, str]:
    """Its number of pages and its media type."""
    from PIL import Image

    with Image.open(io.BytesIO(data)) as image:
        return getattr(image, "n_frames", 1), image.get_format_mimetype() or "image/*"


def find_scans(data: bytes, has_text: Mapping[int, bool]) -> list[int]:
    """Those of the pages that show ink once their text is hidden. Beside text, a logo or signature isn't enough."""
    with pdfium.PdfDocument(data) as document:
        return [number for number in has_text if _is_scan(document[number - 1], has_text[number])]


def render_pdf_pages(data: bytes, hide_text: Mapping[int, bool]) -> list[bytes]:
    with pdfium.PdfDocument(data) as document:
        return [_for_ocr(_render(document[number - 1], _OCR_DPI, hide)) for number, hide in hide_text.items()]


def render_image_pages(data: bytes, numbers: tuple[int, ...]) -> list[bytes]:
    from PIL import Image, ImageOps

    pages = []
    with Image.open(io.BytesIO(data)) as image:
        for number in numbers:
            image.seek(number - 1)
            upright = ImageOps.exif_transpose(image).convert("RGBA")
            page = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("L")
            page.thumbnail((math.isqrt(_MAX_PIXELS),) * 2)
            pages.append(_for_ocr(page))
    return pages


def _is_scan(page: pdfium.PdfPage, has_text: bool) -> bool:
    pictures = list(page.get_objects([pdfium_c.FPDF_PAGEOBJ_IMAGE]))
    paths = [pdfium_c.FPDFPath_CountSegments(path) for path in page.get_objects([pdfium_c.FPDF_PAGEOBJ_PATH])]
    pictured = sum(map(_area, pictures)) > _MIN_PICTURE_SHARE * math.prod(page.get_size())
    outlined = sum(segments for segments in paths if segments > _MIN_GLYPH_SEGMENTS) > _MIN_OUTLINE_SEGMENTS
    suspect = (pictured or outlined) and not _has_ocr_layer(page) if has_text else bool(pictures or paths)
    return suspect and _has_ink(_render(page, _INK_DPI, hide_text=True))


def _has_ocr_layer(page: pdfium.PdfPage) -> bool:
    modes = list(map(pdfium_c.FPDFTextObj_GetTextRenderMode, page.get_objects([pdfium_c.FPDF_PAGEOBJ_TEXT])))
    return 2 * modes.count(pdfium_c.FPDF_TEXTRENDERMODE_INVISIBLE) > len(modes)


def _area(picture: pdfium.PdfObject) -> float:
    """On the page, after the scaling of each form that holds it."""
    area, holder = 1.0, picture
    while holder is not None:
        a, b, c, d, _, _ = holder.get_matrix().get()
        area, holder = area * abs(a * d - b * c), holder.container
    return area


def _has_ink(image: Image) -> bool:
    from PIL import ImageOps

    shades = ImageOps.crop(image, int(min(image.size) * _MARGIN)).histogram()
    paper = shades.index(max(shades))
    return sum(count for shade, count in enumerate(shades) if abs(shade - paper) > _INK_CONTRAST) > _MIN_INK_PIXELS


def _render(page: pdfium.PdfPage, dpi: int, hide_text: bool) -> Image:
    if hide_text:
        for text in page.get_objects([pdfium_c.FPDF_PAGEOBJ_TEXT]):
            pdfium_c.FPDFTextObj_SetTextRenderMode(text, pdfium_c.FPDF_TEXTRENDERMODE_INVISIBLE)
    scale = min(dpi / 72, math.sqrt(_MAX_PIXELS / math.prod(page.get_size())))
    image: Image = page.render(scale=scale, grayscale=True, draw_annots=False).to_pil().convert("L")
    return image


def _for_ocr(image: Image) -> bytes:
    encoded = io.BytesIO()
    image.save(encoded, "PPM")
    return encoded.getvalue()
