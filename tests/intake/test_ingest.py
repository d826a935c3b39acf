import csv
import hashlib
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from pauta.errors import DocumentError, InputError, OutageError
from pauta.intake import walk
from pauta.jobs import recorder
from pauta.jobs.producer import ingest
from pauta.store.originals import Originals
from pauta.store.sources import erase_sources
from pauta.store.status import Counts
from tests.fixtures.archives import zipped

ARCHIVE = {
    "a.pdf": "a",
    "copy/A.PDF": "a",
    "Thumbs.db": "x",
    "b.zip": zipped({"a.pdf": "a", "b.pdf": "b", "__MACOSX/._b.pdf": "x"}),
    "broken.zip": "x",
    "t.jsonl": '{"id": 1, "text": "c", "language": "it"}\n',
}
ACCOUNT = Counts(received=8, done=0, duplicate=2, quarantined=1, skipped=2, pending=3)


def sha(data):
    return hashlib.sha256(data).hexdigest()


def test_every_file_is_accounted_for_and_identical_bytes_are_one_document(court):
    court.write(ARCHIVE)
    report = court.ingest(".")
    assert (report.new, report.duplicate, report.skipped, report.refused) == (
        3,
        2,
        {"clutter": 2},
        {"corrupt_archive": 1},
    )
    assert court.counts() == ACCOUNT
    stored = court.sql("SELECT sha256, ready_text, stated_language FROM documents")
    originals = {Originals(court.settings).get(sha256): rest for sha256, *rest in stored}
    assert originals == {b"a": [False, None], b"b": [False, None], b"c": [True, "it"]}


def test_a_second_scan_opens_no_file_and_changes_nothing(court, monkeypatch):
    court.write(ARCHIVE)
    court.ingest(".")
    monkeypatch.setattr(walk, "_open_local", pytest.fail)
    assert court.ingest(".").unchanged == len(ARCHIVE)
    assert court.counts() == ACCOUNT


def test_files_touched_or_named_twice_are_not_counted_again(court):
    court.write(ARCHIVE)
    court.ingest(".", "a.pdf", "copy")
    court.write(ARCHIVE)
    assert court.ingest(".").new == 0
    assert court.counts() == ACCOUNT
    assert court.sql("SELECT count(*) FROM jobs") == [(3,)]


def test_a_file_replaced_under_its_old_size_and_date_is_a_new_document(court):
    file = court.write({"a.pdf": "a"}) / "a.pdf"
    court.ingest(".")
    before = file.stat()
    file.write_text("b")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert court.ingest(".").new == 1
    assert court.counts().received == 2


def test_a_refused_file_is_taken_once_the_limit_is_raised(court):
    court.write({"a.zip": zipped({"big.pdf": bytes(2 << 20), "b.pdf": "b"})})
    ingest([court.folder], court.settings.model_copy(update={"max_file_mb": 1}))
    assert (court.counts().quarantined, court.counts().pending) == (1, 1)
    court.ingest(".")
    assert (court.counts().received, court.counts().pending) == (2, 2)


def test_a_mended_row_is_no_longer_refused(court):
    for first_row, refused in (("{broken", 2), ('{"id": 1, "text": "a"}', 1)):
        court.write({"t.jsonl": first_row + '\n{"id": 2, "text": "b"}\n{"id": 3}'})
        court.ingest(".")
        assert (court.counts().received, court.counts().quarantined) == (3, refused)


def test_a_folder_that_could_not_be_listed_is_refused_until_it_can(court, monkeypatch):
    def locked(path, scandir=os.scandir):
        if path.endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    court.write({"locked/a.pdf": "a"})
    with monkeypatch.context() as patched:
        patched.setattr(os, "scandir", locked)
        assert court.ingest(".").refused == {"unreadable_folder": 1}
    court.ingest(".")
    assert (court.counts().received, court.counts().pending) == (1, 1)


def test_a_scan_cut_short_inside_an_archive_is_finished_by_the_next(court, monkeypatch):
    def fills_up(self, files, put_all=Originals.put_all):
        if sha(b"4") in files:
            raise OutageError("The disk is full.")
        put_all(self, files)

    court.write({"a.zip": zipped({f"{n}.pdf": str(n) for n in range(6)})})
    monkeypatch.setattr(recorder, "_ROWS_PER_COMMIT", 2)
    with monkeypatch.context() as patched, pytest.raises(OutageError):
        patched.setattr(Originals, "put_all", fills_up)
        court.ingest(".")
    assert court.ingest(".").new == 2
    assert (court.counts().received, court.counts().pending) == (6, 6)


def test_producers_at_once_register_each_file_once(court, monkeypatch):
    court.write({f"{folder}/{n}.pdf": str(n) for n in range(40) for folder in "ab"})
    monkeypatch.setattr(recorder, "_ROWS_PER_COMMIT", 7)
    with ThreadPoolExecutor() as pool:
        list(pool.map(court.ingest, [".", "a", "b"]))
    assert court.counts() == Counts(received=80, done=0, duplicate=40, quarantined=0, skipped=0, pending=40)


def test_a_missing_path_or_a_faulty_sheet_stores_nothing(court):
    court.write({"a.pdf": "a"})
    with pytest.raises(InputError, match="no file or folder"):
        court.ingest("a.pdf", "typo")
    with pytest.raises(InputError, match="Excel"):
        court.ingest("a.pdf", sheet="Arquivo;Processo\na.pdf;1,23E+19\n")
    assert court.counts().received == 0


def test_a_store_inside_the_scanned_folder_is_not_ingested(court):
    inside = court.settings.model_copy(update={"store_url": str(court.write({"a.pdf": "a"}) / "store")})
    for _ in range(2):
        ingest([court.folder], inside)
    assert court.counts().received == 1


def test_a_second_scan_hurries_pending_files_when_urgent(court):
    court.write({"a.zip": zipped({"a.pdf": "a"}), "b.pdf": "b"})
    court.ingest(".")
    court.ingest("a.zip", urgent=True)
    assert court.sql("SELECT sha256 FROM jobs JOIN documents d ON d.id = document_id WHERE urgent") == [(sha(b"a"),)]


def test_a_lost_original_is_told_from_an_absent_store_and_stored_again(court):
    originals = Originals(court.settings)
    with pytest.raises(OutageError):
        originals.get(sha(b"a"))
    court.write({"a.zip": zipped({"a.pdf": "a"})})
    court.ingest(".")
    originals.delete(sha(b"a"))
    with pytest.raises(DocumentError, match="original_missing"):
        originals.get(sha(b"a"))
    (originals.folder / sha(b"a")[:2] / sha(b"a")).write_text("damaged")
    with pytest.raises(DocumentError, match="original_missing"):
        originals.get(sha(b"a"))
    court.sql("UPDATE documents SET status = 'quarantined', reason = 'original_missing'")
    court.ingest(".")
    assert originals.get(sha(b"a")) == b"a"


def test_texts_from_python_keep_their_own_metadata_when_ids_repeat(court):
    court.ingest(texts=[{"id": 1, "text": "a", "case_number": "1/2020", "secret": True}])
    court.ingest(texts=iter([{"id": 1, "text": "b", "case_number": "2/2020"}, {"text": "c"}]))
    query = "SELECT case_number, secret FROM documents d LEFT JOIN cases c ON c.id = case_id ORDER BY d.id"
    assert court.sql(query) == [("1/2020", True), ("2/2020", False), (None, None)]


def test_erasing_a_document_erases_its_names(court):
    court.write({"Ana Fictícia.pdf": "a", "b.pdf": "b"})
    court.ingest(".", sheet="file;secret\nAna Fictícia.pdf;no\nb.pdf;no\n")
    with court.engine.begin() as connection:
        erase_sources(connection, [court.id_of("Ana Fictícia.pdf")])
    assert court.sql("SELECT written FROM case_files UNION ALL SELECT name_key FROM sources") == [("b.pdf",), ("b",)]


def test_the_commands_summarize_an_ingest_and_list_every_file(court, pauta):
    court.write(ARCHIVE | {"m.csv": "Arquivo;Segredo de justiça\na.pdf;Sim\n=gone.pdf;Não\n"})
    done = pauta("ingest", str(court.folder), "--metadata", str(court.folder / "m.csv"), settings=court.settings)
    assert done.returncode == 3, done.stderr
    assert "3 new, 2 duplicate" in done.stdout
    assert "Rows with no file: 1\n  =gone.pdf\nFiles with no row: 2\n" in done.stdout
    assert ".pdf" not in done.stderr
    listed = csv.DictReader(pauta("sources", settings=court.settings).stdout.splitlines())
    fates = {row["location"].removeprefix(f"{court.folder}/"): (row["status"], row["reason"]) for row in listed}
    assert len(fates) == court.counts().received
    assert (fates["broken.zip"], fates["b.zip!/b.pdf"]) == (("quarantined", "corrupt_archive"), ("pending", ""))
    unmatched = pauta("sources", "--unmatched", str(court.folder / "b.zip"), settings=court.settings).stdout
    assert unmatched.splitlines()[1:] == [
        "'=gone.pdf,row with no file",
        f"{court.folder}/b.zip!/b.pdf,file with no row",
    ]
