"""Labelled decisions from the court's own archive: each first-instance decision, with the outcome of its case."""

import datetime
import re
from collections.abc import Iterable
from itertools import groupby

import sqlalchemy as sa

from pauta.errors import InputError
from pauta.evaluation.labels import CLASSES
from pauta.evaluation.splits import Example, Method, Splits, case_key, split
from pauta.records import Text
from pauta.rulings import follows_appeal, read_ruling
from pauta.store.examples import Decided, decided_decisions

# The year in a CNJ number, or at the end of a number such as 123/2019.
_YEAR = re.compile(r"-\d\d\.(\d{4})\.|/(\d{4})$")


def archive_splits(
    connection: sa.Connection, language: str | None = None, method: Method = "time", seed: int = 0
) -> Splits:
    examples, left_out = archive_examples(connection, language)
    return split(examples, method, seed, left_out)


def archive_examples(connection: sa.Connection, language: str | None = None) -> tuple[list[Example], int]:
    """One example a case, and how many decided cases gave none."""
    rows = (row for row in decided_decisions(connection, CLASSES) if language in (None, row.language))
    found = [_example(own) for _, own in groupby(rows, key=lambda row: row.case_id)]
    examples = [example for example in found if example]
    if not examples:
        raise InputError(
            "No case in the database has both a first-instance decision and an outcome on the merits. Ingest the "
            "appellate rulings too, or metadata with an `outcome` column."
        )
    return examples, len(found) - len(examples)


def _example(rows: Iterable[Decided]) -> Example | None:
    """The longest decision that came before the appeal. A case whose rulings disagree has no label."""
    for row in rows:
        labels, text = {CLASSES.get(outcome) for outcome in row.outcomes}, Text(row.content, row.language)
        if len(labels) > 1 or (label := labels.pop()) is None:
            return None
        if read_ruling(text).kind == "first_instance" and not follows_appeal(text):
            return Example(text, label, case_key(row.case_number), row.date or _year_of(row.case_number))
    return None


def _year_of(case_number: str | None) -> datetime.date | None:
    found = _YEAR.search(case_number or "")
    return datetime.date(max(int(found[1] or found[2]), 1), 1, 1) if found else None
