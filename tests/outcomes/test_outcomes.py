"""Reading a ruling's result. Every sample is invented."""

import unicodedata
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pauta.records import Outcome, Text
from pauta.rulings import read_ruling

PORTUGUESE = {
    "affirmed": [
        "Recurso conhecido e não provido.",
        "APELAÇÃO DESPROVIDA. UNÂNIME.",
        "Recurso a que se nega provimento.",
        "NEGARAM PROVIMENTO AO APELO. UNÂNIME.",
        "Ante o exposto, rejeito a preliminar de nulidade da sentença e nego provimento ao recurso.",
        "Pelo exposto, voto pelo desprovimento do apelo.",
        "Pelo meu voto, conheço em parte do recurso e, na parte conhecida, nego-lhe provimento.",
        "O apelante requer seja dado provimento ao recurso. Sem razão. Sentença mantida por seus próprios fundamentos.",
        "Decisão desprovida de vícios. Ordem parcialmente conhecida e, nessa extensão, denegada.",
        "Embargos de declaração acolhidos, sem efeitos infringentes.",
        "Mandado de segurança. Segurança concedida. Remessa necessária não provida.",
        "Não há como dar provimento ao recurso. Apelo improvido.",
        "Parecer da Procuradoria pelo provimento do recurso. Recurso do requerido improvido.",
        "Sentença de parcial procedência mantida.",
        "Sentença que julgou parcialmente procedente o pedido mantida.",
        "Acordam os juízes desta Secção em julgar improcedente a apelação, confirmando a sentença recorrida.",
        "Acordam, por maioria, em negar provimento ao recurso, vencido o relator, que lhe dava provimento.",
        "Recurso não provido. (TJXX; Apelação Cível 1000000-00.2020.8.99.0001; Relator: Des. Fulano; DJe 01/02/2021)",
        "Apelação não conhecida. Remessa necessária desprovida.",
        "Acordam em conhecer do recurso e não o prover.",
        "O recurso não merece provimento.",
    ],
    "reversed": [
        "RECURSO PROVIDO.",
        "Apelação conhecida em parte e, nessa parte, provida.",
        "Diante do exposto, acolho o parecer ministerial e dou provimento ao agravo.",
        "Isto posto, dá-se provimento ao recurso para julgar improcedente o pedido.",
        "Recurso a que se dá provimento.",
        "Habeas corpus não conhecido. Ordem concedida de ofício.",
        "Concedo a ordem de habeas corpus.",
        "Recurso do réu provido. Recurso adesivo prejudicado.",
        "Sentença reformada para julgar parcialmente procedente o pedido. Apelo provido.",
        "Ante o exposto, dou provimento ao recurso para julgar parcialmente procedente o pedido.",
        "Acordam, por maioria, em dar provimento ao recurso, vencido o vogal, que votou por negar provimento.",
        "Acordam os juízes em julgar procedente a apelação e revogar a sentença recorrida.",
        "Acordam em conceder provimento ao recurso.",
        "Ante o exposto, não conheço do agravo retido e dou provimento à apelação.",
        "Pelo exposto, voto pelo conhecimento e provimento do recurso.",
    ],
    "partly_reversed": [
        "Recurso parcialmente provido.",
        "RECURSO PROVIDO EM PARTE.",
        "Deram parcial provimento ao recurso. V.U.",
        "Deram provimento em parte ao recurso.",
        "Dou provimento parcial à apelação.",
        "Ante o exposto, dou provimento ao recurso, em parte, para reduzir a multa.",
        "Ordem concedida em parte.",
        "Concedo parcialmente a ordem.",
        "Nego provimento ao apelo do réu e dou parcial provimento ao do autor.",
        "Recurso não provido. Sentença reformada de ofício quanto aos juros.",
        "Sentença parcialmente reformada.",
        "Pelo exposto, voto pelo parcial provimento do recurso.",
    ],
    "annulled": [
        "Sentença anulada de ofício. Recurso prejudicado.",
        "Dou provimento à apelação para cassar a r. sentença e determinar o retorno dos autos.",
        "SENTENÇA DESCONSTITUÍDA. APELO PROVIDO.",
        "Acordam em declarar a nulidade da sentença.",
    ],
    "inadmissible": [
        "Recurso não conhecido.",
        "Ante o exposto, não conheço da apelação, por intempestiva.",
        "Deserção. Nego seguimento ao agravo.",
        "NÃO CONHECERAM DO RECURSO.",
        "Ante o exposto, julgo deserto o recurso.",
        "Recurso do qual não se conhece.",
    ],
    "withdrawn": [
        "Homologo a desistência do recurso.",
        "Perda do objeto. Julgo prejudicado o agravo.",
        "Habeas corpus prejudicado.",
        "Homologo o pedido de desistência formulado pelo apelante.",
    ],
    "unknown": [
        "Vista ao Ministério Público.",
        "Concurso para provimento de cargo efetivo. Cargo provido por concurso.",
        "O apelante pugna pela reforma da sentença e pede seja dado provimento ao recurso.",
        "Ante o exposto, indefiro o pedido de efeito suspensivo.",
    ],
}
ITALIAN = {
    "affirmed": [
        "P.Q.M. La Corte rigetta il ricorso e condanna il ricorrente alle spese.",
        "PQM respinge l’appello e conferma la sentenza impugnata.",
        "L'appellante chiede la riforma della sentenza. P. Q. M. conferma l'impugnata decisione.",
        "P.Q.M. Il Consiglio di Stato, definitivamente pronunciando sull'appello, lo respinge.",
        "P.Q.M. La Corte, disattesa ogni contraria richiesta ed eccezione, rigetta l'appello.",
        "L'appello è infondato e va rigettato.",
    ],
    "reversed": [
        "P.Q.M. accoglie l'appello e, in riforma della sentenza impugnata, rigetta il ricorso introduttivo.",
        "P.Q.M. accoglie il ricorso, cassa la sentenza e, decidendo nel merito, rigetta il ricorso del contribuente.",
        "P.Q.M. accoglie il primo motivo, assorbiti gli altri; cassa con rinvio.",
        "P.Q.M. In accoglimento dell'appello, annulla l'avviso di accertamento.",
        "P.Q.M. accoglie l'appello principale e rigetta l'appello incidentale.",
        "P.Q.M. In riforma della sentenza appellata, respinge il ricorso del contribuente.",
    ],
    "partly_reversed": [
        "P.Q.M. In parziale riforma della sentenza, riduce la sanzione. Conferma nel resto.",
        "P.Q.M. Accoglie parzialmente l'appello.",
        "P.Q.M. accoglie il secondo motivo, rigetta il primo, cassa la sentenza in relazione al motivo accolto.",
        "P.Q.M. Annulla la sentenza impugnata limitatamente alla pena e rigetta nel resto il ricorso.",
    ],
    "annulled": [
        "P.Q.M. Dichiara la nullità della sentenza e rimette la causa al primo giudice.",
        "P.Q.M. Annulla senza rinvio la sentenza impugnata.",
    ],
    "inadmissible": ["P.Q.M. dichiara inammissibile il ricorso.", "P.Q.M. Dichiara l'appello improcedibile."],
    "withdrawn": ["P.Q.M. dichiara estinto il giudizio per rinuncia.", "Dichiara cessata la materia del contendere."],
    "unknown": ["La CTP ha respinto il ricorso. P.Q.M. La Corte rinvia la causa a nuovo ruolo."],
}
ENGLISH = {
    "affirmed": [
        "For these reasons, we AFFIRM.",
        "The judgment of the district court is therefore affirmed.",
        "AFFIRMED.",
        "Finding no reason to reverse, we affirm.",
        "We affirm. IT IS SO ORDERED. Note 1: in such cases we reverse.",
        "Judgment affirmed.",
        "Defendant urges that we reverse his conviction. We find no error and affirm.",
        "We reverse only if the error was harmful. It was not. We affirm and remand for further proceedings.",
        "For the reasons given, I would dismiss the appeal.",
        "ORDERED that the order is affirmed, with costs.",
        "We affirm. DOE, Judge (dissenting). I would reverse. The judgment should be vacated. I respectfully dissent.",
        "The trial court's judgment is AFFIRMED. The cross-appeal is dismissed as moot.",
    ],
    "reversed": [
        "We reverse and remand for a new trial.",
        "The judgment is vacated and the case remanded.",
        "REVERSED AND REMANDED.",
        "VACATED and REMANDED with instructions.",
        "I would therefore allow the appeal.",
        "Appeal allowed.",
        "The Court of Appeals affirmed. We reverse the Court of Appeals and affirm the district court.",
        "The petition for a writ of habeas corpus is granted.",
        "The judgment of the Court of Appeals is reversed, and the case is remanded. It is so ordered.",
        "We grant the petition for a writ of habeas corpus.",
    ],
    "partly_reversed": [
        "We affirm in part, reverse in part, and remand.",
        "AFFIRMED IN PART, VACATED IN PART, AND REMANDED.",
        "We affirm the conviction but vacate the sentence.",
        "We affirm the convictions and remand for resentencing.",
        "The appeal is allowed in part.",
        "On count one, we reverse. " + "The record on count two is clear. " * 40 + "We affirm.",
        "We remand with instructions to vacate the second conviction. We affirm the first.",
        "The judgment is affirmed as modified.",
        "AFFIRMED in part; REVERSED in part.",
    ],
    "annulled": ["The judgment is annulled."],
    "inadmissible": [
        "We dismiss the appeal for lack of jurisdiction.",
        "The appeal is dismissed as untimely.",
        "Because the order is not final, we lack jurisdiction. APPEAL DISMISSED.",
    ],
    "withdrawn": ["The appeal is dismissed as moot.", "The appeal was withdrawn.", "Appeal voluntarily dismissed."],
    "unknown": ["Appellant asks this Court to reverse and vacate the order.", "The motion is referred to the panel."],
}
CASES = [
    (language, text, outcome)
    for language, table in {"pt": PORTUGUESE, "it": ITALIAN, "en": ENGLISH}.items()
    for outcome, texts in table.items()
    for text in texts
]
REASONS = "A prova dos autos foi examinada com o devido cuidado pelo colegiado. " * 40
PRECEDENT = "Nesse sentido: “RECURSO PROVIDO.” (TJXX, Apelação 123, Rel. Des. Fulano, DJe 01/02/2020). "


@pytest.mark.parametrize(("language", "text", "outcome"), CASES)
def test_names_the_result_by_its_effect_on_the_decision_below(language, text, outcome):
    assert read_ruling(Text(text, language)).outcome == outcome


def test_needs_no_language():
    assert [read_ruling(Text(text, None)).outcome for _, text, _ in CASES] == [outcome for *_, outcome in CASES]


@pytest.mark.parametrize(
    "ruling",
    [
        f"ACÓRDÃO. Acordam os desembargadores em negar provimento ao recurso. RELATÓRIO. {REASONS}{PRECEDENT}",
        f"Apelação Cível. Relator: Des. Beltrano. {REASONS}Ante o exposto, nego provimento. É como voto. {PRECEDENT}",
        f"Apelação Cível. Recurso não provido. {REASONS * 3}{PRECEDENT}{REASONS}",
        f"Apelação Cível. {REASONS}Pelo exposto, nego provimento. Ouso divergir. Ante o exposto, dou provimento.",
        f"ACÓRDÃO. Acordam, por maioria, em negar provimento. {REASONS}Ante o exposto, dou provimento ao recurso.",
        f"Apelação Cível. Acordam os desembargadores nos termos da certidão. {REASONS}Isto posto, nego provimento.",
    ],
    ids=["panel", "conclusion", "headnote", "dissent", "outvoted rapporteur", "empty formula"],
)
def test_reads_the_operative_part_and_not_precedents_or_dissents(ruling):
    assert read_ruling(Text(ruling, "pt")).outcome == "affirmed"


@settings(max_examples=150)
@given(
    st.sampled_from(CASES),
    st.sampled_from([str.upper, str.lower, str]),
    st.sampled_from(["NFC", "NFD"]),
    st.sampled_from([" ", "\n", "\r\n", "  ", "\f", "\xa0"]),
)
def test_capitals_accents_and_line_breaks_change_nothing(case, recase, form, space):
    language, text, outcome = case
    retyped = unicodedata.normalize(form, recase(text)).replace(" ", space)
    assert read_ruling(Text(retyped, language)).outcome == outcome


@settings(max_examples=100)
@given(st.lists(st.sampled_from([text for _, text, _ in CASES]) | st.text(), max_size=6))
def test_only_an_appellate_ruling_has_an_outcome(parts):
    ruling = read_ruling(Text(" ".join(parts), None))
    assert ruling.outcome in (get_args(Outcome) if ruling.appellate else ["unknown"])
