"""From a text and its spans to the masked text, and to offsets in it."""

from collections.abc import Sequence

from pauta.records import Span


def apply_spans(content: str, spans: Sequence[Span]) -> str:
    """The text with each masked span replaced."""
    parts, position = [], 0
    for span in spans:
        if span.replacement is not None:
            parts += [content[position : span.start], span.replacement]
            position = span.end
    return "".join([*parts, content[position:]])


def masked_range(spans: Sequence[Span], start: int, end: int) -> tuple[int, int]:
    """Where a range of the original lies in the masked text. A mask that it touches is taken whole."""
    return _masked_offset(spans, start, inside_goes_to_end=False), _masked_offset(spans, end, inside_goes_to_end=True)


def _masked_offset(spans: Sequence[Span], offset: int, *, inside_goes_to_end: bool) -> int:
    shift = 0
    for span in spans:
        if span.start >= offset:
            break
        if span.replacement is None:
            continue
        if span.end > offset:
            return span.start + shift + (len(span.replacement) if inside_goes_to_end else 0)
        shift += len(span.replacement) - (span.end - span.start)
    return offset + shift
