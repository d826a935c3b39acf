"""Logs, as text or JSON lines on stderr. They hold ids and codes, never a document's text or name."""

import json
import logging
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from pathlib import Path

from pauta.errors import PautaError
from pauta.settings import Settings

task_id: ContextVar[str | None] = ContextVar("task_id", default=None)


def configure(settings: Settings, quiet: bool = False) -> None:
    """Pauta's own progress unless `quiet`, and everyone's warnings."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Json() if settings.log_format == "json" else _Text())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("pauta").setLevel(logging.WARNING if quiet else logging.INFO)
    logging.captureWarnings(True)


def describe(error: BaseException) -> str:
    """An error in words that are safe to keep. Only Pauta's own messages are sure not to quote a document."""
    if isinstance(error, PautaError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if Path(frame.filename).is_relative_to(Path(__file__).parent)] or frames
    place = f" at {Path(ours[-1].filename).name}:{ours[-1].lineno}" if ours else ""
    return type(error).__name__ + place


def _fields(record: logging.LogRecord) -> dict[str, object]:
    """What a call gave as `extra={"fields": ...}`, with the task and the error."""
    error = record.exc_info[1] if isinstance(record.exc_info, tuple) else None
    fields = {"task": task_id.get(), **getattr(record, "fields", {}), "error": error and describe(error)}
    return {name: value for name, value in fields.items() if value is not None}


def _time(record: logging.LogRecord) -> str:
    return datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        head = {"time": _time(record), "level": record.levelname.lower(), "logger": record.name, "pid": record.process}
        return json.dumps(head | {"message": record.getMessage()} | _fields(record), default=str)


class _Text(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = (f"{name}={value}" for name, value in _fields(record).items())
        return " ".join([_time(record), record.levelname, record.getMessage().strip(), *fields])
