import re
from pathlib import Path

import pytest
import sqlalchemy as sa

from benchmarks.triage import example_queries, fill
from pauta.store.ledger import mask_again

DICTIONARY = Path(__file__).parents[2] / "docs" / "dictionary.md"


def everything_an_analyst_sees(docket):
    views = docket.ask("SELECT viewname FROM pg_views WHERE schemaname = 'analytics'")
    return str([docket.ask(f"SELECT * FROM analytics.{view}") for (view,) in views]).lower()


def found(docket, terms):
    return [row[0] for row in docket.ask("SELECT document_id FROM analytics.search(:terms) ORDER BY 1", terms=terms)]


def test_a_document_has_its_masked_text_and_says_how_far_to_trust_its_score(docket):
    row = docket.row(docket.scored(None, 0.25))
    assert row.anonymized_text.startswith("SENTENÇA\nAutora: [PARTY_1]\n")
    assert (row.status, row.withheld, row.reversal_probability, row.model_validated) == ("done", None, 0.25, False)
    assert "not validated for your court" in row.prediction_note


@pytest.mark.parametrize("status", ["pending", "quarantined"])
def test_an_unscored_document_has_null_and_a_note(docket, status):
    row = docket.row(docket.document(status=status))
    assert (row.reversal_probability, row.anonymized_text) == (None, None)
    assert status in row.prediction_note


def test_no_view_shows_a_name_a_birth_date_or_what_identifies_a_secret_case(docket):
    docket.scored(docket.case(parties=[docket.party], birth_date="1941-03-17"), 0.4, passage=f"Autora: {docket.party}")
    secret = docket.case(
        case_number="7654321-00.2020.8.99.0002", subject="Adoção", waited=77, filed_on="2020-02-19", secret=True
    )
    hidden = docket.scored(secret, 0.6, text="Sentença sobre ornitorrincos.", sha256="f" * 64, passage="ornitorrincos")
    docket.scored(None, 0.6, text="Sentença sobre tamanduás.", flagged=True, passage="tamanduás")
    seen = everything_an_analyst_sees(docket)
    for word in ("zuleica", "quixabeira", "1941", "7654321", "adoção", "2020, 2, 19", "ffff", "ornitorrinc", "tamandu"):
        assert word not in seen
    assert docket.row(hidden).withheld == "secret"
    assert docket.ask("SELECT case_number, days_waiting FROM analytics.backlog WHERE secret") == [(None, 60)]


def test_a_condition_in_a_query_sees_no_more_than_the_view_shows(docket):
    docket.document(docket.case(case_number="SIGILO-1", secret=True))
    docket.document(flagged=True)
    for view, column in [("documents", "case_number"), ("documents", "anonymized_text"), ("backlog", "case_number")]:
        assert docket.ask(f"SELECT 1 FROM analytics.{view} WHERE {column}::integer = 1") == []


def test_the_analyst_can_read_no_table_and_write_nothing(docket):
    rights = docket.change("""
        SELECT relname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
        WHERE relkind IN ('r', 'v', 'm') AND nspname IN ('public', 'analytics', 'analytics_internal') AND (
            has_table_privilege('pauta_analyst', pg_class.oid, 'INSERT, UPDATE, DELETE, TRUNCATE')
            OR nspname <> 'analytics' AND has_any_column_privilege('pauta_analyst', pg_class.oid, 'SELECT')
        )
    """)
    assert rights == []
    with pytest.raises(sa.exc.ProgrammingError, match="permission denied"):
        docket.ask("SELECT content FROM public.texts")


def test_withdrawn_text_leaves_every_view_at_once(docket):
    document = docket.scored(None, 0.4, passage="A perícia")
    with docket.engine.begin() as connection:
        mask_again(connection, [document])
    assert docket.row(document).withheld == "pending"
    assert not re.search("per[ií]cia", everything_an_analyst_sees(docket))


def test_masks_and_passages_index_the_anonymized_text(docket):
    document = docket.scored(None, 0.4, text="😀 " + docket.decision, passage="Na audiência, Zuleica falou")
    text = docket.row(document).anonymized_text
    masks = docket.ask("SELECT start_offset, end_offset FROM analytics.masks ORDER BY 1")
    assert masks == [match.span() for match in re.finditer(r"\[\w+\]", text)]
    [(start, end, passage)] = docket.ask("SELECT start_offset, end_offset, passage FROM analytics.passages")
    assert text[start:end] == passage == "Na audiência, [PARTY_1] falou"
    counts = docket.ask("SELECT role, masked, mentions FROM analytics.entity_counts WHERE role IN ('party', 'judge')")
    assert sorted(counts) == [("judge", False, 1), ("party", True, 2)]


def test_search_ignores_case_and_accents_and_reads_only_released_text(docket):
    pension = docket.document(text="A PENSÃO foi negada—“sem” prova.")
    appeal = docket.document(text="L’appello sulle pensões è fondato, art. 1.048.", language="it")
    docket.document(text="Outra pensão.", flagged=True)
    assert found(docket, "pensao") == found(docket, "Pensa\u0303o negada sem") == [pension]
    assert found(docket, "pens*") == found(docket, "negada OR appello") == [pension, appeal]
    assert found(docket, "pens* -prova") == found(docket, "l'appello 1.048") == [appeal]
    for odd in ("", "   ", "-", "*", "or", "'&|!():*\\", "x" * 5000, "ʻʼ ÷ ₧ 判決"):
        assert found(docket, odd) == []


def test_a_text_with_more_words_than_an_index_entry_holds_is_still_searchable(docket):
    numbers = "(SELECT string_agg(lpad(n::text, 60, '0'), ' ') FROM generate_series(1, 20000) n)"
    assert docket.ask(f"SELECT analytics.words_of({numbers} || ' Usucapião') @@ analytics.query('usucapiao')") == [
        (True,)
    ]


def test_throughput_and_failures_count_documents_and_refused_files(docket):
    docket.document()
    docket.document(status="quarantined", stage="convert", reason="truncated", pages=None)
    docket.change("""
        INSERT INTO sources (location, location_key, name_key, status, reason)
        VALUES ('/Zuleica.zip', '', '', 'refused', 'too_large')
    """)
    assert docket.ask("SELECT done, quarantined, pages FROM analytics.throughput") == [(1, 1, 2)]
    failures = docket.ask("SELECT stage, reason, quarantined FROM analytics.failures ORDER BY 1")
    assert failures == [("convert", "truncated", 1), ("ingest", "too_large", 1)]
    assert "zuleica" not in everything_an_analyst_sees(docket)


def test_each_model_version_is_compared_with_outcomes_on_the_merits(docket):
    for outcome, probability in [("annulled", 0.8), ("affirmed", 0.6), ("affirmed", 0.1), ("withdrawn", 0.9)]:
        case = docket.case(outcome=outcome, decided_on=docket.ago(days=1))
        document = docket.scored(case, probability, "new")
        docket.scored(case, 0.99, "new", kind="appellate")
        earlier = {"probability": 0.5, "label": "reversed", "validated": True, "created_at": docket.ago(days=9)}
        docket.score_in_history(document, model_version="old", **earlier)
    docket.scored(docket.case(), 0.7, "new")
    new, old = docket.ask("SELECT * FROM analytics.model_quality ORDER BY model_version")
    assert (new.cases, new.forecasts, new.reversals, new.flags, new.right_flags) == (3, 0, 1, 2, 1)
    assert (new.predicted_rate, new.brier_score) == pytest.approx((0.5, (0.04 + 0.36 + 0.01) / 3))
    assert (old.forecasts, old.brier_score, old.model_validated, new.model_validated) == (3, 0.25, True, False)
    bands = docket.ask("SELECT tenth, observed_rate FROM analytics.calibration WHERE model_version = 'new' ORDER BY 1")
    assert bands == [(1, 0), (6, 0), (8, 1)]


def test_every_view_and_column_is_commented_and_in_the_dictionary(docket):
    columns = docket.ask("""
        SELECT relname, obj_description(c.oid, 'pg_class'), attname, col_description(c.oid, attnum)
        FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
        WHERE relnamespace = 'analytics'::regnamespace AND relkind = 'v' ORDER BY relname, attnum
    """)
    manual = DICTIONARY.read_text(encoding="utf-8")
    assert len(columns) > 100
    for view, purpose, column, meaning in columns:
        listed = ", ".join(name for other, _, name, _ in columns if other == view)
        assert f"| `{view}` | {purpose} | {listed} |" in manual
        assert f"| `{column}` | {meaning} |" in manual


def test_the_ten_example_queries_each_give_rows(docket):
    fill(docket.settings, 2000)
    queries = example_queries()
    assert len(queries) == 10
    for query in queries:
        assert docket.ask(query), query
