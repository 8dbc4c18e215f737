"""Measure false matches and refusals on a folder of people."""

import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from biometrics import engine, matching
from biometrics.management import matching_report
from biometrics.management.base import StatefulCommand, cores
from ml.matching.evaluation import Report, evaluate
from ml.matching.groups import BadGroups, read_groups
from ml.matching.people import BadFolder, embed_people, list_people


class Command(StatefulCommand):
    help = f"{__doc__} It uses the active embedder, threshold and gate, and enrolls nobody."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, metavar="DIR", help="a subfolder for each person")
        parser.add_argument("--json", action="store_true")
        parser.add_argument(
            "--groups", type=Path, metavar="CSV", help="a row a person, and a column a grouping"
        )
        parser.add_argument(
            "--plot",
            type=Path,
            metavar="FILE",
            default=settings.FACEGATE_HOME / "matching-det.svg",
            help="where the DET plot goes, as .svg, .png or .pdf; default: in FACEGATE_HOME",
        )

    def handle(self, *, folder: Path, plot: Path, **options: Any) -> str:
        if plot.suffix not in (".svg", ".png", ".pdf") or not plot.parent.is_dir():
            raise CommandError("--plot takes a .svg, .png or .pdf file in a folder that exists.")
        try:
            photos = list_people(folder)
            groups = read_groups(options["groups"], photos) if options["groups"] else {}
            matcher, pipeline = engine.active_matcher(), engine.pipeline()
            people = embed_people(photos, pipeline.locator, matcher.embedder, pipeline, cores())
        except (BadFolder, BadGroups) as error:
            raise CommandError(error) from error

        def report_on(names: set[str]) -> Report:
            members = [person for person in people if person.name in names]
            return evaluate(matcher.calibration.scorer, matcher.threshold, members)

        everyone = report_on(set(photos))
        if not (everyone.single.genuine_trials or everyone.single.impostor_trials):
            raise CommandError(f"{folder} has no two photos with a face to compare.")
        by_group = {
            column: {value: report_on(set(names)) for value, names in sorted(values.items())}
            for column, values in groups.items()
        }
        plots = matching_report.draw(everyone, by_group, matcher.threshold, plot)
        if options["json"]:
            return json.dumps(matching_report.as_json(matcher, everyone, by_group, plots), indent=2)
        lines = matching_report.as_text(everyone, by_group, plots)
        return "\n".join([matching.describe(matcher), *lines])
