"""From extracted pages to the text that the models read."""

from dataclasses import dataclass

from pauta.convert.characters import words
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
    content = PAGE_BREAK.join(pages)
    if not any(map(str.isalpha, content)) or _is_all_noise(draft, pages):
        raise fault("needs_ocr" if draft.unread else "no_text")
    language = language or detect_language(content)
    text = Text(_lost_notices(content, furniture) + rejoin(content, language), language)
    poor = any(score < _POOR_CONFIDENCE and len(pages[n - 1]) > _MIN_JUDGED_LENGTH for n, score in draft.recognized)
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


def _is_all_noise(draft: Draft, pages: list[str]) -> bool:
    noisy = {number for number, confidence in draft.recognized if confidence < _NOISE_CONFIDENCE}
    return bool(noisy) and not any(words(page) for number, page in enumerate(pages, 1) if number not in noisy)


def _lost_notices(content: str, furniture: list[str]) -> str:
    """A secrecy notice may appear only in a footer or a stamp, and masking must still see it."""
    notice = any_of("secrecy_notices", r"^.*?(?P<notice>{})")
    found = next(filter(None, map(notice.search, furniture)), None)
    return f"{found['notice']}\n" if found and found["notice"] not in content[:1000] else ""
