"""Telling kinds of document apart. Every sample is invented."""

import pytest

from pauta.records import Text
from pauta.rulings import follows_appeal, read_ruling

QUOTED = "EMENTA: APELAÇÃO CÍVEL. Recurso conhecido e não provido. Acórdão unânime, 1ª Câmara Cível, Relator Fulano. "
VARA = "Tribunal de Justiça do Estado\n2ª Vara Cível de Vila Nova\nAutor: Fulano\nSENTENÇA\nTrata-se de ação. "


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("pt", f"{VARA}{QUOTED * 3}Ante o exposto, julgo procedente o pedido. P.R.I. Juiz de Direito"),
        ("pt", f"{VARA}Ante o exposto, rejeito os embargos de declaração. Juíza de Direito"),
        ("pt", f"{VARA}Ante o exposto, denego a segurança. Sentença sujeita ao reexame."),
        ("pt", "SENTENÇA. Vistos. Mandado de segurança. Ante o exposto, concedo a segurança. Juiz Federal"),
        ("pt", "O contrato foi assinado em março, e nada foi pago."),
        ("it", "COMMISSIONE TRIBUTARIA PROVINCIALE DI BORGO. Svolgimento del processo. P.Q.M. accoglie il ricorso."),
        ("it", "Il Tribunale Amministrativo Regionale, pronunciando sul ricorso, lo respinge."),
        ("en", "UNITED STATES DISTRICT COURT FOR THE DISTRICT OF X. Doe, Plaintiff, v. Roe. The award is vacated."),
    ],
)
def test_a_first_instance_decision_has_no_outcome_whatever_it_quotes_or_grants(language, text):
    ruling = read_ruling(Text(text, language))
    assert (ruling.kind, ruling.outcome, ruling.case_outcome) == ("first_instance", "unknown", None)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        (
            "pt",
            "Apelação Cível. Origem: 2ª Vara Cível. Apelante: Fulano. Relator: Des. Beltrano. Trata-se de apelação. "
            "Ante o exposto, dou provimento ao recurso e julgo procedente o pedido.",
        ),
        (
            "pt",
            "Juizado Especial. 1ª Turma Recursal. Recurso inominado. Recorrente: Fulana. Acordam os juízes em dar "
            "provimento ao recurso. Juiz de Direito, Relator",
        ),
        (
            "it",
            "COMMISSIONE TRIBUTARIA REGIONALE. Avverso la sentenza della Commissione Tributaria Provinciale di Borgo. "
            "P.Q.M. accoglie l'appello.",
        ),
        ("en", "COURT OF APPEALS. Appeal from the United States District Court for the District of X. We reverse."),
    ],
)
def test_an_appellate_ruling_gives_its_case_an_outcome_though_it_names_the_court_below(language, text):
    ruling = read_ruling(Text(text, language))
    assert (ruling.kind, ruling.case_outcome) == ("appellate", "reversed")


@pytest.mark.parametrize(
    "text",
    [
        "Embargos de Declaração na Apelação Cível. Acordam os desembargadores em rejeitar os embargos.",
        "Classe: Apelação Cível. Relator: Des. Beltrano. Decide a Turma rejeitar os embargos de declaração.",
        "Superior Tribunal de Justiça. Recurso Especial. Acordam os ministros em negar provimento ao recurso.",
    ],
)
def test_a_follow_up_says_nothing_of_the_first_instance_decision(text):
    ruling = read_ruling(Text(text, "pt"))
    assert (ruling.appellate, ruling.outcome, ruling.case_outcome) == (True, "affirmed", None)


def test_an_appeal_brief_decides_nothing():
    brief = f"Egrégio Tribunal. Apelante: Fulano. {QUOTED}Nestes termos, pede deferimento."
    assert (read_ruling(Text(brief, "pt")).kind, read_ruling(Text(brief, "pt")).outcome) == ("filing", "unknown")


def test_knows_a_decision_made_after_the_case_came_back():
    assert follows_appeal(Text(f"{VARA}Retornaram os autos do Tribunal.", "pt"))
    assert not follows_appeal(Text(f"{VARA}Havendo recurso, remetam-se os autos ao Tribunal.", "pt"))
