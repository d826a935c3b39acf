import pytest
from click.testing import CliRunner

from pauta.cli import evaluate, outcome  # noqa: F401  (importing them adds their commands)
from pauta.cli.base import cli


@pytest.fixture
def command(tmp_path):
    """Runs `pauta` in this process, so that torch is imported once."""

    def run(*arguments, env=None, input=None, exit_code=0):
        variables = {"PAUTA_CACHE": str(tmp_path / "cache"), "PAUTA_THREADS": "1", **(env or {})}
        result = CliRunner().invoke(cli, list(map(str, arguments)), input, variables, catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return result.stderr if exit_code else result.stdout

    return run
