import pytest

from pauta.convert import Converter
from pauta.convert.tika import Parsed
from pauta.errors import DocumentError, OutageError
from pauta.settings import Settings
from tests.convert.samples import PORTUGUESE, pdf

HTML = f"<p>{PORTUGUESE[0]}</p>".encode()


@pytest.fixture
def client(tika_server):
    with Converter(Settings(tika_url=tika_server.url + "/")) as converter:
        yield converter


def test_the_server_is_told_to_leave_ocr_alone(client, tika_server):
    client.convert(pdf(PORTUGUESE))
    assert [headers["X-Tika-PDFOcrStrategy"] for headers in tika_server.requests] == ["no_ocr"]


def test_documents_bypass_the_web_proxy(tika_server, monkeypatch):
    monkeypatch.setenv("http_proxy", tika_server.url)  # A proxied request names the whole URL, and would get a 404.
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert Converter(Settings(tika_url=tika_server.url)).convert(HTML).text.content == PORTUGUESE[0]


@pytest.mark.parametrize("trouble", [{"status": 503}, {"status": 500}, {"status": 404}, {"poison": b"<"}], ids=str)
def test_a_server_in_trouble_is_never_the_documents_fault(client, tika_server, trouble):
    vars(tika_server).update(trouble)
    for _ in range(6):
        with pytest.raises(OutageError):
            client.convert(HTML)
    vars(tika_server).update(status=200, poison=None)
    assert client.convert(HTML).text.content == PORTUGUESE[0]


def test_a_slow_server_is_an_outage(tika_server):
    tika_server.delay = 60
    client = Converter(Settings(tika_url=tika_server.url, parse_timeout=0.05))
    for _ in range(6):
        with pytest.raises(OutageError):
            client.convert(HTML)


def test_work_resumes_after_a_restart(client, tika_server):
    tika_server.stop()
    with pytest.raises(OutageError, match="can't be reached"):
        client.convert(HTML)
    tika_server.start()
    assert client.convert(HTML).pages == 1


def test_a_document_that_keeps_felling_a_healthy_server_is_blamed(client, tika_server):
    tika_server.poison = b"autora"
    for _ in range(2):
        with pytest.raises(OutageError):
            client.convert(HTML)
    with pytest.raises(DocumentError, match="parser_crash"):
        client.convert(HTML)


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("X-TIKA:EXCEPTION:container_exception", "EncryptedDocumentException: Zuleica", "password_protected"),
        ("tk:exception:container-exception", "TikaException: Zuleica", "corrupt"),
        ("X-TIKA:EXCEPTION:write_limit_reached", "true", "too_many_pages"),
        ("pdf:hasCollection", "true", "portfolio"),
    ],
)
def test_a_failure_inside_a_success_is_noticed_and_not_quoted(key, value, cause):
    with pytest.raises(DocumentError) as refusal:
        Parsed(("",), {"Content-Type": "application/pdf", key: value}).check()
    assert refusal.value.cause == cause
    assert "Zuleica" not in str(refusal.value)
