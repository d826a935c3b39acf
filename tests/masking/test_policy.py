"""Policies, strategies, pseudonyms and corrections. Every name here is invented."""

import pytest

from pauta.errors import InputError
from pauta.masking import Policy, load_policy
from pauta.records import Correction

HEADING = "Autora: Zuleica Tamboril, CPF 529.982.247-25\nRéu: Quirino Bulhões\nJuiz: Ivo Sucupira\nZuleica venceu."


@pytest.mark.parametrize(
    ("strategy", "expected"),
    [
        ("pseudonyms", "Autora: [PARTY_1], CPF [CPF_1]\nRéu: [PARTY_2]\nJuiz: Ivo Sucupira\n[PARTY_1] venceu."),
        ("omissis", "Autora: OMISSIS, CPF OMISSIS\nRéu: OMISSIS\nJuiz: Ivo Sucupira\nOMISSIS venceu."),
        ("tagging", "Autora: [PARTY], CPF [CPF]\nRéu: [PARTY]\nJuiz: Ivo Sucupira\n[PARTY] venceu."),
    ],
)
def test_strategy_sets_what_stands_in_a_mask(mask, strategy, expected):
    assert mask("pt", HEADING, Policy(strategy=strategy)).text == expected


def test_pseudonyms_hold_across_a_case(mask):
    given = mask("pt", HEADING).pseudonyms
    later = mask(
        "pt",
        "Apelante: BULHOES QUIRINO\nApelado: Ugo Xiquexique\nPagou zuleica tamboril, 52998224725.",
        pseudonyms=given,
    )
    assert later.text == "Apelante: [PARTY_2]\nApelado: [PARTY_3]\nPagou [PARTY_1], [CPF_1]."
    assert later.pseudonyms.items() > given.items()


def test_a_fuller_or_shorter_name_in_a_later_document_is_the_same_person(mask):
    given = mask("pt", HEADING).pseudonyms
    assert (
        mask("pt", "O Sr. Bulhões e a Sra. Zuleica Dias Tamboril.", pseudonyms=given).text
        == "O Sr. [PARTY_2] e a Sra. [PARTY_1]."
    )


def test_stored_pseudonyms_keep_their_form(mask):
    expected = {"PERSON:zuleica tamboril": "PARTY_1", "CPF:52998224725": "CPF_1", "PERSON:quirino bulhoes": "PARTY_2"}
    assert mask("pt", HEADING).pseudonyms == expected


def test_masking_again_gives_the_same_pseudonyms(mask):
    first = mask("pt", HEADING)
    assert mask("pt", HEADING, pseudonyms=first.pseudonyms) == first


def test_father_and_son_are_two_people(mask):
    assert mask("pt", "Réus: Quirino Bulhões e Quirino Bulhões Filho").text == "Réus: [PARTY_1] e [PARTY_2]"


def test_a_policy_chooses_roles_and_kinds(check_masks):
    policy = Policy(keep_roles={"party"}, keep_kinds={"CPF"})
    check_masks("pt", "Ré: Zuleica Tamboril, CPF 529.982.247-25\nJuiz: «Ivo Sucupira», em «{LOCATION|Lagarto}»", policy)


def test_the_deny_list_masks_any_phrase_in_any_spelling(mask):
    assert (
        mask("pt", "Na OPERAÇÃO\nCAJU-AZUL houve buscas.", Policy(deny=["Operacao Caju Azul"])).text
        == "Na [REDACTED_1] houve buscas."
    )


def test_the_allow_list_keeps_a_name_but_not_a_longer_one(mask):
    result = mask("pt", "Ensina {|Ivo Sucupira}. Ré: Nair Ivo Sucupira Bulhões", Policy(allow=["ivo sucupira"]))
    assert (result.text, result.review_reasons) == ("Ensina Ivo Sucupira. Ré: [PARTY_1]", ())


def test_an_added_mask_covers_all_the_persons_mentions(mask):
    result = mask("pt", HEADING + " Sucupira assinou.", corrections=(Correction("Ivo Sucupira", True, role="witness"),))
    assert result.text.endswith("Juiz: [WITNESS_1]\n[PARTY_1] venceu. [WITNESS_1] assinou.")


def test_a_lifted_mask_frees_all_the_persons_mentions(mask):
    result = mask(
        "pt", HEADING, corrections=(Correction("Zuleica Tamboril", False), Correction("529.982.247-25", False, "CPF"))
    )
    assert result.text == HEADING.replace("Quirino Bulhões", "[PARTY_1]")


def test_the_later_correction_wins(mask):
    lift, add = Correction("Zuleica Tamboril", False), Correction("Zuleica", True)
    assert "Zuleica" not in mask("pt", HEADING, corrections=(lift, add)).text
    assert mask("pt", HEADING, corrections=(add, lift)).text.count("Zuleica") == 2


def test_what_a_reviewer_calls_no_name_leaves_no_span(mask):
    assert mask("pt", "Usou {|Xarope Bom} à noite.", corrections=(Correction("Xarope Bom", False, "NONE"),)).spans == ()


def test_a_policy_file_is_read_in_any_letter_case(tmp_path):
    file = tmp_path / "policy.toml"
    file.write_text('strategy = "OMISSIS"\nkeep_roles = ["Judge"]\nkeep_kinds = ["case number"]', encoding="utf-8-sig")
    assert load_policy(file) == Policy(strategy="omissis", keep_roles={"judge"}, keep_kinds={"CASE_NUMBER"})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('keep_roles = ["juge"]', "keep_roles: .*'judge'"),
        ("kep = 1", "kep"),
        ("allow = [", "Can't read"),
        (None, "Can't read"),
    ],
)
def test_a_bad_policy_file_is_refused_with_its_cause(tmp_path, content, cause):
    file = tmp_path / "policy.toml"
    if content:
        file.write_text(content)
    with pytest.raises(InputError, match=cause):
        load_policy(file)
