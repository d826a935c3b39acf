"""What Pauta knows of each language: a folder a language, a TOML file a topic. Adding a language is adding a folder."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def knowledge(topic: str) -> dict[str, dict[str, Any]]:
    """The contents of `<language>/<topic>.toml`, by ISO 639-1 code, for every language that has the file."""
    files = sorted(Path(__file__).parent.glob(f"*/{topic}.toml"))
    return {file.parent.name: tomllib.loads(file.read_text(encoding="utf-8")) for file in files}


def language_code(written: object) -> str | None:
    """The ISO 639-1 code in `pt`, `PT` or `pt-BR`. Anything else leaves the language to be detected."""
    tag = re.fullmatch(r"([a-z]{2})([-_]\w+)?", str(written or "").strip().lower())
    return tag[1] if tag else None
