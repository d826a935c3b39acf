"""Who is kept and who is masked. Every name here is invented."""

import pytest

ROLES = [
    ("pt", "Recorrente: {|Ivo Tamboril}", "party"),
    ("pt", "Ouviu-se a testemunha {|Ivo Tamboril}.", "witness"),
    ("pt", "O perito Dr. {|Ivo Tamboril} juntou o laudo.", "expert"),
    ("pt", "ADV.(A/S) : {|IVO TAMBORIL}", "lawyer"),
    ("pt", "Advogado do(a) AUTOR: {|IVO TAMBORIL}", "lawyer"),
    ("pt", "Falou o advogado do réu, Dr. {|Ivo Tamboril}.", "lawyer"),
    ("pt", "{|Ivo Tamboril} - OAB/SP 123.456", "lawyer"),
    ("pt", "(REsp 1.234/SP, Rel. Min. {|Ivo Tamboril}, DJe 1/2/2020)", "judge"),
    ("pt", "Relator(a): Des(a). {|Ivo Tamboril}", "judge"),
    ("pt", "Intimem-se.\n{|IVO TAMBORIL}\nJuiz de Direito", "judge"),
    ("pt", "Opinou o Procurador de Justiça, Dr. {|Ivo Tamboril}.", "prosecutor"),
    ("pt", "{|Ivo Tamboril}\nDiretor de Secretaria", "clerk"),
    ("pt", "Comprou o lote de {|Ivo Tamboril}.", "other"),
    ("it", "Presidente: {|BRUSAFERRI LAPO}", "judge"),
    ("it", "Così deciso in Roma, il 3 marzo 2025\n{|Lapo Brusaferri}", "judge"),
    ("it", "difeso dall'avv. {|Lapo Brusaferri},\n– ricorrente –", "lawyer"),
    ("it", "udito il Sostituto Procuratore generale dott. {|Lapo Brusaferri}", "prosecutor"),
    ("it", "Il c.t.u. ing. {|Lapo Brusaferri} ha risposto.", "expert"),
    ("en", "{|Thistlewood}, J.", "judge"),
    ("en", "{|ORSON Q. THISTLEWOOD}\nUnited States District Judge", "judge"),
    ("en", "He was represented by Mr {|O. Thistlewood}, a lawyer practising in Leeds.", "lawyer"),
    ("en", "Counsel for Appellant :- {|Orson Thistlewood}", "lawyer"),
    ("en", "{|Orson Thistlewood} (PW-3) saw it.", "witness"),
    ("en", "It was put to {witness|Orson Thistlewood} twice.", "witness"),
]

OFFICIALS_STAY = {
    "heading": (
        "pt",
        "Apelante: «Quirino Bulhões»\nAdvogado: Ivo Tamboril\nApelada: União\nRelatora: Desa. Nair Sucupira",
    ),
    "surname of a judge": ("en", "Judge {|Orson Thistlewood} presided. {|Thistlewood} then ruled."),
    "list of lawyers": (
        "it",
        "difeso dagli avv.ti {|Lapo Brusaferri}, {|Ida Ontani} e {|Ugo Zaffiri}, contro il Comune",
    ),
    "last lawyer before the client's label": (
        "it",
        "difesa dagli Avv. {|Ida Ontani} e {|Ugo Zaffiri},\n– ricorrente –",
    ),
    "lawyers line by line": ("pt", "ADVOGADOS : {|IVO TAMBORIL}\n{|NAIR SUCUPIRA}\nEMENTA"),
    "panel": ("en", "Before Quillfeather, Marchbanks, and Thistlewood, Circuit Judges."),
    "judge who shares a party's surname": (
        "pt",
        "Réu: «Quirino Tamboril»\nRelator: Des. Ivo Tamboril\n«Tamboril» fugiu.",
    ),
}

IN_DOUBT = {
    "lawyer who brings the appeal": ("it", "sul ricorso proposto dall'avvocata «Ida Ontani», contro il Ministero"),
    "lawyer in person": ("it", "L'avv. «Ida Ontani», in proprio, chiede il compenso."),
    "lawyer who is a party elsewhere": ("pt", "Autor: «Ivo Tamboril»\nAdvogado: «Ivo Tamboril»"),
    "judge on trial": ("pt", "A denúncia foi oferecida contra o juiz «{judge|Ivo Tamboril}»."),
    "profession": ("pt", "«{|Ivo Tamboril}», advogado, bateu o carro."),
    "a lawyer's client": ("pt", "O advogado de «{|Ivo Tamboril}» pediu vista."),
    "a lawyer's client by role": ("pt", "O advogado do réu «{|Ivo Tamboril}» pediu vista."),
    "counsel's client": ("en", "Counsel for «{|Orson Thistlewood}» objected."),
    "sentence after an office": ("pt", "Assim decidiu o juiz. «{|Ivo Tamboril}» recorreu."),
    "clause after an office": ("pt", "Segundo o juiz, «{|Ivo Tamboril}» mentiu."),
    "office in the next clause": ("pt", "Segundo «{|Ivo Tamboril}», o juiz errou."),
    "paragraph under a signature": ("pt", "Nair Sucupira\nRelatora\n«{|IVO TAMBORIL}» interpôs recurso."),
    "paragraph under a heading": ("pt", "Advogados: Nair Sucupira\n«{|IVO TAMBORIL}» interpôs recurso."),
    "first words of a vote": ("pt", "O SR. MINISTRO UGO PRADO (Relator): «{|IVO TAMBORIL}», inconformado, recorre."),
    "first words of an opinion": ("en", "JONES, Circuit Judge:\n«{|Orson Thistlewood}», a farmer, lost below."),
    "sentence after a heading": ("pt", "Voto do Relator: «{|Ivo Tamboril}» recorre da sentença."),
    "lawyer heard as a witness": ("pt", "A advogada «Nair Sucupira», ouvida como testemunha, confirmou."),
    "name on the line under a judge's": ("en", "The case was heard by Judge {|Thistlewood}\n«{|Marchbanks}» appeals."),
    "name beside a lawyer's": ("pt", "Advogada: {|Nair Sucupira} «{|Ivo Tamboril}»"),
    "numbered paragraph after a judge": ("en", "JONES, Judge.1. «{|Orson Thistlewood}» (Worker) lost below."),
    "tagged into a judge's name": ("pt", "Relator: Des. {|Ugo Sucupira\n«Tamboril»} fugiu."),
    "name under a signature": ("en", "{|Una Marchbanks}, Clerk\n«{|Orson Thistlewood}»"),
    "next heading": ("pt", "«{|Ivo Tamboril}»\nAdvogada: Nair Sucupira"),
    "president of anything": ("it", "Il presidente «{|Lapo Brusaferri}» firmò il bilancio."),
    "a judge's relative": ("pt", "A esposa do juiz, «{|Nair Sucupira}», viu o acidente."),
    "a judge's given name": ("pt", "Relatora: Joana Sucupira\nNaquela noite, «Joana» saiu de casa."),
    "a judge's namesake": ("en", "Judge {|Thistlewood} heard Mrs «{|Thistlewood}» and «{|Una Thistlewood}»."),
    "the tagger's word alone": ("pt", "O imóvel pertence a «{judge|Ivo Tamboril}»."),
}


@pytest.mark.parametrize(("language", "text", "role"), ROLES)
def test_role_is_read_from_the_words_around_the_name(mask, language, text, role):
    assert [span.role for span in mask(language, text).spans if span.label == "PERSON"] == [role]


@pytest.mark.parametrize(("language", "text"), OFFICIALS_STAY.values(), ids=OFFICIALS_STAY)
def test_officials_acting_as_such_stay(check_masks, language, text):
    check_masks(language, text)


@pytest.mark.parametrize(("language", "text"), IN_DOUBT.values(), ids=IN_DOUBT)
def test_in_doubt_a_person_is_masked(check_masks, language, text):
    check_masks(language, text)


def test_metadata_outranks_an_office(check_masks):
    check_masks("pt", "Advogado: «Ivo Tamboril»", parties=("IVO SUCUPIRA TAMBORIL",))
