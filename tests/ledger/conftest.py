import pytest

from pauta.store import ledger
from pauta.store.engine import database


@pytest.fixture
def engine(settings):
    return database(settings)


@pytest.fixture
def enqueue(engine):
    """Registers documents that have no original, for tests in which no step runs."""
    made = iter(range(10**9))

    def add(count, urgent=False, size=100):
        arrivals = [ledger.Arrival(f"{next(made):064x}", size) for _ in range(count)]
        with engine.begin() as connection:
            batch_id = ledger.open_batch(connection, urgent)
            ledger.register(connection, batch_id, arrivals)
        return batch_id

    return add
