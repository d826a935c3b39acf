"""The report as one HTML file, with its plots inline and nothing to fetch."""

import math
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from pauta.evaluation.report import Report
from pauta.evaluation.tables import SUBSETS, tables

# Okabe and Ito's palette, which readers with colour blindness can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")


def as_html(report: Report) -> str:
    source = files("pauta.evaluation").joinpath("report.html").read_text(encoding="utf-8")
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    lowest = min(own["mcc"].low for system in report.systems.values() for own in system.metrics.values())
    return environment.from_string(source).render(
        report=report,
        tables=tables(report),
        subsets=SUBSETS,
        colours={name: _COLOURS[index % len(_COLOURS)] for index, name in enumerate(report.systems)},
        curves={name: system.curves for name, system in report.systems.items() if system.curves},
        lowest_mcc=min(math.floor(lowest * 4) / 4, 0),
    )
