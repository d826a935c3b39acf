"""Any Hugging Face token-classification model as the tagger, in a pass of its own."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from pauta.errors import InputError
from pauta.ml import hub
from pauta.ml.decode import decode
from pauta.ml.heads import Arrays, Head, rows
from pauta.ml.labels import standard_label, tag_names
from pauta.ml.passes import Pass
from pauta.ml.runtime import Runtime
from pauta.ml.tokens import Splitter, Tokens
from pauta.ml.windows import PAPER_OVERLAP, Excerpt
from pauta.records import PERSON, Entity


class HubTagger(Pass):
    def __init__(self, name: str, runtime: Runtime) -> None:
        folder = hub.model_folder(name)
        hub.quiet_transformers()
        from transformers import AutoModelForTokenClassification, AutoTokenizer

        model, report = AutoModelForTokenClassification.from_pretrained(folder, output_loading_info=True)
        own_tags = [_standard_tag(model.config.id2label[index]) for index in range(model.config.num_labels)]
        self.labels = sorted({tag[2:] for tag in own_tags if tag != "O"})
        if report["missing_keys"] or PERSON not in self.labels:
            raise InputError(f"{name} can't be the tagger: it needs trained labels for people, such as B-PER.")
        self.model = model.to(runtime.device, runtime.dtype).eval()
        self.to_standard = _merging(own_tags, tag_names(self.labels)).to(runtime.device)
        self.splitter = Splitter(AutoTokenizer.from_pretrained(folder).backend_tokenizer)
        size = min(getattr(model.config, "max_position_embeddings", 512), 512) - 2
        super().__init__(self.splitter, size, min(PAPER_OVERLAP, size), runtime)

    def entities(self, text: str, tokens: Tokens, arrays: Arrays) -> list[Entity]:
        return decode(text, tokens, self.labels, arrays["tags"], None)

    def _read(self, heads: Sequence[Head], batch: list[Excerpt]) -> list[Arrays]:
        ends = self.splitter.first_id, self.splitter.last_id
        windows = [torch.from_numpy(np.pad(excerpt.ids, 1, constant_values=ends)).long() for excerpt in batch]
        ids = pad_sequence(windows, batch_first=True, padding_value=-1).to(self.runtime.device)
        logits = self.model(input_ids=ids.clamp(min=0), attention_mask=ids >= 0).logits.float()
        words = [own[excerpt.word_rows] for own, excerpt in zip(logits, batch, strict=True)]
        tags = (torch.cat(words).softmax(-1) @ self.to_standard).clamp(min=1e-12).log()
        return [{"tags": own} for own in rows(tags, [len(own) for own in words])]


def _standard_tag(name: str) -> str:
    """BIOES, BILOU and bare labels as BIO."""
    prefix, label = (name[0], name[2:]) if name[1:2] in ("-", "_") else ("I", name)
    return "O" if name == "O" else f"{'B' if prefix in 'BSU' else 'I'}-{standard_label(label)[0]}"


def _merging(own_tags: list[str], standard: list[str]) -> torch.Tensor:
    """Many models begin entities with an inside tag, so a share of each inside tag counts as a beginning."""
    matrix = torch.zeros(len(own_tags), len(standard))
    for row, tag in enumerate(own_tags):
        matrix[row, standard.index(tag)] = 1
        if tag.startswith("I-"):
            matrix[row, standard.index(tag) - 1 : standard.index(tag) + 1] = torch.tensor([0.3, 0.7])
    return matrix
