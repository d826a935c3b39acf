import pytest

from pauta.intake.names import readable
from pauta.jobs.producer import ingest
from pauta.store import status
from pauta.store.cases import link_document
from pauta.store.engine import database
from tests.fixtures.archives import write_files
from tests.fixtures.ledger import query


class Court:
    """A folder and a database, with short ways to put things in and look at them."""

    def __init__(self, folder, settings):
        self.folder = folder
        self.settings = settings
        self.engine = database(settings)

    def write(self, files):
        return write_files(self.folder, files)

    def ingest(self, *paths, sheet=None, **options):
        sheets = [write_files(self.folder.parent / "sheets", {"m.csv": sheet}) / "m.csv"] if sheet else []
        return ingest([self.folder / path for path in paths], self.settings, sheets, progress=False, **options)

    def sql(self, statement, **values):
        return query(self.settings, statement, **values)

    def counts(self):
        with self.engine.connect() as connection:
            return status.count(connection)

    def id_of(self, name):
        return self.sql("SELECT document_id FROM sources WHERE location = :at", at=readable(str(self.folder / name)))[
            0
        ][0]

    def read_number(self, name, number):
        """What a worker does once it has converted the file."""
        with self.engine.begin() as connection:
            link_document(connection, self.id_of(name), number)

    def case_of(self, name, columns="case_number"):
        select = f"SELECT {columns} FROM documents LEFT JOIN cases ON cases.id = case_id WHERE documents.id = :id"
        (row,) = self.sql(select, id=self.id_of(name))
        return row if len(row) > 1 else row[0]


@pytest.fixture
def court(tmp_path, settings):
    (tmp_path / "archive").mkdir()
    return Court(tmp_path / "archive", settings)
