"""What the commands that read or change a few rows share."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from pauta.cli.status import open_ledger

if TYPE_CHECKING:
    import sqlalchemy as sa


@contextmanager
def administering() -> Iterator[sa.Connection]:
    """One transaction as the database's owner."""
    with open_ledger() as engine, engine.begin() as connection:
        yield connection


def print_table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    from pauta.export.rows import table_lines

    sys.stdout.writelines(table_lines(columns, rows))
