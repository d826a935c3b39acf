"""What the words around a name say of its role. An office needs firm evidence; a doubt leaves the name masked."""

import re
from itertools import pairwise

from pauta.masking.policy import OFFICIALS
from pauta.masking.reading import Cue, Reading
from pauta.masking.runs import Run
from pauta.records import Role

_REACH = 50
_LONGEST_CHAIN = 8
_SENTENCE_END = re.compile(r"(?<=[a-z)]{2})\.(?!\.)\s|;")
_ASIDE = re.compile(
    r"\([^()]{0,80}\)|(?:OAB|C\.? ?F|CPF)\W{0,3}(?:[A-Z]{2}\W{1,3})?(?:n\W{0,3}o?\W{0,2})?|\w*\d[\w./-]*"
)
_HEADING_END = re.compile(r"\.?(?:\s?\(\w{1,3}(?:/\w)?\)|/s)* ?:")
_TAGGER_AGREES = 0.6


def read_cues(reading: Reading, runs: list[Run]) -> None:
    """Sets each run's role, and the tags of the cues that stand before it."""
    for index, run in enumerate(runs):
        floor = runs[index - 1].end if index else 0
        ceiling = runs[index + 1].start if index + 1 < len(runs) else len(reading.text) + _REACH
        _read_before(reading, run, floor)
        _read_after(reading, run, ceiling)


def share_roles(reading: Reading, people: list[Run]) -> None:
    """Passes a role along a list of names: forwards from `Advogados:`, and backwards from `, Circuit Judges`."""
    listed = [(left, right, gap) for left, right in pairwise(people) if (gap := list_gap(reading, left, right))]
    for left, right, gap in listed:
        if right.role is None and left.role and "opens_list" in left.tags:
            right.role, right.minor = left.role, left.minor
            if left.role not in OFFICIALS or gap == ",":
                right.tags.add("opens_list")
    for left, right, _ in reversed(listed):
        if left.role is None and "closes_list" in right.tags:
            left.role = right.role
            left.tags.add("closes_list")


def list_gap(reading: Reading, left: Run, right: Run) -> str | None:
    """`,` or `&` if two names are neighbours in a list, and else None."""
    if right.start - left.end > 2 * _REACH:
        return None
    gap = _ASIDE.sub(" ", reading.text[left.end : right.start]).lower()
    words = [word for word in re.findall("[a-z]+|&", gap) if not _is_title(reading, word)]
    if ":" in gap or re.match(r"\s*\.\s", gap):
        return None
    if words:
        return "&" if all(word == "&" or word in reading.lexicon.conjunctions for word in words) else None
    return "," if re.search("[,;\n]", gap) else None


def tagger_agrees(run: Run, role: Role | None) -> bool:
    tag = run.tag
    return tag is not None and tag.role == role and tag.role_score >= _TAGGER_AGREES


def _is_title(reading: Reading, word: str) -> bool:
    meaning = reading.lexicon.meanings.get(word)
    return meaning is not None and "title" in meaning.tags


def _read_before(reading: Reading, run: Run, floor: int) -> None:
    chain = _chain(reading, run.start, floor)
    if not chain:
        return
    run.tags |= {tag for cue in chain for tag in cue.meaning.tags if tag in ("title", "nouns", "before")}
    run.minor = any("minor" in cue.meaning.tags for cue in chain)
    if _is_heading(reading, chain[-1], run.start):
        run.tags.add("heading")
    roles = [cue for cue in _without_clients(reading, chain, run) if cue.meaning.before]
    private = [cue for cue in roles if cue.meaning.before not in OFFICIALS]
    if private:
        run.role = min((cue.meaning.before for cue in private), key=lambda role: role == "other")
    elif roles and _is_firm(reading, roles, chain, run):
        firm = [cue for cue in roles if "weak" not in cue.meaning.tags] or roles
        run.role = firm[-1].meaning.before
    run.cued = run.role is not None or "title" in run.tags
    if run.role and any("plural" in cue.meaning.tags or _is_heading(reading, cue, run.start) for cue in roles):
        run.tags.add("opens_list")


def _chain(reading: Reading, position: int, floor: int) -> list[Cue]:
    """The cues that lead up to a position, in order, as in `o Relator, Ministro Dr.`"""
    chain: list[Cue] = []
    for cue in reversed(reading.cues_within(max(floor, position - 4 * _REACH), position)):
        speaks = cue.meaning.before or "title" in cue.meaning.tags
        if not speaks or len(chain) == _LONGEST_CHAIN or not _leads_to(reading, cue, position, first=not chain):
            break
        if chain and _is_own_heading(reading, cue, chain[0]):
            break
        chain.insert(0, cue)
        position = cue.start
    return chain


def _leads_to(reading: Reading, cue: Cue, position: int, *, first: bool) -> bool:
    lexicon = reading.lexicon
    gap = reading.lower[cue.end : position]
    if len(gap) > _REACH or cue.end > position:
        return False
    if ("abbreviation" not in cue.meaning.tags and re.match(r"\.(?!\.)\s", gap)) or _SENTENCE_END.search(gap):
        return False
    allowed = (lexicon.fillers, lexicon.articles) if first else (lexicon.fillers, lexicon.articles, lexicon.genitives)
    words = reading.words_in(cue.end, position)
    return all(len(word) == 1 or any(word in group for group in allowed) for word in words)


def _is_own_heading(reading: Reading, earlier: Cue, cue: Cue) -> bool:
    """Whether `cue` opens a line of its own, so that the line above is about someone else."""
    gap = reading.text[earlier.end : cue.start]
    return "\n" in gap and ":" not in gap and not reading.text[cue.start].islower() and (
        "-" in gap or bool(_HEADING_END.match(reading.text, cue.end))
    )  # fmt: skip


def _is_heading(reading: Reading, cue: Cue, position: int) -> bool:
    return ":" in reading.text[cue.end : position]


def _without_clients(reading: Reading, chain: list[Cue], run: Run) -> list[Cue]:
    """Drops the party from `Advogado do réu:`, and the bare titles that only address the official who follows."""
    kept = chain[:1]
    for index, (earlier, cue) in enumerate(pairwise(chain), 1):
        belongs = reading.lexicon.genitives.intersection(reading.words_in(earlier.end, cue.start))
        announced = _is_heading(reading, cue, run.start) or any(
            "learned" in later.meaning.tags or later.meaning.before == "lawyer" for later in chain[index + 1 :]
        )
        if not (earlier.meaning.before == "lawyer" and cue.meaning.before not in OFFICIALS and belongs and announced):
            kept.append(cue)
    return kept


def _is_firm(reading: Reading, roles: list[Cue], chain: list[Cue], run: Run) -> bool:
    """`Segundo o juiz, Fulano fugiu` names no judge, and `o presidente Fulano` may preside over anything."""
    last = roles[-1]
    if tagger_agrees(run, last.meaning.before):
        return "," not in reading.text[last.end : run.start] or _is_closed(reading, run)
    if all("weak" in cue.meaning.tags for cue in roles):
        return _is_heading(reading, last, run.start) or _is_alone_on_line(reading, last)
    following = chain[chain.index(last) + 1 :]
    gap = reading.text[last.end : following[0].start if following else run.start]
    if following and "learned" in following[-1].meaning.tags:
        return True
    articles = reading.lexicon.articles.intersection(re.findall("[a-z]+", re.sub(r"\(.*\)", "", gap.lower())))
    return ":" in gap or not ("," in gap or articles)


def _is_closed(reading: Reading, run: Run) -> bool:
    return reading.text[run.end : run.end + 1] in ("", ",", ".", ";", "\n", ")")


def _is_alone_on_line(reading: Reading, cue: Cue) -> bool:
    before = reading.text[max(cue.start - 4, 0) : cue.start]
    return (cue.start < 4 or "\n" in before) and reading.text[cue.end : cue.end + 1] in ("\n", "")


def _read_after(reading: Reading, run: Run, ceiling: int) -> None:
    cues = reading.cues_within(run.end, min(ceiling, run.end + 2 * _REACH))
    cue = next((cue for cue in cues[:2] if cue.meaning.after and _trails(reading, run, cue)), None)
    if cue is None or _announces_next(reading, cue, ceiling):
        return
    role, gap = cue.meaning.after, reading.text[run.end : cue.start]
    if role in OFFICIALS:
        if run.role is None and _holds_office(reading, run, cue):
            run.role, run.cued = role, True
            run.tags |= {"closes_list"} if "plural" in cue.meaning.tags else set()
        return
    is_apposition = "nouns" in cue.meaning.tags and gap in (", ", " (", ",\n")
    if run.role in OFFICIALS and "own" not in cue.meaning.tags and not is_apposition:
        return
    if "nouns" not in cue.meaning.tags or gap.strip() or (gap == "\n" and not reading.text[cue.start].islower()):
        run.role = role if run.role in (None, "other", *OFFICIALS) else run.role
        run.cued, run.minor = True, run.minor or "minor" in cue.meaning.tags
        run.tags |= {"own"} & cue.meaning.tags


def _trails(reading: Reading, run: Run, cue: Cue) -> bool:
    gap = reading.lower[run.end : cue.start]
    if len(gap) > _REACH or re.match(r"\.(?!\.)\s|[;)]", gap) or gap.count("\n") > 1:
        return False
    lexicon = reading.lexicon
    words = set(reading.words_in(run.end, cue.start))
    if words & lexicon.conjunctions and len(words) == 1:  # `Fulano e o réu` are two people.
        return False
    return words <= lexicon.fillers | lexicon.conjunctions | ({"the"} if "(" in gap else set())


def _announces_next(reading: Reading, cue: Cue, ceiling: int) -> bool:
    """Whether the cue belongs to what follows it rather than to the name before it."""
    if cue.meaning.before is None or "before" in cue.meaning.tags:
        return False
    rest = reading.text[cue.end : min(ceiling, cue.end + _REACH)]
    if re.match(r"[^\n,]{0,30}:", rest):
        return True
    wraps = "\n" in rest and "\n" not in reading.text[max(cue.start - 24, 0) : cue.start]
    if re.search(r"[,)]", rest.replace("(a)", "")) or (
        "\n" in rest and not (wraps and reading.text[cue.start].islower())
    ):
        return False
    return all(_is_title(reading, word) or word in reading.lexicon.fillers for word in re.findall("[a-z]+", rest.lower())) and ceiling <= cue.end + _REACH  # fmt: skip


def _holds_office(reading: Reading, run: Run, cue: Cue) -> bool:
    """`Fulano, advogado, foi preso` gives a profession; a signature or a capitalized office gives a role."""
    gap = reading.text[run.end : cue.start]
    if "weak" in cue.meaning.tags:
        bracketed = "(" in gap and reading.text.startswith(")", cue.end)
        return bracketed or _is_alone_on_line(reading, cue) or tagger_agrees(run, cue.meaning.after)
    if "after" in cue.meaning.tags:
        return True
    return "(" in gap or reading.text[cue.start].isupper() or reading.text[run.end : cue.start].strip(", \n").istitle()
