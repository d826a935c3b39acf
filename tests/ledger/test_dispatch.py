import logging

import pytest

from pauta.errors import OutageError
from pauta.jobs import dispatch
from pauta.jobs.app import make_app
from pauta.jobs.dispatch import Dispatcher
from pauta.store import batches, outbox
from tests.fixtures.ledger import query


@pytest.fixture
def dispatcher(settings, monkeypatch):
    monkeypatch.setattr(dispatch, "JOBS_PER_MESSAGE", 4)
    monkeypatch.setattr(dispatch, "MESSAGES_PER_LANE", 3)
    monkeypatch.setattr(outbox, "GRACE_SECONDS", 0.001)
    with Dispatcher(settings) as dispatcher:
        yield dispatcher


@pytest.fixture
def channel(settings):
    with make_app(settings).connection_for_read() as connection:
        yield connection.default_channel


def take(channel, count=99):
    """The job ids in the next messages of the convert queue."""
    messages = (channel.basic_get("convert", no_ack=True) for _ in range(count))
    return [message.decode()[0][0] for message in messages if message]


def test_a_message_is_json_that_holds_only_ids(dispatcher, channel, enqueue):
    enqueue(2)
    dispatcher.dispatch()
    message = channel.basic_get("convert", no_ack=True)
    assert (message.content_type, message.headers["task"]) == ("application/json", "pauta.convert")
    assert message.decode()[:2] == [[[1, 2]], {}]


def test_the_queue_holds_a_bounded_window_and_is_topped_up_in_order(dispatcher, channel, enqueue):
    enqueue(100)
    dispatcher.dispatch()
    dispatcher.dispatch()
    assert dispatcher.queue_lengths() == {"convert": 3, "ocr": 0, "infer": 0, "slice": 0, "mask": 0}
    assert take(channel, 1) == [[1, 2, 3, 4]]
    dispatcher.dispatch()
    assert take(channel) == [[5, 6, 7, 8], [9, 10, 11, 12], [13, 14, 15, 16]]


def test_an_urgent_document_overtakes_a_full_queue(dispatcher, channel, enqueue):
    enqueue(100)
    dispatcher.dispatch()
    enqueue(1, urgent=True)
    dispatcher.dispatch()
    assert take(channel, 1) == [[101]]


def test_sweeping_repeats_no_message_that_is_still_waiting(dispatcher, channel, enqueue):
    enqueue(2)
    dispatcher.dispatch()
    enqueue(1)
    dispatcher.sweep()
    dispatcher.sweep()
    assert take(channel) == [[1, 2], [3]]


def test_a_lost_message_is_sent_again_even_if_the_queue_never_runs_empty(dispatcher, channel, enqueue):
    enqueue(2)
    dispatcher.dispatch()
    channel.client.flushdb()
    enqueue(1)
    dispatcher.dispatch()
    dispatcher.sweep()
    assert take(channel) == [[3], [1, 2]]


def test_a_lease_is_sent_again_only_when_it_has_ended(settings, dispatcher, channel, enqueue):
    enqueue(2)
    query(settings, "UPDATE jobs SET token = gen_random_uuid(), due_at = now() + (id - 1) * interval '1 hour'")
    dispatcher.sweep()
    assert take(channel) == [[1]]


def test_a_paused_batch_is_not_sent_until_it_resumes(dispatcher, channel, engine, enqueue):
    batch_id = enqueue(1)
    for paused, sent in ((True, []), (False, [[1]])):
        with engine.begin() as connection:
            batches.set_paused(connection, batch_id, paused)
        dispatcher.sweep()
        assert take(channel) == sent


def test_with_redis_down_work_stays_in_the_ledger_with_one_warning(settings, enqueue, tmp_path, caplog):
    enqueue(1)
    with Dispatcher(settings.model_copy(update={"redis_url": f"redis+socket://{tmp_path}/none"})) as dispatcher:
        dispatcher.dispatch()
        dispatcher.sweep()
        with pytest.raises(OutageError, match="PAUTA_REDIS_URL"):
            dispatcher.queue_lengths()
    assert [record.levelno for record in caplog.records if record.name.startswith("pauta")] == [logging.WARNING]
    assert query(settings, "SELECT sent_at FROM jobs") == [(None,)]
