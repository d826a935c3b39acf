"""The values that pass between Pauta's steps. Offsets count code points, and `end` is exclusive."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Role = Literal["party", "witness", "expert", "lawyer", "judge", "prosecutor", "clerk", "other"]
Outcome = Literal["affirmed", "reversed", "partly_reversed", "annulled", "inadmissible", "withdrawn", "unknown"]
Strategy = Literal["pseudonyms", "omissis", "tagging"]
SectionLabel = Literal["introduction", "claims", "history", "reasons", "ruling"]

PERSON = "PERSON"
PAGE_BREAK = "\f"


@dataclass(frozen=True, slots=True)
class Text:
    """A document as the models read it, with `PAGE_BREAK` between pages. `language` is an ISO 639-1 code."""

    content: str
    language: str | None


@dataclass(frozen=True, slots=True)
class Entity:
    """What a tagger found: PERSON, ORGANIZATION, LOCATION, DATE, LEGISLATION or CASE_LAW for the bundled one."""

    start: int
    end: int
    label: str
    score: float = 1.0
    role: Role | None = None
    role_score: float = 0.0


@dataclass(frozen=True, slots=True)
class Passage:
    """A stretch of text, and how far it moved the score: positive towards reversal, in log-odds."""

    start: int
    end: int
    weight: float


@dataclass(frozen=True, slots=True)
class Prediction:
    """A score, or None and a note that says why there is none. The note of a score says if it isn't validated."""

    probability: float | None
    label: Literal["reversed", "affirmed"] | None
    tokens: int
    windows: int
    note: str | None = None
    model_version: str | None = None
    validated: bool = False
    passages: tuple[Passage, ...] = ()


@dataclass(frozen=True, slots=True)
class Section:
    """A run of sentences that play one part in a decision."""

    start: int
    end: int
    label: SectionLabel


@dataclass(frozen=True, slots=True)
class Embedding:
    """A unit vector. It can be compared only with those of the same model."""

    vector: tuple[float, ...]
    model_version: str


@dataclass(frozen=True, slots=True)
class Judgment:
    """The answer to one of a court's own tasks: `labels`, or for a regression a `value`."""

    task: str
    labels: tuple[str, ...] | None
    value: float | None
    model_version: str
    validated: bool


@dataclass(frozen=True, slots=True)
class Findings:
    """What the small heads add. Each is empty where its model doesn't apply."""

    sections: tuple[Section, ...] = ()
    embedding: Embedding | None = None
    judgments: tuple[Judgment, ...] = ()


@dataclass(frozen=True, slots=True)
class Inference:
    """All that the models say of one document. Masks can be made again from it without a model."""

    entities: tuple[Entity, ...]
    prediction: Prediction
    tagger_version: str
    findings: Findings = field(default_factory=Findings)


@dataclass(frozen=True, slots=True)
class Correction:
    """A reviewer's decision to mask or to keep a value, wherever the document mentions it."""

    value: str
    masked: bool
    label: str = PERSON
    role: Role | None = None


@dataclass(frozen=True, slots=True)
class MaskContext:
    """What is known of a document from outside its text. `pseudonyms` are those its case has already given out."""

    parties: tuple[str, ...] = ()
    case_number: str | None = None
    secret: bool = False
    poor_ocr: bool = False
    pseudonyms: Mapping[str, str] = field(default_factory=dict)
    corrections: tuple[Correction, ...] = ()


@dataclass(frozen=True, slots=True)
class Span:
    """An entity in the original text, with what stands in its place if it is masked."""

    start: int
    end: int
    label: str
    role: Role | None = None
    replacement: str | None = None
    doubtful: bool = False

    @property
    def masked(self) -> bool:
        return self.replacement is not None


@dataclass(frozen=True, slots=True)
class Anonymized:
    """Masked text. `spans` are in order, don't overlap, and index the original. Any `review_reasons` withhold it."""

    text: str
    spans: tuple[Span, ...]
    secret: bool = False
    health_data: bool = False
    review_reasons: tuple[str, ...] = ()
    pseudonyms: Mapping[str, str] = field(default_factory=dict)
