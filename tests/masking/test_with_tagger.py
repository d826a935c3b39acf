"""The rules over the bundled tagger. Every name here is invented."""

import pytest

from pauta.masking import Policy, anonymize
from pauta.ml.card import BUNDLED_TAGGER, read_card
from pauta.ml.encoder import Encoder
from pauta.ml.windows import cut_windows
from pauta.pipeline.analyse import Analyser
from pauta.records import MaskContext, Text
from pauta.settings import Settings

NAME = "Zuleica Tamboril"
WINDOW = 510
FILLER = "o pedido de revisão foi negado por falta de prova do tempo de serviço . "


@pytest.fixture(scope="module")
def tag():
    return Analyser(Settings()).tag


def test_a_name_is_found_whole_at_every_position_across_each_window_boundary(tag):
    card = read_card(BUNDLED_TAGGER)
    splitter = Encoder.load(card.encoder, card.revision, Settings().cache).splitter
    words = [word for word in FILLER.split() if len(splitter.split(word)) == 1] * 60
    first, second = cut_windows(WINDOW + 30, WINDOW, card.overlap)
    boundaries = {second.tokens.start, second.owns.start, first.tokens.stop}
    starts = [boundary - back for boundary in boundaries for back in range(len(splitter.split(NAME)) + 1)]
    leads = [" ".join([*words[: start - 3], ". Depois , "]) for start in starts]
    assert [len(splitter.split(lead)) for lead in leads] == starts
    texts = [
        Text(f"{lead}{NAME} pagou {' '.join(words[: WINDOW + 30 - start])}", "pt")
        for lead, start in zip(leads, starts, strict=True)
    ]
    for text, entities in zip(texts, tag(texts), strict=True):
        assert [text.content[each.start : each.end] for each in entities if each.label == "PERSON"] == [NAME]
        assert anonymize(text, entities, Policy(), MaskContext()).text.count("_1] pagou") == 1


@pytest.mark.parametrize(
    ("language", "content", "expected"),
    [
        (
            "pt",
            "Apelante: QUIRINO BULHÕES\nRelatora: Desa. Nair Sucupira\nNa feira, Bulhões discutiu com Zuleica e "
            "invocou a Lei Maria da Penha perante o Tribunal de Justiça de Sergipe.",
            "Apelante: [PARTY_1]\nRelatora: Desa. Nair Sucupira\nNa feira, [PARTY_1] discutiu com [PERSON_1] e "
            "invocou a Lei Maria da Penha perante o Tribunal de Justiça de Sergipe.",
        ),
        (
            "it",
            "sul ricorso proposto da BRUSAFERRI OTTORINO, difeso dall'avv. Ida Ontani, contro l'Agenzia delle Entrate. "
            "Il Brusaferri richiama Cass. n. 4321/2017.",
            "sul ricorso proposto da [PARTY_1], difeso dall'avv. Ida Ontani, contro l'Agenzia delle Entrate. "
            "Il [PARTY_1] richiama Cass. n. 4321/2017.",
        ),
        (
            "en",
            "The applicant, Ms Una Thistlewood, was born on 9 June 1971. THISTLEWOOD relies on Article 6.",
            "The applicant, Ms [PARTY_1], was born on [BIRTH_DATE_1]. [PARTY_1] relies on Article 6.",
        ),
    ],
    ids=["pt", "it", "en"],
)
def test_the_whole_system_masks_people_and_keeps_the_law(tag, language, content, expected):
    text = Text(content, language)
    assert anonymize(text, tag([text])[0], Policy(), MaskContext()).text == expected
