"""Print the invented decisions in tools/demo as the demo archive's PDFs, with the stamps that court systems add.

A source's first line is `stamp style | court | signer`. After it, `# ` starts a title, `> ` a line of the case
heading and `= ` a line of the signature; any other line is a paragraph. `{number}` comes from the metadata sheet.
"""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

from reportlab.lib.enums import TA_CENTER, TA_JUSTIFY
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate

from pauta.demo import ARCHIVE, METADATA
from pauta.files import read_rows

WIDTH, HEIGHT = A4
BODY = ParagraphStyle("body", fontName="Times-Roman", fontSize=12.5, leading=20)
PARAGRAPH = ParagraphStyle("paragraph", BODY, alignment=TA_JUSTIFY, firstLineIndent=50, spaceAfter=8)
STYLES = {
    "# ": ParagraphStyle("title", BODY, fontName="Times-Bold", alignment=TA_CENTER, spaceBefore=12, spaceAfter=12),
    "> ": BODY,
    "= ": ParagraphStyle("signature", BODY, alignment=TA_CENTER),
}
INVENTED = {
    "esaj": "Documento fictício, criado para demonstração",
    "pje": "Documento fictício, criado para demonstração",
    "firma": "Documento fittizio, creato a scopo dimostrativo",
    "ecf": "An invented document, made for demonstration",
}


@dataclass(frozen=True)
class Furniture:
    style: str
    court: str
    signer: str
    number: str

    def draw(self, canvas: Canvas, _: SimpleDocTemplate) -> None:
        page = canvas.getPageNumber()
        canvas.setFont("Helvetica-Bold", 11)
        canvas.drawCentredString(WIDTH / 2, HEIGHT - 55, self.court.upper())
        canvas.line(70, HEIGHT - 65, WIDTH - 70, HEIGHT - 65)
        canvas.setFont("Helvetica", 7)
        for row, line in enumerate([INVENTED[self.style], *self.footer(page)]):
            canvas.drawCentredString(WIDTH / 2, 62 - 10 * row, line)
        canvas.saveState()
        canvas.rotate(90)
        for row, line in enumerate(self.margin()):
            canvas.drawString(60, 28 - WIDTH - 9 * row, line)
        canvas.restoreState()

    @property
    def code(self) -> str:
        return hashlib.sha256(self.number.encode()).hexdigest()

    def footer(self, page: int) -> list[str]:
        serial = str(int(self.code, 16))[:29]
        return {
            "esaj": [f"fls. {140 + page}"],
            "firma": [f"pagina {page}"],
            "ecf": [f"Case {self.number}   Document 41   Filed 04/06/26   Page {page}"],
            "pje": [
                f"Assinado eletronicamente por: {self.signer} - 01/09/2026 14:32:07",
                f"https://pje.example.org/Processo/ConsultaDocumento/listView.seam?x={serial}",
                f"Número do documento: {serial}     Num. {serial[:8]} - Pág. {page}",
            ],
        }[self.style]

    def margin(self) -> list[str]:
        return {
            "esaj": [
                f"Este documento é cópia do original, assinado digitalmente por {self.signer}.",
                "Para conferir o original, acesse o site https://esaj.example.org/conferir, "
                f"informe o processo {self.number} e código {self.code[:8]}.",
            ],
            "firma": [f"Firmato Da: {self.signer} Emesso Da: CA DI ESEMPIO Serial#: {self.code[:16]}"],
        }.get(self.style, [])


def paragraph(line: str) -> Paragraph:
    style = STYLES.get(line[:2])
    return Paragraph(escape(line[2:]), style) if style else Paragraph(escape(line), PARAGRAPH)


def print_decision(target: Path, number: str) -> None:
    source = Path(__file__).parent / "demo" / f"{target.stem}.txt"
    first, *lines = source.read_text(encoding="utf-8").format(number=number).splitlines()
    style, court, signer = first.split(" | ")
    draw = Furniture(style, court, signer, number).draw
    document = SimpleDocTemplate(str(target), pagesize=A4, topMargin=80, bottomMargin=85, invariant=True)
    document.build(list(map(paragraph, lines)), onFirstPage=draw, onLaterPages=draw)


if __name__ == "__main__":
    for row in read_rows(METADATA):
        print_decision(ARCHIVE / row["Arquivo"], row["Número do processo"])
