"""Names that stand in a list, and so share a role."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from pauta.masking.policy import OFFICIALS
from pauta.masking.reading import Reading
from pauta.masking.runs import Run

Separator = Literal["comma", "and", "line"]

_LONGEST_GAP = 100
_ASIDE = re.compile(
    r"\([^()]{0,80}\)|(?:OAB|C\.? ?F|CPF)\W{0,3}(?:[A-Z]{2}\W{1,3})?(?:n\W{0,3}o?\W{0,2})?|\w*\d[\w./-]*"
)
_WORD = re.compile(r"[a-z]+(?:/[a-z]+)?|[&@]")


def separator(reading: Reading, left: Run, right: Run) -> Separator | None:
    """What stands between two names, if they are neighbours in a list. Titles and numbers may stand there too."""
    if right.start - left.end > _LONGEST_GAP:
        return None
    lexicon, gap = reading.lexicon, _ASIDE.sub(" ", reading.text[left.end : right.start]).lower()
    if ":" in gap or re.match(r"\s*\.\s", gap):
        return None
    if words := [word for word in _WORD.findall(gap) if not lexicon.is_title(word)]:
        return "and" if all(word in "&@" or set(word.split("/")) <= lexicon.conjunctions for word in words) else None
    return "comma" if re.search("[,;]", gap) else "line" if "\n" in gap else None


def share_roles(reading: Reading, people: Sequence[Run]) -> None:
    """Passes a role along a list: forwards from `Advogados:`, and backwards from `, Circuit Judges`."""
    pairs = list(pairwise(people))
    for left, right in pairs:
        between = separator(reading, left, right) if left.opens_list else None
        is_last_lawyer = between == "and" and right.loosely and left.role == "lawyer"
        if between and (right.role in (None, left.role) or is_last_lawyer):
            _pass_on(reading, left, right, between)
    for left, right in reversed(pairs):
        if left.role is None and right.closes_list and separator(reading, left, right) in ("comma", "and"):
            left.role, left.closes_list, left.minor = right.role, True, right.minor


def _pass_on(reading: Reading, left: Run, right: Run, between: Separator) -> None:
    """A name that begins a sentence under a list of lawyers is not one of them."""
    if left.role in OFFICIALS:
        if between != "and" and reading.goes_on(right.end):
            return
        if between == "line" and not (reading.ends_line(right.end) or reading.text.startswith((" -", " ("), right.end)):
            return
    right.role, right.minor = left.role, right.minor or left.minor
    right.opens_list = right.opens_list or left.role not in OFFICIALS or between != "and"
