import pytest
import sqlalchemy as sa

from pauta.errors import InputError, PautaError
from pauta.jobs.producer import ingest
from pauta.store import batches, forget, ledger, redo, selection, status
from pauta.store.originals import Originals
from pauta.store.status import Counts
from pauta.store.tables import metadata
from tests.fixtures.ledger import SURNAME, decision, serial_mark

CASE = "0012345-60.2021.4.05.9999"


def do(desk, operation, *arguments):
    with desk.engine.begin() as connection:
        return operation(connection, *arguments)


def everything_stored(desk):
    with desk.engine.connect() as connection:
        rows = [connection.execute(sa.select(table)).all() for table in metadata.sorted_tables]
    files = [path.read_text() for path in Originals(desk.settings).folder.rglob("*") if path.is_file()]
    return str([[tuple(row) for row in table] for table in rows] + files).lower()


def test_every_file_is_accounted_for_and_failures_are_grouped(desk, tmp_path):
    files = {
        "a.txt": decision(1),
        "copy.txt": decision(1),
        "Thumbs.db": "x",
        "b.pdf": "%PDF-1.4 a",
        "c.pdf": "%PDF-1.4 b",
    }
    (folder := tmp_path / "archive").mkdir()
    for name, content in files.items():
        (folder / name).write_text(content)
    ingest([folder], desk.settings)
    desk.work()
    desk.add(decision(2))
    assert desk.counts() == Counts(received=6, done=1, duplicate=1, quarantined=2, skipped=1, pending=1)
    grouped = [(row.status, row.stage, row._mapping["count"]) for row in do(desk, status.failures)]
    assert grouped == [("quarantined", "convert", 2), ("skipped", "ingest", 1)]


def test_retry_resumes_at_the_stage_that_failed_with_fresh_attempts(desk):
    desk.add(decision(1), "")
    desk.work("convert")
    desk.rows("UPDATE jobs SET attempts = 9")
    desk.work()
    assert redo.retry(desk.engine, [], "crashed", urgent=False).documents == 1
    assert desk.rows("SELECT document_id, stage, attempts FROM jobs") == [(1, "infer", 0)]
    desk.work()
    assert [row.status for row in desk.published()] == ["done", "quarantined"]
    assert desk.published()[0].reason is None


@pytest.mark.parametrize(
    ("stage", "scores", "readable"), [("convert", 2, True), ("infer", 2, True), ("mask", 1, False)]
)
def test_reprocess_keeps_earlier_scores_and_gives_the_same_text(desk, stage, scores, readable):
    desk.add(decision(1))
    desk.work()
    (before,) = desk.published()
    redo.reprocess(desk.engine, [before.sha256.upper()], stage, None, urgent=False)
    assert desk.column("SELECT stage FROM jobs") == [stage]
    assert bool(desk.published()[0].anonymized_text) == readable
    desk.work()
    assert desk.published()[0].anonymized_text == before.anonymized_text
    assert desk.column("SELECT probability FROM scores") == [before.reversal_probability] * scores


def test_reprocess_takes_only_finished_documents_of_the_language(desk, monkeypatch):
    monkeypatch.setattr(redo, "_CHUNK", 2)
    desk.add(*map(decision, range(5)), "The court finds that the claim was brought in time and is well founded.")
    desk.work()
    desk.add(decision(9))
    assert redo.reprocess(desk.engine, [], "infer", "pt", urgent=False).documents == 5
    assert desk.column("SELECT document_id FROM jobs ORDER BY 1") == [1, 2, 3, 4, 5, 7]


def test_a_paused_batch_waits_while_others_go_on(desk):
    paused = desk.add(decision(1))
    desk.add(decision(2))
    assert do(desk, batches.set_paused, paused, True) == 1
    desk.work()
    assert [row.status for row in desk.published()] == ["pending", "done"]
    do(desk, batches.set_paused, paused, False)
    desk.work()
    assert desk.counts().done == 2


def test_pausing_and_cancelling_reach_an_ingest_that_is_still_running(desk):
    batch_id = desk.add(decision(1))
    do(desk, batches.set_paused, batch_id, True)
    do(desk, ledger.register, batch_id, [ledger.Arrival("a" * 64, 1)])
    assert desk.column("SELECT paused FROM jobs") == [True, True]
    do(desk, batches.cancel, batch_id)
    with pytest.raises(PautaError, match="was cancelled"):
        do(desk, ledger.register, batch_id, [ledger.Arrival("b" * 64, 1)])


def test_cancelled_documents_count_as_skipped_until_they_are_sent_again(desk):
    batch_id = desk.add(decision(1), decision(2))
    desk.step("convert")
    assert do(desk, batches.cancel, batch_id) == 2
    assert (desk.counts().skipped, desk.rows("SELECT * FROM jobs")) == (2, [])
    desk.add(decision(1))
    redo.retry(desk.engine, ["2"], "cancelled", urgent=False)
    desk.work()
    assert desk.counts() == Counts(received=2, done=2, duplicate=0, quarantined=0, skipped=0, pending=0)


@pytest.mark.parametrize("stage", ["convert", "infer", "mask"])
def test_cancelling_a_reprocess_leaves_every_document_readable(desk, stage):
    desk.add(decision(1), decision(2))
    desk.work()
    batch_id = redo.reprocess(desk.engine, [], stage, None, urgent=False).batch_id
    do(desk, ledger.mask_again, [2])
    do(desk, batches.cancel, batch_id)
    desk.work("mask")
    assert [(row.status, bool(row.anonymized_text)) for row in desk.published()] == [("done", True)] * 2


def test_forgetting_a_document_leaves_no_trace_of_it_in_its_case(desk, tmp_path):
    heading = f"Processo nº {CASE}\n"
    (tmp_path / f"{SURNAME}.txt").write_text(heading + decision(1))
    ingest([tmp_path / f"{SURNAME}.txt"], desk.settings)
    desk.add(heading + decision(2, party="Hermenegildo Tavares Pires"))
    desk.work()
    assert SURNAME.lower() in str(desk.column("SELECT pseudonyms FROM cases")).lower()
    assert do(desk, forget.forget_documents, Originals(desk.settings), [1]) == (1, 1)
    desk.work()
    assert SURNAME.lower() not in everything_stored(desk)
    assert [serial_mark(2) in row.anonymized_text for row in desk.published()] == [True]
    assert desk.rows("SELECT action, document_id FROM audit") == [("forget", 1)]
    assert desk.counts().received == 1


def test_forgetting_a_case_erases_its_metadata_and_only_its_documents(desk):
    desk.add(decision(1), decision(2), case_number=CASE, parties=SURNAME)
    desk.add(decision(3, party="Hermenegildo Tavares Pires"))
    desk.work("convert", "infer")
    case_id = do(desk, selection.find_case, CASE.replace(".", "").replace("-", ""), None)
    assert do(desk, forget.forget_case, Originals(desk.settings), case_id).documents == 2
    desk.work()
    assert SURNAME.lower() not in everything_stored(desk)
    assert CASE not in everything_stored(desk)
    assert desk.counts().done == 1


def test_a_worker_stores_nothing_of_a_document_forgotten_in_its_hands(desk, monkeypatch):
    desk.add(decision(1))
    get = Originals.get

    def then_forget(self, sha256):
        data = get(self, sha256)
        do(desk, forget.forget_documents, self, [1])
        return data

    monkeypatch.setattr(Originals, "get", then_forget)
    desk.work()
    assert SURNAME.lower() not in everything_stored(desk)


def test_a_number_that_two_courts_use_must_be_given_with_its_court(desk):
    desk.add(decision(1), case_number="123/2020", court="Tribunale di Roma")
    desk.add(decision(2), case_number="123/2020", court="Tribunale di Forlì")
    with pytest.raises(InputError, match="--court"):
        do(desk, selection.find_case, "123/2020", None)
    assert [do(desk, selection.find_case, "123/2020", "tribunale di forli")] == desk.column(
        "SELECT case_id FROM documents WHERE id = 2"
    )


@pytest.mark.parametrize("name", ["1", "f" * 64, "a.pdf", "9" * 30])
def test_an_unknown_document_is_an_error(desk, name):
    with pytest.raises(InputError, match=name):
        redo.retry(desk.engine, [name], None, urgent=False)
