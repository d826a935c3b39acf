import json
from datetime import date

import openpyxl
import pytest

from pauta.errors import InputError
from pauta.intake import cells
from pauta.intake.facts import Facts
from pauta.intake.metadata import read_metadata
from pauta.intake.vocabulary import column

NUMBER = "0012345-60.2021.4.05.9999"
FACTS = Facts(
    court="TRF5",
    subject="Pensão",
    filed_on=date(2021, 2, 1),
    submitted_on=date(2022, 4, 3),
    birth_date=date(1941, 12, 25),
    priority=True,
    secret=False,
    suspended=False,
    parties=("Conceição Inventada", "INSS"),
    appellant="INSS",
    outcome="partly_reversed",
    decided_on=date(2023, 6, 5),
)
HEADINGS = {
    "en": "file;case_number;court;subject;filed_on;submitted_on;birth_date;priority;secret;suspended;parties;appellant;"
    "outcome;decided_on",
    "pt": "Arquivo;Nº do Processo;Tribunal;Assunto;Data de distribuição;Data de conclusão;Dt. Nasc.;Prioridade;"
    "Segredo de justiça (S/N);Suspenso?;Partes;Recorrente;Resultado;Data do julgamento",
    "it": "Nome file;N. R.G.;Ufficio giudiziario;Materia;Data di iscrizione;Data di rimessione;Data di nascita;"
    "Priorità;Oscuramento;Sospeso;Parti;Ricorrente;Esito;Data della decisione",
}
ROW = (
    "a.pdf;123456020214059999;TRF5;Pensão;01/02/2021;03/04/2022;25/12/1941;Sim;Não;no;Conceição Inventada x INSS;INSS;"
)
ROW += "Parcialmente provido;05/06/2023"


def read(folder, text, name="m.csv", encoding="utf-8"):
    (folder / name).write_text(text, encoding)
    return read_metadata([folder / name])


@pytest.mark.parametrize("language", HEADINGS)
def test_a_sheet_is_read_as_excel_saves_it_in_each_language(tmp_path, language):
    text = f"Relatório de pendentes;;\n;;\n{HEADINGS[language]}\n;;\n{ROW}\nTotal: 1;;\n"
    metadata = read(tmp_path, text, encoding="cp1252")
    assert [(row.file, row.case_number, row.facts) for row in metadata.descriptions] == [("a.pdf", NUMBER, FACTS)]
    assert metadata.notes == []


@pytest.mark.parametrize(
    "heading", ["Sigiloso", "Processo em segredo?", "nivelSigilo", "Dati da oscurare", "Sealed case"]
)
def test_any_heading_about_secrecy_is_read_as_secret(heading):
    assert column(heading)[0] == "secret"


def test_any_yes_among_secrecy_columns_wins_and_party_columns_add_up(tmp_path):
    text = "Processo;Segredo de justiça;Sigilo;Autor;Réu;Secretaria\n1/2020;Não;Sim;Ana Fictícia;Beto Fictício;2ª\n"
    metadata = read(tmp_path, text)
    assert metadata.descriptions[0].facts == Facts(secret=True, parties=("Ana Fictícia", "Beto Fictício"))
    assert metadata.notes[0].endswith("columns not read: Secretaria.")


def test_guessed_date_order_and_wrong_check_digits_are_noted(tmp_path):
    notes = read(tmp_path, f"case_number,filed_on\n{NUMBER.replace('-60', '-61')},01/02/2020\n").notes
    assert "day first" in notes[0]
    assert "wrong check digits" in notes[1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "Arquivo;Processo\na.pdf;1,23E+19\nb.pdf;1.23E+19",
            r"line 2, column 'Processo': '1,23E\+19' .*Excel.* faults: 2",
        ),
        ("Arquivo;Processo\na.pdf;10012346020214000000", "Excel"),
        ("file;secret\na.pdf;talvez", "line 2.*neither yes nor no"),
        ("file;outcome\na.pdf;ganhou", "not the result of an appeal"),
        ("file;birth_date\na.pdf;01/01/2141", "future"),
        ("file;filed_on\na.pdf;31/04/2020", "not a date"),
        ("file;secret\n;Sim", "neither a file nor a case number"),
        ("nome;secret\nAna;Sim", "no column for the file or the case number"),
        ("file;secret\n", "no rows"),
    ],
)
def test_a_faulty_sheet_is_refused_with_its_place_and_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize("spoilt", [1.0012346020214e19, 123456020214059999, date(2020, 3, 1)])
def test_a_number_that_excel_spoilt_in_a_workbook_says_so(tmp_path, spoilt):
    book = openpyxl.Workbook()
    for row in (["Número do processo"], [spoilt]):
        book.active.append(row)
    book.save(tmp_path / "m.xlsx")
    with pytest.raises(InputError, match=r"row 2.*Excel"):
        read_metadata([tmp_path / "m.xlsx"])


def test_paths_from_another_machine_lose_the_folder_they_share(tmp_path):
    rows = read(tmp_path, "file\nD:\\Acervo\\2023\\a.pdf\nD:\\Acervo\\2024\\a.pdf\n").descriptions
    assert [row.file for row in rows] == ["/2023/a.pdf", "/2024/a.pdf"]


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("Ana Fictícia; Beto Fictício | INSS", ["Ana Fictícia", "Beto Fictício", "INSS"]),
        ("Ana Fictícia, Beto Fictício e Caio Fictício", ["Ana Fictícia", "Beto Fictício", "Caio Fictício"]),
        ("Fictícia, Ana", ["Fictícia, Ana"]),
        ("Ana Inventada e Silva", ["Ana Inventada e Silva"]),
        ("Autor: Ana Fictícia e outros\nRéu: Beto Fictício (revel)", ["Ana Fictícia", "Beto Fictício"]),
        ("Autor: Ana Fictícia Réu: Beto Fictício", ["Ana Fictícia", "Beto Fictício"]),
        ("Ana Fictícia: autora", ["Ana Fictícia"]),
        ("Ana Fictícia (rep. por Bia Fictícia)", ["Ana Fictícia", "Bia Fictícia"]),
        ("FINTO MARIO c/ D'Esempio Lucia", ["FINTO MARIO", "D'Esempio Lucia"]),
        ("Ana V. Fictícia v. Beto X. Fictício", ["Ana V. Fictícia", "Beto X. Fictício"]),
        ("['Ana Fictícia', 'Beto Fictício']", ["Ana Fictícia", "Beto Fictício"]),
        ([{"nome": "Ana Fictícia", "polo": "AT"}, "INSS"], ["Ana Fictícia", "INSS"]),
        ({"nome": "Mario", "cognome": "Finto"}, ["Mario Finto"]),
        ("<b>Ana D&#39;Exemplo</b><br>Beto Fictício", ["Ana D'Exemplo", "Beto Fictício"]),
        ("Parte autora", []),
    ],
)
def test_each_party_in_a_cell_is_found(cell, names):
    assert cells.parties(cell) == names


@pytest.mark.parametrize(
    ("outcome", "spellings"),
    [
        ("affirmed", ["Affirmed", "Não provido", "NÃO-PROVIMENTO", "Negado provimento", "Desprovido", "Rigetto"]),
        ("affirmed", ["Conhecido em parte e não provido", "Negar-lhe provimento", "Sentença não reformada"]),
        ("reversed", ["reversed", "Recurso provido", "Conhecido em parte e provido", "Accolto", "Cassa con rinvio"]),
        ("partly_reversed", ["partly_reversed", "Provido em parte", "Parcial provimento", "Accoglimento parziale"]),
        ("annulled", ["annulled", "Sentença anulada"]),
        ("inadmissible", ["Não conhecido", "Inammissibile"]),
        ("withdrawn", ["Desistência", "Estinto"]),
        (None, ["unknown", "Pendente"]),
    ],
)
def test_outcomes_are_named_by_their_effect(outcome, spellings):
    assert {spelling: cells.outcome(spelling) for spelling in spellings} == dict.fromkeys(spellings, outcome)


@pytest.mark.parametrize(
    ("field", "yes", "no"),
    [
        (
            "secret",
            ["Sim", "S", "SÌ", "x", "VERDADEIRO", "1.0", "3", "Sigiloso", "Não público"],
            ["Público", "Sem sigilo", "0"],
        ),
        ("priority", ["Idoso", "Doença grave", "Réu preso", "True"], ["Normal", "Não", "FALSO", "Não prioritário"]),
        ("suspended", ["Sobrestado", "Sospeso"], ["Ativo", "N"]),
    ],
)
def test_yes_and_no_are_read_in_each_columns_own_words(field, yes, no):
    assert {word: cells.flag(field, word) for word in yes + no} == dict.fromkeys(yes, True) | dict.fromkeys(no, False)


def test_rows_of_one_case_keep_the_oldest_party_any_secrecy_and_the_latest_appeal():
    first = Facts(
        birth_date=date(1940, 1, 1), secret=True, parties=("A",), outcome="reversed", decided_on=date(2021, 1, 1)
    )
    second = Facts(
        birth_date=date(1990, 1, 1), secret=False, parties=("B",), outcome="affirmed", decided_on=date(2020, 1, 1)
    )
    for merged in (first.beside(second), second.beside(first)):
        assert merged.stated() | {"parties": set(merged.parties)} == first.stated() | {"parties": {"A", "B"}}


def movement(code, day, name="", purpose=None):
    complements = [{"descricao": "tipo_de_conclusao", "nome": purpose}] if purpose else []
    return {"codigo": code, "nome": name, "dataHora": f"{day}T10:00:00.000Z", "complementosTabelados": complements}


def record(instance, *movements, secrecy=0):
    return {
        "numeroProcesso": "00123456020214059999",
        "tribunal": "TRF5",
        "grau": instance,
        "nivelSigilo": secrecy,
        "dataAjuizamento": "20210201000000",
        "assuntos": [[{"codigo": 1, "nome": "Pensão"}]],
        "movimentos": list(movements),
    }


def page(*records):
    return json.dumps({"took": 1, "hits": {"total": {"value": 1}, "hits": [{"_source": r} for r in records]}}, indent=1)


def test_datajud_gives_the_appeal_whichever_instance_comes_last(tmp_path):
    appeal = record(
        "G2",
        movement(239, "2023-09-09"),
        movement(238, "2023-06-05"),
        movement(51, "2022-01-01", purpose="para despacho"),
        movement(51, "2022-04-03", purpose="para julgamento"),
    )
    pages = page(appeal, record("G1", movement(51, "2021-03-03"), secrecy=1)) + page(
        record("SUP", movement(237, "2024-01-01"))
    )
    (row,) = read(tmp_path, pages, "datajud.json").descriptions
    same = {
        name: getattr(FACTS, name) for name in ("court", "subject", "filed_on", "submitted_on", "outcome", "decided_on")
    }
    assert (row.case_number, row.facts) == (NUMBER, Facts(**same, secret=True, suspended=False))


@pytest.mark.parametrize("lifted", [False, True])
def test_datajud_suspension_lasts_until_it_is_lifted(tmp_path, lifted):
    lifting = [movement(12067, "2023-02-02", "Levantamento da Suspensão ou Dessobrestamento")] * lifted
    text = json.dumps(record("TR", movement(11975, "2023-01-01"), *lifting))
    (row,) = read(tmp_path, text, "records.jsonl").descriptions
    assert (row.facts.suspended, row.facts.outcome, row.facts.secret) == (not lifted, None, None)


def test_a_malformed_datajud_answer_is_refused(tmp_path):
    with pytest.raises(InputError, match="not a DataJud record"):
        read(tmp_path, page({"tribunal": "TRF5"}), "datajud.json")
