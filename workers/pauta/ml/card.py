"""A model is a folder: `card.json` says what it is and how it scored, and `weights.safetensors` holds its head."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from pauta.errors import InputError
from pauta.records import Strategy

FORMAT = 1
WEIGHTS = "weights.safetensors"
BUNDLED = Path(__file__).parents[1] / "models"
BUNDLED_TAGGER = BUNDLED / "tagger"

Task = Literal["tagger", "reversal", "sections", "similarity", "tasks"]


@dataclass(frozen=True, slots=True)
class Card:
    """`depth` counts the encoder's frozen layers, on which the head sits. docs/models.md describes every key."""

    task: Task
    encoder: str
    revision: str
    preparation: str
    overlap: int
    depth: int
    head: dict[str, Any]
    version: str = ""
    language: str | None = None
    masking: Strategy | None = None
    outcome_sentences_removed: bool = False
    threshold: float = 0.5
    validated: bool = False
    training: dict[str, Any] = field(default_factory=dict)
    scores: dict[str, Any] = field(default_factory=dict)
    format: int = FORMAT

    @property
    def pass_key(self) -> tuple[str, str, str, int]:
        """Heads that agree on this read the same windows, so they share one pass of the trunk."""
        return self.encoder, self.revision, self.preparation, self.overlap


def is_model(folder: Path) -> bool:
    return (folder / "card.json").is_file()


def read_card(folder: Path, task: Task | None = None) -> Card:
    if not is_model(folder) or not (folder / WEIGHTS).is_file():
        raise InputError(f"{folder} isn't a Pauta model: it needs card.json and {WEIGHTS}. `pauta train` makes one.")
    try:
        fields = json.loads((folder / "card.json").read_text(encoding="utf-8"))
        if fields["format"] > FORMAT:
            raise InputError(f"The model in {folder} was made by a later version of Pauta. Upgrade Pauta.")
        card = Card(**fields)
    except (ValueError, TypeError, KeyError) as error:
        raise InputError(f"{folder / 'card.json'} is damaged ({error}). Copy or train the model again.") from None
    if task and card.task != task:
        raise InputError(f"{folder} holds a {card.task} model, where a {task} model is needed.")
    return card


def write_card(folder: Path, card: Card) -> None:
    partial = folder / "card.partial"
    partial.write_text(json.dumps(asdict(card), indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    partial.replace(folder / "card.json")


def bundled_reversal() -> dict[str, Path]:
    return {folder.name.removeprefix("reversal-"): folder for folder in BUNDLED.glob("reversal-*") if is_model(folder)}
