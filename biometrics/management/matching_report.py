"""Renders an evaluation of the matcher as text, JSON and plots."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from biometrics.management.terminal import printable
from ml.det_plot import det_plot
from ml.match import Matcher
from ml.matching.evaluation import Errors, Report
from ml.metrics import Curve, Interval

ByGroup = Mapping[str, Mapping[str, Report]]

_MAX_CURVES = 10


def draw(everyone: Report, by_group: ByGroup, threshold: float, path: Path) -> list[Path]:
    """One plot of everyone, then one of the largest groups of each column, for single photos."""
    plots: dict[Path, Mapping[str, Curve]] = {path: everyone.curves}
    for number, (column, reports) in enumerate(by_group.items(), 1):
        largest = sorted(reports.items(), key=lambda item: -item[1].people)[:_MAX_CURVES]
        plots[path.with_stem(f"{path.stem}-{number}")] = {
            printable(f"{column}: {value}"): report.curves["single"]
            for value, report in largest
            if report.curves
        }
    plots = {file: curves for file, curves in plots.items() if curves}
    for file, curves in plots.items():
        picture = det_plot(
            curves,
            accepts="Strangers matched",
            rejects="True users refused",
            threshold=threshold,
            lowest_accepts=1e-5,
            file_format=file.suffix[1:],
        )
        try:
            file.write_bytes(picture)
        except OSError as error:
            raise CommandError(f"Can't write {file}: {error.strerror}.") from error
    return list(plots)


def as_json(
    matcher: Matcher, everyone: Report, by_group: ByGroup, plots: list[Path]
) -> dict[str, Any]:
    return {
        "embedder": matcher.name,
        "false_match_rate": matcher.false_match_rate,
        "threshold": matcher.threshold,
        **_fields(everyone),
        "groups": {
            column: {value: _fields(report) for value, report in reports.items()}
            for column, reports in by_group.items()
        },
        "plots": list(map(str, plots)),
    }


def as_text(everyone: Report, by_group: ByGroup, plots: list[Path]) -> Iterator[str]:
    yield "Ranges are 95% confidence intervals."
    yield from _section("Everyone", everyone)
    for column, reports in by_group.items():
        for value, report in reports.items():
            yield from _section(printable(f"{column} = {value}"), report)
    yield ""
    yield from (f"DET plot: {plot}" for plot in plots)


def _fields(report: Report) -> dict[str, Any]:
    fields = asdict(replace(report, curves={}))
    del fields["curves"]
    return fields


def _section(title: str, report: Report) -> Iterator[str]:
    yield (
        f"\n{title}: {report.people} people, {report.photos} files, "
        f"{report.no_face} with no face, {report.unreadable} unreadable"
    )
    verdicts = ", ".join(f"{count} {verdict}" for verdict, count in report.verdicts.items())
    yield f"  The server's verdicts: {verdicts or 'none'}"
    yield from _case("One photo", report.single)
    yield from _case("Three photos", report.three_photos)


def _case(title: str, errors: Errors) -> Iterator[str]:
    if not (errors.impostor_trials or errors.genuine_trials):
        return
    yield f"  {title} enrolled"
    fmr = _rate(errors.fmr, errors.fmr_interval, errors.impostor_trials, ".1e")
    fnmr = _rate(errors.fnmr, errors.fnmr_interval, errors.genuine_trials, ".1%")
    refusals = _rate(errors.end_to_end_refusals, None, errors.end_to_end_trials, ".1%")
    yield f"    fmr, strangers matched:    {fmr}"
    yield f"    fnmr, true users refused:  {fnmr}"
    yield f"    refused end to end:        {refusals}"


def _rate(rate: float | None, interval: Interval | None, trials: int, style: str) -> str:
    if rate is None:
        return "no trials"
    reach = f" ({interval.low:{style}} to {interval.high:{style}})" if interval else ""
    return f"{rate:{style}}{reach} of {trials:,}"
