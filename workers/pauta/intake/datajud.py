"""Records of CNJ's DataJud API, turned into plain rows. Codes are those of CNJ's unified table of movements (TPU)."""

from collections.abc import Iterable, Iterator
from typing import Any

from pauta.errors import InputError
from pauta.files import Row
from pauta.intake.vocabulary import words
from pauta.records import Outcome

_OUTCOME_CODES: dict[Outcome, tuple[int, ...]] = {
    "reversed": (237, 240, 972),
    "partly_reversed": (238, 241),
    "affirmed": (239, 242, 901),
    "annulled": (11373,),
    "inadmissible": (235, 236),
    "withdrawn": (230, 944),
}
_OUTCOMES = {code: outcome for outcome, codes in _OUTCOME_CODES.items() for code in codes}
_AWAITING_PRECEDENT = {265, 11975, 12098, 12099, 12100, 14968, 14969, 14970, 14971}
_SUSPENSIONS = {25, 263, 264, 268, 272, 275, 276, 898, 11025, 12065, *_AWAITING_PRECEDENT}
_SUBMISSION = 51
# A case has a record at each instance. The appeal is the one just above the first.
_INSTANCES = {"G2": 2, "TR": 2, "TRU": 1, "TNU": 1, "SUP": 1}


def flatten(rows: Iterable[Row]) -> Iterator[Row]:
    """Other rows as they are, and a row for each case that DataJud describes."""
    best: dict[str, tuple[int, Row]] = {}
    for row in rows:
        if not _is_datajud(row):
            yield row
            continue
        try:
            for number, record in enumerate(_records(row), 1):
                _keep_appeal(best, record, f"{row.where}, record {number}")
        except ArithmeticError, AttributeError, KeyError, TypeError, ValueError:
            raise InputError(f"{row.where}: not a DataJud record as its API gives them. Save it again.") from None
    yield from (row for _, row in best.values())


def _is_datajud(row: Row) -> bool:
    is_record = "numeroProcesso" in row and not {"movimentos", "grau", "assuntos"}.isdisjoint(row)
    return is_record or isinstance(row.get("hits"), dict | list) or isinstance(row.get("_source"), dict)


def _records(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, list):
        for item in value:
            yield from _records(item)
    elif (inner := value.get("hits", value.get("_source"))) is not None:
        yield from _records(inner)
    else:
        yield value


def _keep_appeal(best: dict[str, tuple[int, Row]], record: dict[str, Any], where: str) -> None:
    rank = _INSTANCES.get(str(record.get("grau", "G2")).upper(), 0)
    row = Row((_case(record) | (_appeal(record) if rank else {})).items(), where)
    other_rank, other = best.get(record["numeroProcesso"], (rank, row))
    kept = row if rank >= other_rank else other
    kept["secret"] = row["secret"] or other["secret"]
    best[record["numeroProcesso"]] = max(rank, other_rank), kept


def _case(record: dict[str, Any]) -> dict[str, Any]:
    subjects = [subject["nome"] for subject in _records(record.get("assuntos") or []) if subject.get("nome")]
    return {
        "case_number": record["numeroProcesso"],
        "court": record.get("tribunal"),
        "subject": subjects[0] if subjects else None,
        "filed_on": record.get("dataAjuizamento"),
        "secret": True if int(record.get("nivelSigilo") or 0) else None,
    }


def _appeal(record: dict[str, Any]) -> dict[str, Any]:
    """The first ruling decides the appeal: later ones answer motions against that ruling."""
    facts: dict[str, Any] = {}
    for movement in sorted(record.get("movimentos") or [], key=lambda movement: str(movement.get("dataHora"))):
        code, when = int(movement.get("codigo") or 0), movement.get("dataHora")
        if code in _OUTCOMES:
            return facts | {"outcome": _OUTCOMES[code], "decided_on": when, "suspended": False}
        if code == _SUBMISSION and _is_for_judgment(movement):
            facts.setdefault("submitted_on", when)
        elif code in _SUSPENSIONS or _lifts_suspension(movement):
            facts["suspended"] = code in _SUSPENSIONS
    return facts


def _is_for_judgment(movement: dict[str, Any]) -> bool:
    purposes = [words(complement.get("nome") or "") for complement in movement.get("complementosTabelados") or []]
    return not purposes or "para julgamento" in purposes


def _lifts_suspension(movement: dict[str, Any]) -> bool:
    name = words(movement.get("nome") or "")
    return "dessobrestamento" in name or ("levantamento" in name and "suspens" in name)
