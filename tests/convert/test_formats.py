import base64
import contextlib
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.lib.pdfencrypt import StandardEncryption

from pauta.convert import Converter
from pauta.errors import DocumentError
from pauta.settings import Settings
from tests.convert.samples import FILES, NUMBER, PORTUGUESE, docx, pdf, signed, write, zipped
from tests.fixtures.tika import TikaStandIn

TEXT = "\n".join(PORTUGUESE)
PDF = pdf(PORTUGUESE)
HTML = "".join(f"<p>{line}</p>" for line in PORTUGUESE)


def file(name):
    return (FILES / name).read_bytes()


def streamed(content):
    """An envelope as signing cards write it: lengths left open, and the content in pieces."""
    pieces = [content[start : start + 100] for start in range(0, len(content), 100)]
    head = "3080 06092a864886f70d010702 a080 3080 020101 3100 3080 06092a864886f70d010701 a080 2480"
    body = b"".join(bytes([4, len(piece)]) + piece for piece in pieces)
    return bytes.fromhex(head) + body + bytes.fromhex("0000 0000 0000 3100 0000 0000 0000")


SAME_TEXT = {
    "pdf": PDF,
    "owner-locked pdf": pdf(PORTUGUESE, encrypt=StandardEncryption("", "owner", canCopy=0, canPrint=0)),
    "pdf between a portal's leftovers": b"\r\n\r\n" + PDF + b"<html></html>" + bytes(3000),
    "p7m": signed(PDF),
    "streamed p7m": streamed(PDF),
    "base64 p7m": base64.encodebytes(signed(PDF)),
    "pem p7m": b"-----BEGIN PKCS7-----\r\n" + base64.encodebytes(signed(PDF)) + b"-----END PKCS7-----\r\n",
    "doubly signed p7m": signed(base64.b64encode(signed(PDF))),
    "utf-8": TEXT.encode(),
    "utf-16": TEXT.encode("utf-16"),
    "windows text": TEXT.replace("\n", "\r\n").encode("cp1252"),
    "html": f"<html><head><title>x</title><script>var a</script></head><body>{HTML}</body></html>".encode(),
    "html fragment": HTML.encode("cp1252"),
    "html that misstates its encoding": f'<html><meta charset="iso-8859-1">{HTML}</html>'.encode(),
    "html of blocks that Tika drops": "".join(f"<div><center>{line}</center></div>" for line in PORTUGUESE).encode(),
    "web archive": f"MIME-Version: 1.0\nContent-Type: text/html; charset=utf-8\n\n<html>{HTML}</html>".encode(),
}

REFUSED = [
    ("empty", b""),
    ("empty", bytes(4096)),
    ("password_protected", pdf(PORTUGUESE, encrypt="secret")),
    ("password_protected", file("locked.doc")),
    ("password_protected", file("locked.docx")),
    ("password_protected", file("locked.odt")),
    ("truncated", PDF[: len(PDF) // 2]),
    ("truncated", PDF + b"9 0 obj\n<< /Type /Pa"),
    ("truncated", file("decision.docx")[:-500]),
    ("truncated", file("decision.rtf")[:-33]),
    ("truncated", signed(PDF)[:-200]),
    ("corrupt", b"%PDF-1.7\n" + random.Random(0).randbytes(2000) + b"\n%%EOF"),
    ("corrupt", file("decision.doc")[:5000]),
    ("detached_signature", signed(None)),
    ("error_page", b"<html><head><title>404 Not Found</title></head><body><h1>Not Found</h1>nginx</body></html>"),
    ("error_page", "<html><body><p>Sua sessão expirou. Faça login novamente.</p></body></html>".encode()),
    ("error_page", b"<html><body><h2>Servizio momentaneamente non disponibile</h2></body></html>"),
    ("error_page", b'<?xml version="1.0"?><Error><Message>Access Denied</Message></Error>'),
    ("unsupported_format", random.Random(0).randbytes(5000)),
    ("unsupported_format", zipped({"a.txt": TEXT})),
    ("unsupported_format", file("decision.fodt")),
    ("no_text", pdf([], [])),
    ("no_text", pdf([], margin=["Corte di Cassazione - copia non ufficiale"])),
]


@pytest.fixture(scope="module", params=["embedded", "server"])
def either(request, converter):
    if request.param == "embedded":
        yield converter
        return
    with TikaStandIn() as server, Converter(Settings(tika_url=server.url)) as client:
        yield client


@pytest.mark.parametrize("name", SAME_TEXT)
def test_every_wrapping_gives_the_same_text(either, name):
    text = either.convert(SAME_TEXT[name]).text
    assert (text.content, text.language) == (TEXT, "pt")


@pytest.mark.parametrize(("cause", "data"), REFUSED, ids=[cause for cause, _ in REFUSED])
def test_an_unusable_file_is_refused_with_its_cause(either, cause, data):
    with pytest.raises(DocumentError) as refusal:
        either.convert(data)
    assert refusal.value.cause == cause


@pytest.mark.parametrize("extension", ["doc", "docx", "odt", "rtf"])
def test_a_word_processor_file_keeps_its_header_and_drops_deletions(either, extension):
    converted = either.convert(file(f"decision.{extension}"))
    text = " ".join(converted.text.content.split())
    assert converted.case_number == NUMBER
    assert f"Autora Conceição Araújo {PORTUGUESE[0]} Julgo procedente o pedido." in text
    assert "Fórum de Vale Azul" in text
    assert not any(hidden in text for hidden in ("apagado", "Revisora", "Página 1"))
    assert extension == "doc" or "Comentário" not in text


def test_a_docx_list_that_restarts_keeps_its_numbers(converter):
    level = '<w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl>'
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'
    numbering = f'<w:abstractNum w:abstractNumId="0">{level}</w:abstractNum>' + "".join(
        f'<w:num w:numId="{n}"><w:abstractNumId w:val="0"/>{override}</w:num>'
        for n, override in [(1, ""), (2, restart)]
    )
    body = "".join(
        f'<w:p><w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="{n}"/></w:numPr></w:pPr>'
        f"<w:r><w:t>{word}</w:t></w:r></w:p>"
        for n, word in [(1, "one"), (1, "two"), (2, "seven"), (2, "eight")]
    )
    assert converter.convert(docx(body, numbering)).text.content == "1. one\n2. two\n7. seven\n8. eight"


def test_a_long_text_is_not_cut(either):
    body = "".join(f"<w:p><w:r><w:t>Item {n}: {PORTUGUESE[0] * 9}</w:t></w:r></w:p>" for n in range(1200))
    text = either.convert(docx(body + "<w:p><w:r><w:t>FIM</w:t></w:r></w:p>")).text.content
    assert len(text) > 600_000
    assert text.endswith("FIM")


def test_an_accent_far_into_a_text_file_is_read_right(converter):
    assert converter.convert(("Sem acento. " * 9000 + "Conceição").encode()).text.content.endswith("Conceição")


def test_blank_pages_keep_their_place(either):
    converted = either.convert(pdf(PORTUGUESE[:1], [], PORTUGUESE[1:]))
    assert converted.text.content.split("\f") == [PORTUGUESE[0], "", "\n".join(PORTUGUESE[1:])]
    assert (converted.pages, converted.ocr_pages) == (3, ())


def test_a_short_order_that_mentions_an_error_is_no_error_page(converter):
    order = "<p>DESPACHO</p><p>Documento não encontrado nos autos. Intime-se a autora.</p>"
    assert "Intime-se" in converter.convert(order.encode()).text.content


def test_properties_bookmarks_and_notes_stay_out_of_the_text(either):
    def page(canvas):
        write(canvas, PORTUGUESE)
        canvas.setTitle("Zuleica")
        canvas.bookmarkPage("first")
        canvas.addOutlineEntry("Zuleica", "first")
        canvas.textAnnotation("Zuleica", Rect=(10, 10, 50, 50))

    assert either.convert(pdf(page)).text.content == TEXT


def test_words_drawn_out_of_order_are_read_in_order(converter):
    def page(canvas):
        for x, words in [(70, "A autora "), (216, " pede a revisão."), (118, "BENEDITA LIMA")]:
            canvas.drawString(x, 700, words)

    assert converter.convert(pdf(page)).text.content == "A autora BENEDITA LIMA pede a revisão."


@settings(max_examples=40)
@given(st.sampled_from([PDF, signed(PDF), file("decision.docx"), file("decision.rtf")]), st.data())
def test_a_damaged_file_is_read_or_refused_and_nothing_else(converter, data, draw):
    place = draw.draw(st.integers(0, len(data)))
    with contextlib.suppress(DocumentError):
        draft = converter.read(data[:place] + draw.draw(st.binary(max_size=20)) + data[place + 20 :])
        assert draft.pages
