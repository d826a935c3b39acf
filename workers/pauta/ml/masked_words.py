"""Continuing an encoder's masked-language-model training, as ITALIAN-LEGAL-BERT did."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from pauta.errors import InputError
from pauta.ml import hub
from pauta.ml.cache import digest
from pauta.ml.encoder import Encoder
from pauta.ml.fit import Course, fit
from pauta.ml.runtime import Runtime
from pauta.ml.states import Ids

_HIDDEN_SHARE = 0.15
_GUESSES = 3
_CONTEXT_TOKENS = 10


@dataclass(frozen=True, slots=True)
class Gap:
    """A passage with one word hidden, and the model's likeliest guesses."""

    passage: str
    word: str
    guesses: list[str]


class WordGuesser:
    def __init__(self, name: str, revision: str, encoder: Encoder, runtime: Runtime) -> None:
        hub.quiet_transformers()
        from transformers import AutoModelForMaskedLM, AutoTokenizer

        folder = hub.model_folder(name, revision)
        self.runtime, self.splitter, self.identity = runtime, encoder.splitter, (name, revision)
        self.tokenizer = AutoTokenizer.from_pretrained(folder)
        if self.tokenizer.mask_token_id is None:
            raise InputError(f"{name} has no mask token, so it can't be trained on masked words.")
        self.model = AutoModelForMaskedLM.from_pretrained(folder, dtype=torch.float32).to(runtime.device).eval()

    def learn(self, windows: Sequence[Ids], epochs: int, rate: float, seed: int) -> None:
        def loss(batch: list[Ids]) -> Tensor:
            return self._surprise(batch, torch.default_generator).mean()

        batch_tokens = 1000 if self.runtime.device.type == "cpu" else 8000
        run_key = digest(self.identity, digest([window.tobytes() for window in windows]), epochs, rate, seed)
        fit(self.model, Course(windows, len, batch_tokens, loss, {"": rate}, epochs, seed), self.runtime, run_key)

    @torch.no_grad()
    def perplexity(self, windows: Sequence[Ids]) -> float:
        """The same tokens are hidden on every call."""
        chance = torch.Generator().manual_seed(0)
        return math.exp(torch.cat([self._surprise([window], chance) for window in windows]).mean())

    @torch.no_grad()
    def gap(self, window: Ids) -> Gap:
        """Hides the window's longest token that starts a word."""
        pieces = self.tokenizer.convert_ids_to_tokens(window.tolist())
        at = int(np.argmax([len(piece) * (not piece.startswith("##")) for piece in pieces])) + 1
        ids = self._wrapped(window)[None]
        hidden = (torch.arange(ids.shape[1]) == at)[None]
        gapped = ids.masked_fill(hidden, self.tokenizer.mask_token_id)
        guesses = self._logits(gapped, torch.ones_like(hidden), hidden)[0].topk(_GUESSES).indices.tolist()
        passage = self.tokenizer.decode(gapped[0, max(at - _CONTEXT_TOKENS, 1) : -1][: 2 * _CONTEXT_TOKENS + 1])
        word, *words = (str(self.tokenizer.decode([each])).strip() for each in (int(ids[0, at]), *guesses))
        return Gap(str(passage), word, words)

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def _wrapped(self, window: Ids) -> Tensor:
        return torch.tensor([self.splitter.first_id, *window.tolist(), self.splitter.last_id])

    def _surprise(self, windows: Sequence[Ids], chance: torch.Generator) -> Tensor:
        """BERT's recipe: of the chosen tokens 80% are masked, 10% replaced at random and 10% left."""
        ids = pad_sequence([self._wrapped(window) for window in windows], True, self.tokenizer.pad_token_id)
        places, lengths = torch.arange(ids.shape[1]), torch.tensor([len(window) for window in windows])[:, None]
        draws = torch.rand(ids.shape, generator=chance).masked_fill((places == 0) | (places > lengths), 1)
        chosen = (draws < _HIDDEN_SHARE) | (draws == draws.amin(1, keepdim=True))
        how = torch.rand(ids.shape, generator=chance)
        others = torch.randint(self.tokenizer.vocab_size, ids.shape, generator=chance)
        changed = torch.where(how < 0.8, self.tokenizer.mask_token_id, torch.where(how < 0.9, others, ids))
        logits = self._logits(torch.where(chosen, changed, ids), places <= lengths + 1, chosen)
        return functional.cross_entropy(logits.float(), ids[chosen].to(logits.device), reduction="none")

    def _logits(self, ids: Tensor, present: Tensor, chosen: Tensor) -> Tensor:
        """For the chosen tokens alone: scoring the vocabulary for all would cost as much as the encoder."""

        def select(_: nn.Module, inputs: tuple[Tensor]) -> Tensor:
            return inputs[0][chosen.to(self.runtime.device)]

        with self.model.get_output_embeddings().register_forward_pre_hook(select):
            logits: Tensor = self.model(ids.to(self.runtime.device), present.to(self.runtime.device)).logits
        return logits
