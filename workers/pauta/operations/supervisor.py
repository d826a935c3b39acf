"""Keeping `pauta` commands running."""

import logging
import time
from collections.abc import Sequence
from typing import NoReturn

from pauta.errors import PautaError
from pauta.processes import Children

logger = logging.getLogger(__name__)

_STARTING_SECONDS = 30
_POLL_SECONDS = 1


def keep_running(children: Children, commands: Sequence[Sequence[str]]) -> NoReturn:
    """Start each again when it ends. One that gives up at the outset has said what to mend, and stops them all."""
    starting_until = time.monotonic() + _STARTING_SECONDS
    running = [children.pauta(*command) for command in commands]
    while True:
        time.sleep(_POLL_SECONDS)
        for index, command in enumerate(commands):
            if (code := running[index].poll()) is None:
                continue
            if code > 0 and time.monotonic() < starting_until:
                raise PautaError(f"`pauta {command[0]}` could not start.")
            logger.warning("`pauta %s` ended with code %d; starting it again.", command[0], code)
            running[index] = children.pauta(*command)
