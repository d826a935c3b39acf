"""Runs the tagger, a reversal model and the small heads over documents, in one pass wherever their cards allow."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from safetensors.numpy import load, save

from pauta.errors import InputError
from pauta.ml.card import Card, is_model, read_card
from pauta.ml.encoder import Encoder
from pauta.ml.heads import Arrays, Head, ReversalHead, Score, TaggerHead
from pauta.ml.hub_tagger import HubTagger
from pauta.ml.judge import TasksHead
from pauta.ml.passes import Part, Pass, SharedPass, joined
from pauta.ml.runtime import Runtime
from pauta.ml.sections import SectionHead
from pauta.ml.similarity import SimilarityHead
from pauta.ml.tokens import PREPARATION, Tokens
from pauta.ml.trunk import Trunk
from pauta.records import Entity

_HEADS: dict[str, Callable[[Path, Card, Trunk], Head]] = {
    "reversal": ReversalHead,
    "sections": SectionHead,
    "similarity": SimilarityHead,
    "tasks": TasksHead,
}


@dataclass(frozen=True, slots=True)
class Request:
    """Which models to run: the tagger, and the folders of a reversal model and of any small heads."""

    tag: bool
    reversal: Path | None
    extras: tuple[Path, ...] = ()


@dataclass(frozen=True, slots=True)
class Reading:
    """`extras` are the small heads, with what each made of the windows."""

    entities: tuple[Entity, ...]
    score: Score | None
    tokens: int
    windows: int
    extras: list[tuple[Head, Tokens, Arrays]]


class Engine:
    """Models load on first use. `tagger` is a Pauta model's folder, or a token-classification model's name."""

    def __init__(self, tagger: str, runtime: Runtime) -> None:
        self.tagger_name, self.runtime = tagger, runtime
        self._trunks: dict[tuple[str, str], Trunk] = {}
        self._passes: dict[tuple[object, ...], SharedPass] = {}
        self._heads: dict[Path, Head] = {}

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
        if request.tag and (tagged := results[self._pass_of(self._tagger)])[1]:
            entities = self._tagger.entities(text, *tagged)
        # With nothing to run, the text is still measured.
        main = next(iter(results), None) or self._pass_of(self._tagger)
        tokens, score = results[main][0] if results else main.split(text), None
        if request.reversal and len(tokens):
            reversal = self._head(request.reversal)
            assert isinstance(reversal, ReversalHead)
            score = reversal.score(text, *results[main])
        extras = [(head, *results[self._pass_of(head)]) for head in map(self._head, request.extras)]
        windows = score.windows if score else main.count_windows(tokens)
        return Reading(tuple(entities), score, len(tokens), windows, [each for each in extras if len(each[1])])

    def _plan(self, request: Request) -> dict[Pass, list[Head]]:
        """The passes to make and their heads. The reversal model's comes first."""
        plan: dict[Pass, list[Head]] = {}
        heads: list[Head | HubTagger] = [
            *([self._head(request.reversal)] if request.reversal else []),
            *([self._tagger] if request.tag else []),
            *map(self._head, request.extras),
        ]
        for head in heads:
            plan.setdefault(self._pass_of(head), []).extend([head] if isinstance(head, Head) else [])
        return plan

    @cached_property
    def _tagger(self) -> TaggerHead | HubTagger:
        folder = Path(self.tagger_name)
        if not is_model(folder):
            return HubTagger(self.tagger_name, self.runtime)
        card = read_card(folder, "tagger")
        return TaggerHead(folder, card, self._trunk(card))

    def _head(self, folder: Path) -> Head:
        if folder not in self._heads:
            card = read_card(folder)
            self._heads[folder] = _HEADS[card.task](folder, card, self._trunk(card))
        return self._heads[folder]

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
