"""Draws detection error trade-off curves."""

import io
from collections.abc import Mapping
from statistics import NormalDist

import numpy as np

from ml.arrays import Array
from ml.metrics import Curve

_TICKS = np.array([1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.05, 0.2, 0.5])
_LOWEST_REJECTS = 1e-3


def det_plot(
    curves: Mapping[str, Curve],
    *,
    accepts: str,
    rejects: str,
    threshold: float | None = None,
    lowest_accepts: float = 1e-3,
    file_format: str = "svg",
) -> bytes:
    """`accepts` and `rejects` title the axes. A dot marks `threshold` on each curve."""
    from matplotlib.figure import Figure  # Slow to import, and few callers draw.

    figure = Figure(figsize=(6.4, 4.8), layout="constrained")
    axes = figure.subplots()
    for name, curve in curves.items():
        x = _deviate(curve.false_accepts, lowest_accepts)
        y = _deviate(curve.false_rejects, _LOWEST_REJECTS)
        # Names may be users' text, in which a dollar sign would start a formula.
        (line,) = axes.plot(x, y, label=name.replace("$", r"\$"))
        if threshold is not None:
            dot = [np.interp(threshold, curve.thresholds, along) for along in (x, y)]
            axes.plot(*dot, "o", color=line.get_color(), clip_on=False)
    for axis, lowest in ((axes.xaxis, lowest_accepts), (axes.yaxis, _LOWEST_REJECTS)):
        ticks = _TICKS[lowest <= _TICKS]
        axis.set_ticks(_deviate(ticks, lowest), [f"{100 * tick:g}%" for tick in ticks])
    left, bottom = (NormalDist().inv_cdf(rate) for rate in (lowest_accepts, _LOWEST_REJECTS))
    axes.set(xlabel=accepts, ylabel=rejects, xlim=(left - 0.05, 0), ylim=(bottom - 0.05, 0))
    axes.grid(alpha=0.3)
    axes.legend(loc="upper right")
    picture = io.BytesIO()
    figure.savefig(picture, format=file_format)
    return picture.getvalue()


def _deviate(rates: Array, lowest: float) -> Array:
    """The usual DET scale, on which normally distributed scores give a straight line."""
    return np.array([NormalDist().inv_cdf(rate) for rate in np.clip(rates, lowest, 0.5)])
