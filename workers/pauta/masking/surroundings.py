"""What the words beside a run show it to be, other than a person."""

import re

from pauta.masking.reading import Reading
from pauta.masking.runs import Run
from pauta.masking.words import Kind, Word

_SENTENCE_START = re.compile(r"(?:\A|(?<!\b[A-Z])[.!?:;\"(]\s?|\n)\Z")
_LINK = r"(?:(?i:d[aeio]s?|del|of)\s)?"
_NEXT_WORD = re.compile(rf"([\s,&-]{{1,3}}{_LINK})((?:[A-Za-z]\. ?){{1,3}}[A-Za-z]\b|[Ss]/[Aa]\b|[A-Za-z]{{2,}})")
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
    soft = sum(word.kind is Kind.SOFT for word in run.words)
    return bool(led or soft > 1 or _CAPITALS_AFTER.match(reading.text, run.end))


def is_body(reading: Reading, run: Run) -> bool:
    """Whether the word before or after the run makes it a company or a public body."""
    lexicon = reading.lexicon
    if run.words[-1].kind is Kind.INITIAL and "".join(run.initials[-3:]) in lexicon.companies:
        return True
    if following := _NEXT_WORD.match(reading.text, run.end):
        gap, written = following.groups()
        word = re.sub(r"\W", "", written).lower()
        if (
            word in lexicon.companies
            and (len(word) < 5 or not written.islower())
            and ("\n" not in gap or len(word) < 5)
        ):
            return True
        is_office = bool(reading.cues_within(run.end, run.end + 2))
        if word in lexicon.public_bodies and gap == " " and not written.islower() and not is_office:
            return True
    before = None if run.introduced else _PREVIOUS_WORD.search(reading.text, max(run.start - 24, 0), run.start)
    return before is not None and lexicon.names_body(before[1].lower())


def is_eponym(reading: Reading, run: Run) -> bool:
    """Whether the name is given to a law, a saint's town or an institution, as in `Lei Maria da Penha`."""
    cues = reading.cues_within(max(run.start - 30, 0), run.start)
    if not cues or "eponym" not in cues[-1].meaning.tags:
        return False
    gap = reading.text[cues[-1].end : run.start]
    adjacent = gap in (" ", "'", "") or (gap == "\n" and reading.wraps(cues[-1].end))
    return adjacent and (reading.text[cues[-1].start].isupper() or run.tag is None or is_statute(reading, run))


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
