import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pauta.convert import clean
from pauta.convert.proofing import _proofread
from pauta.errors import DocumentError
from tests.convert.samples import ESAJ, ITALIAN, NUMBER, PORTUGUESE, pdf

BEFORE, AFTER = "A testemunha, chamada Benedita", "Quirino, confirmou os fatos."
SERIAL = "24082022133201100000118163054"
STAMPS = [
    "\n".join(ESAJ),
    " ".join(ESAJ),
    f"Num. 20832009 - Pág. 2Assinado eletronicamente por: ANA PRADO - 31/07/2019 09:05:37\n"
    f"https://pje.example.org/Processo/ConsultaDocumento/listView.seam?x={SERIAL}\nNúmero do documento: {SERIAL}",
    f"Assinado eletronicamente por: ANA PRADO\n20/08/2024 22:13:32\nID do documento: 127205\n{SERIAL}",
    "(e-STJ Fl.1603)\nDocumento eletrônico VDA1234 assinado eletronicamente nos termos do Art.1º da Lei 11.419/2006\n"
    "Signatário(a): ANA PRADO Assinado em: 03/10/2023 19:40:57\nCódigo de Controle do Documento: 325c0e2a-48fb",
    "Documento assinado digitalmente conforme MP n° 2.200-2/2001 de 24/08/2001. O documento pode ser acessado em\n"
    "http://example.org/autenticar.asp sob o código 1111-AAAA-2222-BBBB e senha 3333-CCCC-4444-DDDD",
    "Documento eletrônico assinado por ANA PRADO, Juíza Federal, na forma da lei. A conferência está disponível em\n"
    "http://example.org/verifica.php, mediante o código verificador 700012345678v4 e do código CRC 9f3a1b7c.",
    "Corte di Cassazione - copia non ufficiale",
    "Firmato Da: ROSSI MARIO Emesso Da: CA DI ESEMPIO Serial#: 767d56dfc62f - Firmato Da: VERDI ADA Serial#: 12ab34",
    "Case 1:24-cv-00731-MO Document 40 Filed 08/05/24 Page 2 of 4 Page ID #:366",
    "\n".join(map(str, range(1, 29))),
]
LOOKALIKES = [
    "O contrato foi assinado eletronicamente por Benedita Quirino em 01/02/2020, às 10:30.",
    "Conforme a certidão (Num. 20832009 - Pág. 2), o réu foi citado.",
    "Num. 20832009 - Pág. 2 traz a certidão de óbito.",
    "Documento assinado digitalmente por terceiro não obriga o réu, nos termos do Código Civil.",
    "Como consta do laudo (e-STJ Fl.160), não houve dano.",
    "L'atto è stato firmato da Mario Rossi, e la copia non ufficiale è in atti.",
    "Case 4 of the schedule is discussed at page 12.",
]
WORDS = [
    "autor",
    "réu",
    "laudo",
    "prova",
    "juiz",
    "pedido",
    "recurso",
    "prazo",
    "contrato",
    "dano",
    "valor",
    "multa",
    "perito",
    "audiência",
]


def body(page):
    """Lines of prose that no other page has."""
    return [f"{WORDS[page % 14]} e {WORDS[row]} foram examinados com cuidado" for row in range(5)]


def cleaned(*pages):
    return [page.split("\n") for page in clean("\f".join("\n".join(page) for page in pages)).text.content.split("\f")]


@pytest.mark.parametrize("stamp", STAMPS, ids=lambda stamp: stamp[:30])
def test_a_stamp_goes_and_the_name_it_split_is_whole(stamp):
    assert cleaned([BEFORE, stamp, AFTER]) == [[BEFORE, AFTER]]


@pytest.mark.parametrize("line", LOOKALIKES)
def test_body_text_that_resembles_a_stamp_stays(line):
    assert cleaned([BEFORE, line, AFTER]) == [[BEFORE, line, AFTER]]


def test_a_stamp_within_a_line_takes_nothing_with_it():
    assert cleaned([f"{BEFORE} {' '.join(ESAJ)} {AFTER}"]) == [[f"{BEFORE} {AFTER}"]]
    assert cleaned([f"{ESAJ[0]} Aplica-se o Código Civil."]) == [["Aplica-se o Código Civil."]]


@pytest.mark.parametrize(
    "margin", [ESAJ, [STAMPS[7]], [STAMPS[8]], ["Via assinada por ANA PRADO. Chave de acesso 7HG2-KK91."]]
)
def test_a_stamp_up_the_margin_goes(converter, margin):
    assert converter.convert(pdf(PORTUGUESE, ITALIAN, margin=margin)).text.content.split("\f") == [
        "\n".join(PORTUGUESE),
        "\n".join(ITALIAN),
    ]


def test_other_sideways_text_is_kept_in_one_piece(converter):
    note = "Retificado o nome da parte autora"
    assert converter.convert(pdf(PORTUGUESE, margin=[note])).text.content.endswith(note)


@pytest.mark.parametrize("count", [2, 3, 12])
@pytest.mark.parametrize("label", ["{}", "- {} -", "fls. 14{}", "Página {} de 12", "Rel. Ana Prado - p. {}"])
def test_running_lines_go_but_the_case_heading_stays(count, label):
    header = ["TRIBUNAL DE JUSTIÇA", f"Apelação nº {NUMBER}"]
    pages = ([*header, *body(n), "Rua do Fórum, 100 - Centro", label.format(n)] for n in range(1, min(count, 9) + 1))
    first, *others = cleaned(*pages)
    assert first == header + body(1)
    assert others == [body(n) for n in range(2, min(count, 9) + 1)]


def test_headers_that_alternate_go():
    headers = ["{} WHITCOMBE v. HARBOR LANE", "Opinion of the Court {}"]
    pages = [body(1), *([headers[n % 2].format(n), *body(n)] for n in range(2, 9))]
    assert cleaned(*pages) == [body(n) for n in range(1, 9)]


@pytest.mark.parametrize(
    "pages",
    [
        [[*body(n), f"{n:02}/2020 R$ {n * 37},00"] for n in range(1, 7)],
        [[f"O item {n} do contrato foi cumprido pela ré.", *body(n)] for n in range(1, 7)],
        [body(1), ["como decidiu esta câmara no precedente", *body(2)], ["como decidiu esta câmara no precedente"]]
        + [body(n) for n in range(4, 9)],
        [body(1), [*body(2), "ANA PRADO", "Relatora"], [*body(3), "ANA PRADO", "Relatora"], body(4)],
        [body(1)] * 4,
        [[*body(1), "2019"], ["350", *body(2)]],
    ],
    ids=["table rows", "numbered items", "a quotation made twice", "signatures", "identical pages", "lone figures"],
)
def test_body_text_that_repeats_stays(pages):
    assert cleaned(*pages) == pages


def test_a_secrecy_notice_in_the_footer_is_not_lost():
    first, second = cleaned(*([*body(n), "SEGREDO DE JUSTIÇA"] for n in (1, 2)))
    assert (first, second) == (["SEGREDO DE JUSTIÇA", *body(1)], body(2))


def test_cassaziones_heading_moves_out_of_the_sentence():
    heading = [
        "Civile Ord. Sez. 5 Num. 123 Anno 2025",
        "Presidente: VERDI ADA",
        "Relatore:",
        "Data pubblicazione: 1/2/25",
    ]
    assert cleaned([ITALIAN[0], *heading], ITALIAN[1:]) == [[*heading, ITALIAN[0]], ITALIAN[1:]]


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("a conde-\nnação do réu", "a condenação\ndo réu"),
        ("voto por NE-\nGAR PROVIMENTO", "voto por NEGAR\nPROVIMENTO"),
        ("a Sra. Bene-\fdita, viúva", "a Sra. Benedita,\fviúva"),
        ("a Sra. Bene\xad\ndita\nfalou", "a Sra. Benedita\nfalou"),
        ("trata-\nse de ação", "trata-se\nde ação"),
        ("ele dis-\nse que", "ele disse\nque"),
        ("Ana Sá-\nCorreia pede", "Ana Sá-Correia\npede"),
        ("a pena-base e a pena-\nbase dele", "a pena-base e a pena-base\ndele"),
        ("-ricorrente-\ncontro", "-ricorrente-\ncontro"),
        ("anos 2019-\n2020", "anos 2019-\n2020"),
    ],
)
def test_a_word_split_by_a_break_is_rejoined(broken, whole):
    assert clean(broken, "pt").text.content == whole


def test_characters_get_one_spelling():
    odd = unicodedata.normalize("NFD", "Conceição") + " ﬁrmou\xa0o 1º  of\x00í\u200bcio\ud800 de 20 m²\r\nfim"
    assert clean(odd).text.content == "Conceição firmou o 1º ofício de 20 m²\nfim"


def test_lines_that_tika_ran_together_are_parted():
    printed = ["denúncia oferecida em face de Benedita", "Quirino, viúva e lavradora, pelo D", "ISTRITO"]
    parted = _proofread("denúncia oferecida em face de BeneditaQuirino, viúva elavradora, pelo DISTRITO", printed)
    assert parted == "denúncia oferecida em face de Benedita\nQuirino, viúva e lavradora, pelo DISTRITO"


@settings(max_examples=150)
@given(st.text(st.characters() | st.sampled_from("ab1-\n\f "), max_size=120))
def test_any_text_comes_out_storable_with_its_pages(text):
    try:
        converted = clean(text, "pt")
    except DocumentError as error:
        assert error.cause == "no_text"
        return
    content = converted.text.content
    assert b"\0" not in content.encode()
    assert content.count("\f") + 1 == converted.pages == text.rstrip().count("\f") + 1


@settings(max_examples=60)
@given(
    st.lists(st.lists(st.sampled_from(WORDS), min_size=5, max_size=9).map(" ".join), min_size=6, unique=True), st.data()
)
def test_distinct_lines_all_survive_any_stamp(lines, draw):
    pages = [lines[start : start + 3] for start in range(0, len(lines), 3)]
    stamp, place = draw.draw(st.sampled_from(STAMPS)), draw.draw(st.integers(0, 3))
    assert cleaned(*([*page[:place], stamp, *page[place:]] for page in pages)) == pages
