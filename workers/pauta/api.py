"""The Python API. Every function takes any setting as a keyword, such as `device="cpu"` or `config="pauta.toml"`."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from pauta.convert import Converter
from pauta.pipeline import standalone
from pauta.pipeline.analyse import Analyser
from pauta.records import Anonymized, Prediction, Strategy
from pauta.settings import Settings, load_settings

if TYPE_CHECKING:
    from pauta.jobs.producer import IngestReport

Location = str | os.PathLike[str]
Source = str | bytes | Path  # A text, a file's bytes, or a file.

_analyser = lru_cache(maxsize=1)(Analyser)


def ingest(
    paths: Location | Iterable[Location] = (),
    metadata: Location | Iterable[Location] = (),
    *,
    texts: Iterable[Mapping[str, Any]] = (),
    urgent: bool = False,
    **settings: Any,
) -> IngestReport:
    """Records files, folders, archives, URLs and ready `texts` in the ledger, for `pauta run` or workers to process."""
    from pauta import local
    from pauta.jobs import producer

    with local.services(load_settings(**settings)) as running:
        return producer.ingest(_listed(paths), running, _listed(metadata), texts=texts, urgent=urgent, progress=False)


@overload
def anonymize(
    source: Source, language: str | None = None, *, strategy: Strategy | None = None, **settings: Any
) -> Anonymized: ...
@overload
def anonymize(
    source: list[Any] | Iterator[Source],
    language: str | None = None,
    *,
    strategy: Strategy | None = None,
    **settings: Any,
) -> list[Anonymized]: ...
def anonymize(
    source: Source | Iterable[Source], language: str | None = None, *, strategy: Strategy | None = None, **settings: Any
) -> Anonymized | list[Anonymized]:
    """Masks one document, or each of several. A `str` is the text itself: give a file as a `Path`."""
    chosen = load_settings(**settings)
    documents = _documents(source, language, chosen)
    results = [result for _, result in standalone.anonymize(documents, _analyser(chosen), strategy)]
    return results[0] if isinstance(source, Source) else results


@overload
def predict(
    source: Source, language: str | None = None, *, model: Location | None = None, **settings: Any
) -> Prediction: ...
@overload
def predict(
    source: list[Any] | Iterator[Source], language: str | None = None, *, model: Location | None = None, **settings: Any
) -> list[Prediction]: ...
def predict(
    source: Source | Iterable[Source], language: str | None = None, *, model: Location | None = None, **settings: Any
) -> Prediction | list[Prediction]:
    """Scores one document, or each of several, with the starter or the `model` in a folder."""
    chosen = load_settings(**{"reversal_model": model, **settings})
    results = [result for _, result in standalone.predict(_documents(source, language, chosen), _analyser(chosen))]
    return results[0] if isinstance(source, Source) else results


def _documents(
    source: Source | Iterable[Source], language: str | None, settings: Settings
) -> Iterator[standalone.Document]:
    with Converter(settings) as converter:
        for each in [source] if isinstance(source, Source) else source:
            if isinstance(each, str):
                yield standalone.from_text(each, language)
            else:
                yield standalone.from_file(each, converter, settings, language)


def _listed(locations: Location | Iterable[Location]) -> list[Location]:
    return [locations] if isinstance(locations, str | os.PathLike) else list(locations)
