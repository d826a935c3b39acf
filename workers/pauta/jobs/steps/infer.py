"""The `infer` and `slice` stages: entities and a score, from stored text.

A long document is split into slices that any worker may read. When the last is stored, `infer` joins them.
"""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import sqlalchemy as sa

from pauta.jobs.liveness import limit_time
from pauta.jobs.steps.base import Step, document_ids
from pauta.pipeline.analyse import Analyser
from pauta.records import Inference, Text
from pauta.settings import Settings
from pauta.store import leases, models, results
from pauta.store.leases import Job

# A tenth of a large encoder's pace on one slow core.
_SLOWEST_CHARACTERS_A_SECOND = 50
# Only the heaviest job can take long: the others were chosen to fit in a few seconds.
_SECONDS_FOR_A_BATCH = 60


@lru_cache(maxsize=1)
def _load(settings: Settings, active: tuple[tuple[str, Path], ...]) -> Analyser:
    """Shared by both stages, and kept nowhere else, so that activating another model frees this one."""
    analyser = Analyser(settings, dict(active))
    analyser.load()
    return analyser


class _ModelStep(Step):
    def prepare(self) -> None:
        active = self.transact(lambda connection: models.active_folders(connection, self.settings.home))
        self._active = tuple(sorted(active.items()))
        _load(self.settings, self._active)

    @property
    def _analyser(self) -> Analyser:
        return _load(self.settings, self._active)

    def _texts(self, jobs: Sequence[Job]) -> dict[Job, Text]:
        limit_time(_SECONDS_FOR_A_BATCH + max(job.weight for job in jobs) / _SLOWEST_CHARACTERS_A_SECOND)
        texts = self.transact(lambda connection: results.texts_of(connection, document_ids(jobs)))
        return {job: texts[job.document_id] for job in jobs if job.document_id in texts}


class Infer(_ModelStep):
    def run(self, jobs: Sequence[Job]) -> Sequence[Job]:
        short = {}
        for job, text in self._texts(jobs).items():
            if self._analyser.slice_count(text) > 1:
                self._split_or_join(job, text)
            else:
                short[job] = text
        self.commit(dict(zip(short, self._analyser.infer(list(short.values())), strict=True)), _store)
        return list(short)

    def _split_or_join(self, job: Job, text: Text) -> None:
        stored = self.transact(
            lambda connection: results.slices_of(connection, job.document_id, self._analyser.version)
        )
        parts = range(self._analyser.slice_count(text))
        if missing := [part for part in parts if part not in stored]:
            self.commit({job: missing}, lambda connection, _: leases.split(connection, job, missing))
        else:
            self.commit({job: self._analyser.join_slices(text, [stored[part] for part in parts])}, _store)


class Slice(_ModelStep):
    one_at_a_time = True

    def run(self, jobs: Sequence[Job]) -> Sequence[Job]:
        for job, text in self._texts(jobs).items():
            self._read(job, job.part or 0, text)
        return jobs

    def _read(self, job: Job, part: int, text: Text) -> None:
        def store(connection: sa.Connection, payloads: dict[Job, bytes]) -> None:
            results.save_slice(connection, job.document_id, self._analyser.version, part, payloads[job])
            leases.finish_slice(connection, job, len(text.content))

        self.commit({job: self._analyser.read_slice(text, part)}, store)


def _store(connection: sa.Connection, found: dict[Job, Inference]) -> None:
    results.save_inferences(connection, {job.document_id: inference for job, inference in found.items()})
    leases.advance(connection, "mask", {job: job.weight for job in found})
