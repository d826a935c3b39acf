import pytest

from pauta.convert import detect_language
from tests.convert.samples import ENGLISH, ITALIAN, PORTUGUESE


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (" ".join(PORTUGUESE), "pt"),
        (" ".join(ITALIAN).upper(), "it"),
        (" ".join(ENGLISH), "en"),
        ("APELAÇÃO CÍVEL. DANO MORAL. RECURSO PROVIDO.", "pt"),
        ("Rigetta il ricorso.", "it"),
        (" ".join(ENGLISH * 8 + PORTUGUESE * 200), "pt"),
        ("La parte actora interpuso dos recursos de apelación contra los autos, y los demandados se opusieron.", "es"),
        ("Il est constant que la cour a rejeté la demande, ou qu'il a été statué à tort sur le pourvoi.", "fr"),
        ("Das Gericht hat die Klage abgewiesen, weil das alles nicht bewiesen ist und alle Zeugen fehlten.", "de"),
        ("被告人于二〇一七年在某市盗窃他人财物，数额较大，其行为已构成盗窃罪。", "zh"),
        ("12/03/2020 - 1.234,56", None),
        ("", None),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_the_language_is_detected_and_a_relative_is_not_mistaken_for_it(text, language):
    assert detect_language(text) == language
