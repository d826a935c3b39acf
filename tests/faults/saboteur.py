"""`python -m tests.faults.saboteur ARGS` is `pauta ARGS`, with places where the drill can stop it and two poisons.

The first process to reach a place for which the control folder has a file `hold-PLACE` renames it `held-PID`,
and stands still until that is removed. So a fault strikes work in hand, however fast or busy the machine.
"""

import os
import signal
import sys
import time
from pathlib import Path

CRASHES, EXHAUSTS_MEMORY = "com cicuta", "com fome"
# The last two are inside the transaction that stores the result.
PLACES = ("converting", "inferring", "advancing", "finishing")


def hold_after(owner, name, place):
    original, control = getattr(owner, name), Path(os.environ["DRILL_CONTROL"])

    def held(*arguments, **options):
        result = original(*arguments, **options)
        if result == []:  # A batch of one long document, which has already gone on as slices.
            return result
        mine = control / f"held-{os.getpid()}"
        try:
            (control / f"hold-{place}").rename(mine)
        except FileNotFoundError:
            return result
        while mine.exists():
            time.sleep(0.02)
        return result

    setattr(owner, name, held)


def add_poisons(analyser):
    infer = analyser.infer

    def poisoned(self, texts):
        if any(CRASHES in text.content for text in texts):
            os.kill(os.getpid(), signal.SIGKILL)
        if any(EXHAUSTS_MEMORY in text.content for text in texts):
            bytearray(1 << 60)
        return infer(self, texts)

    analyser.infer = poisoned


def sabotage_worker():
    from pauta.convert import Converter
    from pauta.pipeline.analyse import Analyser
    from pauta.store import leases

    add_poisons(Analyser)
    owners = [(Converter, "read"), (Analyser, "infer"), (leases, "advance"), (leases, "finish")]
    for (owner, name), place in zip(owners, PLACES, strict=True):
        hold_after(owner, name, place)
    if os.environ.get("DRILL_QUICK"):
        import pauta.ml.engine  # noqa: F401 (so that a replaced process doesn't spend seconds on torch)


def sabotage_producer():
    from pauta.jobs import recorder

    recorder._ROWS_PER_COMMIT = 4
    hold_after(recorder.Recorder, "_record", "recording")


if __name__ == "__main__":
    from pauta.cli import main

    {"worker": sabotage_worker, "ingest": sabotage_producer}[sys.argv[1]]()
    main()
