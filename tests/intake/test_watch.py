import sys

import pytest

from pauta.intake import settling
from pauta.jobs import watcher
from tests.fixtures.archives import zipped

PDF = b"%PDF-1.7\nbody\n%%EOF\n"


@pytest.fixture
def clock(monkeypatch):
    """Time passes only while the watcher sleeps."""

    class Clock:
        now = 0.0

        def monotonic(self):
            return self.now

        def sleep(self, seconds):
            self.now += seconds

    clock = Clock()
    for module in (settling, watcher):
        monkeypatch.setattr(module, "time", clock)
    return clock


def taken(rounds):
    return sum(next(rounds).new for _ in range(6))


@pytest.fixture
def rounds(court, clock):
    watching = watcher.watch([court.folder], court.settings)
    yield watching
    watching.close()


def test_files_are_taken_once_as_they_arrive(court, rounds):
    assert taken(rounds) == 0
    court.write({"new/a.pdf": PDF, "b.zip": zipped({"b.txt": "b"})})
    assert (taken(rounds), taken(rounds)) == (2, 0)
    assert court.counts().received == 2


def test_a_growing_file_waits(court, rounds):
    for size in range(1, 8):
        court.write({"a.txt": "a" * size})
        assert next(rounds).new == 0
    assert taken(rounds) == 1


@pytest.mark.parametrize("whole", [PDF, zipped({"a.pdf": PDF})], ids=["pdf", "zip"])
def test_a_stalled_copy_waits_for_its_ending(court, rounds, whole):
    court.write({"a": whole[: len(whole) // 2], "b.pdf.part": PDF, ".hidden/c.pdf": PDF, "empty.pdf": ""})
    assert (taken(rounds), court.counts().received) == (0, 0)
    court.write({"a": whole})
    assert (taken(rounds), court.counts().received) == (1, 1)


def test_a_file_that_never_gets_its_ending_is_accounted_for_at_last(court, rounds, clock):
    court.write({"a.pdf": PDF[:9]})
    next(rounds)
    clock.sleep(settling.PATIENCE_SECONDS)
    assert taken(rounds) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells whether a file has a writer")
def test_a_file_still_open_for_writing_waits(court, rounds):
    with (court.folder / "a.txt").open("wb", buffering=0) as file:
        file.write(b"The first half")
        assert taken(rounds) == 0
    assert taken(rounds) == 1


def test_files_wait_while_the_sheet_is_faulty_and_its_changes_are_imported(court, clock, tmp_path, caplog):
    sheet = tmp_path / "m.csv"
    sheet.write_text("file;secret\nother.pdf;no")
    rounds = watcher.watch([court.folder], court.settings, [sheet])
    assert next(rounds).metadata_rows == 1
    sheet.write_text("file;secret\na.pdf;Ana Fictícia")
    court.write({"a.pdf": PDF})
    assert taken(rounds) == 0
    assert caplog.text.count("neither yes nor no") == 1
    assert "Ana" not in caplog.text
    sheet.write_text("file;secret\na.pdf;yes")
    assert taken(rounds) == 1
    assert court.case_of("a.pdf", "secret") is True
