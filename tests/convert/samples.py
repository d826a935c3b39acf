"""Invented documents, built in memory."""

import io
import zipfile
from pathlib import Path

import pypdfium2
from asn1crypto import cms
from reportlab.lib.pagesizes import A4
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

FILES = Path(__file__).parent / "files"
NUMBER = "0012345-60.2021.4.05.9999"
ESAJ = [
    "Este documento é cópia do original, assinado digitalmente por MARCOS GALVAO, liberado nos autos em 01/02/2024.",
    f"Para conferir o original, acesse o site https://example.org/c, informe o processo {NUMBER} e código Qx7TbW2k.",
]
PORTUGUESE = [
    "A autora não recebeu o benefício e pede a condenação do réu.",
    "O laudo foi juntado aos autos, com a manifestação das partes.",
    "Julgo procedente o pedido, nos termos da fundamentação.",
]
ITALIAN = [
    "Il ricorso è fondato perché la società non ha ricevuto",
    "la notifica dell'avviso, né può essere ritenuta responsabile",
    "delle omissioni che sono attribuite alla sua attività.",
]
ENGLISH = [
    "The plaintiff was not paid for the hours that she worked,",
    "and the defendant has offered no reason which would excuse it.",
    "The motion is therefore denied, with costs to the plaintiff.",
]


def pdf(*pages, margin=(), **options):
    """A page is a list of lines, or a function that draws on the canvas. `margin` runs up each page's side."""
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=A4, invariant=True, **options)
    for page in pages:
        page(canvas) if callable(page) else write(canvas, page)
        canvas.rotate(90)
        canvas.setFontSize(7)
        for row, line in enumerate(margin):
            canvas.drawString(40, -570 - 9 * row, line)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def write(canvas, lines, top=760):
    for row, line in enumerate(lines):
        canvas.drawString(70, top - 18 * row, line)


def picture(lines):
    """The top of a printed page, as a scanner sees it."""
    page = pypdfium2.PdfDocument(pdf(lines))[0].render(scale=2.5, grayscale=True).to_pil()
    return page.crop((0, 0, page.width, page.height // 4))


def scan(lines, turned=0):
    image = ImageReader(picture(lines).rotate(turned, expand=True))
    return lambda canvas: canvas.drawImage(image, 0, 100, 595, 600, preserveAspectRatio=True)


def signed(content):
    inner = {"content_type": "data"} | ({"content": content} if content else {})
    data = {"version": "v1", "digest_algorithms": [], "encap_content_info": inner, "signer_infos": []}
    return cms.ContentInfo({"content_type": "signed_data", "content": data}).dump()


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def docx(body, numbering=""):
    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    word = "application/vnd.openxmlformats-officedocument.wordprocessingml"

    def relation(kind, target):
        return (
            '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="r1" '
            f'Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}" Target="{target}"/>'
            "</Relationships>"
        )

    return zipped(
        {
            "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
            '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            f'<Override PartName="/word/document.xml" ContentType="{word}.document.main+xml"/>'
            f'<Override PartName="/word/numbering.xml" ContentType="{word}.numbering+xml"/></Types>',
            "_rels/.rels": relation("officeDocument", "word/document.xml"),
            "word/_rels/document.xml.rels": relation("numbering", "numbering.xml"),
            "word/document.xml": f"<w:document {namespace}><w:body>{body}</w:body></w:document>",
            "word/numbering.xml": f"<w:numbering {namespace}>{numbering}</w:numbering>",
        }
    )
