"""Runs the tagger and a reversal model over documents, in one pass wherever their cards allow."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from safetensors.numpy import load, save

from pauta.errors import InputError
from pauta.ml.card import Card, is_model, read_card
from pauta.ml.encoder import Encoder
from pauta.ml.heads import Arrays, ReversalHead, Score, TaggerHead
from pauta.ml.hub_tagger import HubTagger
from pauta.ml.passes import Head, Part, Pass, SharedPass, joined
from pauta.ml.runtime import Runtime
from pauta.ml.tokens import PREPARATION, Tokens
from pauta.ml.trunk import Trunk
from pauta.records import Entity


@dataclass(frozen=True, slots=True)
class Request:
    """Which models to run: the tagger, a reversal model's folder, or both."""

    tag: bool
    reversal: Path | None


@dataclass(frozen=True, slots=True)
class Reading:
    entities: tuple[Entity, ...]
    score: Score | None
    tokens: int
    windows: int


class Engine:
    """Models load on first use. `tagger` is a Pauta model's folder, or a token-classification model's name."""

    def __init__(self, tagger: str, runtime: Runtime) -> None:
        self.tagger_name, self.runtime = tagger, runtime
        self._trunks: dict[tuple[str, str], Trunk] = {}
        self._passes: dict[tuple[object, ...], SharedPass] = {}
        self._reversals: dict[Path, ReversalHead] = {}

    def load(self, request: Request) -> None:
        self._plan(request)

    def read(self, texts: Sequence[str], request: Request) -> Iterator[Reading]:
        plan = self._plan(request)
        by_pass = [encoder_pass.read(texts, heads) for encoder_pass, heads in plan.items()]
        for text, *results in zip(texts, *by_pass, strict=True):
            yield self._finish(text, request, dict(zip(plan, results, strict=True)))

    def read_part(self, text: str, request: Request, part: Part) -> bytes:
        """A share of one text's windows. Parts can be read in any order, on any machine."""
        arrays: Arrays = {}
        for encoder_pass, heads in self._plan(request).items():
            arrays |= next(encoder_pass.read([text], heads, part))[1]
        return save(arrays)

    def join_parts(self, text: str, request: Request, parts: Sequence[bytes]) -> Reading:
        arrays = joined([load(part) for part in parts])
        return self._finish(text, request, {each: (each.split(text), arrays) for each in self._plan(request)})

    def _finish(self, text: str, request: Request, results: dict[Pass, tuple[Tokens, Arrays]]) -> Reading:
        entities: list[Entity] = []
        score = None
        # With nothing to run, the text is still measured.
        last = list(results)[-1] if results else self._pass_of(self._tagger)
        tokens = results[last][0] if results else last.split(text)
        if request.tag and (tagged := results[self._pass_of(self._tagger)])[1]:
            entities = self._tagger.entities(text, *tagged)
        if request.reversal and len(tokens):
            score = self._reversal(request.reversal).score(text, *results[last])
        return Reading(tuple(entities), score, len(tokens), score.windows if score else last.count_windows(tokens))

    def _plan(self, request: Request) -> dict[Pass, list[Head]]:
        """The passes to make and their heads. The reversal model's comes last."""
        plan: dict[Pass, list[Head]] = {}
        if request.tag:
            plan[self._pass_of(self._tagger)] = [] if isinstance(self._tagger, HubTagger) else [self._tagger]
        if request.reversal:
            head = self._reversal(request.reversal)
            plan.setdefault(self._pass_of(head), []).append(head)
        return plan

    @cached_property
    def _tagger(self) -> TaggerHead | HubTagger:
        folder = Path(self.tagger_name)
        if not is_model(folder):
            return HubTagger(self.tagger_name, self.runtime)
        card = read_card(folder, "tagger")
        return TaggerHead(folder, card, self._trunk(card))

    def _reversal(self, folder: Path) -> ReversalHead:
        if folder not in self._reversals:
            card = read_card(folder, "reversal")
            self._reversals[folder] = ReversalHead(folder, card, self._trunk(card))
        return self._reversals[folder]

    def _trunk(self, card: Card) -> Trunk:
        if card.preparation != PREPARATION:
            raise InputError(f"The model {card.version} prepares text in a way this Pauta lacks. Upgrade Pauta.")
        key = card.encoder, card.revision
        if key not in self._trunks:
            self._trunks[key] = Trunk(Encoder.load(*key, self.runtime.cache), self.runtime)
        self._trunks[key].reach(card.depth)
        return self._trunks[key]

    def _pass_of(self, head: Head | HubTagger) -> Pass:
        if isinstance(head, HubTagger):
            return head
        if head.card.pass_key not in self._passes:
            self._passes[head.card.pass_key] = SharedPass(self._trunk(head.card), head.card.overlap)
        return self._passes[head.card.pass_key]
