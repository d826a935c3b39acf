"""Which mentions are the same person, and that person's role. Whoever is not firmly an official is masked."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from pauta.masking.policy import OFFICIALS
from pauta.masking.reading import Reading
from pauta.masking.runs import Run
from pauta.records import Role

_IN_THE_CASE: tuple[Role, ...] = ("party", "witness", "expert")
_TAGGER_IS_SURE = 0.9
_OFFICE_NEARBY = 200
_MOST_NAMESAKES = 50


@dataclass(eq=False, slots=True)
class Person:
    """`names` are the words of the fullest mention. `role` is None until there is evidence."""

    names: tuple[str, ...]
    initials: tuple[str, ...]
    role: Role | None
    mentions: list[Run] = field(default_factory=list)

    @property
    def key(self) -> str:
        return " ".join(self.names if len(self.names) > 1 else (*self.initials, *self.names))

    @property
    def is_official(self) -> bool:
        return self.role in OFFICIALS


def identify(reading: Reading, mentions: Sequence[Run]) -> list[Person]:
    """Fuller names first, so that a short mention finds everyone whom it could mean."""
    people: list[Person] = []
    by_name: dict[str, list[Person]] = defaultdict(list)
    for spelling in _spellings(reading, mentions):
        form = Person(spelling[0].names, spelling[0].initials, _role(reading, spelling), spelling)
        namesakes = min((by_name[name] for name in form.names or [form.key]), key=len)[:_MOST_NAMESAKES]
        person = _choose(reading, form, [person for person in namesakes if _could_be(reading, form, person)])
        if person:
            person.mentions += spelling
            continue
        people.append(form)
        for name in {*form.names, form.key}:
            by_name[name].append(form)
    parties_are_known = any(person.role == "party" for person in people)
    for person in (person for person in people if person.role is None):
        guess = _guess(person.mentions)
        person.role = "other" if guess == "party" and parties_are_known else guess
    return people


def _spellings(reading: Reading, mentions: Sequence[Run]) -> list[list[Run]]:
    """Mentions with the same words, in any order. A lone surname may be a judge's here and a party's there."""
    groups: dict[object, list[Run]] = defaultdict(list)
    for run in mentions:
        is_short = len(run.names) < 2
        groups[frozenset(run.names), run.initials, is_short and run.role in OFFICIALS].append(run)
    return sorted(groups.values(), key=lambda runs: (-len(runs[0].names), -len(runs[0].initials), _is_office(runs)))


def _is_office(runs: list[Run]) -> bool:
    return runs[0].role not in OFFICIALS


def _role(reading: Reading, runs: list[Run]) -> Role | None:
    cued = Counter(run.role for run in runs if run.role)
    for role in _IN_THE_CASE:
        if role in cued:
            return role
    offices = [role for role, _ in cued.most_common() if role != "other"]
    if offices and not any(run.role == "other" and run.introduced for run in runs):
        return offices[0]
    return "other" if cued else _office_by_tagger(reading, runs)


def _office_by_tagger(reading: Reading, runs: list[Run]) -> Role | None:
    """The tagger's word counts when it is sure at every mention and the same office is named close by."""
    tags = [tag for run in runs if (tag := run.tag)]
    role = tags[0].role if tags else None
    if role not in OFFICIALS or any(tag.role != role or tag.role_score < _TAGGER_IS_SURE for tag in tags):
        return None
    nearby = (cue for run in runs for cue in reading.cues_within(run.start - _OFFICE_NEARBY, run.end + _OFFICE_NEARBY))
    return role if any(role in (cue.meaning.before, cue.meaning.after) for cue in nearby) else None


def _guess(runs: list[Run]) -> Role:
    guesses = Counter(tag.role for run in runs if (tag := run.tag) and tag.role_score >= _TAGGER_IS_SURE)
    return next((role for role, _ in guesses.most_common(1) if role in _IN_THE_CASE and role), "other")


def _could_be(reading: Reading, form: Person, person: Person) -> bool:
    if not set(form.names) <= set(person.names):
        return False
    if len(form.names) > 1 and not reading.lexicon.same_generation(form.names, person.names):
        return False
    spare = {name[0] for name in person.names if name not in form.names} | set(person.initials)
    return set(form.initials) <= spare or (len(form.names) > 1 and not spare)


def _choose(reading: Reading, form: Person, candidates: list[Person]) -> Person | None:
    officials = [person for person in candidates if person.is_official]
    private = [person for person in candidates if not person.is_official]
    if form.is_official:
        return officials[0] if officials else _private_namesake(form, private)
    if private:
        person = max(private, key=lambda person: (person.role == form.role, person.role == "party"))
        person.role = form.role if form.role and person.role in (None, "other") else person.role
        return person
    if not officials or (len(form.names) == 1 and _is_someone_else(reading, form, officials[0])):
        return None
    if form.role in _IN_THE_CASE:  # The lawyer is the litigant, or can't be told from one.
        officials[0].role = form.role
    return officials[0]


def _private_namesake(form: Person, private: list[Person]) -> Person | None:
    """`Judge Doe` beside a `Jane Doe` of no known role makes her the judge only with more evidence than the surname."""
    if cued := [person for person in private if person.role]:
        return cued[0]
    for person in private:
        if len(form.names) > 1 or any(run.tag and run.tag.role == form.role for run in person.mentions):
            person.role = form.role
            return person
    return None


def _is_someone_else(reading: Reading, form: Person, official: Person) -> bool:
    """One word that only an official's name holds: courts call officials by their surnames, and judges by office."""
    name = form.names[0]
    if name in reading.lexicon.given_names or (form.role and name in reading.lexicon.surnames) or form.role == "other":
        return True
    if form.role is None and _guess(form.mentions) != "other":
        return True
    return form.role is None and official.role == "judge" and any(run.titled for run in form.mentions)
