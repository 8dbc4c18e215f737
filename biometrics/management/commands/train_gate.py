"""Train an anti-spoof gate on folders of live and spoof images or videos."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from antispoof.training import runs
from ml.datasets import BadDataset, read_examples, read_photos
from ml.locate import Locator
from ml.synthesis.media import TRAINING_STYLES


class Command(BaseCommand):
    help = f"{__doc__} Nothing under a folder named test is read."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("data", type=Path, metavar="DATA")
        parser.add_argument("--architecture", choices=("default", "baseline"), default="default")
        parser.add_argument(
            "--photos", type=Path, metavar="DIR", help="ordinary photos, a subfolder a person"
        )
        parser.add_argument("--out", type=Path, default=Path("gate"), help="default: ./gate")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--epochs", type=int, choices=range(1, 101), metavar="N")
        parser.add_argument(
            "--without-style",
            choices=[style.__name__ for style in TRAINING_STYLES],
            help="generate no attacks of this style, to measure how well the rest carry over",
        )

    def handle(self, *, data: Path, out: Path, seed: int, **options: Any) -> str:
        if not runs.has_train_extra():
            raise CommandError(runs.NEEDS_EXTRA)
        if out.exists() and not (out.is_dir() and not any(out.iterdir())):
            raise CommandError(f"{out} already exists. Name a new folder with --out.")
        from ml.training import baseline, default
        from ml.training.samples import PHOTO, locate

        locator, epochs = Locator.load(), options["epochs"]
        try:
            if options["architecture"] == "baseline":
                training = locate(read_examples(data, ["train"]), locator)
                validation = locate(read_examples(data, ["validation"]), locator)
                manifest = baseline.train(
                    training, validation, out, seed, epochs or baseline.EPOCHS
                )
            else:
                frames = locate(read_examples(data, ["train", "validation"]), locator)
                folder = options["photos"]
                photos = locate(read_photos(folder), locator, PHOTO) if folder else []
                styles = [s for s in TRAINING_STYLES if s.__name__ != options["without_style"]]
                manifest = default.train(
                    frames, photos, out, seed, epochs or default.EPOCHS, styles
                )
        except BadDataset as error:
            raise CommandError(error) from error
        lines = [
            f"{part} on left-out sites: {rates['apcer']:.1%} of attacks accepted, "
            f"{rates['bpcer']:.1%} of live faces refused, EER {rates['eer']:.1%}"
            for part, rates in manifest.validation.items()
        ]
        return "\n".join([*lines, f"Wrote {out}, with the threshold {manifest.threshold:.3f}."])
