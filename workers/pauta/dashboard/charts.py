"""Where a chart's marks go. templates/charts.html draws them as SVG."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

_MOST_LABELS, _MOST_DATES = 10, 7


@dataclass(frozen=True, slots=True)
class Series:
    """`style` is a CSS class. A line breaks at None."""

    name: str
    style: str
    values: Sequence[float | None]


@dataclass(frozen=True)
class Chart:
    """Series over labelled slots, as stacked columns of counts or as lines. `write` words a value."""

    labels: Sequence[str]
    series: Sequence[Series]
    write: Callable[[float], str]
    stacked: bool = True

    width, height = 540, 210
    left, top, bottom = 56, 18, 184

    @cached_property
    def totals(self) -> list[float]:
        combine = sum if self.stacked else max
        return [combine([value or 0 for value in slot]) for slot in zip(*(s.values for s in self.series), strict=True)]

    @cached_property
    def ticks(self) -> list[float]:
        """From zero, in round steps, up to the highest mark or just past it."""
        highest = max(self.totals, default=0) or 1
        unit = 10 ** math.floor(math.log10(highest / 5))
        step = next(unit * factor for factor in (1, 2, 5, 10, 20) if unit * factor * 5 >= highest)
        step = max(step, 1 if self.stacked else 0.01)
        return [step * n for n in range(math.ceil(highest / step) + 1)]

    @property
    def slot_width(self) -> float:
        return (self.width - self.left) / len(self.labels)

    @property
    def label_step(self) -> int:
        """Every label is shown if there are few. Many are dates, which need more room."""
        return 1 if len(self.labels) <= _MOST_LABELS else math.ceil(len(self.labels) / _MOST_DATES)

    def x(self, slot: int) -> float:
        return round(self.left + (slot + 0.5) * self.slot_width, 1)

    def y(self, value: float) -> float:
        return round(self.bottom - (self.bottom - self.top) * value / self.ticks[-1], 1)

    def stack(self, slot: int) -> list[tuple[Series, float, float]]:
        """Each series' piece of one column: its top and its height."""
        pieces, below = [], 0.0
        for series in self.series:
            if value := series.values[slot]:
                pieces.append((series, self.y(below + value), round(self.y(below) - self.y(below + value), 1)))
                below += value
        return pieces

    def path(self, series: Series) -> str:
        return " ".join(
            f"{'M' if before is None else 'L'}{self.x(slot)},{self.y(value)}"
            for slot, (before, value) in enumerate(zip([None, *series.values], series.values, strict=False))
            if value is not None
        )
