import json

import numpy as np
import pytest
import sqlalchemy as sa
from hypothesis import given
from hypothesis import strategies as st

from pauta.evaluation.similarity import evaluate_similarity
from pauta.pipeline.analyse import Analyser
from pauta.store import similar
from pauta.store.upgrade import upgrade
from tests.services.support import skip_outside_ci
from tools.tiny_models import labelled_decisions, write_rows


@pytest.fixture
def pgvector(docket):
    with docket.engine.connect() as connection:
        if not similar.has_pgvector(connection):
            skip_outside_ci("The PostgreSQL here has no pgvector.")


def placed(docket, degrees, case_id=None, version="one", **fields):
    """A document whose vector lies at this angle."""
    id_, angle = docket.document(case_id, **fields), np.radians(degrees)
    vector = [float(np.cos(angle)), float(np.sin(angle)), *[0.0] * 254]
    docket.change("INSERT INTO vectors VALUES (:id, :version, :vector)", id=id_, version=version, vector=vector)
    return id_


def nearest(docket, id_, count=10):
    return docket.ask("SELECT * FROM analytics.similar_documents(:id, :count)", id=id_, count=count)


def test_the_nearest_cases_come_first_once_each_with_their_outcomes(docket, pgvector):
    own, reversed_, pending = docket.case(), docket.case(outcome="reversed"), docket.case()
    start = placed(docket, 0, own)
    placed(docket, 1, own, kind="appellate")
    placed(docket, 2, version="another")
    far, near, _, loose = (placed(docket, *each) for each in ((60, pending), (10, reversed_), (20, reversed_), (30,)))
    rows = nearest(docket, start)
    assert [(row.document_id, row.outcome) for row in rows] == [(near, "reversed"), (loose, None), (far, None)]
    assert rows[-1].similarity == pytest.approx(0.5)
    assert docket.ask("SELECT * FROM analytics.similar_cases(:id, 2)", id=own) == rows[:2]


def test_a_withheld_document_is_neither_found_nor_compared(docket, pgvector):
    shown, other = placed(docket, 0), placed(docket, 80)
    hidden = [placed(docket, 1, docket.case(secret=True)), placed(docket, 2, flagged=True)]
    assert [row.document_id for row in nearest(docket, shown)] == [other]
    assert [nearest(docket, id_) for id_ in hidden] == [[], []]
    with pytest.raises(sa.exc.ProgrammingError, match="permission denied"):
        docket.ask("SELECT * FROM public.vectors")


def test_the_command_and_the_case_page_show_them(docket, pgvector, pauta, visit):
    start = placed(docket, 0, docket.case(case_number="10/2024"))
    near = placed(docket, 10, docket.case(outcome="affirmed"))
    result = pauta("similar", "--case", "10/2024", "--json", settings=docket.settings)
    assert [(row["document_id"], row["outcome"]) for row in map(json.loads, result.stdout.splitlines())] == [
        (near, "affirmed")
    ]
    assert "Similarity 0.98 · Affirmed" in visit("analyst").text(f"/documents/{start}")
    assert "no vector" in pauta("similar", docket.document(), settings=docket.settings).stderr


def test_without_pgvector_the_rest_works_and_says_what_is_missing(docket, pgvector, pauta, visit):
    docket.change("DROP EXTENSION vector CASCADE")
    start, near = placed(docket, 0), placed(docket, 10)
    assert "lacks pgvector" in visit("analyst").text(f"/documents/{start}")
    for command in (["similar", start], ["sql", f"SELECT * FROM similar_documents({start})"]):
        result = pauta(*command, settings=docket.settings)
        assert result.returncode == 1 and "CREATE EXTENSION vector" in result.stderr
    upgrade(docket.settings)
    assert [row.document_id for row in nearest(docket, start)] == [near]


def test_groups_hold_only_pending_appeals_of_one_court_that_may_be_shown(docket, pauta):
    first, second, third = (docket.case(waited=days) for days in (300, 200, 100))
    apart = [docket.case(court="TJ Outro"), docket.case(outcome="affirmed"), docket.case(secret=True)]
    for case_id, degrees in (
        (first, 0),
        (second, 10),
        (third, 20),
        (docket.case(), 40),
        *((each, 0) for each in apart),
    ):
        placed(docket, degrees, case_id)
    assert "Groups: 1. Appeals in them: 3." in pauta("groups", settings=docket.settings).stdout
    docket.change("UPDATE cases SET secret = true WHERE id = :id", id=third)
    rows = docket.ask("SELECT group_id, group_size, case_id FROM analytics.repetitive ORDER BY rank")
    assert rows == [(first, 2, first), (first, 2, second)]


@given(st.lists(st.integers(0, 180), min_size=1, max_size=30))
def test_each_member_is_near_its_leader_and_no_two_left_out_are_near(degrees):
    angles = np.radians(degrees * 10)
    vectors = np.stack([np.cos(angles), np.sin(angles)], axis=1)[: 270 if len(degrees) > 20 else len(degrees)]
    members = list(similar.gather(vectors, 0.99))
    assert len({member for member, *_ in members}) == len(members)
    assert all(
        cosine == pytest.approx(vectors[member] @ vectors[leader]) and cosine >= 0.99
        for member, leader, cosine in members
    )
    alone = np.delete(vectors, [member for member, leader, _ in members if member != leader], axis=0)
    assert (np.triu(alone @ alone.T, 1) < 0.99).all()


def test_workers_store_vectors_by_which_a_copy_is_nearest(desk, docket, pgvector):
    texts = [row["text"][:400] for row in labelled_decisions(12, seed=3)]
    desk.add(*texts, *(f"{text} Intimem-se." for text in texts), language="pt")
    desk.work()
    ids = [row.document_id for row in desk.published() if not row.withheld]
    copies = [(id_, id_ + len(texts)) for id_ in ids if id_ + len(texts) in ids]
    assert copies and all(nearest(docket, one, 1)[0].document_id == other for one, other in copies)
    desk.rows("DELETE FROM documents")
    assert desk.column("SELECT count(*) FROM vectors") == [0]


def test_neighbouring_passages_are_told_from_others(small_heads, tmp_path):
    rows = [{"text": f"{row['text'][:300]}. " * 12, "language": "pt"} for row in labelled_decisions(10, seed=2)]
    scores = evaluate_similarity(
        write_rows(tmp_path / "a.jsonl", rows), Analyser(small_heads), small_heads.similarity_model
    )
    assert min(scores["f1"], scores["tfidf_f1"]) > 0.9
