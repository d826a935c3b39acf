"""The steps of anonymizing one document: find, settle overlaps, replace, check."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from pauta.languages import knowledge
from pauta.masking import checks
from pauta.masking.case_numbers import find_own_numbers
from pauta.masking.offsets import apply_spans
from pauta.masking.overlaps import settle
from pauta.masking.page import fold, squeeze
from pauta.masking.patterns import find_identifiers
from pauta.masking.people import People
from pauta.masking.places import find_addresses, find_births
from pauta.masking.policy import KINDS, Policy
from pauta.masking.pseudonyms import Pseudonyms
from pauta.masking.reading import Finding, Reading
from pauta.records import PERSON, Anonymized, Entity, MaskContext, Span, Text

DENIED = "REDACTED"


def anonymize(text: Text, entities: Sequence[Entity], policy: Policy, context: MaskContext) -> Anonymized:
    """Masks a document, given what a tagger found in it."""
    reading = Reading(text, entities)
    health_data = checks.has_health_data(reading)
    secret = context.secret or checks.is_secret(reading) or (health_data and policy.health_data == "secret")
    policy = policy.strictest() if secret else policy
    identifiers = _identifiers(reading, context)
    people = People(reading, identifiers, policy, context)
    findings = _decide(reading, identifiers, people, policy, context)
    pseudonyms = Pseudonyms(policy.strategy, context.pseudonyms, reading.lexicon.generations)
    spans = tuple(_span(reading, found, pseudonyms) for found in findings)
    masked_text = apply_spans(text.content, spans)
    reasons = {
        "doubtful_name": checks.has_doubtful_name(people),
        "poor_ocr": context.poor_ocr,
        "minor": checks.concerns_minor(reading, people, identifiers),
        "health_data": health_data and policy.health_data == "review",
        "residual": checks.has_residue(reading, findings, masked_text),
        "unsupported_language": text.language is not None and text.language not in knowledge("masking"),
    }
    review = tuple(reason for reason, applies in reasons.items() if applies)
    return Anonymized(masked_text, spans, secret, health_data, review, pseudonyms.given)


def _identifiers(reading: Reading, context: MaskContext) -> list[Finding]:
    """Each identifier where a rule finds it, and then wherever else the same value stands."""
    found = [
        *find_own_numbers(reading, context.case_number),
        *find_identifiers(reading),
        *find_births(reading),
        *find_addresses(reading),
    ]
    values = {value.key: value for value in reversed(found) if checks.recurs(value)}
    return [
        *found,
        *(replace(values[key], start=start, end=end) for start, end, key in reading.page.occurrences(values)),
    ]


def _decide(
    reading: Reading, identifiers: list[Finding], people: People, policy: Policy, context: MaskContext
) -> list[Finding]:
    """What is masked and what is kept, in order and without overlaps."""
    denied = dict.fromkeys(policy.deny, DENIED) | {fix.value: fix.label for fix in context.corrections if fix.masked}
    allowed = dict.fromkeys([*policy.allow, *(fix.value for fix in context.corrections if not fix.masked)], "")
    by_kind = [replace(found, masked=False) if found.label in policy.keep_kinds else found for found in identifiers]
    findings = _lift([*by_kind, *people.findings, *_things(reading, people, policy)], _literal(reading, allowed))
    return settle(reading, [*findings, *_literal(reading, denied)])


def _things(reading: Reading, people: People, policy: Policy) -> Iterator[Finding]:
    for thing in reading.things:
        is_public = thing.label == "ORGANIZATION" and people.mentions.is_public(thing)
        masked = thing.label in KINDS and thing.label not in policy.keep_kinds and not is_public
        yield replace(reading.finding(thing.start, thing.end, thing.label), masked=masked)


def _literal(reading: Reading, labels: dict[str, str]) -> list[Finding]:
    """Where the values of a list stand, however they are spelled."""
    by_key = {squeeze(fold(value)): label for value, label in labels.items()}
    places = reading.page.occurrences(filter(None, by_key))
    return [
        Finding(start, end, by_key[key], key, "other" if by_key[key] == PERSON else None) for start, end, key in places
    ]


def _lift(findings: list[Finding], allowed: Iterable[Finding]) -> list[Finding]:
    """Keeps what lies wholly inside an allowed phrase. A longer name that holds the phrase stays masked."""
    ends = {offset: place.end for place in allowed for offset in range(place.start - 1, place.end)}
    return [replace(found, masked=False) if found.end <= ends.get(found.start, -2) + 1 else found for found in findings]


def _span(reading: Reading, found: Finding, pseudonyms: Pseudonyms) -> Span:
    start, end = reading.page.original_range(found.start, found.end)
    return Span(start, end, found.label, found.role, pseudonyms.replacement(found) if found.masked else None)
