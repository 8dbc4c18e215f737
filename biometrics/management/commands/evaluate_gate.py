"""Measure the gate on folders of live and spoof images or videos."""

import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from antispoof import gates
from antispoof.training import runs
from biometrics.management.base import StatefulCommand
from ml.datasets import BadDataset, read_examples
from ml.evaluation.gate import evaluate
from ml.evaluation.report import html_report
from ml.evaluation.tables import as_text
from ml.pipeline import Pipeline


class Command(StatefulCommand):
    help = f"{__doc__} If DATA has a folder named test, only that is read."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("data", type=Path, metavar="DATA")
        parser.add_argument("--json", action="store_true")
        parser.add_argument("--gate", type=Path, metavar="DIR", help="default: the active gate")
        parser.add_argument(
            "--report",
            type=Path,
            metavar="FILE",
            default=settings.FACEGATE_HOME / "gate-report.html",
            help="where the HTML report goes; default: in FACEGATE_HOME",
        )
        parser.add_argument("--fgsm", action="store_true", help="also try adversarial noise")

    def handle(self, *, data: Path, gate: Path | None, report: Path, **options: Any) -> str:
        if options["fgsm"] and not runs.has_train_extra():
            raise CommandError(runs.NEEDS_EXTRA)
        if report.is_dir() or not report.parent.is_dir():
            raise CommandError("--report takes a file in a folder that exists.")
        data = data / "test" if (data / "test").is_dir() else data
        with gates.unpacked(None if gate else gates.promoted_version()) as active:
            try:
                figures = _measure(data, gate or active, report, options["fgsm"])
            except BadDataset as error:
                raise CommandError(error) from error
        if options["json"]:
            return json.dumps(figures | {"report": str(report)}, indent=2)
        return f"{as_text(figures)}\nThe report is in {report}."


def _measure(data: Path, folder: Path, report: Path, fgsm: bool) -> dict[str, Any]:
    pipeline = Pipeline.load(folder, settings.FACEGATE_SPOOF_THRESHOLD)
    unreadable: dict[Path, bool] = {}
    evaluation = evaluate(pipeline, read_examples(data, on_unreadable=unreadable.__setitem__))
    for spoof in unreadable.values():
        evaluation.stop(spoof, "unreadable")
    figures = evaluation.as_dict()
    if fgsm:
        from ml.training.adversarial import fgsm_apcer

        examples = read_examples(data, on_unreadable=unreadable.__setitem__)
        figures["fgsm"] = fgsm_apcer(pipeline, folder, examples)
    page = html_report(evaluation, pipeline.gate, pictures=True, figures=figures)
    report.write_text(page, encoding="utf-8")
    return figures
