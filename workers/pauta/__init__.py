"""Pauta: court documents in, anonymized and scored rows out."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pauta.api import anonymize, ingest, predict

__all__ = ["anonymize", "ingest", "predict"]


def __getattr__(name: str) -> object:
    """The API loads on first use, so that commands which don't need it start quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'pauta' has no attribute {name!r}")
    from pauta import api

    return getattr(api, name)
