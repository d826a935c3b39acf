"""Sentence splitting, and removing the sentences that state a result. Every sample is invented."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pauta.records import Text
from pauta.rulings import read_ruling, remove_outcome_sentences
from pauta.rulings.sentences import split_sentences

GIVEAWAYS = {
    "pt": [
        "RECURSO CONHECIDO E NÃO PROVIDO.",
        "Sentença reformada.",
        "MANUTENÇÃO DA PRISÃO.",
        "A decisão não merece reparos.",
        "NÃO ACOLHIMENTO.",
        "Ordem denegada.",
    ],
    "it": ["L'appello è infondato.", "La Corte rigetta il ricorso."],
    "en": ["Accordingly, we reverse and remand.", "I respectfully dissent."],
}
INNOCENT = {
    "pt": [
        "GARANTIA DA ORDEM PÚBLICA.",
        "Pedido de reforma da sentença.",
        "Concurso para provimento do cargo de professor.",
        "Decisão desprovida de fundamentação.",
        "Ante o exposto, julgo procedente o pedido.",
        "O benefício foi concedido em 2014.",
    ],
    "it": ["L'Ufficio chiede la riforma della sentenza.", "La Commissione di primo grado ha respinto il ricorso."],
    "en": ["Defendant argues that we reverse too rarely.", "The witness affirmed her statement."],
}


def sentences(content, language):
    return [content[start:end].strip() for start, end in split_sentences(Text(content, language))]


@pytest.mark.parametrize("language", GIVEAWAYS)
def test_removes_the_sentences_that_state_the_result_and_no_others(language):
    innocent = " ".join(INNOCENT[language])
    content = " ".join([*GIVEAWAYS[language], innocent])
    assert remove_outcome_sentences(Text(content, language)) == (innocent, len(GIVEAWAYS[language]))


@settings(max_examples=60)
@given(st.lists(st.sampled_from(GIVEAWAYS["pt"] + INNOCENT["pt"])))
def test_no_outcome_can_be_read_from_what_is_left(parts):
    left, _ = remove_outcome_sentences(Text(" ".join(parts), "pt"))
    assert read_ruling(Text(left, "pt")).outcome == "unknown"
    assert remove_outcome_sentences(Text(left, "pt")) == (left, 0)


def test_a_text_in_lower_case_loses_only_the_sentence():
    content = "o autor pagou. recurso provido. o réu não."
    assert remove_outcome_sentences(Text(content, "pt")) == ("o autor pagou. o réu não.", 1)


def test_a_text_with_no_punctuation_is_not_lost_whole():
    content = "o autor pagou a conta " * 500 + "recurso provido " + "o réu nada disse " * 500
    left, removed = remove_outcome_sentences(Text(content, "pt"))
    assert removed == 1
    assert len(left) >= len(content) - 1000


def test_abbreviations_initials_and_numbers_end_no_sentence():
    first = "Nos termos do art. 5º, o Des. J. Fulano fixou R$ 1.000,00 (fls. 12)."
    assert sentences(f"{first} É o voto.", "pt") == [first, "É o voto."]


def test_a_stop_with_no_space_after_it_ends_a_sentence():
    assert sentences("See Doe v. Roe.{2} We agree.So ordered.", "en") == [
        "See Doe v. Roe.",
        "{2} We agree.",
        "So ordered.",
    ]


@settings(max_examples=200)
@given(st.text("aA .!\n\f)é1") | st.text(), st.integers(1, 200))
def test_sentences_cover_the_text_exactly(piece, times):
    content = piece * times
    spans = list(split_sentences(Text(content, None)))
    assert "".join(content[start:end] for start, end in spans) == content
    assert all(start < end for start, end in spans)
