"""Anonymizing and scoring with no services: the workers' own steps, one after another."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import batched
from pathlib import Path

from pauta import masking
from pauta.convert import Converter, detect_language
from pauta.errors import DocumentError, InputError
from pauta.files import read_rows
from pauta.languages import language_code
from pauta.pipeline.analyse import Analyser
from pauta.records import Anonymized, Findings, MaskContext, Prediction, Strategy, Text
from pauta.settings import Settings

_ROWS_AT_ONCE = 64


@dataclass(frozen=True, slots=True)
class Document:
    id: object
    text: Text
    context: MaskContext = field(default_factory=MaskContext)


def from_text(content: str, language: str | None = None, id: object = None) -> Document:
    """The text exactly as given, so that offsets hold. `language` may be `pt` or `pt-BR`; else it is detected."""
    return Document(id, Text(content, language_code(language) or detect_language(content)))


def from_rows(path: Path) -> Iterator[Document]:
    for number, row in enumerate(read_rows(path, ["id", "text", "language"]), start=1):
        content = row.get("text")
        if "text" not in row or not isinstance(content, str | None):
            raise InputError(f'{row.where}: the row needs a "text" that is a string.')
        yield from_text(content or "", row.get("language"), row.get("id", number))


def from_file(source: Path | bytes, converter: Converter, settings: Settings, language: str | None = None) -> Document:
    if isinstance(source, Path) and source.stat().st_size > settings.max_file_mb * 2**20:
        raise DocumentError("too_large", f"The file is over {settings.max_file_mb} MB. Raise PAUTA_MAX_FILE_MB.")
    converted = converter.convert(source.read_bytes() if isinstance(source, Path) else source)
    context = MaskContext(case_number=converted.case_number, poor_ocr=converted.poor_ocr)
    return Document(None, Text(converted.text.content, language_code(language) or converted.text.language), context)


def anonymize(
    documents: Iterable[Document], analyser: Analyser, strategy: Strategy | None = None
) -> Iterator[tuple[Document, Anonymized]]:
    policy = masking.load_policy(analyser.settings.policy)
    policy = masking.Policy.model_validate(dict(policy) | {"strategy": strategy}) if strategy else policy
    for batch in batched(documents, _ROWS_AT_ONCE, strict=False):
        for document, entities in zip(batch, analyser.tag([each.text for each in batch]), strict=True):
            yield document, masking.anonymize(document.text, entities, policy, document.context)


def predict(documents: Iterable[Document], analyser: Analyser) -> Iterator[tuple[Document, Prediction]]:
    for batch in batched(documents, _ROWS_AT_ONCE, strict=False):
        yield from zip(batch, analyser.predict([document.text for document in batch]), strict=True)


def findings(documents: Iterable[Document], analyser: Analyser, folder: Path) -> Iterator[tuple[Document, Findings]]:
    for batch in batched(documents, _ROWS_AT_ONCE, strict=False):
        yield from zip(batch, analyser.findings([document.text for document in batch], folder), strict=True)
