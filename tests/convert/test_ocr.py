import io
import random
import zlib

import pytest
from PIL import Image, ImageFilter
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from pauta.convert import Converter, Draft, finish
from pauta.errors import DocumentError
from pauta.settings import Settings
from tests.convert.samples import ENGLISH, ESAJ, ITALIAN, NUMBER, PORTUGUESE, pdf, picture, scan, signed, write


@pytest.mark.parametrize(
    ("lines", "language", "phrase"),
    [(PORTUGUESE, "pt", "a condenação do réu"), (ITALIAN, "it", "perché la società"), (ENGLISH, "en", "was not paid")],
)
def test_a_scan_is_read_in_its_language(converter, lines, language, phrase):
    converted = converter.convert(signed(pdf(scan(lines))))
    assert phrase in converted.text.content
    assert (converted.text.language, converted.ocr_pages, converted.poor_ocr) == (language, (1,), False)


def test_only_scanned_pages_are_read_and_a_stamped_scan_is_one(converter):
    converted = converter.convert(pdf(PORTUGUESE[:1], scan(PORTUGUESE[1:]), [], margin=ESAJ))
    assert converted.text.content.split("\f") == [PORTUGUESE[0], "\n".join(PORTUGUESE[1:]), ""]
    assert (converted.ocr_pages, converted.case_number) == ((2,), NUMBER)


def test_text_beside_a_scan_is_kept_once(converter):
    def page(canvas):
        scan(PORTUGUESE)(canvas)
        write(
            canvas, ["Certifico que a cópia acima confere com o original arquivado nesta secretaria da vara."], top=90
        )

    text = converter.convert(pdf(page)).text.content
    assert (text.count("Certifico que"), text.count("Julgo procedente")) == (1, 1)


def test_a_font_that_hides_its_letters_is_read_by_ocr(converter):
    def page(canvas):
        pdfmetrics.registerFont(TTFont("Vera", "Vera.ttf", asciiReadable=False))
        canvas.setFont("Vera", 12)
        write(canvas, PORTUGUESE)

    converted = converter.convert(pdf(page).replace(b"/ToUnicode", b"/NoUnicode"))
    assert "Julgo procedente" in converted.text.content
    assert converted.ocr_pages == (1,)


def logo(canvas):
    write(canvas, PORTUGUESE)
    canvas.drawImage(ImageReader(Image.new("L", (50, 50))), 250, 400, 80, 80)


def watermark(canvas):
    canvas.drawImage(ImageReader(Image.linear_gradient("L").point(lambda shade: 235 + shade // 13)), 0, 0, 595, 842)
    write(canvas, PORTUGUESE)


def recognized_already(canvas):
    scan(PORTUGUESE)(canvas)
    for row, line in enumerate(PORTUGUESE):
        canvas.drawString(70, 700 - 18 * row, line, mode=3)


@pytest.mark.parametrize("page", [logo, watermark, recognized_already, scan([])])
def test_a_page_with_nothing_unread_needs_no_ocr(converter, page):
    assert converter.read(pdf(page)).pending == ()


@pytest.mark.parametrize("degrees", [90, 180])
def test_a_turned_scan_is_read(converter, degrees):
    assert "Julgo procedente" in converter.convert(pdf(scan(PORTUGUESE, turned=degrees))).text.content


def test_a_long_scan_resumes_from_a_stored_draft(converter):
    file = io.BytesIO()
    first, *others = (
        picture([f"Folha com a palavra {word}."]) for word in ["um", "dois", "tres", "quatro", "cinco"] * 2
    )
    first.save(file, "TIFF", save_all=True, append_images=others)
    stored = converter.ocr(file.getvalue(), converter.read(file.getvalue())).to_bytes()
    assert Draft.from_bytes(stored).pending == (9, 10)
    converted = finish(converter.ocr(file.getvalue(), Draft.from_bytes(stored)))
    assert converted.ocr_pages == tuple(range(1, 11))
    assert converted.text.content.endswith("quatro.\fFolha com a palavra cinco.")


def test_a_picture_with_no_writing_is_never_text(converter):
    noise = Image.frombytes("L", (400, 400), random.Random(0).randbytes(160_000)).filter(ImageFilter.GaussianBlur(6))
    file = io.BytesIO()
    noise.point(lambda shade: 255 * (shade > 127)).save(file, "PNG")
    with pytest.raises(DocumentError, match="no_text"):
        converter.convert(file.getvalue())


def test_a_badly_read_page_is_flagged():
    pages = ("\n".join(PORTUGUESE),)
    assert finish(Draft(pages, "application/pdf", recognized=((1, 60.0),))).poor_ocr
    assert not finish(Draft(pages, "application/pdf", recognized=((1, 90.0),))).poor_ocr


def test_with_ocr_off_a_scan_is_never_passed_off_as_read():
    with Converter(Settings(ocr=False)) as converter:
        assert converter.convert(pdf(PORTUGUESE, scan(PORTUGUESE))).poor_ocr
        with pytest.raises(DocumentError, match="needs_ocr"):
            converter.convert(pdf(scan(PORTUGUESE), margin=ESAJ))


def test_a_draft_stored_in_the_first_format_still_opens():
    stored = b'{"format":1,"pages":["a",""],"media_type":"image/tiff","pending":[2],"recognized":[[1,9.5]],"unread":[]}'
    assert Draft.from_bytes(zlib.compress(stored)) == Draft(("a", ""), "image/tiff", (2,), ((1, 9.5),))
