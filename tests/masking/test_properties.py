"""What holds for any text, any tagger's output and any way of writing a name."""

import unicodedata
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from pauta.masking import MaskedOffsets, Policy, anonymize
from pauta.masking.page import Page, fold
from pauta.records import Entity, MaskContext, Text

PIECES = [
    *["Réu", "Advogado", "avv.", "Mr", "Judge", "v.", "J.", "CPF", "OAB", "Rua", "via", "nato a", "Lei", "Processo nº"],
    *[
        "Ana",
        "DE",
        "da",
        "e",
        "Dell'",
        "Tamboril",
        "SILVA",
        "A.",
        "ﬁ",
        "ß",
        "İ",
        "é",
        "e\u0301",
        "Ж",
        "中",
        "😀",
        "\ud800",
    ],
    *[
        "529.982.247-25",
        "12 F.3d 4",
        "1/2/1990",
        "a@b.org",
        "www.",
        "7",
        ":",
        ",",
        ".",
        "(",
        ")",
        "-",
        "-\n",
        "\xad",
        "\0",
    ],
    *[" "] * 12,
    *["\n", "\r\n", "\f", "  "],
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
LANGUAGES = st.sampled_from(["pt", "it", "en", "de", None])
quick = settings(derandomize=True, max_examples=300, deadline=None)


@st.composite
def documents(draw):
    content = draw(TEXTS)
    offsets = st.integers(0, len(content))
    labels = st.sampled_from(["PERSON", "PERSON", "ORGANIZATION", "LOCATION", "MISC"])
    drawn = draw(st.lists(st.tuples(offsets, offsets, labels, st.floats(0.2, 1)), max_size=4))
    return Text(content, draw(LANGUAGES)), [Entity(min(a, b), max(a, b), label, score) for a, b, label, score in drawn]


@quick
@given(documents(), st.booleans(), st.lists(TEXTS, max_size=2))
def test_spans_are_ordered_and_everything_outside_the_masks_is_untouched(document, secret, parties):
    text, entities = document
    result = anonymize(text, entities, Policy(), MaskContext(parties=tuple(parties), secret=secret))
    assert all(0 <= span.start < span.end <= len(text.content) for span in result.spans)
    assert all(left.end <= right.start for left, right in pairwise(result.spans))
    restored = result.text
    for span in reversed([span for span in result.spans if span.masked]):
        start, end = MaskedOffsets(result.spans).before(span.start), MaskedOffsets(result.spans).after(span.end)
        assert restored[start:end] == span.replacement
        restored = restored[:start] + text.content[span.start : span.end] + restored[end:]
    assert restored == text.content


@quick
@given(st.text() | TEXTS)
def test_the_regular_text_is_ascii_and_maps_back_in_order(content):
    page = Page(content)
    offsets = [page.original_range(0, offset)[1] for offset in range(len(page.text) + 1)]
    assert page.text.isascii()
    assert offsets == sorted(offsets)
    assert offsets[-1] == len(content)


def _hyphenated(name):
    return f"{name[:4]}-\n{name[4:]}"


SPELLINGS = st.sampled_from(
    [str, str.upper, lambda name: unicodedata.normalize("NFD", name), lambda name: fold(name).title(), _hyphenated]
)
NAMES = st.tuples(
    st.sampled_from(["Tibúrcio", "Zuleica", "Ottorino"]), st.sampled_from(["Maracujá", "Brusaferri", "Wołczyński"])
)


@quick
@given(
    NAMES,
    SPELLINGS,
    st.sampled_from([" ", "\n", "\f", "\xa0", " \r\n\r\n"]),
    st.sampled_from([(0, 1), (1, 0), (0,), (1,)]),
    LANGUAGES,
)
def test_a_person_found_once_is_the_same_person_in_every_spelling(mask, name, spell, gap, order, language):
    mention = gap.join(spell(name[index]) for index in order)
    result = mask(language, f"xx {{|{' '.join(name)}}} xx; yy {mention} yy")
    assert result.text == "xx [PERSON_1] xx; yy [PERSON_1] yy"


def test_a_range_that_cuts_a_mask_takes_it_whole(mask):
    result = mask("pt", "Hoje a ré Nair Tamboril pagou tudo.")
    start, end = MaskedOffsets(result.spans).before(15), MaskedOffsets(result.spans).after(29)
    assert result.text[start:end] == "[PARTY_1] pagou"
