"""Say whether two photos show one person."""

import sys
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from biometrics import engine
from ml.decode import BadImage
from ml.image_files import read_image
from ml.locate import Locator, Sighting, Unusable

DIFFERENT, TROUBLE = 1, 2


class Command(BaseCommand):
    help = f"{__doc__} Exits with 0 if so, 1 if not, and 2 if a photo can't be used."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("first", metavar="A")
        parser.add_argument("second", metavar="B")

    def handle(self, *, first: str, second: str, **options: Any) -> None:
        locator, matcher = Locator.load(), engine.active_matcher()
        one, other = (matcher.embed([_face_in(file, locator)]) for file in (first, second))
        distance = matcher.distance(matcher.template(one), other)
        same = distance <= matcher.threshold
        self.stdout.write(
            f"{'same person' if same else 'different people'} "
            f"(distance {distance:.3f}, threshold {matcher.threshold:.3f})"
        )
        if not same:
            sys.exit(DIFFERENT)


def _face_in(file: str, locator: Locator) -> Sighting:
    try:
        found = locator.locate(read_image(file))
    except BadImage as error:
        raise CommandError(f"{file}: {error}", returncode=TROUBLE) from error
    if isinstance(found, Unusable):
        raise CommandError(f"{file}: {found.advice}", returncode=TROUBLE)
    return found
