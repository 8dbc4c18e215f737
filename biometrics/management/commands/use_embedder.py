"""Choose the embedder that new enrollments use."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from biometrics import matching
from biometrics.management.base import StatefulCommand
from ml.matching.embedders import RECIPES
from ml.networks.sources import ModelUnavailable


class Command(StatefulCommand):
    help = f"{__doc__} Everyone else is checked as before, until they enroll again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", nargs="?", choices=RECIPES, help="default: change nothing")
        parser.add_argument("--folder", type=Path, help="holds the weights; default: download them")

    def handle(self, *, name: str | None, folder: Path | None, **options: Any) -> None:
        if folder:
            _check(name, folder)
        if name:
            try:
                matching.use_embedder(name, folder)
            except ModelUnavailable as error:
                hint = "" if folder else " Or give the folder that holds that file with --folder."
                raise CommandError(f"{error}{hint}") from error
        self.stdout.write(matching.describe(matching.matcher(matching.active_embedder())))
        self.stdout.write(matching.progress_of_switch())


def _check(name: str | None, folder: Path) -> None:
    if name is None or not RECIPES[name].source.repo:
        raise CommandError("--folder goes with an embedder that must be downloaded, such as sface.")
    if not (folder / (filename := RECIPES[name].source.filename)).is_file():
        raise CommandError(f"{folder} is not a folder that holds {filename}.")
