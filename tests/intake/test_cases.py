import json
from datetime import date
from itertools import permutations

import pytest

from pauta.jobs import recorder
from pauta.jobs.ingest_summary import summary
from tests.fixtures.archives import zipped
from tests.fixtures.ledger import decision

NUMBER = "0012345-60.2021.4.05.9999"


def publish(court):
    """Leave every document as a worker does when it has finished."""
    court.sql("DELETE FROM jobs; DELETE FROM masks; DELETE FROM texts; UPDATE documents SET status = 'done'")
    court.sql("""
        INSERT INTO texts (document_id, content, media_type, ocr_page_numbers, poor_ocr)
        SELECT id, 'x', 'text/plain', '{}', false FROM documents;
        INSERT INTO masks (document_id, text, spans, passages, secret, health_data, review_reasons)
        SELECT id, 'x', '[]', '[]', false, false, '{}' FROM documents
    """)


def withdrawn(court):
    query = "SELECT document_id FROM jobs WHERE stage = 'mask' EXCEPT SELECT document_id FROM masks"
    return {document_id for (document_id,) in court.sql(query)}


@pytest.mark.parametrize(
    "order", [order for order in permutations("fms") if order.index("f") < order.index("s")], ids="".join
)
@pytest.mark.parametrize("row", [f"a.pdf;{NUMBER}", f";{NUMBER}", "a.pdf;"])
def test_metadata_gives_the_same_case_whenever_it_arrives(court, order, row):
    court.write({"a.pdf": "a"})
    steps = {
        "f": lambda: court.ingest("."),
        "m": lambda: court.ingest(
            sheet=f"file;case_number;secret;parties;birth_date\n{row};Sim;Ana Fictícia;25/12/1941"
        ),
        "s": lambda: court.read_number("a.pdf", NUMBER),
    }
    for step in order:
        steps[step]()
    assert court.case_of("a.pdf", "case_number, secret, parties, birth_date") == (
        NUMBER,
        True,
        ["Ana Fictícia"],
        date(1941, 12, 25),
    )
    assert court.sql("SELECT count(*) FROM cases") == [(1,)]


def test_metadata_wins_over_the_number_read_and_leaves_no_phantom_case(court):
    court.write({"early.pdf": "a", "late.pdf": "b"})
    court.ingest(".", sheet="file;case_number\nearly.pdf;1/2020")
    court.read_number("early.pdf", "8/2019")
    court.read_number("late.pdf", "9/2019")
    court.ingest(sheet="file;case_number\nlate.pdf;1/2020")
    assert court.case_of("early.pdf") == court.case_of("late.pdf") == "1/2020"
    assert court.sql("SELECT case_number FROM cases") == [("1/2020",)]


@pytest.mark.parametrize(
    ("sheet", "withdraws"),
    [
        ("case_number;secret\n1/2020;Sim", True),
        ("case_number;parties\n1/2020;Ana Fictícia", True),
        ("file;secret\na.pdf;Sim", True),
        ("case_number;priority;secret;parties\n1/2020;Sim;Não;Beto Fictício", False),
    ],
)
def test_late_secrecy_or_parties_withdraw_the_whole_case_and_nothing_else(court, sheet, withdraws):
    court.write({"a.pdf": "a", "b.pdf": "b", "c.pdf": "c"})
    court.ingest(".", sheet="file;case_number;parties\na.pdf;1/2020;Beto Fictício\nb.pdf;1/2020;\nc.pdf;2/2020;")
    publish(court)
    court.ingest(sheet=sheet)
    assert withdrawn(court) == ({court.id_of("a.pdf"), court.id_of("b.pdf")} if withdraws else set())


def test_workers_mask_again_after_a_late_party_and_withhold_after_late_secrecy(court, desk):
    text = decision(1, extra=f"Processo nº {NUMBER}\nO imóvel de zebedeu fictício fica na esquina.")
    court.write({"t.jsonl": json.dumps({"id": "a", "text": text})})
    court.ingest(".", sheet="file;court\na;TRF5")
    desk.work()
    assert court.case_of("t.jsonl!/a", "case_number, court") == (NUMBER, "TRF5")
    assert "zebedeu" in desk.column("SELECT text FROM masks")[0]
    court.ingest(sheet=f"Processo;Partes\n{NUMBER};Zebedeu Fictício")
    assert desk.published()[0].anonymized_text is None
    desk.work()
    assert "zebedeu" not in desk.column("SELECT text FROM masks")[0]
    court.ingest(sheet="Arquivo;Segredo de justiça\na;Sim")
    desk.work()
    assert [(row.status, row.anonymized_text, row.withheld) for row in desk.published()] == [("done", None, "secret")]


def test_texts_of_one_case_are_combined_across_commits(court, monkeypatch):
    monkeypatch.setattr(recorder, "_ROWS_PER_COMMIT", 1)
    court.ingest(
        texts=[{"text": born, "case_number": NUMBER, "birth_date": born} for born in ("1941-12-25", "1990-01-01")]
    )
    assert court.sql("SELECT birth_date FROM cases") == [(date(1941, 12, 25),)]


def test_the_same_sheet_again_does_no_work_and_piles_up_no_rows(court):
    court.write({"a.pdf": "a", "b.pdf": "b"})
    sheet = "file;case_number;secret;parties\na.pdf;1/2020;Sim;Ana Fictícia\nb.pdf;;Sim;Beto Fictício\nc.pdf;3/2020;;"
    court.ingest(".", sheet=sheet)
    publish(court)
    court.ingest(".", sheet=sheet)
    assert withdrawn(court) == set()
    assert court.sql("SELECT (SELECT count(*) FROM case_files), count(*) FROM cases") == [(3, 3)]


@pytest.mark.parametrize("key", ["case_number", "file"])
def test_secrecy_is_lifted_only_on_request(court, key):
    court.write({"1-2020.pdf": "a"})
    court.ingest(".")
    court.read_number("1-2020.pdf", "1/2020")
    sheet = f"{key};secret\n{'1/2020' if key == 'case_number' else '1-2020'};"
    court.ingest(sheet=sheet + "Sim")
    court.ingest(sheet=sheet + "Não")
    assert court.case_of("1-2020.pdf", "secret") is True
    publish(court)
    court.ingest(sheet=sheet + "Não", lift_secrecy=True)
    assert withdrawn(court)
    court.read_number("1-2020.pdf", "1/2020")
    assert court.case_of("1-2020.pdf", "secret") is False


def test_a_later_sheet_corrects_a_case_and_its_blanks_erase_nothing(court):
    court.ingest(sheet="case_number;court;subject;suspended\n1/2020;Corte d'Appello;IVA;Sì")
    court.ingest(sheet="case_number;subject;suspended\n1/2020;;No")
    assert court.sql("SELECT court_key, subject, suspended FROM cases") == [("corte d'appello", "IVA", False)]


def test_a_document_moved_out_of_a_secret_case_stays_secret(court):
    court.write({"a.pdf": "a"})
    court.ingest(".", sheet="file;case_number;secret\na.pdf;1/2020;Sim")
    court.ingest(sheet="file;case_number\na.pdf;2/2020")
    assert court.case_of("a.pdf", "case_number, secret") == ("2/2020", True)


def test_one_document_filed_in_two_cases_is_masked_for_both(court):
    court.write({"a.pdf": "same", "b.pdf": "same"})
    court.ingest(".", sheet="file;case_number;parties\na.pdf;1/2020;Ana Fictícia\nb.pdf;2/2020;Beto Fictício")
    assert court.case_of("a.pdf", "parties") == ["Ana Fictícia", "Beto Fictício"]
    court.ingest(sheet="case_number;secret\n2/2020;Sim")
    assert court.case_of("a.pdf", "case_number, secret") == ("2/2020", True)


def test_roll_numbers_are_separate_cases_in_separate_courts(court):
    court.write({"roma.pdf": "a", "bari.pdf": "b", "unlisted.pdf": "c"})
    report = court.ingest(".", sheet="file;R.G.;corte;oscuramento\nroma.pdf;1/2020;Roma;No\nbari.pdf;1/2020;Bari;Sì")
    court.read_number("unlisted.pdf", "1/2020")
    found = [court.case_of(f"{name}.pdf", "court, secret") for name in ("roma", "bari", "unlisted")]
    assert found == [("Roma", False), ("Bari", True), (None, True)]
    assert "several courts" in "\n".join(summary(report, court.settings))


def test_a_case_known_by_its_roll_number_takes_the_court_that_a_sheet_gives(court):
    court.write({"a.pdf": "a"})
    court.ingest(".")
    court.read_number("a.pdf", "1/2020")
    court.ingest(sheet="R.G.;corte\nn. 1/20;Roma")
    assert court.case_of("a.pdf", "court") == "Roma"


def test_a_sheet_may_name_a_file_in_any_usual_way(court):
    names = {
        "Decisa\u0303o 1.PDF": "decisao  1.pdf",
        "two.pdf": "two",
        "three.pdf.p7m": "three.pdf",
        "x/same.pdf": "x\\same.pdf",
        "y/same.pdf": "./y/same.pdf",
        "same.pdf": "same.pdf",
        "d’appello.pdf": str(court.folder / "d'appello.pdf"),
    }
    court.write({name: name for name in names} | {"Lote.zip": zipped({"in/z.pdf": "z"})})
    names["Lote.zip!/in/z.pdf"] = "lote/in/z.pdf"
    court.ingest(
        ".", sheet="file;case_number\n" + "".join(f"{cell};{n}/2020\n" for n, cell in enumerate(names.values(), 1))
    )
    assert [court.case_of(name) for name in names] == [f"{n}/2020" for n in range(1, 9)]


def test_batches_that_reuse_file_names_keep_their_own_cases(court):
    court.write({"jan/001.pdf": "a", "jan/002.pdf": "b", "feb/001.pdf": "c"})
    court.ingest("jan", sheet="file;case_number\n001.pdf;1/2020")
    court.ingest("feb", sheet="file;case_number\n001.pdf;2/2020\n002.pdf;3/2020")
    assert [court.case_of(name) for name in ("jan/001.pdf", "feb/001.pdf", "jan/002.pdf")] == [
        "1/2020",
        "2/2020",
        "3/2020",
    ]


def test_mismatches_by_number_are_listed_once_the_documents_are_read(court):
    court.write({"a.pdf": "a", "b.pdf": "b"})
    report = court.ingest(".", sheet="case_number\n1/2020\n2/2020")
    assert " no " not in "\n".join(summary(report, court.settings))
    court.read_number("a.pdf", "1/2020")
    publish(court)
    expected = ["Rows with no file: 1", "  2/2020", "Files with no row: 1", f"  {court.folder}/b.pdf"]
    assert list(summary(report, court.settings))[-4:] == expected
