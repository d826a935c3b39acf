"""The steps of anonymizing one document."""

from collections.abc import Sequence

from pauta.masking.offsets import apply_spans
from pauta.masking.policy import Policy
from pauta.records import PERSON, Anonymized, Entity, MaskContext, Span, Text


def anonymize(text: Text, entities: Sequence[Entity], policy: Policy, context: MaskContext) -> Anonymized:
    """Masks a document, given what a tagger found in it."""
    pseudonyms = dict(context.pseudonyms)
    spans: list[Span] = []
    for entity in sorted(entities, key=lambda entity: entity.start):
        if entity.label == PERSON and (not spans or spans[-1].end <= entity.start):
            key = f"PERSON:{text.content[entity.start : entity.end].lower()}"
            name = pseudonyms.setdefault(key, f"PERSON_{len(pseudonyms) + 1}")
            spans.append(Span(entity.start, entity.end, PERSON, entity.role, f"[{name}]"))
    return Anonymized(apply_spans(text.content, spans), tuple(spans), context.secret, pseudonyms=pseudonyms)
