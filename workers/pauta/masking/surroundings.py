"""What the words beside a run show it to be, other than a person."""

import re

from pauta.masking.reading import Reading
from pauta.masking.runs import Run
from pauta.masking.words import Word

_SENTENCE_START = re.compile(r"(?:\A|(?<!\b[A-Z])[.!?:;\"(]\s?|\n)\Z")
_LINK = r"(?:(?i:d[aeio]s?|del|of)\s)?"
_NEXT_WORD = re.compile(rf"([\s,&-]{{1,3}}{_LINK})((?:[A-Za-z]\. ?){{1,3}}[A-Za-z]\b|[Ss]/[Aa]\b|[A-Za-z]{{2,}})")
_REST_OF_NAME = re.compile(r"(?: [A-Z][a-z]+){2,4}")  # National Life Insurance
_PREVIOUS_WORD = re.compile(rf"\b([A-Z][A-Za-z]+) {_LINK}\Z")
_CAPITALS_AFTER, _CAPITALS_BEFORE = re.compile(r" [A-Z]+\b"), re.compile(r"[A-Z] \Z")


def starts_sentence(reading: Reading, word: Word) -> bool:
    """Where a capital says nothing. A new line counts unless the one above is full."""
    match = _SENTENCE_START.search(reading.text, max(word.start - 2, 0), word.start)
    return match is not None and (match[0] != "\n" or not reading.wraps(match.start()))


def in_capital_prose(reading: Reading, run: Run) -> bool:
    """Whether the run is in capitals only because the sentence around it is."""
    if not run.words[-1].capitals:
        return False
    led = not run.is_cued and _CAPITALS_BEFORE.search(reading.text, max(run.start - 2, 0), run.start)
    soft = sum(word.kind == "soft" for word in run.words)
    return bool(led or soft > 1 or _CAPITALS_AFTER.match(reading.text, run.end))


def is_company(reading: Reading, run: Run) -> bool:
    """Whether the run ends in a word like `Ltda.` or `Bank`, or comes right before one."""
    companies = reading.lexicon.companies
    last_letters = "".join(word.key for word in run.words[-3:] if word.kind == "initial" and word.start > run.start)
    if run.words[-1].key in companies or (run.words[-1].kind == "initial" and last_letters in companies):
        return len(run.words) > 1
    if (rest := _REST_OF_NAME.match(reading.text, run.end)) and not companies.isdisjoint(rest[0].lower().split()):
        return True
    following = _NEXT_WORD.match(reading.text, run.end)
    if following is None:
        return False
    word = re.sub(r"\W", "", following[2]).lower()
    if word not in companies or (following[2].islower() and word not in reading.lexicon.legal_forms):
        return False
    return following[1] == " " or word in reading.lexicon.legal_forms


def is_body(reading: Reading, run: Run) -> bool:
    """Whether the word before or after the run makes it a company or a public body."""
    lexicon, following = reading.lexicon, _NEXT_WORD.match(reading.text, run.end)
    if (
        following
        and following[1] == " "
        and following[2][0].isupper()
        and following[2].lower() in lexicon.public_bodies
    ):
        return not reading.cues_within(run.end, run.end + 2)  # `District Judge` is an office.
    before = None if run.introduced else _PREVIOUS_WORD.search(reading.text, max(run.start - 24, 0), run.start)
    return (before is not None and lexicon.names_body(before[1].lower())) or is_company(reading, run)


def is_eponym(reading: Reading, run: Run) -> bool:
    """Whether the name is given to a law, a saint's town or an institution, as in `Lei Maria da Penha`."""
    cues = reading.cues_within(max(run.start - 30, 0), run.start)
    if not cues or not cues[-1].meaning.tags & {"eponym", "town"}:
        return False
    gap = reading.text[cues[-1].end : run.start]
    adjacent = gap in (" ", "'", "") or (gap == "\n" and reading.wraps(cues[-1].end))
    return adjacent and (reading.text[cues[-1].start].isupper() or run.tag is None or is_statute(reading, run))


def is_town(reading: Reading, run: Run) -> bool:
    """`São Mateus` and `Comarca de Fulano de Tal` are places, whatever the tagger thinks."""
    cues = reading.cues_within(max(run.start - 30, 0), run.start + 1)
    return not run.is_cued and bool(cues) and "town" in cues[-1].meaning.tags and run.start - cues[-1].end <= 1


def is_statute(reading: Reading, run: Run) -> bool:
    """`Lei Maria da Penha` stays even in a case whose victim is Maria da Penha."""
    before = reading.cues_within(max(run.start - 14, 0), run.start)[-1:]
    after = reading.cues_within(run.end, run.end + 4)[:1]
    return any("law_of" in cue.meaning.tags and run.start - cue.end == 1 for cue in before) or any(
        "law_by" in cue.meaning.tags
        and reading.text[cue.start].isupper()
        and "," not in reading.text[run.end : cue.start]
        for cue in after
    )
