"""Identifiers: those that a layout or a checksum gives away, and those that follow a label."""

import re
from collections.abc import Callable, Iterator
from functools import cache

import phonenumbers
from stdnum import iban, luhn
from stdnum.br import cnpj, cpf
from stdnum.it import codicefiscale, iva

from pauta.masking.lexicon import Lexicon
from pauta.masking.reading import Cue, Finding, Reading

_DIGIT = "[0-9LMNPQRSTUV]"  # Omocodia puts these letters in place of a codice fiscale's digits.
_FISCAL_CODE = rf"(?i:[A-Z]{{3}}\s?[A-Z]{{3}}\s?\d{_DIGIT}\s?[A-Z]\s?{_DIGIT}{{2}}\s?[A-Z]\s?{_DIGIT}{{3}}\s?[A-Z])"
_LAYOUTS: list[tuple[str, str, Callable[[str], bool] | None]] = [
    ("CNPJ", r"[0-9A-Z]{2}\.[0-9A-Z]{3}\.[0-9A-Z]{3}\s?/\s?[0-9A-Z]{4}\s?-\s?\d\d", None),
    ("CPF", r"[\d*xX]{3}\.\s?\d{3}\.\s?[\d*xX]{3}\s?[-/]\s?[\d*xX]{2}", None),
    ("CNPJ", r"[0-9A-Z]{8}/?[0-9A-Z]{4}-?\d\d", cnpj.is_valid),
    ("CPF", r"\d{3}[. ]?\d{3}[. ]?\d{3}[-. ]?\d\d", cpf.is_valid),
    ("VAT_NUMBER", r"(?:IT ?)?\d{11}", iva.is_valid),
    ("FISCAL_CODE", _FISCAL_CODE, None),
    ("FISCAL_CODE", r"[A-Z]{6}[0-9A-Z]{10}", codicefiscale.is_valid),
    ("ACCOUNT", r"[3-6]\d{3}(?:[ -]\d{4}){3}", lambda value: luhn.is_valid(re.sub(r"\D", "", value))),
    ("ACCESS_CODE", r"(?i:[0-9A-F]{8}(?:-[0-9A-F]{4}){3}-[0-9A-F]{12}|(?=\d*[A-F])[0-9A-F]{24,64})|\d{26,40}", None),
]
# Layouts are tried only around digits, which is a small part of any decision.
_DIGITS = re.compile(r"\d(?:\D{0,7}\d){2,}|\d(?<=[A-Z]\d)|\d(?=[A-Z]{2})")
_MARGIN, _REACH = 20, 120

_IBAN = re.compile(r"[A-Z]{2}\s?\d\d(?:\s?[A-Z0-9]){11,30}|[a-z]{2}\d\d[a-z0-9]{11,30}")
_PHONE = re.compile(
    r"\+\d[\d ().-]{7,18}\d|\(0?\d{2,4}\)\s?\d[\d .-]{5,10}\d|\d{3}[-.]\d{3}[-.]\d{4}|(?:\d\d )?9 ?\d{4}-\d{4}"
    r"|\d\d \d{4}-\d{4}|[03]\d{1,4}[ /]\d{6,8}|3\d\d \d{3} \d{4}|0\d{2,3} \d{3,4} \d{4}"
)
_LOCAL_MOBILE = re.compile(r"9 ?\d{4}-\d{4}|\(\d\d\)\s?\d{4,5}-\d{4}|\(\d{3}\)\s?\d{3}-\d{4}")
_MAILBOX = re.compile(r"[\w.+'-]{1,64} ?\Z")
_DOMAIN = re.compile(r"@\n?[\w-]{1,63}(?:\.(?:\n(?=[a-z]{2,3}\b))?[\w-]{1,63}){1,8}|@(?<!\w@)[A-Za-z][\w.]{2,30}\w")
_URL = re.compile(r"(?:https?:/|www\.)(?:[^\s<>\"]|(?<=[/=?&_-])\n(?=\S{0,99}[/=?&_\d])){1,2000}(?<![.,;:)\]])")

_NUMBER = r"(?:[A-Z]{1,4}[-./]?)?[\d*][\dA-Z*]{0,30}(?:(?:[-./]|[-.]\s(?=\d\d)|\s-\s?(?=\d\d?\b))[\dA-Z*]{1,30}){0,8}"
_VALUES = {
    "ACCESS_CODE": r"(?=[\w.-]{0,40}\d|(?:[A-Z]{0,4}[a-z]{1,3}(?=[A-Z])){2})[A-Za-z0-9][\w.-]{4,80}(?<![.-])",
    "FISCAL_CODE": r"(?=[A-Za-z]{0,15}\d)[A-Za-z0-9]{9,17}",
    "IBAN": r"[A-Z]{2}\s?\d\d(?:\s?[A-Z]?\d[A-Z0-9]{0,26}|\s[A-Z]{1,4}(?=\s?\d)){1,9}",
    "OAB": r"(?:[A-Z]{2}[\s/:.-]{0,3}(?i:(?:sob\s)?(?:o\s)?n[o.]{0,3}\s?)?)?"
    r"\d[\d.]{1,8}(?<!\.)(?:[/-]?[A-Z]{1,2}\b){0,2}",
    "PHONE": r"\+?\(?\d[\d ()./-]{4,20}\d",
    "PLATE": r"(?i:[A-Z]{2,3}[ -]{0,3}\d[A-Z\d]\d{1,4}(?:-?[A-Z]{2})?)(?: [A-Z]{2,3}\b)?|\d[A-Z]{3}\d{3}",
}
_FEWEST_DIGITS = {"ACCESS_CODE": 0, "FISCAL_CODE": 1, "LAND_REGISTRY": 1, "OAB": 2, "PLATE": 2, "PHONE": 7, "NB": 7}
_LONG_NUMBER = re.compile(r"[^\d.;$]{1,40}?\b(\d[\d./-]{7,20}\d)")
_FOUND_AT_A_DISTANCE = {"CPF", "CNPJ", "RG", "CNH", "VAT_NUMBER"}
_NEXT_VALUE = re.compile(r"\s?[,;/]\s?|\s(?:(?:e|ed|and|ou)\s)?")
_DATE_OR_AMOUNT = re.compile(
    r"\d\d?[./-]\d\d?[./-](?:\d\d){1,2}\b(?![./-]\d)|[\d.]+,\d\d\b|(?:19|20)\d\d\b(?![./-]?\w)"
)


def find_identifiers(reading: Reading) -> Iterator[Finding]:
    """Labelled ones before the others, since a label names the kind more surely than a layout."""
    yield from _links(reading)
    for cue in reading.tagged("labels"):
        yield from _labelled(reading, cue)
    for cue in reading.tagged("layout"):
        yield from _identify(reading, cue.start, _layouts(reading.lexicon)[1])
    for start, end in _around_digits(reading.text):
        yield from _unlabelled(reading, start, end)


def values_after(reading: Reading, position: int, label: str, value: str = _NUMBER) -> Iterator[Finding]:
    """The value that follows a label, past words like "no.", and any more of the same shape in a list."""
    match = _after_label(reading.lexicon, value).match(reading.text, position)
    shape = len(match[1]) if match else 0
    while (
        match
        and abs(len(match[1]) - shape) <= max(3, shape // 3)
        and not _DATE_OR_AMOUNT.match(reading.text, match.start(1))
    ):
        yield reading.finding(*match.span(1), label)
        gap = _NEXT_VALUE.match(reading.text, match.end())
        match = re.compile(rf"({value})(?!\w)").match(reading.text, gap.end()) if gap else None


@cache
def _after_label(lexicon: Lexicon, value: str) -> re.Pattern[str]:
    words = "|".join(sorted(lexicon.number_words))
    return re.compile(rf"(?:[\s.:#(\"'/,-]|(?i:{words})(?![A-Za-z])){{0,14}}?({value})(?!\w)")


def _labelled(reading: Reading, cue: Cue) -> Iterator[Finding]:
    label = cue.meaning.label or ""
    spaced = rf"{_NUMBER}(?: \d{{2,6}}(?:-[\dX]{{1,2}})?(?![\d.,/]\d)\b){{0,5}}"
    values = list(values_after(reading, cue.end, label, _VALUES.get(label, spaced)))
    if not values and label in _FOUND_AT_A_DISTANCE and (far := _LONG_NUMBER.match(reading.text, cue.end)):
        values = list(values_after(reading, far.start(1), label))
    return (value for value in values if sum(map(str.isdigit, value.key)) >= _FEWEST_DIGITS.get(label, 4))


def _links(reading: Reading) -> Iterator[Finding]:
    for domain in _DOMAIN.finditer(reading.text):
        mailbox = _MAILBOX.search(reading.text, max(domain.start() - 65, 0), domain.start())
        is_address = mailbox and "." in domain[0]
        yield reading.finding(mailbox.start() if mailbox and is_address else domain.start(), domain.end(), "EMAIL")
    yield from (reading.finding(*match.span(), "URL") for match in _URL.finditer(reading.lower))


def _around_digits(text: str) -> Iterator[tuple[int, int]]:
    """Where an identifier may begin."""
    position = 0
    for match in _DIGITS.finditer(text):
        yield max(match.start() - _MARGIN, position), match.end()
        position = match.end()


def _unlabelled(reading: Reading, start: int, end: int) -> Iterator[Finding]:
    anywhere, layouts = _layouts(reading.lexicon)
    while (candidate := anywhere.search(reading.text, start, end + _MARGIN)) and candidate.start() < end:
        found = next(_identify(reading, candidate.start(), layouts), None)
        start = found.end if found else candidate.start() + 1
        if found:
            yield found


_Layouts = list[tuple[str, re.Pattern[str], Callable[[str], bool] | None]]


@cache
def _layouts(lexicon: Lexicon) -> tuple[re.Pattern[str], _Layouts]:
    """One pattern that finds where any layout begins, and each layout by itself."""
    rows = [*_LAYOUTS, *((label, pattern, None) for label, pattern in lexicon.patterns)]
    rows.append(("PHONE", _PHONE.pattern, lambda value: _is_phone(value, lexicon)))
    either = "|".join([*(pattern for _, pattern, _ in rows), _IBAN.pattern])
    layouts = [(label, re.compile(rf"(?:{pattern})(?!\w|[./-]\d)"), check) for label, pattern, check in rows]
    return re.compile(rf"(?<![\dA-Za-z])(?<!\d[./-])(?:{either})"), layouts


def _identify(reading: Reading, start: int, layouts: _Layouts) -> Iterator[Finding]:
    if account := _IBAN.match(reading.text, start):  # What follows an IBAN can look like more of it.
        ends = (end for end in range(account.end(), start + 14, -1) if not reading.text[end : end + 1].isalnum())
        yield from (reading.finding(start, end, "IBAN") for end in ends if _is_iban(reading.text[start:end]))
    for label, pattern, check in layouts:
        match = pattern.match(reading.text, start, start + _REACH)
        if match and (check is None or check(match[0])):
            yield reading.finding(*match.span(), label)


def _is_iban(value: str) -> bool:
    return value[-1].isalnum() and bool(iban.is_valid(value.replace("\n", ""), check_country=False))


def _is_phone(value: str, lexicon: Lexicon) -> bool:
    if _LOCAL_MOBILE.fullmatch(value):
        return True
    try:
        numbers = [phonenumbers.parse(value, region) for region in lexicon.phone_regions]
    except phonenumbers.NumberParseException:
        return False
    return any(map(phonenumbers.is_possible_number if value[0] == "+" else phonenumbers.is_valid_number, numbers))
