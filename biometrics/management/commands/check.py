"""Say whether each photo shows a live face. With no file, check the configuration."""

import json
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.core.management.base import CommandParser
from django.core.management.commands import check

from biometrics.management.base import cores


class Command(check.Command):
    help = __doc__

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        # Django's command takes app labels here.
        files = next(action for action in parser._actions if action.dest == "args")
        files.metavar, files.help = "FILE", "prints one line of JSON for each"

    def handle(self, *files: Any, **options: Any) -> None:
        if not files:
            super().handle(**options)
            return

        from antispoof import gates
        from biometrics import state
        from ml.decode import BadImage
        from ml.image_files import read_image
        from ml.locate import Locator
        from ml.pipeline import Pipeline

        promoted = gates.promoted_version() if state.is_prepared() else None
        pipeline = Pipeline(Locator.load(), gates.load(promoted))

        def judge(file: str) -> dict[str, Any]:
            try:
                screening = pipeline.screen([read_image(file)])
            except BadImage as error:
                return _line(file, None, "unreadable", str(error))
            return _line(file, screening.spoof_score, screening.verdict, screening.advice)

        with ThreadPoolExecutor(cores()) as pool:
            for line in pool.map(judge, files):
                self.stdout.write(json.dumps(line))


def _line(file: str, spoof_score: float | None, verdict: str, advice: str) -> dict[str, Any]:
    line = {"file": file, "spoof_score": spoof_score, "verdict": verdict}
    return line | {"advice": advice} if advice else line
