"""The fault drill: `python -m tests.faults.drill`. By default 5,000 documents go through 50 random faults.

It fails unless every document ends with exactly one result, only the poisons are quarantined, each wave is finished
within 60 s of its fault's end, and the planted name appears in no log and nowhere in Redis.
"""

import json
import logging
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from random import Random

import click

from pauta import local
from pauta.processes import Children
from pauta.settings import Settings
from tests.faults.cluster import Cluster
from tests.faults.faults import DISK_SIZE, FAULTS, Round, disk_full
from tests.fixtures.ledger import CPF, SURNAME, serial_mark
from tests.fixtures.tika import TikaStandIn
from tools.tiny_models import tiny_models

RECOVERY_SECONDS = 60
_QUICK_LEASE_SECONDS = 3
_OWN_MOUNTS = ["unshare", "--mount"]

_RESULTS = """
    SELECT substring(location FROM '(\\d+)\\.html$')::int AS serial, d.status, d.reason, d.advice, m.text,
        (SELECT count(*) FROM scores WHERE document_id = d.id) AS scores
    FROM sources s LEFT JOIN documents d ON d.id = s.document_id LEFT JOIN masks m ON m.document_id = d.id ORDER BY 1
"""


@click.command()
@click.option("--documents", default=5000, show_default=True)
@click.option("--faults", default=50, show_default=True, help="Every kind comes once before any comes again.")
@click.option("--seed", default=0, show_default=True)
@click.option("--only", multiple=True, type=click.Choice([fault.__name__ for fault in FAULTS]))
@click.option("--quick", is_flag=True, help="Short leases and outages, and no judging of times.")
@click.option("--models", type=click.Path(path_type=Path), help="Where tools.tiny_models has built its models.")
def main(documents, faults, seed, only, quick, models):
    own_disk = _in_own_mounts()
    kinds = [fault for fault in FAULTS if fault.__name__ in only or not only]
    if not own_disk and disk_full in kinds:
        click.echo("Leaving out disk_full: it needs the right to mount a file system.")
        kinds.remove(disk_full)
    random = Random(seed)
    order = [fault for _ in range(faults) for fault in random.sample(kinds, len(kinds))][:faults]
    with ExitStack() as stack:
        cluster = _start(stack, models, quick, own_disk)
        try:
            slowest = max(_strike(fault, Round(cluster, documents // faults, random)) for fault in order)
            _verify(cluster)
        except BaseException:
            click.echo("\n".join(cluster.log.read_text().splitlines()[-25:]), err=True)
            raise
    click.echo(
        f"{cluster.serials:,} documents, {faults} faults: none lost, none duplicated, and only the "
        f"{len(cluster.poisons)} poisons quarantined. The slowest recovery took {slowest:.1f} s."
    )
    assert quick or slowest < RECOVERY_SECONDS


def _in_own_mounts():
    """Start again in a mount namespace if that is allowed, so that the drill's small disk goes when it does."""
    if os.environ.get("DRILL_MOUNTS"):
        return True
    probe = f"{' '.join(_OWN_MOUNTS)} mount -t tmpfs tmpfs {tempfile.gettempdir()}"
    if not subprocess.run(probe, shell=True, capture_output=True).returncode:
        os.execvpe("unshare", [*_OWN_MOUNTS, sys.executable, *sys.orig_argv[1:]], os.environ | {"DRILL_MOUNTS": "1"})
    return False


def _start(stack, models, quick, own_disk):
    logging.disable(logging.WARNING)
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="pauta-drill-")))
    (home := folder / "home").mkdir()
    if own_disk:
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={DISK_SIZE},mode=700", "tmpfs", home], check=True)
        stack.callback(subprocess.run, ["umount", "--lazy", home])
    tika = stack.enter_context(TikaStandIn())
    given = tiny_models(models or folder / "models").settings | (
        {"lease_seconds": _QUICK_LEASE_SECONDS} if quick else {}
    )
    # The drill breaks its servers, so it must never be given anyone's own.
    for name in [name for name in os.environ if name.upper().startswith("PAUTA_") and name != "PAUTA_CACHE"]:
        del os.environ[name]
    settings = Settings(home=home, tika_url=tika.url, threads=1, device="cpu", log_format="json", **given)
    settings = stack.enter_context(local.services(settings, redis=True))
    return Cluster(settings, stack.enter_context(Children(settings, grace=0)), tika, folder, quick)


def _strike(fault, round_):
    """Returns the seconds from the fault's end until its whole wave was finished."""
    started = time.monotonic()
    afterwards = fault(round_)
    ended = time.monotonic()
    round_.cluster.drain()
    recovery = time.monotonic() - ended
    if afterwards:
        afterwards()
    round_.cluster.await_idle_workers()
    click.echo(f"{fault.__name__:<28} lasted {ended - started:5.1f} s, wave finished {recovery:5.1f} s later")
    return recovery


def _verify(cluster):
    assert [process.poll() for process in [*cluster.workers, cluster.sweeper]] == [None] * 3, "A process gave up."
    rows = cluster.rows(_RESULTS)
    assert [row.serial for row in rows] == list(range(1, cluster.serials + 1)), "Files are missing or repeated."
    assert {row.serial: row.reason for row in rows if row.status != "done"} == cluster.poisons
    done = [row for row in rows if row.status == "done"]
    assert [row.serial for row in done if row.scores != 1 or serial_mark(row.serial) not in row.text] == []
    assert cluster.rows("SELECT FROM slices UNION ALL SELECT FROM drafts") == []
    log = cluster.log.read_text()
    assert any(json.loads(line).get("task") for line in log.splitlines() if line.startswith("{"))
    with cluster.redis() as redis:
        queued = str([(key, redis.dump(key)) for key in redis.scan_iter()])
    for kept in (log, queued, str([(row.advice, row.text) for row in rows])):
        assert SURNAME not in kept and CPF not in kept, "The planted name got out."


if __name__ == "__main__":
    main()
