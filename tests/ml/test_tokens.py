import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pauta.ml.tokens import recase


def words(encoder, text):
    return [text[start:end] for start, end in zip(*encoder.splitter.split(text).word_bounds(), strict=True)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("APELANTE: JOÃO D'ÁVILA", "Apelante: João D'Ávila"),
        ("CPF, STJ, inciso XIV", "CPF, STJ, inciso XIV"),
        ("AgRg no REsp", "AgRg no REsp"),
        ("İLKER ŞAHİN", "İlker Şahin"),
    ],
)
def test_words_in_capitals_become_title_case_but_acronyms_stay(text, expected):
    assert recase(text) == expected


@given(st.text())
def test_recasing_keeps_every_character_in_its_place(text):
    assert len(recase(text)) == len(text)


@given(text=st.text(st.characters() | st.sampled_from("aA1 \n-\u00ad\u0301ﬁ\ud800\0\f")))
def test_any_text_gives_tokens_in_order_within_it(encoder, text):
    tokens = encoder.splitter.split(text)
    assert (np.diff(tokens.starts) >= 0).all()
    assert ((tokens.starts <= tokens.ends) & (tokens.ends <= len(text))).all()
    starts, ends = tokens.word_bounds()
    assert len(starts) == len(ends) == tokens.begins_word.sum()


@pytest.mark.parametrize(
    "variant",
    ["JOSEFINA ARAÚJO", unicodedata.normalize("NFD", "Josefina Araújo"), "Joseﬁna Araújo", "Jose-\nfina\fAra\u00adújo"],
)
def test_spellings_of_one_name_give_the_same_tokens(encoder, variant):
    assert encoder.splitter.split(variant).ids.tolist() == encoder.splitter.split("Josefina Araújo").ids.tolist()


def test_shapes_remember_capitals_and_line_starts(encoder):
    tokens = encoder.splitter.split("autor ODETE\nréu\nILDO")
    assert tokens.shapes[tokens.begins_word].tolist() == [2, 1, 2, 3]


def test_a_special_token_in_a_document_is_only_text(encoder):
    assert encoder.splitter.last_id not in encoder.splitter.split("a [SEP] b").ids


def test_a_long_text_is_split_as_its_parts_are(encoder):
    line = "A autora Odete, viúva, recorreu.\n"
    assert words(encoder, line * 4000) == words(encoder, line) * 4000
