from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import hypothesis
import hypothesis.strategies as st
import pytest

from pauta.errors import DocumentError
from pauta.jobs.appetite import TARGET_SECONDS, Appetite
from pauta.store import batches, leases, ledger
from pauta.store.leases import Claimant, Job
from tests.fixtures.ledger import query

EVERY_ID = list(range(1, 2000))


def claim(engine, stage="convert", choose=list, holder="host:1"):
    with engine.begin() as connection:
        return leases.claim(connection, stage, EVERY_ID, Claimant(holder, 600), choose)


def finish(engine, jobs):
    with engine.begin() as connection:
        leases.finish(connection, held := leases.hold(connection, jobs))
    return held


def expire(settings):
    query(settings, "UPDATE jobs SET due_at = now()")


def test_the_same_bytes_get_one_document_and_one_job(settings, engine):
    arrival = ledger.Arrival("a" * 64, 10)
    with engine.begin() as connection:
        first, again = (ledger.register(connection, ledger.open_batch(connection), [arrival]) for _ in range(2))
    assert (first[arrival.sha256], again[arrival.sha256]) == ((1, True), (1, False))
    assert query(settings, "SELECT count(*) FROM jobs") == [(1,)]


def test_a_leased_job_cannot_be_claimed(engine, enqueue):
    enqueue(3)
    assert len(claim(engine)) == 3
    assert claim(engine) == []


def test_a_message_for_an_earlier_stage_claims_nothing(engine, enqueue):
    enqueue(1)
    with engine.begin() as connection:
        leases.advance(connection, "infer", dict.fromkeys(claim(engine), 5))
    assert claim(engine, "convert") == []
    assert [(job.weight, job.attempts) for job in claim(engine, "infer")] == [(5, 1)]


def test_only_the_latest_claim_passes_the_fence(settings, engine, enqueue):
    enqueue(2)
    stale = claim(engine)
    expire(settings)
    fresh = claim(engine, choose=lambda jobs: jobs[:1])
    assert [job.attempts for job in fresh] == [2]
    assert finish(engine, stale) == stale[1:]
    assert finish(engine, fresh) == fresh


def test_renewing_keeps_a_lease_but_cannot_win_one_back(settings, engine, enqueue):
    enqueue(1)
    stale = claim(engine)
    expire(settings)
    with engine.begin() as connection:
        leases.renew(connection, stale, 600)
    assert claim(engine) == []
    expire(settings)
    assert claim(engine)
    expire(settings)
    with engine.begin() as connection:
        leases.renew(connection, stale, 600)
    assert claim(engine)


@pytest.mark.parametrize(("refund", "attempts"), [(True, 1), (False, 2)])
def test_a_dead_holders_jobs_are_freed_at_once(engine, enqueue, refund, attempts):
    enqueue(2)
    claim(engine, choose=lambda jobs: jobs[:1], holder="dead")
    claim(engine, holder="alive")
    with engine.begin() as connection:
        leases.release_abandoned(connection, "dead".__eq__, refund=refund)
    assert [(job.id, job.attempts) for job in claim(engine)] == [(1, attempts)]


def test_racing_workers_finish_each_job_once(engine, enqueue):
    enqueue(200)

    def drain(_):
        claims = iter(lambda: claim(engine, choose=lambda offered: offered[:7]), [])
        return [job.id for jobs in claims for job in finish(engine, jobs)]

    with ThreadPoolExecutor(4) as pool:
        finished = [job_id for ids in pool.map(drain, range(4)) for job_id in ids]
    assert sorted(finished + drain(None)) == list(range(1, 201))


def act(connection, action, jobs):
    """One thing that a worker may do with a claim, however stale. Returns the documents that it settled."""
    held = leases.hold(connection, jobs)
    if action == "finish":
        leases.finish(connection, held)
    elif action == "quarantine":
        for job in held:
            leases.quarantine(connection, job, "convert", DocumentError("broken", ""))
    else:
        leases.release(connection, held, refund=action == "refund")
        return []
    return [job.document_id for job in held]


ACTIONS = ["claim", "claim", "expire", "finish", "quarantine", "refund", "release", "pause", "resume"]


@hypothesis.seed(7)
@hypothesis.settings(max_examples=25, deadline=None, suppress_health_check=list(hypothesis.HealthCheck))
@hypothesis.given(script=st.lists(st.tuples(st.sampled_from(ACTIONS), st.integers(0, 5)), min_size=8, max_size=20))
def test_no_order_of_events_loses_a_document_or_settles_it_twice(settings, engine, enqueue, script):
    batch_id, claims, settled = enqueue(4), [[]], Counter()
    mine = {row.id for row in query(settings, "SELECT id FROM documents WHERE status = 'pending'")}
    for action, number in [*script, ("resume", 0), ("expire", 0), ("claim", 5), ("finish", 0)]:
        with engine.begin() as connection:
            if action == "claim":
                claims.insert(0, claim(engine, choose=lambda jobs, number=number: jobs[: number + 1]))
            elif action == "expire":
                expire(settings)
            elif action in ("pause", "resume"):
                batches.set_paused(connection, batch_id, action == "pause")
            else:
                settled.update(act(connection, action, claims[number % len(claims)]))
        odd = "SELECT id FROM documents WHERE (status = 'pending') <> (id IN (SELECT document_id FROM jobs))"
        assert query(settings, odd) == []
    assert settled == Counter(mine)


OFFERS = st.lists(st.tuples(st.integers(0, 10**7), st.sampled_from([0, 0, 0, 0, 1])), min_size=1, max_size=64)


@hypothesis.seed(7)
@hypothesis.given(OFFERS, st.integers(0, 10**8))
def test_a_worker_takes_something_within_its_budget_and_a_suspect_alone(offers, budget):
    offered = [Job(index, index, None, weight, attempts) for index, (weight, attempts) in enumerate(offers)]
    chosen = Appetite(budget).choose(offered)
    assert chosen
    assert set(chosen) <= set(offered)
    assert len(chosen) == 1 or (sum(job.weight for job in chosen) <= budget and not any(job.attempts for job in chosen))


@pytest.mark.parametrize(("bytes_a_second", "batch"), [(5_000, 1), (55_000, 10), (5_000_000, 64)])
def test_a_batch_grows_to_what_the_worker_gets_through_in_the_target_time(bytes_a_second, batch):
    appetite, offered = Appetite(), [Job(index, index, None, 5_000 * TARGET_SECONDS, 0) for index in range(64)]
    for _ in range(5):
        chosen = appetite.choose(offered)
        appetite.learn(chosen, sum(job.weight + 500 for job in chosen) / bytes_a_second)
    assert len(appetite.choose(offered)) == batch
