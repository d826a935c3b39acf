"""Starting a Celery worker."""

import gc
import logging
import os
import socket
import warnings
from collections.abc import Collection

from celery.exceptions import SecurityWarning

from pauta import processes
from pauta.jobs import layout
from pauta.jobs.app import QUEUES, make_app
from pauta.masking import load_policy
from pauta.settings import Settings
from pauta.store.upgrade import checked_database


def as_worker(settings: Settings) -> Settings:
    """The settings with the workers' own login, once the schema is known to be this version's."""
    settings = settings.model_copy(update={"database_url": settings.worker_url or settings.database_url})
    checked_database(settings).dispose()  # No connection may cross a fork.
    return settings


def run_worker(settings: Settings, queues: Collection[str], concurrency: int | None, quiet: bool) -> int:
    """Work until told to stop, and return the exit code. SIGTERM lets each process finish the batch in hand."""
    stages = [stage for stage in QUEUES if (stage if stage != "slice" else "infer") in queues]
    count = concurrency or layout.concurrency(settings, stages)
    settings = as_worker(settings).model_copy(update={"threads": layout.threads(settings, count)})
    load_policy(settings.policy)
    level = logging.WARNING if quiet else logging.INFO
    os.environ.update(processes.environment(settings), CELERY_LOG_LEVEL=str(level))
    if quiet:  # Running as root is the user's choice for the whole of `pauta run`, and not news at each run.
        warnings.simplefilter("ignore", SecurityWarning)
    app = make_app(settings)
    app.conf.imports = ["pauta.jobs.tasks"]
    worker = app.Worker(
        hostname=f"{'+'.join(queues)}.{os.getpid()}@{socket.gethostname()}",
        queues=stages,
        concurrency=count,
        loglevel=level,
        quiet=True,
        # Both only let workers talk to each other, and mingling delays the start by a second.
        without_gossip=True,
        without_mingle=True,
    )
    gc.freeze()  # So that collecting in a child doesn't copy the pages it shares with this process.
    worker.start()
    return int(worker.exitcode or 0)
