"""Chart geometry, in percent of the plot, for the templates in admin/charts/."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

BINS = 40


@dataclass(frozen=True)
class Block:
    x: float
    y: float
    width: float
    height: float
    series: str
    hint: str


@dataclass(frozen=True)
class Mark:
    at: float
    text: str


@dataclass(frozen=True)
class Chart:
    across: list[Mark]
    up: list[Mark]
    blocks: Sequence[Block] = ()
    line: str = ""
    threshold: Mark | None = None


def bars(
    columns: Sequence[tuple[str, Mapping[str, int]]],
    across: list[Mark] | None = None,
    threshold: Mark | None = None,
) -> Chart:
    """Stack each named column's counts by series."""
    top = _round_up(max([2, *(sum(counts.values()) for _, counts in columns)]))
    slot = 100 / len(columns)
    blocks = []
    for index, (name, counts) in enumerate(columns):
        y = 100.0
        for series, count in counts.items():
            if count:
                height = 100 * count / top
                y -= height
                hint = f"{name}: {count:,} {series}"
                blocks.append(Block((index + 0.1) * slot, y, 0.8 * slot, height, series, hint))
    if across is None:
        step = math.ceil(len(columns) / 7)
        across = [Mark((i + 0.5) * slot, columns[i][0]) for i in range(0, len(columns), step)]
    return Chart(across, _heights(top), blocks, threshold=threshold)


def histogram(values: Sequence[float], threshold: float | None, low: float, high: float) -> Chart:
    """Scores up to the threshold are the series "passed", and the rest "stopped"."""
    width = (high - low) / BINS
    counts = [{"passed": 0, "stopped": 0} for _ in range(BINS)]
    for value in values:
        series = "stopped" if threshold is not None and value > threshold else "passed"
        counts[min(max(int((value - low) / width), 0), BINS - 1)][series] += 1
    names = [f"{low + i * width:.3g} to {low + (i + 1) * width:.3g}" for i in range(BINS)]
    across = [Mark(25 * i, f"{low + (high - low) * i / 4:.3g}") for i in range(5)]
    mark = None
    if threshold is not None:
        mark = Mark(100 * (threshold - low) / (high - low), f"threshold {threshold:.3g}")
    return bars(list(zip(names, counts, strict=True)), across, mark)


def curve(values: Sequence[float]) -> Chart:
    top = _round_up(max([1e-6, *values]))
    last = max(len(values) - 1, 1)
    points = (f"{100 * i / last:.2f},{100 - 100 * v / top:.2f}" for i, v in enumerate(values))
    return Chart([Mark(0, "first"), Mark(100, "latest")], _heights(top), line=" ".join(points))


def _round_up(value: float) -> float:
    """To a figure whose half is round too."""
    power = 10 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 2, 4, 6, 8, 10) if step * power >= value)


def _heights(top: float) -> list[Mark]:
    unit, suffix = (1000, "k") if top >= 10_000 else (1, "")
    return [Mark(100, "0"), *(Mark(y, f"{top * (1 - y / 100) / unit:g}{suffix}") for y in (50, 0))]
