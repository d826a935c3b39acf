"""From extracted pages to the text that the models read."""

from dataclasses import dataclass

from pauta.convert.characters import tidy
from pauta.convert.draft import Draft
from pauta.convert.faults import fault
from pauta.convert.hyphens import rejoin
from pauta.convert.language import detect_language
from pauta.convert.own_number import own_number
from pauta.convert.patterns import any_of
from pauta.convert.running import split_running
from pauta.convert.stamps import split_stamps
from pauta.records import PAGE_BREAK, Text

_POOR_CONFIDENCE = 75
_NOISE_CONFIDENCE = 45
_MIN_JUDGED_LENGTH = 100


@dataclass(frozen=True, slots=True)
class Converted:
    """`ocr_pages` count from 1. `poor_ocr` says that some scanned page was read badly, or not at all."""

    text: Text
    pages: int
    ocr_pages: tuple[int, ...]
    poor_ocr: bool
    case_number: str | None
    media_type: str


def finish(draft: Draft, language: str | None = None) -> Converted:
    ocr_pages = tuple(number for number, _ in draft.recognized)
    pages, furniture = _split_furniture(draft.pages, ocr_pages)
    if not _has_usable_text(draft, pages):
        raise fault("needs_ocr" if draft.unread else "no_text")
    _restore_heading(pages, furniture)
    content = PAGE_BREAK.join(pages)
    language = language or detect_language(content)
    text = Text(rejoin(content, language), language)
    poor = any(0 < score < _POOR_CONFIDENCE and len(pages[n - 1]) > _MIN_JUDGED_LENGTH for n, score in draft.recognized)
    unread = bool(draft.unread or draft.pending)
    return Converted(text, len(pages), ocr_pages, poor or unread, own_number(pages, furniture), draft.media_type)


def clean(text: str, language: str | None = None) -> Converted:
    """Ready text gets the same treatment as a file's. Form feeds separate its pages."""
    return finish(Draft(split_pages(text), "text/plain"), language)


def split_pages(text: str) -> tuple[str, ...]:
    return tuple(text.rstrip().split(PAGE_BREAK))


def _split_furniture(raw: tuple[str, ...], scanned: tuple[int, ...]) -> tuple[list[str], list[str]]:
    unstamped, stamps = zip(*map(split_stamps, raw), strict=True)
    pages, running = zip(*split_running(unstamped, set(scanned)), strict=True)
    return list(pages), list(map("\n".join, zip(stamps, running, strict=True)))


def _has_usable_text(draft: Draft, pages: list[str]) -> bool:
    noise = {number for number, confidence in draft.recognized if 0 < confidence < _NOISE_CONFIDENCE}
    return any(any(map(str.isalpha, page)) for number, page in enumerate(pages, 1) if number not in noise)


def _restore_heading(pages: list[str], furniture: list[str]) -> None:
    """Put at the top what belongs there: a heading stamped on last, and a secrecy notice that masking must see."""
    if stamped := any_of("late_headings").search(pages[0]):
        pages[0] = tidy(f"{stamped[0]}\n{pages[0][: stamped.start()]}{pages[0][stamped.end() + 1 :]}")
    notice = next(filter(None, map(any_of("secrecy_notices").search, furniture)), None)
    if notice and notice[0] not in pages[0]:
        pages[0] = f"{notice[0]}\n{pages[0]}"
