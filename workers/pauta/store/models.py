"""Which reversal model scores each language, and getting a court's own models to every worker."""

import hashlib
import io
import zipfile
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from pauta.errors import InputError
from pauta.ml.cache import made_once
from pauta.ml.card import WEIGHTS, bundled_reversal, read_card
from pauta.store.tables.models import activations, models

_ACTIVE = sa.text("""
    SELECT language, version, sha256
    FROM (
        SELECT DISTINCT ON (language) version FROM activations WHERE rolled_back_at IS NULL ORDER BY language, id DESC
    ) AS latest
    JOIN models USING (version)
""")


@dataclass(frozen=True, slots=True)
class Model:
    """`added` is None for a bundled model."""

    language: str
    version: str
    active: bool
    validated: bool
    added: datetime | None


def list_models(connection: sa.Connection) -> list[Model]:
    active = {row.language: row.version for row in connection.execute(_ACTIVE)}
    cards = {language: read_card(folder) for language, folder in bundled_reversal().items()}
    bundled = [Model(code, card.version, code not in active, card.validated, None) for code, card in cards.items()]
    rows = connection.execute(
        sa.select(*models.c["language", "version", "validated", "created_at"]).order_by("created_at")
    )
    own = [Model(language, version, version in active.values(), *rest) for language, version, *rest in rows]
    return sorted(bundled + own, key=lambda model: model.language)


def add(connection: sa.Connection, folder: Path) -> str:
    """Keep a copy of the model in this folder, and return its version. A later card of the same weights replaces it."""
    card = read_card(folder, "reversal")
    if not card.language or not card.version:
        raise InputError(f"The card in {folder} names no language or no version. Train the model again.")
    if folder.resolve() not in [bundled.resolve() for bundled in bundled_reversal().values()]:
        archive = _pack(folder)
        row = {"validated": card.validated, "archive": archive, "sha256": hashlib.sha256(archive).hexdigest()}
        added = insert(models).values(version=card.version, language=card.language, **row)
        connection.execute(added.on_conflict_do_update(index_elements=[models.c.version], set_=row))
    return card.version


def activate(connection: sa.Connection, version: str) -> Model:
    found = [model for model in list_models(connection) if model.version == version]
    if not found:
        raise InputError(f"{version} is neither a model's folder nor a known version. `pauta models` lists them.")
    model = found[-1]
    if not model.active:
        connection.execute(activations.insert().values(language=model.language, version=model.added and version))
    return model


def roll_back(connection: sa.Connection, language: str | None) -> tuple[str, Model | None]:
    """Undo the latest activation, of this language or of any. Returns its language and the model that is active now."""
    standing = sa.select(sa.func.max(activations.c.id)).where(activations.c.rolled_back_at.is_(None))
    latest = standing.where(activations.c.language == language) if language else standing
    undo = activations.update().where(activations.c.id == latest.scalar_subquery()).values(rolled_back_at=sa.func.now())
    if (undone := connection.scalar(undo.returning(activations.c.language))) is None:
        raise InputError(f"No activation is left to roll back{f' for the language {language!r}' if language else ''}.")
    return undone, next((model for model in list_models(connection) if model.language == undone and model.active), None)


def active_folders(connection: sa.Connection, home: Path) -> dict[str, Path]:
    """The folder of each activated model by language, unpacked under `home` on first use."""
    return {
        row.language: made_once(home / "models" / row.sha256, partial(_unpack, connection, row.version))
        for row in connection.execute(_ACTIVE).all()
    }


def _pack(folder: Path) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in ("card.json", WEIGHTS):
            archive.writestr(zipfile.ZipInfo(name), (folder / name).read_bytes())
    return buffer.getvalue()


def _unpack(connection: sa.Connection, version: str, folder: Path) -> None:
    archive = connection.execute(sa.select(models.c.archive).where(models.c.version == version)).scalar_one()
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
