"""The cases in one state, held as columns so that any filter, order and page of a million takes milliseconds."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pauta.identifiers import normalize_case_number

_PUNCTUATION = "[^0-9A-Z]"
_SHORTEST_NUMBER = 3


@dataclass(frozen=True, slots=True)
class Filters:
    """An empty value lets every case through. `min_score` is in percent."""

    terms: str = ""
    court: str = ""
    subject: str = ""
    reason: str = ""
    min_score: int = 0
    by_score: bool = False


class CaseList:
    def __init__(self, table: pa.Table) -> None:
        self.ids: NDArray[np.int64] = table["case_id"].to_numpy()
        self.tiers: NDArray[np.int64] = table["tier"].to_numpy()
        self.days = _floats(table["days_waiting"])
        self.scores = _floats(table["reversal_probability"])
        self.unvalidated = pc.all(table["model_validated"]).as_py() is False
        self._names = {
            name: table[name].dictionary_encode().combine_chunks() for name in ("court", "subject", "rank_reason")
        }
        self._numbers = pc.replace_substring_regex(table["case_number"], _PUNCTUATION, "")
        # The score orders cases only within their legal group. Those without one come last in it.
        self._by_score = np.lexsort((-self.scores, self.tiers))

    def __len__(self) -> int:
        return len(self.ids)

    def values(self, column: str) -> list[str]:
        names: list[str] = self._names[column].dictionary.to_pylist()
        return names

    def where(self, column: str, value: str) -> NDArray[np.bool_]:
        names = self._names[column]
        return _flags(pc.equal(names.indices, names.dictionary.index(value)))

    def rank_of(self, case_id: int) -> int | None:
        return next((int(position) + 1 for position in np.flatnonzero(self.ids == case_id)), None)

    def select(self, filters: Filters, found_in_text: NDArray[np.int64]) -> NDArray[np.intp]:
        """The positions of the cases that pass, in the order asked for. In the backlog, position 0 is rank 1."""
        keep = np.ones(len(self), dtype=bool)
        for column, value in (("court", filters.court), ("subject", filters.subject), ("rank_reason", filters.reason)):
            if value:
                keep &= self.where(column, value)
        if filters.min_score:
            keep &= self.scores >= filters.min_score / 100
        if filters.terms:
            keep &= np.isin(self.ids, found_in_text) | self._numbered(filters.terms)
        return self._by_score[keep[self._by_score]] if filters.by_score else np.flatnonzero(keep)

    def _numbered(self, terms: str) -> NDArray[np.bool_]:
        """Any part of a case number finds it, with its punctuation or without."""
        typed = pc.replace_substring_regex(normalize_case_number(terms), _PUNCTUATION, "").as_py()
        if len(typed) < _SHORTEST_NUMBER or typed.isalpha():
            return np.zeros(len(self), dtype=bool)
        return _flags(pc.match_substring(self._numbers, typed))


def _floats(column: pa.ChunkedArray) -> NDArray[np.float64]:
    return np.asarray(column.cast("double").fill_null(np.nan))


def _flags(column: pa.Array) -> NDArray[np.bool_]:
    return np.asarray(column.fill_null(False), dtype=bool)
