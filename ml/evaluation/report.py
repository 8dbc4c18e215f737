"""One self-contained HTML page for an evaluation."""

import base64
import io
from collections.abc import Mapping
from html import escape
from typing import Any

import numpy as np

from ml import metrics
from ml.arrays import Array
from ml.det_plot import det_plot
from ml.evaluation.gate import Evaluation
from ml.evaluation.tables import Table, tables
from ml.gate.model import Gate

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 64rem; margin: 2rem auto; padding: 0 1rem;
       color: #1c2330; background: #fff }
h2 { font-size: 1.1rem; margin: 1.8rem 0 .4rem }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { text-align: left; padding: .25rem 1.6rem .25rem 0; border-bottom: 1px solid #d9dee7 }
figure { display: inline-block; margin: 0 .5rem .5rem 0; font-size: .8rem; vertical-align: top }
.plot { width: 31rem; max-width: 100% }
"""


def html_report(
    evaluation: Evaluation,
    gate: Gate,
    pictures: bool = False,
    figures: dict[str, Any] | None = None,
) -> str:
    """Without `pictures`, the page holds nobody's face. `figures` may add to `as_dict`'s."""
    sections = {
        title: _table(rows) for title, rows in tables(figures or evaluation.as_dict()).items()
    }
    sections["Curves"] = "".join(
        f'<img class="plot" alt="{name}" src="{_uri("svg+xml", plot)}">'
        for name, plot in _plots(evaluation, gate).items()
    )
    for spoof, title in ((True, "Worst attacks accepted"), (False, "Worst live faces refused")):
        if pictures and (mistakes := evaluation.worst_mistakes(spoof)):
            sections[title] = "".join(
                f'<figure><img alt="" src="{_uri("jpeg", frame.thumbnail)}"><figcaption>'
                f"{escape(frame.group)}: {frame.spoof_score:.3f}</figcaption></figure>"
                for frame in mistakes
            )
    body = "".join(f"<h2>{escape(title)}</h2>{content}" for title, content in sections.items())
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>Gate evaluation</title>'
        f"<style>{_STYLE}</style><h1>Gate evaluation</h1>{body}</html>"
    )


def _table(table: Table) -> str:
    rows = (
        "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row)
        for tag, row in zip(["th"] + ["td"] * len(table), table, strict=False)
    )
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def _plots(evaluation: Evaluation, gate: Gate) -> dict[str, bytes]:
    plots = {}
    curves = {
        name: (np.arange(len(loss)) + 1, np.array(loss))
        for name, loss in gate.manifest.curves.items()
    }
    if curves:
        plots["Training curves"] = _lines(curves, "Epoch", "Loss of the CNN")
    live, attacks = evaluation.scores(False), evaluation.scores(True)
    if live.size and attacks.size:
        limits = np.linspace(0, 1, 201)
        rates = {
            "APCER": (limits, 100 * (attacks[:, None] < limits).mean(axis=0)),
            "BPCER": (limits, 100 * (live[:, None] >= limits).mean(axis=0)),
        }
        plots["Error rates against the threshold"] = _lines(rates, "Threshold", "%", gate.threshold)
        plots["DET curve"] = det_plot(
            {gate.version: metrics.det_curve(live, attacks)},
            accepts="Attacks accepted (APCER)",
            rejects="Live faces refused (BPCER)",
            threshold=gate.threshold,
        )
    return plots


def _lines(
    lines: Mapping[str, tuple[Array, Array]], x: str, y: str, mark: float | None = None
) -> bytes:
    from matplotlib.figure import Figure  # Slow to import, and few callers draw.

    figure = Figure(layout="constrained")
    axes = figure.subplots()
    for name, points in lines.items():
        axes.plot(*points, label=name)
    if mark is not None:
        axes.axvline(mark, color="grey", linestyle=":")
    axes.set(xlabel=x, ylabel=y)
    axes.grid(alpha=0.3)
    axes.legend()
    picture = io.BytesIO()
    figure.savefig(picture, format="svg")
    return picture.getvalue()


def _uri(kind: str, picture: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(picture).decode()}"
