import importlib

import pytest
from click.testing import CliRunner

from pauta.cli.base import cli
from pauta.processes import environment


@pytest.fixture
def command(settings):
    """Runs a command in this process, which is far quicker than starting one."""
    for module in ("audit", "courts", "export", "sql", "users"):
        importlib.import_module(f"pauta.cli.{module}")

    def run(*arguments, input=None):
        return CliRunner().invoke(cli, list(map(str, arguments)), input, environment(settings), catch_exceptions=False)

    return run
