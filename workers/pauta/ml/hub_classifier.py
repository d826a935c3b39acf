"""A Hugging Face model with a long context, such as Big Bird, fine-tuned whole as a baseline."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from pauta.errors import InputError
from pauta.ml import hub
from pauta.ml.cache import digest
from pauta.ml.fit import Course, fit
from pauta.ml.runtime import Runtime

EPOCHS = 3
LEARNING_RATE = 3e-5
_LONGEST_CONTEXT = 8192
_TOKENS_A_STEP = 4096

_Case = tuple[str, int]


class HubClassifier:
    """Reads as much of the start of each text as fits its context."""

    def __init__(self, name: str, runtime: Runtime) -> None:
        folder = hub.model_folder(name)
        hub.quiet_transformers()
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        torch.manual_seed(0)
        try:
            self.model = AutoModelForSequenceClassification.from_pretrained(
                folder, num_labels=2, ignore_mismatched_sizes=True
            )
            self.tokenizer = AutoTokenizer.from_pretrained(folder)
        except (ValueError, OSError):
            raise InputError(f"{name} can't be loaded as a text classifier with its tokenizer.") from None
        # RoBERTa's family, Longformer included, keeps two positions for padding.
        positions = getattr(self.model.config, "max_position_embeddings", _LONGEST_CONTEXT) - 2
        self.context = min(positions, self.tokenizer.model_max_length, _LONGEST_CONTEXT)
        self.runtime, self.revision = runtime, hub.revision_of(name)

    def learn(self, cases: Sequence[_Case]) -> None:
        labels = torch.tensor([label for _, label in cases])
        weights = (len(labels) / 2 / labels.bincount()).to(self.runtime.device)

        def loss(batch: list[_Case]) -> torch.Tensor:
            losses = [-weights[label] * self._logits(text).log_softmax(-1)[label] for text, label in batch]
            return torch.stack(losses).mean()

        course = Course(cases, self._tokens, _TOKENS_A_STEP, loss, {"": LEARNING_RATE}, EPOCHS, seed=0)
        fit(self.model, course, self.runtime, digest(self.revision, [digest(*case) for case in cases]))

    def probabilities(self, texts: Sequence[str]) -> NDArray[np.float64]:
        with torch.inference_mode():
            return np.array([self._logits(text).softmax(-1)[1].item() for text in texts])

    def _inputs(self, text: str) -> dict[str, torch.Tensor]:
        """Big Bird's are padded to its whole context: after one short input, it gives up sparse attention for good."""
        padding = "max_length" if getattr(self.model.config, "attention_type", None) == "block_sparse" else False
        inputs = self.tokenizer(text, truncation=True, max_length=self.context, padding=padding, return_tensors="pt")
        return dict(inputs.to(self.runtime.device))

    def _tokens(self, case: _Case) -> int:
        return self._inputs(case[0])["input_ids"].shape[1]

    def _logits(self, text: str) -> torch.Tensor:
        logits: torch.Tensor = self.model(**self._inputs(text)).logits
        return logits[0].float()
