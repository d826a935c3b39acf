"""A court's own judgment tasks, on uBERT's window reader. Later tasks read earlier ones, as in TopJudge."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn import functional

from pauta.ml.card import Card
from pauta.ml.encoder import Encoder
from pauta.ml.heads import Arrays, Head, load_state
from pauta.ml.trunk import States, Trunk
from pauta.ml.ubert import READER_WIDTH, Design, WindowReader
from pauta.ml.weights import read_weights, unpack
from pauta.ml.windows import Excerpt
from pauta.records import Judgment

Kind = Literal["multi-class", "multi-label", "regression"]
Answer = tuple[str, ...] | float

_DESIGN = Design("mean", "attention")


@dataclass(frozen=True, slots=True)
class Question:
    """One task. A regression learns log(1 + value), less `centre`, and never answers past `highest`."""

    name: str
    kind: Kind
    after: Sequence[str] = ()
    focus: float = 2.0
    labels: Sequence[str] = ()
    centre: float = 0.0
    highest: float = 0.0

    def answers(self, outputs: Tensor) -> list[Answer]:
        if self.kind == "regression":
            values: list[Answer] = (outputs[:, 0] + self.centre).expm1().clamp(0, self.highest).tolist()
            return values
        chosen = outputs > 0 if self.kind == "multi-label" else functional.one_hot(outputs.argmax(1), len(self.labels))
        return [tuple(label for label, on in zip(self.labels, row, strict=True) if on) for row in chosen.tolist()]

    def loss(self, outputs: Tensor, answers: Sequence[Answer]) -> Tensor:
        """Focal loss counts an answer less the surer it already is, which leaves more to rare labels."""
        if self.kind == "regression":
            wanted = outputs.new_tensor(answers).log1p() - self.centre
            return functional.smooth_l1_loss(outputs[:, 0], wanted, beta=0.3, reduction="sum")
        marks = [[label in own for label in self.labels] for own in answers if isinstance(own, tuple)]
        if self.kind == "multi-label":
            surprise = functional.binary_cross_entropy_with_logits(outputs, outputs.new_tensor(marks), reduction="none")
        else:
            surprise = functional.cross_entropy(outputs, outputs.new_tensor(marks), reduction="none")
        return ((1 - (-surprise).exp()).clamp(min=1e-6) ** self.focus * surprise).sum()


class _Step(nn.Module):
    def __init__(self, question: Question) -> None:
        super().__init__()
        self.inherit = nn.ModuleList(nn.Linear(2 * READER_WIDTH, 2 * READER_WIDTH) for _ in question.after)
        self.cell = nn.LSTMCell(READER_WIDTH, READER_WIDTH)
        self.output = nn.Linear(2 * READER_WIDTH, len(question.labels) or 1)

    def forward(self, facts: Tensor, earlier: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
        """The outputs, and the cell's two states side by side."""
        inherited = [inherit(state) for inherit, state in zip(self.inherit, earlier, strict=True)]
        hidden, memory = self.cell(facts, torch.stack(inherited).sum(0).chunk(2, dim=1) if inherited else None)
        return self.output(torch.cat([facts, hidden], dim=1)).float(), torch.cat([hidden, memory], dim=1)


class Judge(WindowReader):
    def __init__(self, encoder: Encoder, depth: int, questions: Sequence[Question]) -> None:
        super().__init__(encoder, depth, _DESIGN)
        self.questions = questions
        self.steps = nn.ModuleList(map(_Step, questions))

    def forward(self, documents: Sequence[Tensor]) -> list[Tensor]:
        """For each question, a row of outputs a document."""
        facts, outputs = self.summarize(documents), []
        states: dict[str, Tensor] = {}
        for question, step in zip(self.questions, self.steps, strict=True):
            output, states[question.name] = step(facts, [states[name] for name in question.after])
            outputs.append(output)
        return outputs


class TasksHead(Head):
    def __init__(self, folder: Path, card: Card, trunk: Trunk) -> None:
        self.card = card
        self.judge = Judge(trunk.encoder, card.depth, [Question(**each) for each in card.head["questions"]])
        load_state(self.judge, unpack(read_weights(folder), self.judge.pretrained()), folder)
        self.judge.read_windows_on(trunk.runtime.device)

    def read(self, states: States, excerpts: Sequence[Excerpt]) -> list[Arrays]:
        return [{"facts": vector[None]} for vector in self.judge.window_vectors(states)[0].cpu().numpy()]

    def judgments(self, arrays: Arrays) -> list[Judgment]:
        made = []
        for question, outputs in zip(self.judge.questions, self.judge([torch.tensor(arrays["facts"])]), strict=True):
            (answer,) = question.answers(outputs)
            labels, value = (answer, None) if isinstance(answer, tuple) else (None, answer)
            validated = question.name in self.card.head.get("validated", ())
            made.append(Judgment(question.name, labels, value, self.card.version, validated))
        return made
