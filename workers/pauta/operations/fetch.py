"""The things Pauta downloads on first use. With `download` off, each only says whether it is here."""

from pathlib import Path

from pauta import binaries
from pauta.local.postgres import programs_for
from pauta.settings import Settings


def postgresql(settings: Settings, download: bool = True) -> Path | None:
    return None if settings.database_url else programs_for(settings.home, settings.cache, download)


def redis(settings: Settings, download: bool = True) -> Path | None:
    return None if settings.redis_url else binaries.redis(settings.cache, download=download)


def ocr(settings: Settings, download: bool = True) -> Path | None:
    from pauta.convert.ocr import ocr_models

    return binaries.tesseract(settings.cache, tuple(ocr_models().values()), download=download) if settings.ocr else None


def models(settings: Settings) -> str:
    """Loading also converts the encoder for this machine and checks the result."""
    from pauta.pipeline.analyse import Analyser

    analyser = Analyser(settings)
    analyser.load()
    reversal = [f"{language} reversal {card.version}" for language, (_, card) in analyser.models.items()]
    return ", ".join(
        [f"tagger {analyser.tagger_version}", *reversal, *(card.version for card in analyser.extras.values())]
    )
