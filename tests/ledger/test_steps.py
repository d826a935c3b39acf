from concurrent.futures import ThreadPoolExecutor

import pytest

from pauta.jobs.producer import ingest
from pauta.pipeline import analyse
from pauta.processes import wait_until
from pauta.records import Text
from pauta.store import courts, masks, results, status
from pauta.store.ledger import mask_again
from tests.fixtures.ledger import CPF, NAME, SURNAME, Desk, decision, serial_mark

CASE = "0012345-60.2021.4.05.9999"
RULING = (
    "ACÓRDÃO\nAPELAÇÃO CÍVEL. EMENTA: cobrança em duplicidade. Vistos, relatados e discutidos estes autos de apelação, "
    "acordam os desembargadores da Segunda Câmara Cível, por unanimidade, em dar provimento ao recurso."
)


def test_a_document_ends_scored_and_anonymized(desk):
    desk.add(decision(7))
    desk.work()
    (row,) = desk.published()
    assert (row.status, row.language, row.pages, row.kind, row.withheld) == ("done", "pt", 1, "first_instance", None)
    assert 0 < row.reversal_probability < 1
    assert "not validated" in row.prediction_note
    assert serial_mark(7) in row.anonymized_text
    assert SURNAME not in row.anonymized_text
    assert CPF not in row.anonymized_text
    assert desk.rows("SELECT model_version, probability FROM scores") == [(row.model_version, row.reversal_probability)]


def test_passages_are_cut_from_the_anonymized_text(desk):
    desk.add(decision(1, paragraphs=12))
    desk.work()
    ((text, passages),) = desk.rows("SELECT text, passages FROM masks")
    assert passages
    assert all(passage["text"] == text[passage["start"] : passage["end"]] for passage in passages)


def test_a_language_with_no_model_gets_a_note_and_no_score(desk):
    desk.add("The court finds that the claim was brought in time and that the evidence supports it. " * 3)
    desk.work()
    (row,) = desk.published()
    assert (row.status, row.reversal_probability) == ("done", None)
    assert "'en'" in row.prediction_note
    assert desk.rows("SELECT * FROM scores") == []


def test_a_court_that_switched_prediction_off_gets_no_score_stored(desk):
    with desk.engine.begin() as connection:
        courts.configure(connection, "TJXX", prediction=False)
    desk.add(decision(1), court="TJXX", case_number=CASE)
    desk.work()
    assert desk.rows("SELECT probability, note FROM documents") == [(None, courts.PREDICTION_OFF)]
    assert desk.rows("SELECT * FROM scores") == []
    assert desk.column("SELECT passages FROM masks") == [[]]


def test_an_appellate_ruling_gives_its_outcome_and_a_warning_on_its_score(desk):
    desk.add(RULING)
    desk.work()
    (row,) = desk.published()
    assert (row.kind, row.outcome) == ("appellate", "reversed")
    assert results.RULING_NOTE in row.prediction_note


def test_a_broken_file_is_quarantined_and_its_neighbours_are_not(desk, tmp_path):
    for serial in range(6):
        (tmp_path / f"{serial}.txt").write_text(decision(serial))
    (tmp_path / "3.txt").write_bytes(b"%PDF-1.7\n1 0 obj\n<< /Type /Catalog")
    ingest(sorted(tmp_path.glob("*.txt")), desk.settings)
    desk.work()
    assert [row.reason for row in desk.published()] == [None, None, None, "truncated", None, None]
    assert (desk.counts().done, desk.counts().quarantined) == (5, 1)


@pytest.fixture
def long_text(monkeypatch):
    monkeypatch.setattr(analyse, "_SLICE_CHARACTERS", 3000)
    return decision(1, paragraphs=55)


def test_a_long_document_read_in_slices_gets_the_score_of_one_reading(desk, long_text):
    desk.add(long_text)
    desk.work("convert", "infer")
    assert desk.rows("SELECT stage, part FROM jobs ORDER BY id") == [("slice", part) for part in range(4)]
    with desk.engine.connect() as connection:
        assert [(row.stage, row.jobs, row.documents) for row in status.work(connection)] == [("slice", 4, 1)]
    desk.work()
    (stored,) = desk.column("SELECT content FROM texts")
    (whole,) = analyse.Analyser(desk.settings).predict([Text(stored, "pt")])
    (row,) = desk.published()
    assert (row.reversal_probability, row.windows) == (pytest.approx(whole.probability, abs=1e-4), whole.windows)
    assert desk.rows("SELECT * FROM slices") == []


def test_a_short_document_is_finished_while_a_long_one_is_under_way(desk, long_text):
    desk.add(long_text, decision(2))
    desk.work("convert", "infer", "mask")
    assert [row.status for row in desk.published()] == ["pending", "done"]


def test_slices_of_another_model_version_are_read_again(desk, long_text):
    desk.add(long_text)
    desk.work("convert", "infer")
    desk.work("slice")
    desk.rows("UPDATE slices SET version = 'earlier' WHERE part = 2")
    desk.work("infer")
    assert desk.rows("SELECT stage, part FROM jobs") == [("slice", 2)]
    desk.work()
    assert desk.counts().done == 1


def test_a_person_has_one_pseudonym_in_every_document_of_a_case(desk):
    other = "Hermenegildo Tavares Pires"
    desk.add(decision(1, extra=f"Réu: {other}"), case_number=CASE)
    desk.work()
    desk.add(decision(2, party=other, extra=f"Ré: {NAME}"), case_number=CASE)
    desk.work()
    first, second = (row.anonymized_text for row in desk.published())
    assert ("Autora: [PARTY_1]" in first, "Réu: [PARTY_2]" in first) == (True, True)
    assert ("Autora: [PARTY_2]" in second, "Ré: [PARTY_1]" in second) == (True, True)


def test_masking_again_withdraws_the_text_and_needs_no_model(desk):
    desk.add(decision(1, extra="Ouviu-se a quitandeira."), case_number=CASE)
    desk.work()
    with desk.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE cases SET parties = '{Quitandeira}'")
        mask_again(connection, [1])
    assert [(row.status, row.anonymized_text) for row in desk.published()] == [("pending", None)]
    desk.work("mask")
    assert desk.counts().done == 1
    assert len(desk.rows("SELECT * FROM scores")) == 1


@pytest.mark.parametrize("together", [True, False])
def test_one_secret_document_makes_its_whole_case_secret(desk, together):
    desk.add(decision(1), case_number=CASE)
    if not together:
        desk.work()
    desk.add(decision(2, extra="SEGREDO DE JUSTIÇA"), case_number=CASE)
    desk.work("convert", "infer")
    desk.processor._appetites["mask"].budget = 10**6
    desk.work()
    assert desk.column("SELECT secret FROM masks") == [True, True]
    assert [(row.withheld, row.anonymized_text) for row in desk.published()] == [("secret", None)] * 2


def test_secrecy_that_arrives_while_a_document_is_being_masked_still_takes_effect(desk, monkeypatch):
    desk.add(decision(1), case_number=CASE)
    desk.work("convert", "infer")
    anonymize = masks.anonymize

    def meanwhile(*arguments):
        pool.submit(desk.add, decision(2), case_number=CASE, secret=True)
        assert wait_until(lambda: desk.rows("SELECT FROM pg_locks WHERE NOT granted"), 60)
        return anonymize(*arguments)

    with ThreadPoolExecutor(1) as pool, monkeypatch.context() as patch:
        patch.setattr(masks, "anonymize", meanwhile)
        desk.step("mask")
    assert desk.rows("SELECT * FROM masks") == []
    desk.work()
    assert desk.column("SELECT secret FROM masks") == [True, True]


def test_an_edited_policy_is_used_without_a_restart(desk, tmp_path):
    policy = tmp_path / "policy.toml"
    desk = Desk(desk.settings.model_copy(update={"policy": policy}))
    for serial, strategy in enumerate(["pseudonyms", "omissis"]):
        policy.write_text(f'strategy = "{strategy}"')
        desk.add(decision(serial))
        desk.work()
    assert ["OMISSIS" in row.anonymized_text for row in desk.published()] == [False, True]
