import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pauta.convert import clean
from pauta.identifiers import find_case_numbers, has_wrong_check_digits, normalize_case_number
from tests.convert.samples import ESAJ, NUMBER


def cnj(sequence, year=2021, branch=8, court=99, origin=7):
    check = 98 - int(f"{sequence:07}{year}{branch}{court:02}{origin:04}00") % 97
    return f"{sequence:07}-{check:02}.{year}.{branch}.{court:02}.{origin:04}"


CITED = cnj(1004410)


@pytest.mark.parametrize(
    ("text", "own"),
    [
        (f"Processo nº {NUMBER}\nSENTENÇA\nComo no processo {CITED}, julgo procedente.", NUMBER),
        (f"Processo de origem: {CITED}\nAgravo de Instrumento nº {NUMBER}", NUMBER),
        (f"Autos principais:\n{CITED}\nAutos nº {NUMBER}", NUMBER),
        (f"PROCESSO: {NUMBER} PROCESSO REFERÊNCIA: {CITED}", NUMBER),
        (f"PODER JUDICIÁRIO Processo nº {NUMBER} " + "A autora pede a revisão do benefício. " * 9, NUMBER),
        ("PROCESSO 00123456020214059999\nSENTENÇA", NUMBER),
        ("A ementa é longa.\n" * 200 + f"Vistos, relatados e discutidos estes autos de Apelação nº {NUMBER}", NUMBER),
        ("\n".join(["SENTENÇA", f"Adoto as razões do julgado no processo {CITED}, que transcrevo.", *ESAJ]), NUMBER),
        (f"SENTENÇA\nAssim já se decidiu (Apelação\n{CITED}, Rel. Des. Ana Prado).", None),
        (f"SENTENÇA\n(TJVA; Apelação Cível {CITED}; Relator: Ana Prado)", None),
        (f"SENTENÇA\nA autora já havia proposto a ação {CITED} contra o mesmo réu.", None),
        ("Processo nº 0012345-61.2021.4.05.9999\nSENTENÇA", None),
        ("RECURSO ESPECIAL Nº 1.234.567 - VA (2023/0012345-0)\nACÓRDÃO", "2023/0012345-0"),
        (
            "ORDINANZA\nsul ricorso iscritto al n. 01234‒2021 R.G. proposto da\navverso la sentenza R.G. 99/2019",
            "1234/2021",
        ),
        ("SENTENZA\nnella causa civile iscritta al n. 77 dell'anno 2020 del ruolo generale", "77/2020"),
        ("N. R.G. 4321/19\nECLI:IT:TRVA:2020:15CIV\nSENTENZA", "4321/2019"),
        ("ECLI:IT:CASS:2025:123CIV\nSENTENZA", "ECLI:IT:CASS:2025:123CIV"),
        ("SENTENZA\nCome ha già affermato la Corte (ECLI:EU:C:2014:317), il motivo è infondato.", None),
        ("USDC No. 3:20-CV-257\nNo. 21-50000\nOPINION", "21-50000"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_documents_own_number_is_told_from_those_it_cites(text, own):
    assert clean(text, "pt").case_number == own


@pytest.mark.parametrize(
    ("written", "stored"),
    [
        (" 12345-60.2021.4.05.9999 ", NUMBER),
        ("n. 01234/20 r.g.", "1234/2020"),
        ("RG 1.234/1998", "1234/1998"),
        ("01234/2020", "1234/2020"),
        ("ecli:it:cass:2025:123civ", "ECLI:IT:CASS:2025:123CIV"),
        ("1:24–cv-00731", "1:24-CV-00731"),
        ("12-2020", "12-2020"),
    ],
)
def test_a_number_has_one_stored_spelling(written, stored):
    assert normalize_case_number(written) == normalize_case_number(stored) == stored


@settings(max_examples=100)
@given(st.builds(cnj, st.integers(1, 9_999_999), st.integers(1950, 2060), st.integers(1, 9)), st.integers(0, 6))
def test_any_cnj_number_is_found_however_written_and_a_typo_is_caught(number, place):
    digits = "".join(filter(str.isdigit, number))
    for written in (number, digits, digits.lstrip("0"), number.replace("-", "-\n")):
        (found,) = find_case_numbers(f"autos {written}.")
        assert (found.value, found.valid, found.start, found.end) == (number, True, 6, 6 + len(written))
    assert has_wrong_check_digits(f"{number[:place]}{(int(number[place]) + 1) % 10}{number[place + 1 :]}")


def test_an_identity_card_or_a_date_is_no_case_number():
    assert find_case_numbers("RG 23.456.789-1, RG nº 1234567-89 SSP, R.G. 12/03/2020, CPF 123.456.789-09") == []
