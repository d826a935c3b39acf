"""Finding and linking people. Every name here is invented."""

import unicodedata

import pytest

WITHOUT_A_TAGGER = {
    "heading in capitals": ("it", "RICORRENTE: «BRUSAFERRI OTTORINO»\nRESISTENTE: Comune di Lucca"),
    "surname first after a title": ("it", "Egr. «Dell'Ontano Fiammetta», le comunichiamo la data dell'udienza."),
    "surname, then given name": ("it", "Imputato: «BRUSAFERRI, Ottorino»\nUdienza pubblica"),
    "particle before a blank line": ("pt", "O autor «Tibúrcio Valadão das\n\nVeredas» requer a aposentadoria."),
    "particle in capitals": ("it", "Ricorrente: «DE ROSA OTTORINO»"),
    "hyphen at a line's end": ("it", "Il teste «Ottorino Brusa-\nferri» tace. Il sig. «Brusa\xad\nferri» parla."),
    "page break": ("pt", "A testemunha «Zuleica\fTamboril» confirmou o fato."),
    "ligature": ("pt", "Ré: «Delfina Tamboril». Consta que «Delﬁna» faltou."),
    "two given names, one surname": ("it", "I fratelli «Lapo» e «Selvaggia Brusaferri» tacciono. «Selvaggia» studia."),
    "no cue at all": ("it", "Secondo Cass. n. 321/2018, la prova spetta a «Fiammetta Dell'Ontano»."),
    "common names": ("pt", "Naquele dia, «Sebastião Pereira» já não morava ali."),
    "description after the name": ("pt", "«ZULEICA TAMBORIL», brasileira, solteira, pede a revisão."),
    "number after the name": ("pt", "«ZULEICA TAMBORIL» (CPF «529.982.247-25») recebeu a quantia."),
    "list under a plural": ("pt", "Réus: «Tibúrcio Valadão», «Zuleica Tamboril» e «Quirino Bulhões»\nAssunto: Posse"),
    "ordinary word in a heading's name": ("pt", "Agravante: «JOANA NORTE BRASIL»\nAgravado: UNIÃO"),
    "ordinary word after a title": ("en", "The court heard Mr «Page» and then adjourned."),
    "initials after a cue": ("pt", "A vítima «Z.T.B.» foi ouvida."),
    "initials and a surname": ("en", "The deed was signed by a certain «Q. Thistlewood» in 2001."),
    "shortened given name": ("en", "The evidence of PW2 «Mohd. Qureshi» was believed."),
    "caption": ("en", "«ORSON THISTLEWOOD»,\nPlaintiff,\nv.\nACME WIDGETS, INC.,\nDefendant."),
    "parent's name": ("en", "1. «Puttaraju» S/o «Hanumaiah»\nAged 40 years"),
    "nickname": ("pt", 'O réu «Quirino Bulhões», vulgo "«Tiziu»", fugiu.'),
    "compound surname": ("en", "Defendant «DeShawn McAllister-O'Neil» fled. «McAllister-O'Neil» was found."),
    "surname that is a body's word": ("pt", "Réu: «João Corte»\nAssunto: Posse"),
    "saint in a surname": ("en", "Appellant «Una St. Quentin» lost."),
    "form field": ("pt", "Nome: «Zefinha Quaresma»\nEspécie: aposentadoria"),
    "glued words": ("pt", "Foi ouvida a testemunha «ZuleicaTamboril», que nada viu."),
    "company named after its owner": ("pt", "Apelada: «JOANA TAMBORIL» LTDA"),
    "sentence in capitals": ("pt", "O RÉU «JOÃO PEREIRA» FOI CONDENADO POR ROUBO MAJORADO."),
    "language not known": (None, "Réu: «Quirino Bulhões»"),
}

LINKED = {
    "surname alone": ("it", "«{|Ottorino Brusaferri}» ricorre. Il «Brusaferri» insiste."),
    "capitals and no accents": ("pt", "«{|Tibúrcio Valadão}» recorre. CONDENO «TIBURCIO VALADAO» ÀS CUSTAS."),
    "surname first": ("en", "«{|Orson Thistlewood}» sued. Index: «THISTLEWOOD, Orson»."),
    "lower case": ("pt", "«{|Zuleica Tamboril}» escreveu: eu, «zuleica tamboril», declaro."),
    "spelled out": ("pt", "«{|Zuleica Tamboril}» assina:\n«T A M B O R I L»"),
    "one letter misread": ("pt", "«{|Zuleica Tamboril}» depôs. Depois «Tamborll» saiu."),
    "possessive": ("en", "«{|Orson Thistlewood}» left. «Thistlewood»'s car stayed."),
    "half tagged": ("pt", "Compareceu «{|Zuleica} Tamboril dos Arcos» à audiência."),
    "part of a word tagged": ("pt", "Compareceu «{|Zule}ica» à audiência."),
    "tagged with its title": ("en", "It was {|Mr «Orson Thistlewood»} who called."),
    "unsure tagger": ("pt", "Falou com «{0.3|Tiziu}» na feira."),
    "surname that is also an office": ("it", "Poi «{|Ottorino Lo Giudice}» ha firmato davanti al giudice."),
    "surname that is a cue": ("en", "Then «{|Orson Said}» met Mr «{|Child}»."),
    "surname that is an ordinary word": ("en", "Mr «Page» appeals. «{|Page}» lost below."),
    "owner of a company": (
        "pt",
        "A {ORGANIZATION|«Zuleica Tamboril» Ltda.} faliu, disse a sócia «{|Zuleica Tamboril}».",
    ),
    "relative with the same surname": ("it", "«{|Ottorino Brusaferri}» vive con «Lapo Brusaferri». «Lapo» lavora."),
    "inside a company's name": ("it", "«{|Ottorino Brusaferri}» guida la {ORGANIZATION|«Brusaferri» S.r.l.}"),
    "mistaken for a company": ("pt", "Falou a sócia «{ORGANIZATION|Zuleica Tamboril}»."),
    "mistaken for a place": ("pt", "«{|Zuleica Tamboril}» depôs. «{LOCATION|Tamboril}» confirmou tudo."),
    "other script": ("en", "The applicant is «{|Олена Вишнева}». «Вишнева» appealed."),
    "before it is introduced": ("en", "«Thistlewood» appeals. The jury convicted «{|Orson Thistlewood}»."),
}

LOOKALIKES = {
    "lower-case word": ("pt", "«{|Rosa Coelho}» plantou uma rosa e criou um coelho."),
    "inside another word": ("pt", "«{|Ana Penha}» analisou o empenho."),
    "law named after a person": ("pt", "Ofendida: «Maria da Penha». Incide a Lei Maria da Penha, sem desempenho."),
    "law that the tagger saw": ("pt", "Ré: «{|Maria da Penha Tamboril}». Incide a {LEGISLATION|Lei Maria da Penha}."),
    "act named after a person": ("en", "Mr «Tobias Jones» sued under the Jones Act."),
    "town named after a saint": ("pt", "O réu «Paulo Tamboril» mudou-se para São Paulo."),
    "town named after a person": ("pt", "O feito corre na Comarca de {|Ivo Tamboril}."),
    "public body": ("pt", "«{|Joana Campos}» foi à {ORGANIZATION|Prefeitura Municipal de Campos}."),
    "summary in capitals": ("pt", "«{|Joana Dias}» recorre em 15 dias. PRAZO DE QUINZE DIAS ÚTEIS."),
    "sentence's first word": ("pt", "Sustenta «{|Zuleica Tamboril}» que pagou."),
    "company as a party": ("pt", "Apelante: TRANSPORTADORA XIQUEXIQUE LTDA\nApelado: Banco Aroeira S.A."),
    "company tagged as a person": ("en", "{|Quillfeather}, Inc. makes filters. {|Quillfeather} denies it."),
    "role tagged as a person": ("pt", "O {|Apelante} nada disse."),
    "spaced title": ("pt", "R E L A T Ó R I O\nTrata-se de apelação."),
}


@pytest.mark.parametrize(("language", "text"), WITHOUT_A_TAGGER.values(), ids=WITHOUT_A_TAGGER)
def test_rules_find_a_name_that_the_tagger_missed(check_masks, language, text):
    check_masks(language, text)


@pytest.mark.parametrize(("language", "text"), LINKED.values(), ids=LINKED)
def test_one_find_masks_every_mention(check_masks, language, text):
    check_masks(language, text)


@pytest.mark.parametrize(("language", "text"), LOOKALIKES.values(), ids=LOOKALIKES)
def test_words_that_only_look_like_a_name_stay(check_masks, language, text):
    check_masks(language, text)


def test_decomposed_accents_go_with_their_name(mask):
    text = "Autor: Tibúrcio Maracujá. " + unicodedata.normalize("NFD", "Então Tibúrcio Maracujá saiu.")
    assert unicodedata.normalize("NFC", mask("pt", text).text) == "Autor: [PARTY_1]. Então [PARTY_1] saiu."


def test_a_name_far_into_a_text_is_found(mask):
    filler = "A concessão depende de prova do tempo de serviço. " * 400
    assert (
        mask("pt", filler + "A testemunha Quirino Bulhões viu tudo.").text
        == filler + "A testemunha [WITNESS_1] viu tudo."
    )


def test_parties_from_metadata_are_masked_however_they_are_written(check_masks):
    text = "Ouvido «norte azul», disse que «AZUL» é seu nome. O {ORGANIZATION|Banco Aroeira} e o INSS calaram."
    check_masks(
        "pt", text.replace("que «AZUL» é", "que «Azul» é"), parties=("Norte Azul (autor)", "Banco Aroeira S/A", "INSS")
    )


def test_a_cited_case_keeps_its_name_and_its_short_form(check_masks):
    check_masks(
        "en",
        "Mr «Orson Thistlewood» relies on {|Quillfeather} v. {|Marchbanks}, 12 F.3d 345 (9th Cir. 1993). "
        "But {|Quillfeather} concerned a lease.",
    )


def test_the_same_case_cited_from_its_earlier_appeal_is_masked(check_masks):
    check_masks("en", "Mr «Orson Thistlewood» appeals again. See State v. «Thistlewood», 12 P.3d 345.")
