import random
from datetime import date, timedelta

from pauta.store import courts


def backlog(docket, columns="case_id"):
    return [tuple(row) for row in docket.ask(f"SELECT {columns} FROM analytics.backlog ORDER BY rank")]


def configure(docket, court, **changes):
    with docket.engine.begin() as connection:
        return courts.configure(connection, court, **changes)


def test_legal_order_outranks_the_wait_and_the_score(docket):
    undated = docket.case(waited=None)
    recent = docket.case(waited=10)
    older = docket.case(waited=900, court="Outro")
    over_target = docket.case(waited=8, filed_on=docket.ago(years=9))
    aged_60 = docket.case(waited=5, birth_date=docket.ago(years=61))
    priority = docket.case(waited=6, priority=True)
    aged_80 = docket.case(waited=1, birth_date=docket.ago(years=85), priority=True)
    docket.scored(recent, 0.99)
    docket.scored(aged_80, 0.01)
    assert backlog(docket, "rank, case_id, rank_reason, days_waiting") == [
        (1, aged_80, "age_80", 1),
        (2, priority, "statutory_priority", 6),
        (3, aged_60, "age_60", 5),
        (4, over_target, "over_target", 8),
        (5, older, "oldest_first", 900),
        (6, recent, "oldest_first", 10),
        (7, undated, "no_submission_date", None),
    ]


def test_a_priority_begins_on_the_birthday(docket):
    for years in (80, 60):
        docket.case(birth_date=docket.ago(years=years))
        docket.case(birth_date=docket.ago(years=years) + timedelta(days=1))
    assert backlog(docket, "tier") == [(1,), (2,), (2,), (4,)]


def test_any_backlog_is_ranked_as_the_rules_say(docket):
    draw, expected = random.Random(8), []
    for _ in range(150):
        age, priority, filed, waited = (
            draw.randrange(20, 95),
            draw.random() < 0.2,
            draw.randrange(9),
            draw.randrange(40),
        )
        born, filed_on = docket.ago(years=age, days=draw.randrange(300)), date(date.today().year - filed, 1, 1)
        case = docket.case(draw.choice("ABC"), waited, birth_date=born, priority=priority, filed_on=filed_on)
        tier = 1 if age >= 80 else 2 if age >= 60 or priority else 3 if filed >= 5 else 4
        expected.append((tier, -waited, filed_on, case))
    assert backlog(docket, "rank, case_id") == [(rank, key[-1]) for rank, key in enumerate(sorted(expected), 1)]


def test_the_yearly_target_is_set_by_default_and_for_each_court(docket):
    year = date.today().year
    docket.case("Câmara A", filed_on=date(year - 2, 12, 31))
    docket.case("Câmara A", filed_on=date(year - 1, 1, 1))
    docket.case("Câmara B", filed_on=date(year - 3, 6, 1))
    assert configure(docket, " CAMARA  a", target_years=2)
    assert not configure(docket, "Câmara Z", target_years=0)
    assert backlog(docket, "court, tier") == [("Câmara A", 3), ("Câmara B", 4), ("Câmara A", 4)]
    configure(docket, courts.DEFAULT, target_years=3)
    assert backlog(docket, "court, tier") == [("Câmara B", 3), ("Câmara A", 3), ("Câmara A", 4)]


def test_decided_and_suspended_cases_are_apart(docket):
    docket.case(suspended=True)
    docket.case(outcome="affirmed", suspended=True)
    docket.case(decided_on=docket.ago(days=3))
    ruled = docket.case()
    docket.document(ruled, kind="appellate", outcome="inadmissible")
    docket.document(ruled, kind="appellate", outcome="partly_reversed")
    overruled = docket.case(outcome="affirmed")
    docket.document(overruled, kind="appellate", outcome="reversed")
    appealed_again = docket.case(waited=5, outcome="annulled", decided_on=docket.ago(years=1))
    assert backlog(docket) == [(appealed_again,)]
    assert docket.ask("SELECT state, outcome FROM analytics.cases ORDER BY case_id") == [
        ("suspended", None),
        ("decided", "affirmed"),
        ("decided", None),
        ("decided", "partly_reversed"),
        ("decided", "affirmed"),
        ("pending", None),
    ]


def test_a_case_has_one_row_with_the_score_of_its_latest_first_instance_decision(docket):
    case = docket.case()
    docket.scored(case, 0.2)
    docket.scored(case, 0.6, "own-2", validated=True)
    docket.scored(case, 0.9, kind="appellate")
    docket.document(case)
    docket.scored(docket.case(waited=2), 0.3)
    docket.case(waited=1)
    docket.document(docket.case(waited=0), note="No model for Italian.")
    assert backlog(docket, "reversal_probability, model_version, model_validated, prediction_note") == [
        (0.6, "own-2", True, None),
        (0.3, "starter-1", False, "This model is not validated for your court."),
        (None, None, None, "The case has no scored first-instance decision."),
        (None, None, None, "No model for Italian."),
    ]


def test_a_court_without_prediction_shows_no_score_anywhere(docket):
    pending = docket.scored(docket.case("Restrito"), 0.777, passage="A perícia")
    docket.scored(docket.case("Restrito", outcome="reversed"), 0.777)
    other = docket.scored(docket.case("Livre"), 0.4)
    unlinked = docket.scored(None, 0.5)
    configure(docket, "restrito", prediction=False)
    for (view,) in docket.ask("SELECT viewname FROM pg_views WHERE schemaname = 'analytics'"):
        assert "0.777" not in str(docket.ask(f"SELECT * FROM analytics.{view}")), view
    assert docket.ask("SELECT * FROM analytics.passages") == []
    assert docket.row(pending).prediction_note == courts.PREDICTION_OFF
    assert docket.row(other).reversal_probability == 0.4
    with docket.engine.begin() as connection:
        assert courts.without_prediction(connection, [pending, other, unlinked]) == {pending}
        courts.configure(connection, courts.DEFAULT, prediction=False)
        courts.configure(connection, "Livre", prediction=True)
        assert courts.without_prediction(connection, [pending, other, unlinked]) == {pending, unlinked}
    assert docket.row(unlinked).reversal_probability is None


def test_workers_store_no_score_for_a_court_without_prediction(docket, desk):
    configure(docket, "Restrito", prediction=False)
    desk.add(docket.decision, court="RESTRITO", case_number="1/2024")
    desk.add(docket.decision + "Intimem-se.", court="Livre", case_number="2/2024")
    desk.work()
    assert docket.change("SELECT document_id FROM scores") == [(2,)]
    assert docket.change("SELECT id FROM documents WHERE probability IS NULL") == [(1,)]


def test_workload_and_age_count_undecided_cases_by_court_and_subject(docket):
    docket.case("A", 100, subject="Despejo", priority=True)
    docket.case("A", 800, subject="Despejo", filed_on=docket.ago(years=8))
    docket.case("A", 5000, subject="Despejo", suspended=True)
    docket.case("A", 50, subject="Despejo", outcome="affirmed")
    docket.case("B", 364, subject="Posse")
    assert docket.ask("SELECT * FROM analytics.workload ORDER BY court") == [
        ("A", "Despejo", 2, 1, 1, 1, 450, 800),
        ("B", "Posse", 1, 0, 0, 0, 364, 364),
    ]
    ages = docket.ask("SELECT court, years_waiting, pending FROM analytics.backlog_age ORDER BY 1, 2")
    assert ages == [("A", 0, 1), ("A", 2, 1), ("B", 0, 1)]
