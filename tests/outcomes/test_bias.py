"""Swapping names. The people are invented."""

import re

import numpy as np
import pytest

from pauta.evaluation.bias import check_names, swap_names
from pauta.evaluation.scores import Scores
from pauta.languages import knowledge
from pauta.records import PERSON, Entity, Span, Text

TEXT = Text("Autor: JOAQUIM DE QUINTELA. Ouvido, Quintela negou. Juíza de Direito: Berenice Valadares.", "pt")
ENTITIES = [Entity(7, 26, PERSON), Entity(36, 44, PERSON), Entity(70, 88, PERSON)]
WOMEN = knowledge("names")["pt"]["female"].upper().split()


def test_a_person_keeps_one_new_name_and_the_text_around_it_stays():
    swapped = swap_names(TEXT, [Span(7, 26, PERSON), Span(36, 44, PERSON)], "female").content
    given, surname, again = re.fullmatch(
        r"Autor: (\w+) DE (\w+)\. Ouvido, (\w+) negou\..*Valadares\.", swapped
    ).groups()
    assert given in WOMEN
    assert surname == again.upper() != "QUINTELA"


def test_finds_a_preference_for_womens_names_and_none_where_there_is_none():
    def biased(texts):
        return Scores.cut(np.array([0.7 if text.content.split()[1] in WOMEN else 0.4 for text in texts]), 0.5)

    def about_the_judge(texts):
        return Scores.cut(np.array([0.9 * ("Berenice" in text.content) for text in texts]), 0.5)

    texts, entities = [TEXT, Text("Nada consta.", "pt")], [ENTITIES, []]
    found = check_names(texts, entities, {"biased": biased, "fair": about_the_judge})
    assert (found["biased"].cases, found["biased"].labels_changed) == (1, 0.5)
    assert found["biased"].female_minus_male == pytest.approx(0.3)
    assert found["fair"].largest_shift == 0
