"""Add a folder of live and spoof images or videos to the dataset."""

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from antispoof import samples
from antispoof.training import datasets
from antispoof.training.split import TooLittleData
from biometrics import audit
from biometrics.management.base import StatefulCommand
from ml.datasets import BadDataset, Example, read_examples
from ml.locate import Locator

HINT = (
    "Each video, and each folder of images, counts as one recording. If a folder holds several, "
    "import it again with --frames-per-recording."
)


class Command(StatefulCommand):
    help = __doc__

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, help="holds folders named live and spoof")
        parser.add_argument(
            "--frames-per-recording",
            type=int,
            metavar="N",
            dest="length",
            help="count every N images, in the order of their names, as a recording of its own",
        )

    def handle(self, *, folder: Path, length: int | None, **options: Any) -> None:
        if length is not None and length < 1:
            raise CommandError("--frames-per-recording must be at least 1.")
        try:
            outcomes = samples.import_examples(self._examples(folder, length), Locator.load())
        except BadDataset as error:
            raise CommandError(error) from error
        summary = f"Added {outcomes.pop('live', 0)} live and {outcomes.pop('spoof', 0)} spoof."
        audit.record(None, "import_samples", detail=summary)
        self.stdout.write(summary)
        if known := outcomes.pop("known", 0):
            self.stdout.write(f"Already in the dataset: {known}")
        for verdict, count in outcomes.items():
            self.stdout.write(f"Left out as {verdict}: {count}")
        try:
            datasets.plan()
        except TooLittleData as lack:
            self.stdout.write(f"A training run can't start yet. {lack} {HINT}")

    def _examples(self, folder: Path, length: int | None) -> Iterator[Example]:
        unreadable: dict[Path, bool] = {}
        seen: Counter[str] = Counter()
        for example in read_examples(folder, on_unreadable=unreadable.__setitem__):
            part = f"#{seen[example.group] // length + 1}" if length else ""
            seen[example.group] += 1
            yield replace(example, group=f"{folder.resolve().name}/{example.group}{part}")
        for path in unreadable:
            self.stderr.write(f"Left out as unreadable: {path}")
