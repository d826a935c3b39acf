"""Anonymizing short invented texts, with a tagger's findings written into them."""

import re

import pytest

from pauta.masking import Policy, anonymize
from pauta.records import Entity, MaskContext, Text

_MARK = re.compile(r"\{(?:(?P<label>[A-Z_]+)|(?P<role>[a-z]+))?(?P<score>0\.\d+)?\|(?P<words>[^{}]*)\}")


def _unmark(marked):
    """`{|Ana}` is a person, `{judge|Ana}` one in that role, `{0.3|Ana}` an unsure one, `{LOCATION|Lins}` a place."""
    content, entities, position = "", [], 0
    for mark in _MARK.finditer(marked):
        content += marked[position : mark.start()]
        place = len(content), len(content) + len(mark["words"])
        score = float(mark["score"] or 1)
        entities.append(Entity(*place, mark["label"] or "PERSON", score, mark["role"], 0.99 if mark["role"] else 0))
        content, position = content + mark["words"], mark.end()
    return content + marked[position:], entities


@pytest.fixture(scope="session")
def mask():
    """`mask(language, marked_text, policy, **context)`. Unmarked text shows what the rules do with no tagger at all."""

    def run(language, marked, policy=None, **context):
        content, entities = _unmark(marked)
        return anonymize(Text(content, language), entities, policy or Policy(), MaskContext(**context))

    return run


@pytest.fixture(scope="session")
def check_masks(mask):
    """`check_masks(language, text)` asserts that exactly the stretches in «» are masked."""

    def check(language, expected, policy=None, **context):
        marked = expected.replace("«", "").replace("»", "")
        content = _unmark(marked)[0]
        for span in reversed(mask(language, marked, policy, **context).spans):
            if span.masked:
                content = f"{content[: span.start]}«{content[span.start : span.end]}»{content[span.end :]}"
        assert content == _unmark(expected)[0]

    return check
