"""Times each dashboard page, and each example query in docs/analytics.md, on a large invented archive.

    python -m benchmarks.triage HOME [--documents 1000000]

The first run fills HOME, which takes minutes and 4 GB for a million documents. Later runs only measure.
"""

import argparse
import re
import secrets
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import psutil
import sqlalchemy as sa
from flask.testing import FlaskClient

from pauta import local
from pauta.dashboard.app import create_app
from pauta.settings import Settings, load_settings
from pauta.store import accounts
from pauta.store.analytics import ask
from pauta.store.engine import database

PAGES = [
    "/",
    "/backlog",
    "/backlog?page=4000",
    "/backlog?subject=Dano+moral&min_score=50&sort=score",
    "/backlog?state=decided",
    "/backlog?q=0012345",
    "/backlog?q=usucapiao+pericia",
    "/backlog?q=recurso",
    "/documents",
    "/documents?q=usucapiao+pericia",
    "/documents?q=recurso",
    "/cases/9",
    "/quality",
    "/review",
    "/review/5",
]


def example_queries() -> list[str]:
    manual = (Path(__file__).parents[1] / "docs" / "analytics.md").read_text(encoding="utf-8")
    return re.findall(r"```sql\n(.*?)```", manual, re.DOTALL)


def fill(settings: Settings, documents: int) -> None:
    engine = database(settings)
    with engine.begin() as connection:
        if connection.scalar(sa.text("SELECT EXISTS (SELECT FROM documents)")):
            return
        connection.execute(sa.text(Path(__file__).with_name("archive.sql").read_text()), {"documents": documents})
    with engine.execution_options(isolation_level="AUTOCOMMIT").connect() as connection:
        connection.execute(sa.text("VACUUM ANALYZE cases, documents, scores, texts, masks, releases, courts"))


def time_pages(settings: Settings) -> None:
    started = time.perf_counter()
    client = create_app(settings).test_client()
    seconds, memory = time.perf_counter() - started, psutil.Process().memory_info().rss >> 20
    print(f"Snapshot: {seconds:.1f} s, {memory} MB in the dashboard's process")
    with database(settings).begin() as connection:
        name = accounts.add_account(
            connection, f"benchmark-{secrets.token_hex(4)}", "reviewer", secret := secrets.token_hex()
        )
        client.set_cookie("pauta_session", accounts.log_in(connection, name, secret) or "")
    for page in PAGES:
        _report(page, partial(_open, client, page), repeats=5)
    with database(settings).begin() as connection:
        accounts.remove_account(connection, name)


def _open(client: FlaskClient, page: str) -> None:
    if (status := client.get(page).status_code) != 200:
        raise SystemExit(f"{page} answered {status}")


def _answer(settings: Settings, query: str) -> None:
    with ask(settings, query) as answer:
        list(answer.rows)


def _report(name: str, work: Callable[[], None], repeats: int) -> None:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - started))
    print(f"{name:54} median {statistics.median(times):6.0f} ms   slowest {max(times):6.0f} ms", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path)
    parser.add_argument("--documents", type=int, default=1_000_000)
    arguments = parser.parse_args()
    with local.services(load_settings(home=arguments.home)) as settings:
        fill(settings, arguments.documents)
        sizes = "SELECT (SELECT count(*) FROM analytics.documents), (SELECT count(*) FROM analytics.backlog)"
        with ask(settings, sizes) as answer:
            print("{:,} documents, {:,} pending appeals".format(*next(answer.rows)))
        time_pages(settings)
        for number, query in enumerate(example_queries(), 1):
            _report(f"Example query {number}", partial(_answer, settings, query), repeats=3)


if __name__ == "__main__":
    main()
