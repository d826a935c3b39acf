"""Every module in tests/fixtures is a plugin, so its fixtures reach all tests."""

import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = [f"tests.fixtures.{file.stem}" for file in sorted(Path(__file__).parent.glob("fixtures/*.py"))]

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("seeded")

# A developer's own settings must never lead a test to their real database.
for name in [name for name in os.environ if name.upper().startswith("PAUTA_") and name != "PAUTA_CACHE"]:
    del os.environ[name]

# A shell starts background jobs with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home", numbered=True)
    monkeypatch.setenv("PAUTA_HOME", str(home))
    return home
