import pytest

from pauta.ml import hub
from pauta.ml.encoder import Encoder
from pauta.pipeline.analyse import Analyser
from pauta.settings import Settings


@pytest.fixture(scope="session")
def model_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="session")
def encoder(tiny_models, model_cache):
    return Encoder.load(str(tiny_models.encoder), hub.revision_of(str(tiny_models.encoder)), model_cache)


@pytest.fixture(scope="session")
def tiny_settings(tiny_models, model_cache):
    return Settings(cache=model_cache, threads=1, **tiny_models.settings)


@pytest.fixture(scope="session")
def analyser(tiny_settings):
    return Analyser(tiny_settings)
