"""Sending what nobody else will: lost messages, expired leases, and the backlog that didn't fit on the queues."""

import logging
import time
from typing import NoReturn

from pauta.jobs.dispatch import Dispatcher
from pauta.settings import Settings

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_SWEEPS = 1


def sweep_forever(settings: Settings) -> NoReturn:
    """Any number of sweepers may run at once."""
    with Dispatcher(settings) as dispatcher:
        while True:
            try:
                dispatcher.sweep()
            except Exception:
                logger.exception("the sweep failed")
            time.sleep(_SECONDS_BETWEEN_SWEEPS)
