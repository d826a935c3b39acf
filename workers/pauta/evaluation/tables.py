"""A report as tables of words and figures, which the terminal and the HTML page both show."""

from collections.abc import Iterator
from dataclasses import dataclass

from pauta.evaluation.comparison import SIGNIFICANCE
from pauta.evaluation.metrics import Estimate
from pauta.evaluation.report import Report

SUBSETS = {"all": "All cases", "longest_10_percent": "Longest 10%", "longest_1_percent": "Longest 1%"}
_MEASURES = {
    "mcc": "MCC",
    "accuracy": "Accuracy",
    "macro_precision": "Macro precision",
    "macro_recall": "Macro recall",
    "macro_f1": "Macro F1",
    "micro_precision": "Micro precision",
    "micro_recall": "Micro recall",
    "micro_f1": "Micro F1",
    "reversed_precision": "Precision, reversed",
    "reversed_recall": "Recall, reversed",
    "auc": "AUC",
    "brier": "Brier score",
    "brier_skill": "Brier skill",
    "calibration_error": "Calibration error",
    "lift_top_tenth": "Lift, top tenth",
}
_VERDICTS = {True: "yes", False: "no", None: "-"}


@dataclass(frozen=True, slots=True)
class Table:
    """The first row holds the headings."""

    title: str
    caption: str
    rows: list[list[str]]


def tables(report: Report) -> Iterator[Table]:
    yield from (_subset(report, name) for name in report.subsets)
    if report.comparisons:
        yield _comparisons(report)
    if report.name_swap:
        yield _name_swap(report)


def as_text(report: Report) -> str:
    return "\n\n".join([*map(_lines, tables(report)), "\n".join(report.notes)]).rstrip()


def _lines(table: Table) -> str:
    widths = [max(map(len, column)) for column in zip(*table.rows, strict=True)]
    rows = ["  ".join(map(str.ljust, row, widths, strict=False)).rstrip() for row in table.rows]
    return "\n".join([f"{table.title}. {table.caption}", *rows])


def _subset(report: Report, name: str) -> Table:
    subset, metrics = report.subsets[name], [system.metrics[name] for system in report.systems.values()]
    rows = [
        [label, *(_shown(own.get(key)) for own in metrics)]
        for key, label in _MEASURES.items()
        if any(key in own for own in metrics)
    ]
    verdicts = [system.beats_base_rate for system in report.systems.values()]
    if name == "all" and set(verdicts) != {None}:
        rows.append(["Beats the base rate", *(_VERDICTS[verdict] for verdict in verdicts)])
    caption = f"{subset.reversed:,} of {subset.cases:,} were reversed ({subset.reversed / subset.cases:.0%})."
    warning = "Too few to judge by, whatever the intervals say." if subset.too_few else "95% intervals in brackets."
    return Table(SUBSETS[name], f"{caption} {warning}", [["", *report.systems], *rows])


def _shown(estimate: Estimate | None) -> str:
    return f"{estimate.value:z.4f} [{estimate.low:z.3f}, {estimate.high:z.3f}]" if estimate else "-"


def _comparisons(report: Report) -> Table:
    rows = [
        [each.first, each.second, _shown(each.mcc_difference), f"{each.p_holm:.2g}", each.better or "can't tell"]
        for each in report.comparisons
    ]
    caption = f"Wilcoxon-Holm on the MCC of {report.comparisons[0].folds} disjoint folds, at {SIGNIFICANCE:.0%}."
    return Table("Comparisons", caption, [["First", "Second", "MCC difference", "Adjusted p", "Better"], *rows])


def _name_swap(report: Report) -> Table:
    headings = ["", "Cases", "Mean shift", "95th percentile", "Largest", "Labels changed", "Women minus men"]
    rows = [
        [
            name,
            f"{swap.cases:,}",
            *(f"{shift:.4f}" for shift in (swap.mean_shift, swap.p95_shift, swap.largest_shift)),
            f"{swap.labels_changed:.1%}",
            f"{swap.female_minus_male:+z.4f}",
        ]
        for name, swap in report.name_swap.items()
    ]
    return Table("Names swapped", "How far the probability moves when only the names change.", [headings, *rows])
