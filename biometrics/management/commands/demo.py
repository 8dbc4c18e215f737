"""Watch the real pipeline decide on public-domain portraits. Needs no photos or camera."""

from typing import Any

from django.core.management.base import CommandError

from biometrics import judging
from biometrics.decisions import Decision
from biometrics.management.base import StatefulCommand
from ml import demo
from ml.image_files import read_image
from ml.portraits import COLLINS, HOPPER
from ml.timings import Timings

WHY_LIVE = """
Why does a photo count as live? The gate looks for signs that a picture was photographed again:
a screen, paper, an edge. An original photo is what a camera saw of a real face, so it has none.
Anyone could upload such a photo of you. Whoever holds an API key must therefore vouch that the
image has just come from a camera, and the browser sign-in asks you to turn your head."""


class Command(StatefulCommand):
    help = __doc__

    def handle(self, **options: Any) -> None:
        portrait = read_image(COLLINS)
        enrolled = judging.build_template([portrait], Timings())
        if not enrolled.decision.accepted:
            raise CommandError(f"The portrait could not be enrolled: {enrolled.decision.reason}.")
        face = enrolled.decision.sightings[0].face
        cases = {
            "The same person (a re-lit, re-framed copy of that photo)": demo.relit(portrait),
            "A stranger (Grace Hopper)": read_image(HOPPER),
            "Her photo held up to a camera (simulated)": demo.recaptured(portrait, face),
        }

        self.stdout.write("Enrolled NASA's portrait of Eileen Collins, in memory only.")
        for title, image in cases.items():
            timings = Timings()
            decision = judging.compare_unsealed(
                enrolled.embedder, enrolled.template, [image], timings
            )
            milliseconds = sum(timings.milliseconds.values())
            self.stdout.write(f"\n{title}\n  {_describe(decision)}, {milliseconds:.0f} ms")
        self.stdout.write(WHY_LIVE)


def _describe(decision: Decision) -> str:
    scores = [
        f"{name} {score:.2f} (limit {limit:.2f})"
        for name, score, limit in (
            ("spoof score", decision.spoof_score, decision.spoof_threshold),
            ("distance", decision.distance, decision.distance_threshold),
        )
        if score is not None
    ]
    outcome = "accepted:" if decision.accepted else "refused:"
    return f"{outcome:<10}{decision.reason:<10}{', '.join(scores)}"
