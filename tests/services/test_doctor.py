import socket

import pytest

from pauta.operations.doctor import examine
from pauta.store.originals import Originals
from tests.fixtures.ledger import decision


@pytest.fixture
def finding(settings):
    def check(name, **changes):
        (found,) = examine(settings.model_copy(update=changes), [name])
        return f"{found.verdict}: {found.detail}"

    return check


@pytest.fixture
def refusing():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{unused.getsockname()[1]}"


def test_after_fetch_every_check_passes(pauta, settings, tiny_models):
    assert pauta("fetch", settings=settings, env=tiny_models.env).returncode == 0
    result = pauta("doctor", settings=settings, env=tiny_models.env)
    verdicts = {line.split()[1]: line.split()[0] for line in result.stdout.splitlines()}
    assert {verdicts[check] for check in ("postgresql", "schema", "logins", "redis", "tika", "ocr", "models")} == {"ok"}
    assert "gpu" in verdicts
    assert result.returncode == 0


def test_a_failure_gives_exit_code_1_and_hides_no_other_check(pauta, empty_settings):
    result = pauta("doctor", "schema", "redis", settings=empty_settings)
    schema, redis = result.stdout.splitlines()
    assert schema.startswith("FAIL") and "pauta db upgrade" in schema
    assert redis.startswith("ok")
    assert result.returncode == 1


@pytest.mark.parametrize(
    ("check", "setting", "url", "advice"),
    [
        ("postgresql", "database_url", "postgresql://pauta:hunter2@{}/pauta", "database URL"),
        ("redis", "redis_url", "redis://:hunter2@{}/0", "PAUTA_REDIS_URL"),
        ("tika", "tika_url", "http://{}", "Tika"),
    ],
)
def test_a_server_that_is_down_is_named_without_its_password(finding, refusing, check, setting, url, advice):
    found = finding(check, **{setting: url.format(refusing)})
    assert found.startswith("FAIL") and advice in found
    assert "hunter2" not in found


def test_a_store_that_is_not_the_one_ingest_used_is_found_and_left_untouched(finding, desk, tmp_path):
    desk.add(decision(1))
    assert finding("store").startswith("ok")
    assert finding("store", store_url=str(tmp_path / "unmounted")).startswith("FAIL")
    assert not (tmp_path / "unmounted").exists()
    Originals(desk.settings.model_copy(update={"store_url": str(tmp_path / "other")})).prepare()
    assert "lacks the latest original" in finding("store", store_url=str(tmp_path / "other"))


def test_what_is_not_downloaded_yet_is_a_warning_and_stays_so(finding, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    for check in ("ocr", "redis"):
        found = finding(check, cache=tmp_path / "cache", redis_url=None)
        assert found.startswith("warn") and "pauta fetch" in found
    assert not (tmp_path / "cache").exists()


def test_a_wrong_device_policy_or_model_fails(finding, tmp_path):
    assert "PAUTA_DEVICE" in finding("gpu", device="cuda:99")
    assert finding("policy", policy=tmp_path / "none.toml").startswith("FAIL")
    assert finding("models", reversal_model=tmp_path).startswith("FAIL")
