"""Pairing decisions with outcomes in a real database. Every case is invented."""

import datetime
import json
from itertools import count

import pytest
import sqlalchemy as sa

from pauta.errors import InputError
from pauta.evaluation.archive import archive_examples, archive_splits
from pauta.records import Text
from pauta.rulings import read_ruling
from pauta.store.engine import database
from pauta.store.tables.cases import cases
from pauta.store.tables.ledger import documents
from pauta.store.tables.results import texts

DECISION = "2ª Vara Cível. SENTENÇA. Trata-se de cobrança. Ante o exposto, julgo procedente o pedido. Juiz de Direito"
RULING = "Apelação Cível. Relator: Des. Beltrano. Acordam os desembargadores em {} ao recurso."
GRANTED, DENIED = RULING.format("dar parcial provimento"), RULING.format("negar provimento")
CLARIFIED = "Embargos de Declaração na Apelação Cível. Acordam os desembargadores em rejeitar os embargos."
BRIEF = f"Egrégio Tribunal. Apelante: Fulano. {'A sentença errou. ' * 20}Nestes termos, pede deferimento."
NUMBERS = count(1)


@pytest.fixture
def connection(settings):
    with database(settings).connect() as connection:
        yield connection


def add_case(connection, *contents, year=2020, **facts):
    number = f"{next(NUMBERS):07}-00.{year}.8.99.0001"
    case_id = connection.scalar(sa.insert(cases).values(case_number=number, **facts).returning(cases.c.id))
    for content in contents:
        ruling = read_ruling(Text(content, "pt"))
        read = {"kind": "appellate" if ruling.appellate else "first_instance", "outcome": ruling.case_outcome}
        document = sa.insert(documents).values(
            sha256=str(next(NUMBERS)), size=1, case_id=case_id, language="pt", **read
        )
        stored = {"content": content, "media_type": "text/plain", "ocr_page_numbers": [], "poor_ocr": False}
        connection.execute(
            sa.insert(texts).values(document_id=connection.scalar(document.returning(documents.c.id)), **stored)
        )


@pytest.mark.parametrize(
    ("contents", "facts", "label"),
    [
        ([GRANTED, DECISION], {}, 1),
        ([DECISION, DENIED], {}, 0),
        ([CLARIFIED, DECISION, GRANTED], {}, 1),
        ([DECISION, DENIED], {"outcome": "annulled"}, 1),
        ([DECISION], {"outcome": "affirmed"}, 0),
        ([BRIEF, "Cite-se.", DECISION, DENIED], {}, 0),
        ([DECISION, f"Retornaram os autos do Tribunal. {DECISION}", GRANTED], {}, 1),
    ],
    ids=["reversed", "affirmed", "follow-up", "metadata wins", "metadata alone", "other papers", "second decision"],
)
def test_pairs_the_appealed_decision_with_its_outcome(connection, contents, facts, label):
    add_case(connection, *contents, **facts)
    examples, _ = archive_examples(connection)
    assert [(example.text.content, example.label) for example in examples] == [(DECISION, label)]


def test_gives_no_example_without_a_decision_and_one_outcome_on_the_merits(connection):
    add_case(connection, DECISION)
    add_case(connection, GRANTED)
    add_case(connection, DECISION, GRANTED, DENIED)
    add_case(connection, DECISION, GRANTED, outcome="withdrawn")
    with pytest.raises(InputError, match="No case in the database"):
        archive_examples(connection)


def test_splits_by_the_date_of_the_ruling_or_else_the_year_in_the_number(connection, command, settings):
    for year in range(2019, 1999, -1):
        add_case(connection, DECISION, GRANTED, year=year)
        add_case(connection, DECISION, DENIED, year=1990, decided_on=datetime.date(year, 6, 1))
    assert {example.date.year for example in archive_splits(connection, "pt").test} == {2017, 2018, 2019}
    connection.commit()
    printed = command("evaluate", "baselines", "--from-db", "--json", env={"PAUTA_DATABASE_URL": settings.database_url})
    assert json.loads(printed)["subsets"]["all"] == {"cases": 6, "reversed": 3, "too_few": True}
