"""Keeping Redis supplied from the ledger. Producers, workers and the sweeper all do this, always after their commit."""

import json
import logging
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self

from kombu import Connection
from kombu.exceptions import KombuError
from redis import RedisError

from pauta.errors import OutageError
from pauta.jobs.app import QUEUES, make_app, task_name
from pauta.settings import Settings
from pauta.store import outbox
from pauta.store.engine import database
from pauta.store.outbox import Lane

logger = logging.getLogger(__name__)

JOBS_PER_MESSAGE = 64
MESSAGES_PER_LANE = 64

_LANES = [Lane(stage, urgent) for urgent in (True, False) for stage in QUEUES]
# Kombu serves the lower priority first. These are two of its default steps, so that Flower counts both lanes.
_PRIORITY = {True: 0, False: 3}


class Dispatcher:
    """One connection to Redis, for one thread. With no Redis set it sends nothing, and a worker's sweep will."""

    def __init__(self, settings: Settings) -> None:
        self._app = make_app(settings) if settings.redis_url else None
        self._engine = database(settings)
        self._connection: Connection | None = None
        self._warned = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._disconnect()

    def dispatch(self) -> None:
        """Send waiting jobs, as far as the queues have room."""
        self._unless_down(self._send)

    def sweep(self) -> None:
        """Also send again those whose message was lost."""
        self._unless_down(self._recall_lost, self._send)

    def queue_lengths(self) -> dict[str, int]:
        """Messages on each queue. Raises OutageError if Redis is out of reach."""
        lengths: Counter[str] = Counter()
        for lane, length in self._ask_lanes("LLEN").items():
            lengths[lane.stage] += length
        return dict(lengths)

    def _unless_down(self, *steps: Callable[[], None]) -> None:
        """The work is safe in the ledger, so an outage is worth one warning and no more."""
        if self._app is None:
            return
        try:
            for step in steps:
                step()
        except OutageError as error:
            if not self._warned:
                logger.warning("%s The work is in the ledger, and will be sent later.", error)
            self._warned = True
        else:
            self._warned = False

    def _send(self) -> None:
        lengths = self._ask_lanes("LLEN")
        room = {lane: max(MESSAGES_PER_LANE - length, 0) * JOBS_PER_MESSAGE for lane, length in lengths.items()}
        with self._engine.begin() as connection:
            outgoing = outbox.take(connection, room)
        for lane, job_ids in outgoing.job_ids.items():
            for start in range(0, len(job_ids), JOBS_PER_MESSAGE):
                self._publish(lane, job_ids[start : start + JOBS_PER_MESSAGE], outgoing.sent_at)

    def _publish(self, lane: Lane, job_ids: list[int], sent_at: float) -> None:
        assert self._app is not None
        with self._redis() as broker:
            self._app.send_task(
                task_name(lane.stage),
                args=[job_ids],
                queue=lane.stage,
                priority=_PRIORITY[lane.urgent],
                headers={"sent_at": sent_at},
                connection=broker,
                ignore_result=True,
                retry=False,
            )

    def _recall_lost(self) -> None:
        oldest = {
            lane: message and json.loads(message)["headers"].get("sent_at")
            for lane, message in self._ask_lanes("LINDEX", -1).items()
        }
        with self._engine.begin() as connection:
            if lost := outbox.recall_lost(connection, oldest):
                logger.info("sending again", extra={"fields": {"jobs": lost}})

    def _ask_lanes(self, command: str, *arguments: int) -> dict[Lane, Any]:
        with self._redis() as broker:
            channel: Any = broker.default_channel
            pipeline = channel.client.pipeline(transaction=False)
            for stage, urgent in _LANES:
                key = stage if urgent else f"{stage}{channel.sep}{_PRIORITY[urgent]}"
                pipeline.execute_command(command, key, *arguments)
            return dict(zip(_LANES, pipeline.execute(), strict=True))

    @contextmanager
    def _redis(self) -> Iterator[Connection]:
        if self._app is None:
            raise OutageError("No Redis server is set. Set PAUTA_REDIS_URL.")
        try:
            if self._connection is None:
                self._connection = self._app.connection_for_write(transport_options={"max_retries": 0})
            yield self._connection
        except (RedisError, KombuError, OSError) as error:
            self._disconnect()
            raise OutageError(f"Can't use Redis ({str(error).rstrip('.')}). Check PAUTA_REDIS_URL.") from None

    def _disconnect(self) -> None:
        if self._connection is not None:
            self._connection.collect()
        self._connection = None
