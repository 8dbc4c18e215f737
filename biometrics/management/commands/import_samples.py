"""Add a folder of live and spoof images or videos to the dataset."""

from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from ml.datasets import read_examples

from antispoof import samples
from biometrics import audit
from biometrics.management.base import StatefulCommand
from ml.locate import Locator


class Command(StatefulCommand):
    help = __doc__

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, help="holds folders named live and spoof")

    def handle(self, *, folder: Path, **options: Any) -> None:
        if not folder.is_dir():
            raise CommandError(f"{folder} is not a folder.")
        examples = (
            replace(each, group=f"{folder.resolve().name}/{each.group}")
            for each in read_examples(folder)
        )
        try:
            outcomes = samples.import_examples(examples, Locator.load())
        except ValueError as error:
            raise CommandError(f"{error} What came before it was imported.") from error
        if not outcomes:
            raise CommandError(f"{folder} has no images or videos in a folder named live or spoof.")
        summary = f"Added {outcomes.pop('live', 0)} live and {outcomes.pop('spoof', 0)} spoof."
        audit.record(None, "import_samples", detail=summary)
        self.stdout.write(summary)
        if known := outcomes.pop("known", 0):
            self.stdout.write(f"Already in the dataset: {known}")
        for verdict, count in outcomes.items():
            self.stdout.write(f"Left out as {verdict}: {count}")
