import hashlib
import uuid

import fsspec
import pytest
from moto.server import ThreadedMotoServer

from pauta.errors import DocumentError, InputError, OutageError
from pauta.files.remote import public_url
from pauta.jobs.producer import ingest
from pauta.store.originals import Originals
from tests.fixtures.archives import zipped


@pytest.fixture(scope="module")
def s3_endpoint():
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    yield "http://{}:{}".format(*server.get_host_and_port())
    server.stop()


@pytest.fixture
def s3(s3_endpoint, monkeypatch):
    """A stand-in for S3 on loopback, with invented credentials."""
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setitem(fsspec.config.conf, "s3", {"endpoint_url": s3_endpoint, "key": "dummy", "secret": "dummy"})
    return fsspec.filesystem("s3", use_listings_cache=False)


@pytest.fixture(params=["s3", "memory"])
def remote(request):
    files = request.getfixturevalue("s3") if request.param == "s3" else fsspec.filesystem("memory")
    files.mkdir(bucket := uuid.uuid4().hex)
    return files, f"{request.param}://{bucket}"


def test_a_remote_folder_is_ingested_into_a_remote_store_and_read_only_once(court, remote):
    files, url = remote
    large = bytes(range(256)) * 10_000
    contents = {"Seção/a [1].pdf": b"a", "b.zip": zipped({"b.pdf": large}, 0), "c.pdf": large, "Thumbs.db": b"x"}
    for name, data in contents.items():
        files.pipe_file(f"{url}/in/{name}", data)
    settings = court.settings.model_copy(update={"store_url": f"{url}/store"})
    files.pipe_file(f"{url}/m.csv", b"file;secret\na [1].pdf;yes")
    first = ingest([f"{url}/in/"], settings, [f"{url}/m.csv"])
    assert court.sql("SELECT secret FROM cases JOIN documents ON cases.id = case_id") == [(True,)]
    assert (first.new, first.duplicate, first.skipped) == (2, 1, {"clutter": 1})
    assert ingest([f"{url}/in", f"{url}/in/c.pdf"], settings).unchanged == 5
    assert (f"{url}/in/b.zip!/b.pdf",) in court.sql("SELECT location FROM sources")
    assert Originals(settings).get(hashlib.sha256(large).hexdigest()) == large


def test_a_remote_store_forgets_an_original(court, remote):
    originals = Originals(court.settings.model_copy(update={"store_url": f"{remote[1]}/store"}))
    sha256 = originals.put(b"a")
    for _ in range(2):
        originals.delete(sha256)
    with pytest.raises(DocumentError):
        originals.get(sha256)


def test_a_missing_folder_bucket_or_protocol_is_one_clear_error(court, s3):
    with pytest.raises(InputError, match="no file or folder 's3://absent/x'"):
        ingest(["s3://absent/x"], court.settings)
    with pytest.raises(OutageError, match="PAUTA_STORE_URL"):
        ingest([court.folder], court.settings.model_copy(update={"store_url": "s3://absent"}))
    with pytest.raises(InputError, match="Can't open"):
        ingest(["nonesuch://x"], court.settings)


def test_logins_and_signatures_are_not_stored():
    assert public_url("sftp://ana:p@ss@example.org/a@b.pdf?signature=1") == "sftp://example.org/a@b.pdf"
