"""An export from start to finish. It appears whole or not at all, and only once the audit trail has it."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from pauta.errors import InputError
from pauta.export.writers import FOLDERS, TABLES, Batches, write_jsonl
from pauta.settings import Settings
from pauta.store.analytics import reviewer_engine
from pauta.store.publication import FIELDS, SCORE_FIELDS, Selection

_LEFT_OUT = ("secret", "review", "pending", "quarantined", "cancelled")


def choose_format(out: Path, asked: str | None, scores: bool) -> str:
    """The format asked for or else named by the suffix, once it is clear that `out` can take it."""
    chosen = asked or out.suffix.lower().removeprefix(".") or "text"
    if not asked and out.suffix and chosen not in TABLES:
        raise InputError(f"Can't tell a format from {out.name}. End it in .jsonl, .csv or .parquet, or give --format.")
    if scores and chosen not in TABLES:
        raise InputError("Only JSONL, CSV and Parquet can carry scores.")
    if chosen in FOLDERS and out.exists() and (not out.is_dir() or any(out.iterdir())):
        # Files of an earlier export may belong to documents that have since been withdrawn.
        raise InputError(f"{out} is not an empty folder. This format writes one file a document: name a new folder.")
    if chosen not in FOLDERS and out.exists() and not out.is_file():
        raise InputError(
            f"{out} is not a file. Name one, such as decisions.{'jsonl' if chosen == 'training' else chosen}."
        )
    return chosen


def export_documents(
    settings: Settings, out: Path, file_format: str, court: str | None, scores: bool
) -> dict[str, int]:
    """Returns how many documents were exported, and how many were left out for each reason."""
    fields = FIELDS + SCORE_FIELDS if scores else FIELDS
    with _staged(out) as draft, _selection(settings, court) as selection:
        counts = selection.count()
        batches = _counted(selection.publishable(fields, file_format), counts.get("done", 0))
        (TABLES | FOLDERS)[file_format](draft, fields, batches)
    return {"exported": counts.get("done", 0)} | {reason: counts.get(reason, 0) for reason in _LEFT_OUT}


def export_training(settings: Settings, out: Path, court: str | None) -> int:
    with _staged(out) as draft, _selection(settings, court) as selection:
        total = selection.count_approved()
        draft.touch(mode=0o600)  # These texts are not masked.
        write_jsonl(draft, ("id", "language", "text", "spans"), _counted(selection.approved(), total))
    return total


@contextmanager
def _selection(settings: Settings, court: str | None) -> Iterator[Selection]:
    with reviewer_engine(settings).execution_options(isolation_level="REPEATABLE READ").begin() as connection:
        yield Selection(connection, court)


@contextmanager
def _staged(out: Path) -> Iterator[Path]:
    out = out.resolve()
    out.parent.mkdir(parents=True, exist_ok=True)
    # An existing folder may be a mount point or somebody's working directory, so it is filled and not replaced.
    with tempfile.TemporaryDirectory(prefix=".pauta-export-", dir=out if out.is_dir() else out.parent) as scratch:
        draft = Path(scratch) / "draft"
        yield draft
        if out.is_dir():
            for file in draft.iterdir():
                file.replace(out / file.name)
        else:
            draft.replace(out)


def _counted(batches: Batches, total: int) -> Batches:
    with tqdm(total=total, unit="doc", desc="Exporting", disable=None, leave=False) as progress:
        for batch in batches:
            yield batch
            progress.update(len(batch))
