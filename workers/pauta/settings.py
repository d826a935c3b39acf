"""Settings, from flags, then `PAUTA_*` variables, then a TOML file."""

import os
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

from platformdirs import user_cache_path, user_data_path
from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt, ValidationError
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict

from pauta.errors import InputError

type UserPath = Annotated[Path, AfterValidator(Path.expanduser)]


class Settings(BaseSettings):
    """Each field is described in docs/settings.md."""

    model_config = SettingsConfigDict(env_prefix="PAUTA_", env_ignore_empty=True, frozen=True)

    home: UserPath = Field(default_factory=lambda: user_data_path("pauta"))
    cache: UserPath = Field(default_factory=lambda: user_cache_path("pauta"))

    database_url: str | None = Field(default=None, repr=False)
    worker_url: str | None = Field(default=None, repr=False)
    analyst_url: str | None = Field(default=None, repr=False)
    reviewer_url: str | None = Field(default=None, repr=False)
    redis_url: str | None = Field(default=None, repr=False)
    store_url: str | None = Field(default=None, repr=False)
    tika_url: str | None = None
    flower_password: str | None = Field(default=None, repr=False)

    ocr: bool = True
    max_file_mb: PositiveInt = 1024
    max_pages: PositiveInt = 20_000
    max_archive_depth: PositiveInt = 8
    max_archive_expansion: PositiveInt = 200
    parse_timeout: PositiveFloat = 120

    tagger: str | None = None
    reversal_model: UserPath | None = None
    sections_model: UserPath | None = None
    similarity_model: UserPath | None = None
    tasks_model: UserPath | None = None
    policy: UserPath | None = None
    device: str = "auto"
    precision: Literal["auto", "fp32"] = "auto"
    workers: PositiveInt | None = None
    threads: PositiveInt | None = None

    lease_seconds: PositiveFloat = 30
    max_attempts: PositiveInt = 3
    log_format: Literal["text", "json"] = "text"


def load_settings(config: Path | str | None = None, **flags: Any) -> Settings:
    """Settings for one command. Flags that are None were not given."""
    file = config or os.environ.get("PAUTA_CONFIG")
    given = {name: value for name, value in flags.items() if value is not None}
    try:
        return Settings(**(_read(Path(file).expanduser()) if file else {}) | EnvSettingsSource(Settings)() | given)
    except ValidationError as error:
        problems = "; ".join(f"{problem['loc'][0]}: {problem['msg']}" for problem in error.errors())
        raise InputError(f"Invalid settings ({problems}). See docs/settings.md.") from None


def _read(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"Can't read the settings file {file}: {error}") from None
