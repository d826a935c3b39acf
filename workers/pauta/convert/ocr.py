"""Reading one page image with tesseract."""

import io
import os
import signal
import subprocess
import time
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from pauta.convert.characters import words
from pauta.convert.faults import fault
from pauta.convert.language import detect_language
from pauta.errors import OutageError
from pauta.languages import knowledge

# tesseract's default layout analysis drops cells of the ruled tables in which courts list the parties.
_ONE_COLUMN = "4"
_NO_LAYOUT = "11"
_FIRST_GUESS = "pt"
_TELLING_LENGTH = 100
_TURN_BELOW = 55
_NOISE_BELOW = 30
_STOPPED = {-signal.SIGINT, -signal.SIGTERM, -signal.SIGKILL}


@dataclass(frozen=True, slots=True)
class Reading:
    """A page's text, and tesseract's confidence in it out of 100."""

    text: str
    confidence: float


def ocr_models() -> dict[str, str]:
    """The name of tesseract's model, by language."""
    return {code: topic["tesseract"] for code, topic in knowledge("convert").items()}


def recognize(tesseract: Path, image: bytes, likely_language: str | None, deadline: float) -> Reading:
    """One language's model is quicker and more exact than several, so a wrong guess is read again."""
    models = ocr_models()
    guess = models.get(likely_language or _FIRST_GUESS, models[_FIRST_GUESS])
    upright, reading = _read_any_way_up(tesseract, image, guess, deadline)
    model = models.get(detect_language(reading.text) or "") if len(reading.text) > _TELLING_LENGTH else None
    return reading if model in (None, guess) else _read(tesseract, upright, model, deadline)


def merge(recognized: str, text_layer: str) -> str:
    """What OCR read, then the lines of the page's own text that don't merely repeat it."""
    seen = set(words(recognized))

    def is_new(line: str) -> bool:
        own = words(line)
        return len(line) <= 3 or not own or sum(word in seen for word in own) < 0.8 * len(own)

    return "\n".join([recognized, *filter(is_new, text_layer.split("\n"))])


def _read_any_way_up(tesseract: Path, image: bytes, model: str, deadline: float) -> tuple[bytes, Reading]:
    """A page that reads badly may have gone through the scanner upside down or sideways."""
    first = _read(tesseract, image, model, deadline)
    if first.text and first.confidence < _TURN_BELOW:
        for turned in (_turn(image, degrees) for degrees in (180, 90, 270)):
            if (reading := _read(tesseract, turned, model, deadline)).confidence >= _TURN_BELOW:
                return turned, reading
    return image, first


def _turn(image: bytes, degrees: int) -> bytes:
    from PIL import Image

    turned = io.BytesIO()
    Image.open(io.BytesIO(image)).rotate(degrees, expand=True).save(turned, "PPM")
    return turned.getvalue()


def _read(tesseract: Path, image: bytes, model: str, deadline: float) -> Reading:
    """Layout analysis can take a boxed paragraph for a picture, and then finds nothing."""
    command = [str(tesseract), "stdin", "stdout", "-l", model, "-c", "tessedit_create_tsv=1", "--psm"]
    reading = _reading(_run([*command, _ONE_COLUMN], image, deadline))
    return reading if reading.text else _reading(_run([*command, _NO_LAYOUT], image, deadline))


def _run(command: list[str], image: bytes, deadline: float) -> str:
    # Its own threads cost more than they give, and workers already read pages side by side.
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    try:
        done = subprocess.run(
            command, input=image, capture_output=True, env=environment, timeout=deadline - time.monotonic()
        )
    except subprocess.TimeoutExpired:
        raise fault("timeout") from None
    if b"Failed loading language" in done.stderr:
        raise OutageError("tesseract lacks the data for a language. Run `pauta doctor`.")
    if done.returncode in _STOPPED:
        raise OutageError("tesseract was stopped from outside.")
    if done.returncode:
        raise fault("parser_crash")
    return done.stdout.decode(errors="replace")


def _reading(table: str) -> Reading:
    """From tesseract's TSV: columns 2 to 4 place a word in its line, 10 is its confidence and 11 its text."""
    rows = [row for line in table.splitlines()[1:] if len(row := line.split("\t")) == 12 and row[11].strip(" |")]
    lines = [list(line) for _, line in groupby(rows, key=lambda row: row[2:5])]
    legible = [" ".join(row[11] for row in line) for line in lines if not _is_speckle(line)]
    if not legible:
        return Reading("", 0.0)
    length = sum(len(row[11]) for row in rows)
    return Reading("\n".join(legible), round(sum(float(row[10]) * len(row[11]) for row in rows) / length, 1))


def _is_speckle(line: list[list[str]]) -> bool:
    return all(float(row[10]) < _NOISE_BELOW and len(row[11]) <= 3 for row in line)
