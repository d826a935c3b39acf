import socket

import pytest

from pauta import binaries
from pauta.errors import OutageError


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Puts a program with a fixed output alone on PATH."""
    monkeypatch.setenv("PATH", str(tmp_path))

    def put(name, output):
        (tmp_path / name).write_text(f"#!/bin/sh\nprintf '{output}'\n")
        (tmp_path / name).chmod(0o755)
        return tmp_path / name

    return put


def test_the_systems_tesseract_serves_only_if_it_has_every_language(program, tmp_path):
    system = program("tesseract", r"List of available languages (2):\neng\npor\n")
    assert binaries.tesseract(tmp_path, ("por", "eng"), download=False) == system
    with pytest.raises(OutageError, match="pauta fetch"):
        binaries.tesseract(tmp_path, ("por", "ita"), download=False)


def test_data_files_get_the_postgresql_that_made_them(program, tmp_path, monkeypatch):
    monkeypatch.setattr(binaries, "_server_can_reach", lambda _: True)
    monkeypatch.setattr(binaries, "_POSTGRES_FOLDERS", ())
    for name in ("postgres", "initdb"):
        program(name, "postgres (PostgreSQL) 16.4 (Debian 16.4-1)")
    assert binaries.postgres(tmp_path, download=False) == binaries.postgres(tmp_path, 16, download=False) == tmp_path
    with pytest.raises(OutageError, match="postgresql-15"):
        binaries.postgres(tmp_path, 15, download=False)


def test_with_no_network_an_install_fails_in_one_line_and_is_not_taken_for_done(program, tmp_path, monkeypatch):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        for name in ("HTTPS_PROXY", "https_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{refusing.getsockname()[1]}")
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        with pytest.raises(OutageError, match=r"^Can't install redis from conda-forge \(.+\)\. Install it with"):
            binaries.redis(tmp_path)
    with pytest.raises(OutageError, match="isn't installed"):
        binaries.redis(tmp_path, download=False)


def test_a_cache_too_deep_for_conda_is_refused_before_any_download(program, tmp_path):
    with pytest.raises(OutageError, match="PAUTA_CACHE"):
        binaries.redis(tmp_path / ("deep" * 60))
