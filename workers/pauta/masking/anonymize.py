"""The steps of anonymizing one document: find, settle overlaps, replace, check."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pauta.languages import knowledge
from pauta.masking import checks
from pauta.masking.case_numbers import find_own_numbers
from pauta.masking.offsets import apply_spans
from pauta.masking.overlaps import settle
from pauta.masking.overrides import Overrides
from pauta.masking.patterns import find_identifiers
from pauta.masking.people import People
from pauta.masking.places import find_addresses, find_births
from pauta.masking.policy import KINDS, Policy
from pauta.masking.pseudonyms import Pseudonyms
from pauta.masking.reading import Finding, Reading
from pauta.records import Anonymized, Entity, MaskContext, Span, Text

_YEAR = re.compile(r"(?:19|20)\d\d")
_REPEATED = range(6, 100)


def anonymize(text: Text, entities: Sequence[Entity], policy: Policy, context: MaskContext) -> Anonymized:
    """Masks a document, given what a tagger found in it."""
    reading = Reading(text, entities)
    health_data = checks.has_health_data(reading)
    secret = context.secret or checks.is_secret(reading) or (health_data and policy.health_data == "secret")
    policy = policy.strictest() if secret else policy
    overrides = Overrides(policy, context.corrections)
    identifiers = _identifiers(reading, policy, context)
    people = People(reading, identifiers, policy, context, overrides)
    found = [
        *identifiers,
        *people.findings,
        *checks.doubtful_names(reading, people),
        *_things(reading, policy),
        *people.laws,
    ]
    findings = settle(reading, overrides.apply(reading, found))
    pseudonyms = Pseudonyms(policy.strategy, context.pseudonyms, reading.lexicon)
    spans = [_span(reading, each, pseudonyms) for each in findings]
    owners = {value: key for value, key in _masked_values(findings, people) if not overrides.lifts_part(value)}
    left_over = {owners[value] for value in checks.residue(text.content, spans, owners)}
    reasons = {
        "doubtful_name": any(each.doubtful and not each.masked for each in findings),
        "poor_ocr": context.poor_ocr,
        "minor": checks.concerns_minor(reading, people, identifiers),
        "health_data": health_data and policy.health_data == "review",
        "residual": bool(left_over),
        "unsupported_language": text.language is not None and text.language not in knowledge("masking"),
    }
    return Anonymized(
        text=apply_spans(text.content, spans),
        spans=tuple(
            replace(span, doubtful=True) if each.key in left_over else span
            for each, span in zip(findings, spans, strict=True)
        ),
        secret=secret,
        health_data=health_data,
        review_reasons=tuple(reason for reason, applies in reasons.items() if applies),
        pseudonyms=pseudonyms.given,
    )


def _identifiers(reading: Reading, policy: Policy, context: MaskContext) -> list[Finding]:
    """Each identifier where a rule finds it, and then wherever else the same value stands."""
    found = [
        *find_own_numbers(reading, context.case_number),
        *find_identifiers(reading),
        *find_births(reading),
        *find_addresses(reading),
    ]
    found.sort(key=lambda each: each.start - each.end)  # Of two that overlap, the longer names the kind.
    values = {value.key: value for value in reversed(found) if _is_particular(value)}
    found += [replace(values[key], start=start, end=end) for start, end, key in reading.page.occurrences(values)]
    return [replace(each, masked=False) if each.label in policy.keep_kinds else each for each in found]


def _is_particular(found: Finding) -> bool:
    """Whether a value is the same thing wherever it stands, as a town, a year or most short numbers are not."""
    if found.label == "CASE_NUMBER":
        return len(found.key) >= 4 and not _YEAR.fullmatch(found.key)
    is_town = found.label in ("BIRTH_PLACE", "ADDRESS") and found.key.isalpha()
    return len(found.key) in _REPEATED and not is_town


def _things(reading: Reading, policy: Policy) -> Iterator[Finding]:
    for thing in reading.things:
        masked = thing.label in KINDS and thing.label not in policy.keep_kinds
        is_public = masked and thing.label == "ORGANIZATION" and reading.is_public(thing)
        yield reading.finding(thing.start, thing.end, thing.label, masked=masked and not is_public)


def _masked_values(findings: Sequence[Finding], people: People) -> Iterator[tuple[str, str]]:
    """Each squeezed value that must not be left anywhere, with the key of its owner."""
    for person in people.masked:
        yield from ((spelling, person.key) for spelling in people.spellings(person))
    for found in findings:
        if found.masked and found.label not in ("PERSON", "ORGANIZATION", "LOCATION", "DATE") and _is_particular(found):
            yield found.key, found.key


def _span(reading: Reading, found: Finding, pseudonyms: Pseudonyms) -> Span:
    start, end = reading.page.original_range(found.start, found.end)
    replacement = pseudonyms.replacement(found) if found.masked else None
    return Span(start, end, found.label, found.role, replacement, found.doubtful)
