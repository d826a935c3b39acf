"""Secrecy, health data and the reasons for review. Every name here is invented."""

import pytest

from pauta.masking import Policy
from pauta.masking.checks import residue
from pauta.records import Span


@pytest.mark.parametrize(
    ("language", "text", "secret"),
    [
        ("pt", "SEGREDO DE JUSTIÇA\nAção de alimentos", True),
        ("pt", "O feito tramita em segredo de\njustica.", True),
        ("pt", "Segredo de justiça? SIM", True),
        ("pt", "Segredo de justiça? NÃO", False),
        ("pt", "Indefiro o pedido de segredo de justiça.", False),
        ("pt", "(Processo em segredo de justiça, Rel. Min. Ivo Tamboril)", False),
        ("it", "In caso di diffusione omettere le generalità e gli altri dati identificativi.", True),
        ("en", "FILED UNDER SEAL", True),
        ("en", "The deed was made under seal.", False),
    ],
)
def test_secrecy_is_read_from_the_text(mask, language, text, secret):
    assert mask(language, text).secret is secret


def test_a_secret_case_gets_the_strictest_policy_whatever_the_courts_own(check_masks):
    text = (
        "Juiz: «Ivo Sucupira», da {ORGANIZATION|Vara de Família}, em {DATE|3/4/2020}. "
        "Ré: «Nair Tamboril», da «{ORGANIZATION|Padaria Sol}», em «{LOCATION|Lagarto}», CPF «529.982.247-25»."
    )
    lax = Policy(keep_roles={"party", "judge"}, keep_kinds={"CPF", "DATE", "LOCATION"}, allow=["Ivo Sucupira"])
    check_masks("pt", text, lax, secret=True)


@pytest.mark.parametrize(
    ("language", "text", "is_minor"),
    [
        ("pt", "A guarda do menor Davi Tamboril fica com a avó.", True),
        ("pt", "A vítima tinha 12 (doze) anos de idade.", True),
        ("pt", "Saiu com seu filho de 6 anos.", True),
        ("pt", "O filho, nascido em 03/05/2015, foi ouvido em 2023.", True),
        ("pt", "O autor, nascido em 03/05/1960, foi ouvido em 2023.", False),
        ("pt", "É crime de menor potencial ofensivo, com pena de 12 anos.", False),
        ("it", "La minore Selvaggia Brusaferri vive con il padre.", True),
        ("en", "Their daughter, aged 9, stayed.", True),
    ],
)
def test_a_minors_details_send_the_document_to_review(mask, language, text, is_minor):
    assert mask(language, text).review_reasons == (("minor",) if is_minor else ())


@pytest.mark.parametrize(
    ("action", "secret", "reasons"), [("record", False, ()), ("review", False, ("health_data",)), ("secret", True, ())]
)
def test_health_data_is_recorded_and_the_policy_acts_on_it(mask, action, secret, reasons):
    result = mask("pt", "O laudo aponta CID-10 F20.0.", Policy(health_data=action))
    assert (result.health_data, result.secret, result.review_reasons) == (True, secret, reasons)
    assert not mask("pt", "A cidade fica a 20 km.", Policy(health_data=action)).health_data


def test_poor_ocr_and_an_unknown_language_need_review(mask):
    assert mask("pt", "Julgo procedente.", poor_ocr=True).review_reasons == ("poor_ocr",)
    assert mask("de", "Die Klage wird abgewiesen.").review_reasons == ("unsupported_language",)


def test_a_suspected_name_left_in_the_text_is_shown_to_the_reviewer(mask):
    result = mask("pt", "O réu {0.3|XIQUEXIQUE} pagou.")
    assert result.review_reasons == ("doubtful_name",)
    assert [(span.start, span.end, span.masked) for span in result.spans if span.doubtful] == [(6, 16, False)]


def test_the_second_reading_finds_a_masked_value_left_in_the_output():
    content = "Nair Tamboril pagou. NAIR\nTAMBORIL saiu."
    first, second = Span(0, 13, "PERSON", "party", "[PARTY_1]"), Span(21, 34, "PERSON", "party", "[PARTY_1]")
    assert residue(content, [first], ["nairtamboril"]) == {"nairtamboril"}
    assert residue(content, [first, second], ["nairtamboril"]) == set()


def test_a_masked_name_that_the_rules_leave_withholds_the_document(mask):
    result = mask("pt", "Ré: Rosa Coelho. Assinou: coelho; depois, rosa (coelho).")
    assert result.review_reasons == ("residual",)
    assert result.spans[0].doubtful
