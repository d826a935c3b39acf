"""Prometheus metrics. They are read from the ledger at each scrape, so they hold across workers and restarts."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import sqlalchemy as sa
from prometheus_client import CollectorRegistry, start_http_server
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.registry import Collector

from pauta.errors import OutageError
from pauta.jobs.app import QUEUES
from pauta.jobs.dispatch import Dispatcher
from pauta.listening import listening, url
from pauta.settings import Settings
from pauta.store import status
from pauta.store.engine import database
from pauta.store.tables.ledger import documents

logger = logging.getLogger(__name__)

_BY_STAGE = {
    "documents": "Documents waiting for a stage or in it, outside paused batches.",
    "running": "Jobs that a worker holds.",
    "paused": "Jobs in paused batches.",
    "outage": "1 while a stage waits for a service, program or model that is out of reach.",
}


class LedgerCollector(Collector):
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def collect(self) -> Iterator[Gauge]:
        """An outage takes away only the metrics of that service, and shows in `pauta_up`."""
        up = {}
        for service, read in (("postgresql", self._ledger), ("redis", self._queues)):
            try:
                yield from read()
                up[service,] = 1
            except OutageError as error:
                logger.warning("%s", error)
                up[service,] = 0
        yield _gauge("up", "1 if the service answered this scrape.", ["service"], up)

    def _ledger(self) -> list[Gauge]:
        with database(self._settings).connect() as connection:
            return [*_accounts(connection), *_stages(connection), _last_finished(connection)]

    def _queues(self) -> list[Gauge]:
        with Dispatcher(self._settings) as dispatcher:
            lengths = {(queue,): length for queue, length in dispatcher.queue_lengths().items()}
        return [_gauge("queue_messages", "Messages in Redis. Each names several jobs.", ["queue"], lengths)]


def start(settings: Settings, host: str, port: int, announce: Callable[[str], None]) -> None:
    """Serve from a background thread."""
    registry = CollectorRegistry()
    registry.register(LedgerCollector(settings))
    with listening(host, port):
        server, _ = start_http_server(port, host, registry)
    announce(f"{url(host, server.server_port)}/metrics")


def _accounts(connection: sa.Connection) -> Iterable[Gauge]:
    counts = {(name,): count for name, count in asdict(status.count(connection)).items() if name != "received"}
    yield _gauge("documents", "Every file received, by what became of it.", ["status"], counts)
    causes = {(row.status, row.stage, row.reason): row[-1] for row in status.failures(connection)}
    yield _gauge("failures", "Quarantined and skipped files, by cause.", ["status", "stage", "reason"], causes)


def _stages(connection: sa.Connection) -> Iterable[Gauge]:
    """Idle stages too, as zeros: an alert can't compare a series that isn't there."""
    work = {row.stage: row._asdict() | {"outage": bool(row.outage)} for row in status.work(connection)}
    for column, meaning in _BY_STAGE.items():
        values = {(stage,): work.get(stage, {}).get(column, 0) for stage in QUEUES}
        yield _gauge(f"stage_{column}", meaning, ["stage"], values)


def _last_finished(connection: sa.Connection) -> Gauge:
    latest = connection.scalar(sa.select(sa.func.max(documents.c.finished_at)))
    seconds = latest.timestamp() if latest else 0
    return _gauge("last_finished_timestamp_seconds", "When a document was last finished.", [], {(): seconds})


def _gauge(name: str, meaning: str, labels: Sequence[str], values: Mapping[Any, float]) -> Gauge:
    gauge = Gauge(f"pauta_{name}", meaning, labels=labels)
    for key, value in values.items():
        gauge.add_metric(key, value)
    return gauge
