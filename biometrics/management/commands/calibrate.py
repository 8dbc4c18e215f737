"""Set the match threshold from your own people's photos."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from biometrics import engine, matching
from biometrics.management.base import cores
from ml.locate import Locator
from ml.matching.calibration import TooLittleData
from ml.matching.people import BadFolder, embed_people, list_people


class Command(BaseCommand):
    help = f"{__doc__} The rate is FACEGATE_FALSE_MATCH_RATE. No photo or embedding is kept."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument(
            "folder", nargs="?", type=Path, metavar="DIR", help="a subfolder a person"
        )
        what.add_argument("--reset", action="store_true", help="use the shipped calibration")

    def handle(self, *, folder: Path | None, **options: Any) -> None:
        before, adjustment = engine.active_matcher(), None
        if folder:
            try:
                photos = list_people(folder)
                people = embed_people(photos, Locator.load(), before.embedder, threads=cores())
                adjustment = before.calibration.adjusted_to(people, before.false_match_rate)
            except BadFolder as error:
                raise CommandError(error) from error
            except TooLittleData as error:
                raise CommandError(
                    f"{error} Add people, or raise FACEGATE_FALSE_MATCH_RATE. Nothing was changed."
                ) from error
            used = sum(len(person.embeddings) for person in people)
            unusable = sum(person.failures.total() for person in people)
            self.stdout.write(f"{len(people)} people, {used} photos, {unusable} unusable files.")
        matching.adjust(before.name, adjustment)
        self.stdout.write(f"Was {matching.describe(before)}")
        self.stdout.write(f"Now {matching.describe(engine.matcher(before.name))}")
