"""The Celery tasks, and the start of each worker process. A process takes its settings from its environment."""

import logging
import os
import threading
from functools import cache
from typing import Any, NoReturn

from billiard.process import current_process
from celery import Task, shared_task, signals

from pauta import logs
from pauta.jobs import layout
from pauta.jobs.app import QUEUES, task_name
from pauta.jobs.processor import Processor, SpoiledError
from pauta.jobs.steps.base import Step
from pauta.jobs.steps.convert import Convert, Ocr
from pauta.jobs.steps.infer import Infer, Slice
from pauta.jobs.steps.mask import Mask
from pauta.jobs.sweeper import sweep_forever
from pauta.settings import Settings, load_settings
from pauta.store.ledger import Stage

logger = logging.getLogger(__name__)

STEPS: dict[Stage, type[Step]] = {"convert": Convert, "ocr": Ocr, "infer": Infer, "slice": Slice, "mask": Mask}


def _index() -> int:
    """This process's place in its worker's pool. Its replacement gets the same."""
    return int(vars(current_process())["index"])


@cache
def _settings() -> Settings:
    return layout.for_process(load_settings(), _index())


@cache
def _processor() -> Processor:
    return Processor(_settings(), {stage: step(_settings()) for stage, step in STEPS.items()})


@signals.setup_logging.connect
def _set_up_logging(loglevel: int, **_: object) -> None:
    """With a listener here, Celery leaves logging alone."""
    logs.configure(load_settings(), quiet=loglevel > logging.INFO)


@signals.worker_process_init.connect
def _start_process(**_: object) -> None:
    threading.excepthook = lambda failure: _replace_process(failure.exc_value)
    threading.Thread(target=_processor().take_over, name="take-over", daemon=True).start()
    # Every worker sweeps, so that one alone is a whole system. Not in its main process, which forks.
    if _index() == 0:
        threading.Thread(target=sweep_forever, args=[_settings()], name="sweeper", daemon=True).start()


def _replace_process(error: BaseException | None) -> NoReturn:
    try:
        logger.warning("replacing this process", exc_info=None if isinstance(error, SpoiledError) else error)
    finally:
        os._exit(1)


def _declare(stage: Stage) -> None:
    @shared_task(name=task_name(stage), bind=True)
    def work(task: Task[Any, None], job_ids: list[int]) -> None:
        logs.task_id.set(task.request.id)
        try:
            _processor().handle(stage, job_ids)
        except Exception as error:
            # Never left to Celery, which would send Flower the error's text. That can quote a document.
            _replace_process(error)


for _stage in QUEUES:
    _declare(_stage)
