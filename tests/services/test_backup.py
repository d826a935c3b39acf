import gzip
import json
import stat

import pytest
from hypothesis import HealthCheck, given
from hypothesis import settings as trials
from hypothesis import strategies as st

from pauta.errors import InputError
from pauta.operations.backup import back_up, restore
from pauta.store import dump
from pauta.store.engine import database
from pauta.store.originals import Originals
from pauta.store.tables.cases import cases
from pauta.store.upgrade import checked_database, migrate, revisions
from tests.fixtures.ledger import SURNAME, Desk, decision, query
from tests.fixtures.services import new_database
from tests.services.support import contents, fill_every_column


@pytest.fixture
def target(servers, tmp_path):
    with new_database(servers, tmp_path / "restored") as settings:
        yield settings


@pytest.fixture
def backup(desk, tmp_path):
    desk.add(decision(1), decision(2))
    back_up(desk.settings, tmp_path / "backup")
    return tmp_path / "backup"


def everything(settings):
    with database(settings).connect() as connection:
        return contents(connection)


def test_a_restored_system_has_every_row_and_finishes_what_was_pending(desk, target, pauta, tmp_path, tiny_models):
    desk.add(decision(1), decision(2), case_number="1234/2020")
    desk.work()
    desk.add(decision(3))
    folder = tmp_path / "nightly" / "monday"

    assert "Backed up 3 documents and 3 originals" in pauta("backup", folder, settings=desk.settings).stdout
    assert "Restored 3 documents and 3 originals" in pauta("restore", folder, settings=target).stdout

    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert everything(target) == everything(desk.settings)
    restored = Desk(target.model_copy(update=tiny_models.settings))
    restored.add(decision(4))
    restored.work()
    assert restored.published()[:2] == desk.published()[:2]
    assert [row.status for row in restored.published()] == ["done"] * 4
    assert pauta("doctor", "schema", "logins", "store", settings=target).returncode == 0


@pytest.mark.parametrize("revision", revisions())
def test_a_backup_of_any_revision_restores_to_the_current_one(empty_settings, target, tmp_path, revision):
    with database(empty_settings).begin() as connection:
        migrate(connection, revision)
        fill_every_column(connection)
    back_up(empty_settings, tmp_path / "backup", with_originals=False)
    restore(target, tmp_path / "backup")
    before = everything(empty_settings)
    with checked_database(target).connect() as connection:
        assert contents(connection, like=before) == before


@trials(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(st.lists(st.none() | st.text(st.sampled_from('\\.N\t\n\r"{},') | st.characters(codec="utf-8", min_codepoint=1))))
def test_any_text_comes_back_from_a_table_file(settings, tmp_path, texts):
    with database(settings).connect() as connection:
        for text in texts:
            connection.execute(cases.insert().values(subject=text, parties=[text]))
        before = connection.execute(cases.select().order_by("id")).all()
        columns, rows = dump.write_table(connection, cases, tmp_path / "cases")
        connection.execute(cases.delete())
        assert dump.read_table(connection, "cases", columns, tmp_path / "cases") == rows == len(texts)
        assert connection.execute(cases.select().order_by("id")).all() == before


def test_the_id_of_a_forgotten_document_is_not_given_out_again(desk, target, tmp_path):
    desk.add(decision(1), decision(2))
    (forgotten,) = desk.column("DELETE FROM documents WHERE id = (SELECT max(id) FROM documents) RETURNING id")
    back_up(desk.settings, tmp_path / "backup")
    restore(target, tmp_path / "backup")
    assert query(target, "INSERT INTO documents (sha256, size) VALUES ('new', 1) RETURNING id")[0].id > forgotten


def test_restore_never_replaces_data(desk, backup):
    desk.add(decision(3))
    with pytest.raises(InputError, match="already holds data"):
        restore(desk.settings, backup)
    assert desk.counts().received == 3


def test_backup_never_replaces_files(desk, backup):
    with pytest.raises(InputError, match="not empty"):
        back_up(desk.settings, backup)
    assert (backup / "backup.json").exists()


def edit_manifest(folder, **changes):
    manifest = folder / "backup.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | changes))


DAMAGE = {
    "no manifest": (lambda folder, table: (folder / "backup.json").unlink(), "not a whole backup"),
    "later format": (lambda folder, table: edit_manifest(folder, format=2), "newer version"),
    "later schema": (lambda folder, table: edit_manifest(folder, revision="9999_later"), "newer version"),
    "no table": (lambda folder, table: table.unlink(), "missing or damaged"),
    "cut table": (lambda folder, table: table.write_bytes(table.read_bytes()[:-9]), "missing or damaged"),
    "bad row": (lambda folder, table: table.write_bytes(gzip.compress(SURNAME.encode())), "missing or damaged"),
    "lost rows": (lambda folder, table: table.write_bytes(gzip.compress(b"")), "doesn't match"),
    "bad original": (lambda folder, table: next(folder.glob("originals/*/*")).write_text("x"), "1 of the originals"),
}


@pytest.mark.parametrize(("damage", "message"), DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_backup_is_refused_and_changes_nothing(backup, target, damage, message):
    before = everything(target)
    damage(backup, backup / "tables" / "sources.tsv.gz")
    with pytest.raises(InputError, match=message) as refusal:
        restore(target, backup)
    assert SURNAME not in str(refusal.value)
    assert everything(target) == before
    assert query(target, "SELECT FROM analytics.documents") == []


def test_an_original_that_the_store_has_lost_is_reported_and_stops_nothing(desk, target, pauta, tmp_path):
    desk.add(decision(1), decision(2))
    Originals(desk.settings).delete(desk.column("SELECT sha256 FROM documents")[0])
    result = pauta("backup", tmp_path / "backup", settings=desk.settings)
    assert "2 documents and 1 originals" in result.stdout
    assert "gone or damaged" in result.stderr
    assert restore(target, tmp_path / "backup").documents == 2
