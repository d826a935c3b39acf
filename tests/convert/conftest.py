import pytest

from pauta.convert import Converter
from pauta.settings import Settings


@pytest.fixture(scope="session")
def converter():
    with Converter(Settings()) as shared:
        yield shared
