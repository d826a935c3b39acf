"""What the cues before a name say of its role. An office needs firm evidence; a doubt leaves the name masked."""

import re
from itertools import pairwise

from pauta.masking.policy import OFFICIALS
from pauta.masking.reading import Cue, Reading
from pauta.masking.runs import Run

_LONGEST_GAP = 50
_LONGEST_CHAIN = 8
_ENDINGS = re.compile(r"\s?\(\w{1,3}(?:/\w)?\)|/s\b")  # ADV.(A/S), Des(a)., Petitioner/s
_FULL_STOP = re.compile(r"(?<=[a-z)]{2})\.(?!\.)\s|;")
_COLON = re.compile(r"[^\n:]{0,40}:")


def read_leading(reading: Reading, run: Run, floor: int) -> None:
    """Reads the cues between `floor`, where the previous name ends, and the run."""
    chain = _chain(reading, run.start, floor)
    if not chain and not reading.tagged("closing"):
        return
    if not any(cue.meaning.before for cue in chain):
        run.titled = bool(chain)
        run.role = "judge" if _signs(reading, chain[0].start if chain else run.start, run.end) else None
        return
    tags = {tag for cue in chain for tag in cue.meaning.tags}
    roles = [cue for cue in _without_clients(reading, chain, run) if cue.meaning.before]
    if private := [cue for cue in roles if cue.meaning.before not in OFFICIALS]:
        run.role = min(private, key=lambda cue: "nouns" not in cue.meaning.tags).meaning.before
    elif roles and _is_firm(reading, roles, chain, run):
        run.role = ([cue for cue in roles if "weak" not in cue.meaning.tags] or roles)[-1].meaning.before
    run.titled, run.minor = "title" in tags, "minor" in tags
    run.introduced = run.role is not None
    run.in_heading = run.introduced and _heads(reading, chain[-1], run)
    run.opens_list = run.introduced and (
        bool(tags & {"plural", "before"}) or any(_heads(reading, cue, run) for cue in roles)
    )


def _signs(reading: Reading, start: int, end: int) -> bool:
    """Whether the name stands alone on a line under the decision's closing formula."""
    alone = reading.starts_line(start, allowing=0) and reading.ends_line(end)
    return alone and reading.has_tag("closing", start - 2 * _LONGEST_GAP, start)


def _chain(reading: Reading, position: int, floor: int) -> list[Cue]:
    """The cues that lead up to a position, in order, as in `o Relator, Ministro Dr.`"""
    chain: list[Cue] = []
    for cue in reversed(reading.cues_within(max(floor, position - 4 * _LONGEST_GAP), position)[-_LONGEST_CHAIN:]):
        if not cue.meaning.before and "title" not in cue.meaning.tags:
            continue
        if not _leads_to(reading, cue, position, to_name=not chain):
            break
        if chain and _opens_own_line(reading, cue, chain[0]):
            break
        chain.insert(0, cue)
        position = cue.start
    return chain


def _leads_to(reading: Reading, cue: Cue, position: int, *, to_name: bool) -> bool:
    """Cues may be joined by a genitive, but `o advogado de Fulano` says nothing of Fulano."""
    if not 0 <= position - cue.end <= _LONGEST_GAP:
        return False
    gap = _ENDINGS.sub("", reading.lower[cue.end : position])
    if (re.match(r"\.(?![.:-])", gap) and "abbreviation" not in cue.meaning.tags) or _FULL_STOP.search(gap):
        return False
    if gap.startswith(")") or (gap == "\n" and _labels_line(reading, cue)):  # The cue is about what came before.
        return False
    lexicon = reading.lexicon
    words = {word for word in reading.words_in(cue.end, position) if len(word) > 1} - lexicon.fillers - lexicon.articles
    return not words or (not to_name and words <= lexicon.genitives)


def _labels_line(reading: Reading, cue: Cue) -> bool:
    """Whether a party's role ends a caption's line, as in `ACME LIMITED Defendant`."""
    is_role = "nouns" in cue.meaning.tags and cue.meaning.before == "party" and reading.text[cue.start].isupper()
    return is_role and not reading.starts_line(cue.start, allowing=6) and reading.text[cue.start - 2].isupper()


def _opens_own_line(reading: Reading, earlier: Cue, cue: Cue) -> bool:
    """Whether `cue` begins something new, so that the cue on the line above is about someone else."""
    gap = reading.text[earlier.end : cue.start]
    if "\n" not in gap or ":" in gap or reading.text[cue.start].islower():
        return False
    closes_caption = "-" in gap or "..." in reading.text[max(earlier.start - 5, 0) : earlier.start]
    return closes_caption or bool(_COLON.match(reading.text, cue.end))


def _heads(reading: Reading, cue: Cue, run: Run) -> bool:
    return ":" in reading.text[cue.end : run.start]


def _without_clients(reading: Reading, chain: list[Cue], run: Run) -> list[Cue]:
    """Drops the party from `Advogado do réu:` and `o advogado do réu, Dr.`, but not from `o advogado do réu Fulano`."""
    kept = chain[:1]
    for index, (earlier, cue) in enumerate(pairwise(chain), 2):
        belongs = not reading.lexicon.genitives.isdisjoint(reading.words_in(earlier.end, cue.start))
        resumed = any("learned" in later.meaning.tags or later.meaning.before == "lawyer" for later in chain[index:])
        if not (earlier.meaning.before == "lawyer" and belongs and (resumed or _heads(reading, cue, run))):
            kept.append(cue)
    return kept


def _is_firm(reading: Reading, roles: list[Cue], chain: list[Cue], run: Run) -> bool:
    """`Segundo o juiz, Fulano fugiu` names no judge, and `o presidente Fulano` may preside over anything."""
    office = roles[-1]
    gap = _ENDINGS.sub("", reading.lower[office.end : run.start])
    if all("weak" in cue.meaning.tags for cue in roles) and not run.tagger_says(office.meaning.before):
        stands_alone = reading.starts_line(roles[0].start, allowing=3) and reading.ends_line(run.end)
        if not stands_alone and ":" not in gap:
            return False
    if re.search(r"\d", gap.rpartition(":")[2]):  # A numbered paragraph begins.
        return False
    if ":" in gap:
        return not reading.goes_on(run.end) or office is not chain[-1]
    if office is not chain[-1] and "learned" in chain[-1].meaning.tags and not gap.startswith("\n"):
        return True
    if "\n" in gap and not reading.wraps(office.end) and "abbreviation" not in office.meaning.tags:
        return reading.ends_line(run.end)  # A signature's office may have a new paragraph under it.
    if "," in gap:
        return run.tagger_says(office.meaning.before) and reading.text[run.end : run.end + 1] in ",.;\n)"
    return reading.lexicon.articles.isdisjoint(re.findall("[a-z]+", gap))
