"""`pauta doctor`, `fetch`, `backup` and `restore`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pauta.cli.base import cli, current_settings

if TYPE_CHECKING:
    from pauta.operations.backup import Manifest

_CHECKS = (
    "home",
    "postgresql",
    "schema",
    "pgvector",
    "logins",
    "redis",
    "store",
    "tika",
    "ocr",
    "policy",
    "models",
    "gpu",
)
_DOWNLOADS = ("postgresql", "redis", "ocr", "models")
_COLOURS = {"ok": "green", "warn": "yellow", "FAIL": "red"}


@cli.command(epilog=f"The checks are {', '.join(_CHECKS)}.")
@click.argument("checks", nargs=-1, type=click.Choice(_CHECKS, case_sensitive=False), metavar="[CHECK]...")
def doctor(checks: tuple[str, ...]) -> None:
    """Check the installation, and say how to mend what is wrong. Exits with 1 if a check fails."""
    os.environ["HF_HUB_OFFLINE"] = "1"  # A check downloads nothing. The hub's client reads this on import.
    from pauta.operations.doctor import examine

    failed = False
    for finding in examine(current_settings(), checks or _CHECKS):
        verdict = click.style(f"{finding.verdict:<4}", _COLOURS[finding.verdict])
        click.echo(f"{verdict}  {finding.check:<10}  {finding.detail}")
        failed |= finding.verdict == "FAIL"
    sys.exit(int(failed))


@cli.command(epilog=f"The parts are {', '.join(_DOWNLOADS)}.")
@click.argument("parts", nargs=-1, type=click.Choice(_DOWNLOADS, case_sensitive=False), metavar="[PART]...")
def fetch(parts: tuple[str, ...]) -> None:
    """Download the programs and models that these settings need, so that Pauta then runs with no network."""
    from pauta.operations import fetch

    settings = current_settings()
    for part in parts or _DOWNLOADS:
        click.echo(f"{part:<10}  {getattr(fetch, part)(settings) or 'not needed'}")


@cli.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--no-originals", is_flag=True, help="Leave them out, for a store that has backups of its own.")
def backup(folder: Path, no_originals: bool) -> None:
    """Copy the database and the originals into a new FOLDER, while work goes on.

    The copy holds unmasked text. Guard it as you do the archive.
    """
    from pauta import local
    from pauta.operations.backup import back_up

    with local.services(current_settings()) as settings:
        _report("Backed up", back_up(settings, folder, not no_originals))


@cli.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def restore(folder: Path) -> None:
    """Load the backup in FOLDER into a new PAUTA_HOME or an unused database."""
    from pauta import local
    from pauta.operations import backup

    backup.read_manifest(folder)
    with local.services(current_settings()) as settings:
        _report("Restored", backup.restore(settings, folder))


def _report(verb: str, manifest: Manifest) -> None:
    originals = "no" if manifest.originals is None else f"{manifest.originals:,}"
    moment = f"{manifest.created_at.astimezone():%Y-%m-%d %H:%M}"
    click.echo(f"{verb} {manifest.documents:,} documents and {originals} originals, as of {moment}.")
    if manifest.originals is not None and (lost := manifest.documents - manifest.originals):
        click.echo(f"{lost:,} originals were gone or damaged in the store. Ingest those files again.", err=True)
