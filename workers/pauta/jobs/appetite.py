"""How many of a message's jobs a worker takes. It goes by its own pace, so a CPU takes one where a GPU takes all."""

from collections.abc import Sequence
from dataclasses import dataclass

from pauta.store.leases import Job

# Long enough to hide the cost of a claim. Short enough that urgent work, a shutdown or an idle core hardly waits.
TARGET_SECONDS = 2
# What any document costs, however short, in bytes.
_OVERHEAD = 500
_GROWTH = 4


@dataclass(slots=True)
class Appetite:
    """`budget` is the weight that this process expects to get through in the target time."""

    budget: float = 0

    def choose(self, offered: list[Job]) -> list[Job]:
        """Heaviest first, so that a run ends on short work that every core can share."""
        # A job whose last try failed goes alone, so that a poison document takes no other down with it again.
        if suspects := [job for job in offered if job.attempts]:
            return suspects[:1]
        chosen: list[Job] = []
        left = self.budget
        for job in sorted(offered, key=lambda job: -job.weight):
            if not chosen or _cost([job]) <= left:
                chosen.append(job)
                left -= _cost([job])
        return sorted(chosen, key=lambda job: job.id)

    def learn(self, done: Sequence[Job], seconds: float) -> None:
        if cost := _cost(done):
            self.budget = min(cost * TARGET_SECONDS / max(seconds, 1e-6), max(_GROWTH * cost, self.budget))


def _cost(jobs: Sequence[Job]) -> int:
    return sum(job.weight + _OVERHEAD for job in jobs)
