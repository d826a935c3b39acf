"""The `convert` and `ocr` stages: from an original's bytes to stored text."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar

import sqlalchemy as sa

from pauta.convert import Converted, Converter, Draft, clean, finish
from pauta.errors import DocumentError
from pauta.jobs.liveness import limit_time
from pauta.jobs.steps.base import Step, document_ids
from pauta.rulings import Ruling, read_ruling
from pauta.settings import Settings
from pauta.store import cases, leases, results
from pauta.store.leases import Job
from pauta.store.ledger import Stage
from pauta.store.originals import Originals

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Read:
    converted: Converted
    ruling: Ruling


_Result = _Read | Draft | DocumentError


@cache
def _tools(settings: Settings) -> tuple[Originals, Converter]:
    """One of each for both stages, since a converter keeps a helper process."""
    return Originals(settings), Converter(settings)


class Convert(Step):
    stage: ClassVar[Stage] = "convert"

    def prepare(self) -> None:
        self._originals, self._converter = _tools(self.settings)

    def run(self, jobs: Sequence[Job]) -> Sequence[Job]:
        originals = self.transact(lambda connection: results.originals_of(connection, document_ids(jobs)))
        outcomes: dict[Job, _Result] = {}
        try:
            for job in jobs:
                if original := originals.get(job.document_id):
                    outcomes[job] = self._attempt(original)
        finally:
            self.commit(outcomes, self._store)
        return jobs

    def _attempt(self, original: sa.Row[Any]) -> _Result:
        limit_time(self._converter.time_limit(original.size))
        try:
            read = self._read(original, self._originals.get(original.sha256))
            if isinstance(read, Draft) and read.pending:
                return read
            converted = finish(read) if isinstance(read, Draft) else read
        except DocumentError as error:
            logger.info("unreadable", extra={"fields": {"documents": [original.id], "reason": error.cause}})
            return DocumentError(error.cause, error.advice)  # Without the traceback, which holds the file's bytes.
        return _Read(converted, read_ruling(converted.text))

    def _read(self, original: sa.Row[Any], data: bytes) -> Draft | Converted:
        return clean(data.decode(), original.stated_language) if original.ready_text else self._converter.read(data)

    def _store(self, connection: sa.Connection, outcomes: dict[Job, _Result]) -> None:
        for job, outcome in outcomes.items():
            if isinstance(outcome, DocumentError):
                leases.quarantine(connection, job, self.stage, outcome)
            elif isinstance(outcome, Draft):
                results.save_draft(connection, job.document_id, outcome.to_bytes())
                leases.advance(connection, "ocr", {job: len(outcome.pending)})
        if read := {job: outcome for job, outcome in outcomes.items() if isinstance(outcome, _Read)}:
            _store_texts(connection, read)


class Ocr(Convert):
    """Reads a few pages a job and stores the draft, so that a long scan is resumed and blocks nobody."""

    stage = "ocr"
    one_at_a_time = True

    def _read(self, original: sa.Row[Any], data: bytes) -> Draft:
        return self._converter.ocr(data, Draft.from_bytes(original.draft))


def _store_texts(connection: sa.Connection, read: dict[Job, _Read]) -> None:
    rows = [{"document_id": job.document_id} | _text_row(each.converted) for job, each in read.items()]
    results.save_texts(connection, rows, {job.document_id: _facts(each) for job, each in read.items()})
    cases.link_documents(connection, {job.document_id: each.converted.case_number for job, each in read.items()})
    leases.advance(connection, "infer", {job: len(each.converted.text.content) for job, each in read.items()})


def _text_row(converted: Converted) -> dict[str, Any]:
    return {
        "content": converted.text.content,
        "media_type": converted.media_type,
        "case_number": converted.case_number,
        "ocr_page_numbers": list(converted.ocr_pages),
        "poor_ocr": converted.poor_ocr,
    }


def _facts(read: _Read) -> dict[str, Any]:
    return {
        "language": read.converted.text.language,
        "pages": read.converted.pages,
        "ocr_pages": len(read.converted.ocr_pages),
        "kind": "appellate" if read.ruling.appellate else "first_instance",
        "outcome": read.ruling.case_outcome,
    }
