"""The Celery application: one queue and one task for each stage, and messages that hold only job ids."""

import sys
from typing import get_args

from celery import Celery

from pauta.errors import InputError
from pauta.settings import Settings
from pauta.store.ledger import Stage

QUEUES: tuple[Stage, ...] = get_args(Stage)


def task_name(stage: Stage) -> str:
    return f"pauta.{stage}"


def make_app(settings: Settings) -> Celery:
    if not settings.redis_url:
        raise InputError("No Redis server is set. Set PAUTA_REDIS_URL.")
    if not settings.redis_url.startswith(("redis://", "rediss://", "redis+socket://")):
        raise InputError("A Redis URL must look like redis://:password@host:6379/0.")
    app = Celery("pauta", broker=settings.redis_url, fixups=[])
    app.conf.update(
        accept_content=["json"],
        broker_connection_max_retries=None,
        broker_transport_options={"socket_timeout": 10, "socket_connect_timeout": 5},
        task_ignore_result=True,
        task_queues={queue: {} for queue in QUEUES},
        task_default_queue=QUEUES[0],
        # The ledger resends whatever is lost, so a worker acknowledges at once and holds no spare message.
        task_acks_late=False,
        worker_disable_prefetch=True,
        worker_prefetch_multiplier=1,
        # Tika, torch and CUDA are first touched in the children, so forking is safe and spares each its own imports.
        worker_pool_start_method="fork" if sys.platform == "linux" else "spawn",
        worker_proc_alive_timeout=120,
        worker_send_task_events=True,
        worker_redirect_stdouts=False,
    )
    return app
