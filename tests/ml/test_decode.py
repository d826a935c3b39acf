import itertools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pauta.ml.decode import decode, viterbi

LABELS = ["PERSON", "LOCATION"]
OUT, BEGIN, INSIDE, PLACE = np.eye(5)[:4]


def found(encoder, text, rows):
    tags = np.log(np.array(rows, dtype=np.float32) + 1e-6)
    entities = decode(text, encoder.splitter.split(text), LABELS, tags, None)
    return [(text[each.start : each.end], each.label, round(each.score, 2)) for each in entities]


@given(st.integers(0, 10_000), st.integers(1, 4))
def test_viterbi_finds_the_best_well_formed_tags(seed, length):
    tags = np.random.default_rng(seed).normal(size=(length, 5)).astype(np.float32)
    valid = [
        path
        for path in itertools.product(range(5), repeat=length)
        if all(tag not in (2, 4) or before in (tag - 1, tag) for before, tag in zip((0, *path), path, strict=False))
    ]
    assert tuple(viterbi(tags)) == max(valid, key=lambda path: tags[range(length), path].sum())


def test_adjacent_people_stay_apart(encoder):
    entities = found(encoder, "a Odete Brandão Nilo", [OUT, BEGIN, INSIDE, BEGIN])
    assert entities == [("Odete Brandão", "PERSON", 1), ("Nilo", "PERSON", 1)]


def test_a_word_that_may_be_a_name_is_reported_with_a_low_score(encoder):
    entities = found(encoder, "em Taquaral", [OUT, 0.3 * BEGIN + 0.7 * PLACE])
    assert entities == [("Taquaral", "LOCATION", 0.7), ("Taquaral", "PERSON", 0.3)]


def test_a_name_keeps_its_last_combining_accent(encoder):
    assert found(encoder, "Jose\u0301 veio", [BEGIN, OUT]) == [("Jose\u0301", "PERSON", 1)]
