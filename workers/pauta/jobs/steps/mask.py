"""The `mask` stage: anonymized text, from stored entities. It needs no model, so it never keeps a GPU waiting."""

from collections.abc import Sequence

import sqlalchemy as sa

from pauta.jobs.liveness import limit_time
from pauta.jobs.steps.base import Step, document_ids
from pauta.masking import load_policy
from pauta.store import leases, masks
from pauta.store.leases import Job


class Mask(Step):
    def prepare(self) -> None:
        """Read the policy each time, so that masking again after an edit never applies the old one."""
        self._policy = load_policy(self.settings.policy)

    def run(self, jobs: Sequence[Job]) -> Sequence[Job]:
        def mask(connection: sa.Connection) -> None:
            masks.lock_cases(connection, document_ids(jobs))
            if held := leases.hold(connection, jobs):
                masks.mask_now(connection, document_ids(held), self._policy)
                leases.finish(connection, held)

        limit_time(masks.seconds_allowed(sum(job.weight for job in jobs)))
        self.transact(mask)
        return jobs
