"""What the cue after a name says of its role, as in `Fulano, brasileiro` or `Doe, Circuit Judge`."""

import re

from pauta.masking.policy import OFFICIALS
from pauta.masking.reading import Cue, Reading
from pauta.masking.runs import Run

_LONGEST_GAP = 60
_ASIDE = re.compile(r" ?\([^()]{1,24}\)")


def read_trailing(reading: Reading, run: Run, next_name: int | None) -> int:
    """Reads the first cue before `next_name`, after `read_leading`. Returns where the next name's cues may begin."""
    reach = run.end + _LONGEST_GAP
    cues = reading.cues_within(run.end, min(next_name or reach, reach))
    cue = next((cue for cue in cues[:3] if cue.meaning.after and _trails(reading, run, cue)), None)
    if cue is None or _announces_next(reading, run, cue, next_name):
        return run.end
    if cue.meaning.after not in OFFICIALS:
        _read_private(reading, run, cue)
    elif run.role is None and _holds_office(reading, run, cue):
        run.role, run.closes_list = cue.meaning.after, bool(cue.meaning.tags & {"plural", "appears"})
        if reading.ends_line(cue.end):  # A signature's office says nothing of the name under it.
            return cue.end
    return cue.end if _opens_opinion(reading, run, cue) else run.end


def _trails(reading: Reading, run: Run, cue: Cue) -> bool:
    gap = reading.lower[run.end : cue.start]
    if aside := _ASIDE.match(gap):
        gap = gap[aside.end() :]
    if re.match(r"\.[\"']?\s|[;)]", gap) or gap.count("\n") > 1:
        return False
    lexicon, words = reading.lexicon, set(re.findall("[a-z]+", gap))
    if words and words <= lexicon.conjunctions:  # `Fulano e o réu` are two people, unlike `Fulano e outros, réus`.
        return False
    return words - lexicon.fillers - lexicon.conjunctions <= (lexicon.articles if "(" in gap else set())


def _opens_opinion(reading: Reading, run: Run, cue: Cue) -> bool:
    """After `DOE, Circuit Judge:` comes the opinion, often with a party's name first."""
    gap = reading.text[run.end : cue.start]
    is_judge = cue.meaning.after == "judge" and "speaks" in cue.meaning.tags
    return is_judge and gap.startswith(",") and "\n" not in gap and reading.text.startswith(":", cue.end)


def _announces_next(reading: Reading, run: Run, cue: Cue, next_name: int | None) -> bool:
    """Whether the cue belongs to what follows it rather than to the name before it."""
    if cue.meaning.before is None or "before" in cue.meaning.tags:
        return False
    rest = reading.lower[cue.end : min(next_name or len(reading.text), cue.end + _LONGEST_GAP)]
    if re.match(r"[^\n,]{0,30}:", rest):
        return not _opens_opinion(reading, run, cue)
    if next_name is None or next_name > cue.end + _LONGEST_GAP or re.search(r"[,)]", rest.replace("(a)", "")):
        return False
    if "\n" in rest and not (reading.wraps(cue.end) and reading.text[cue.start].islower()):
        return False
    return all(reading.lexicon.is_title(word) or word in reading.lexicon.fillers for word in re.findall("[a-z]+", rest))


def _read_private(reading: Reading, run: Run, cue: Cue) -> None:
    """The `– ricorrente –` that follows a lawyer's name is about the client."""
    gap, tags = reading.text[run.end : cue.start], cue.meaning.tags
    is_apposition = "nouns" in tags and gap in (", ", " (", ",\n")
    if run.role in OFFICIALS and "own" not in tags and not is_apposition:
        return
    labels_line = reading.text[cue.start].isupper() and (gap == "\n" or reading.ends_line(cue.end))
    if "nouns" in tags and gap in (" ", "\n") and not labels_line:
        return
    if "own" in tags and reading.text[cue.start].isupper() and "," not in gap and not run.words[-1].capitals:
        return
    run.loosely = run.role is None and "own" not in tags and not is_apposition
    if run.role in (None, "other", *OFFICIALS):
        run.role = cue.meaning.after
    run.described = run.described or "own" in tags
    run.minor = run.minor or "minor" in tags
    run.closes_list = "plural" in tags


def _holds_office(reading: Reading, run: Run, cue: Cue) -> bool:
    """`Fulano, advogado, foi preso` gives a profession; a signature or a capitalized office gives a role."""
    gap = reading.text[run.end : cue.start]
    if "weak" in cue.meaning.tags:
        bracketed = "(" in gap and reading.text.startswith(")", cue.end)
        signs = reading.starts_line(cue.start, allowing=3) and reading.ends_line(cue.end)
        appears = run.titled and "appears" in cue.meaning.tags
        return bracketed or signs or appears or run.tagger_says(cue.meaning.after)
    if cue.meaning.tags & {"after", "abbreviation"} or "(" in gap or reading.has_tag("forensic", run.end, cue.start):
        return True
    return not reading.text[run.end : cue.end].islower()
