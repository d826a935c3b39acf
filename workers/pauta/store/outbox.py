"""Which jobs need a message. The ledger is the record; the queue holds only a bounded window onto it."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import sqlalchemy as sa

from pauta.store.ledger import Stage

# Time enough to publish a message after its commit, or to claim its jobs after taking it.
GRACE_SECONDS = 3


class Lane(NamedTuple):
    """One first-in, first-out list in Redis."""

    stage: Stage
    urgent: bool


@dataclass(slots=True)
class Outgoing:
    """`sent_at` is by the database's clock, the only one that all hosts share."""

    sent_at: float = 0
    job_ids: dict[Lane, list[int]] = field(default_factory=lambda: defaultdict(list))


_TAKE = sa.text("""
    UPDATE jobs SET sent_at = now()
    WHERE id = ANY(ARRAY(
        SELECT next.id
        FROM unnest(CAST(:stages AS text[]), CAST(:urgent AS boolean[]), CAST(:values AS integer[]))
            AS lane(stage, urgent, room),
        LATERAL (
            SELECT id FROM jobs
            WHERE stage = lane.stage AND urgent = lane.urgent AND sent_at IS NULL AND NOT paused AND due_at <= now()
            ORDER BY created_at, id LIMIT lane.room FOR UPDATE SKIP LOCKED
        ) AS next
    ))
    RETURNING id, stage, urgent, date_part('epoch', sent_at)
""")

_RECALL = sa.text("""
    UPDATE jobs SET sent_at = NULL
    WHERE id = ANY(ARRAY(
        SELECT lost.id
        FROM unnest(CAST(:stages AS text[]), CAST(:urgent AS boolean[]), CAST(:values AS float[]))
            AS lane(stage, urgent, oldest),
        LATERAL (
            SELECT id FROM jobs
            WHERE stage = lane.stage AND urgent = lane.urgent
                AND sent_at < coalesce(to_timestamp(lane.oldest), now()) - make_interval(secs => :grace)
            FOR UPDATE SKIP LOCKED
        ) AS lost
    ))
""")


def take(connection: sa.Connection, room: Mapping[Lane, int]) -> Outgoing:
    """Mark as sent the jobs that have waited longest, up to each lane's room. An expired lease waits like any other."""
    outgoing = Outgoing()
    for job_id, stage, urgent, sent_at in sorted(connection.execute(_TAKE, _columns(room))):
        outgoing.job_ids[Lane(stage, urgent)].append(job_id)
        outgoing.sent_at = sent_at
    return outgoing


def recall_lost(connection: sa.Connection, oldest: Mapping[Lane, float | None]) -> int:
    """Unmark jobs whose message is gone: those sent before the oldest one still in their lane, yet never claimed."""
    return connection.execute(_RECALL, _columns(oldest) | {"grace": GRACE_SECONDS}).rowcount


def _columns(lanes: Mapping[Lane, object]) -> dict[str, object]:
    return {
        "stages": [lane.stage for lane in lanes],
        "urgent": [lane.urgent for lane in lanes],
        "values": list(lanes.values()),
    }
