"""What a court's allow and deny lists and a reviewer's corrections change in what the rules found."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from pauta.masking.page import fold, squeeze
from pauta.masking.policy import Policy
from pauta.masking.reading import Finding, Reading
from pauta.records import PERSON, Correction

_ALLOWED, DENIED = "ALLOWED", "REDACTED"
NOT_AN_ENTITY = "NONE"
"""The label of a correction that lifts a mask from something that is no name or identifier at all."""


class Overrides:
    """The last word on a value wins: the deny list over the allow list, and each correction over all before it."""

    def __init__(self, policy: Policy, corrections: Sequence[Correction]) -> None:
        allowed = (Correction(value, masked=False, label=_ALLOWED) for value in policy.allow)
        denied = (Correction(value, masked=True, label=DENIED) for value in policy.deny)
        ranked = [(key, fix) for fix in (*allowed, *denied, *corrections) if (key := squeeze(fold(fix.value)))]
        self._latest = dict(ranked)
        self._allowed = {key for key, fix in self._latest.items() if fix.label == _ALLOWED}
        self._rank = {key: rank for rank, (key, _) in enumerate(ranked)}

    def people(self) -> list[Correction]:
        """The people whom a reviewer has added."""
        return [fix for fix in self._latest.values() if fix.masked and fix.label == PERSON]

    def decide(self, spellings: Sequence[str]) -> Correction | None:
        """The last word on someone with these squeezed spellings, fullest first. It cancels the earlier ones.

        The allow list speaks for a whole person only by the fullest name, since it doesn't know this document.
        """
        said = [key for key in spellings if key in self._latest and (key == spellings[0] or key not in self._allowed)]
        *earlier, last = sorted(set(said), key=self._rank.__getitem__) or [""]
        for key in earlier:
            del self._latest[key]
        return self._latest.get(last)

    def apply(self, reading: Reading, findings: Iterable[Finding]) -> list[Finding]:
        """Keeps what lies wholly inside a lifted value, and masks each added value wherever it stands."""
        places = [(start, end, key, self._latest[key]) for start, end, key in reading.page.occurrences(self._latest)]
        lifted = {offset: (end, fix) for start, end, _, fix in places if not fix.masked for offset in range(start, end)}
        added = [Finding(start, end, fix.label, key, fix.role) for start, end, key, fix in places if fix.masked]
        values = [found for found in added if found.label != PERSON]
        # An added person's mentions are among the findings, under one pseudonym; these only fill what they missed.
        people = [replace(found, role=found.role or "other") for found in added if found.label == PERSON]
        return [*values, *_lift(reading, findings, lifted), *people]

    def lifts_part(self, value: str) -> bool:
        """Whether a squeezed value stays in the text on purpose, inside a lifted one."""
        return any(value in key for key, fix in self._latest.items() if not fix.masked)


def _lift(
    reading: Reading, findings: Iterable[Finding], lifted: dict[int, tuple[int, Correction]]
) -> Iterator[Finding]:
    for found in findings:
        end, fix = lifted.get(found.start, (0, None))
        if fix is None or reading.text[end : found.end].strip("."):
            yield found
        elif fix.label != NOT_AN_ENTITY:
            yield replace(found, masked=False, doubtful=False)
