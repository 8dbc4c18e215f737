"""Train a candidate gate on the labelled pictures, and say whether it may be promoted."""

import time
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from django.urls import reverse

from antispoof import promotion
from antispoof.comparison import Comparison
from antispoof.models import TrainingRun
from antispoof.training import runs
from biometrics import audit
from biometrics.management.base import StatefulCommand

WAITING = "Waiting for a worker. `facegate serve` and `facegate worker` each run one."


class Command(StatefulCommand):
    help = __doc__

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--no-wait", action="store_true", help="queue the run and return")

    def handle(self, *, no_wait: bool, **options: Any) -> None:
        try:
            run = runs.start("command line")
        except runs.CannotStart as error:
            raise CommandError(error) from error
        audit.record(None, "start_run", run)
        page = reverse("admin:antispoof_trainingrun_change", args=[run.pk])
        self.stdout.write(f"{run} is queued. Follow, cancel or promote it at {page}")
        if no_wait:
            return
        try:
            self._follow(run)
        except KeyboardInterrupt:
            raise CommandError("Stopped waiting. The run goes on.") from None
        if run.state != TrainingRun.State.FINISHED:
            raise CommandError(f"{run}: {run.state}. {run.error}")
        self._report(run)

    def _follow(self, run: TrainingRun) -> None:
        shown = ""
        while run.is_under_way:
            time.sleep(2)
            run.refresh_from_db()
            line = WAITING if run.state == TrainingRun.State.QUEUED else run.stage
            if line not in ("", shown):
                self.stdout.write(shown := line)
                self.stdout.flush()

    def _report(self, run: TrainingRun) -> None:
        self.stdout.write(f"Gate {run.baseline_version} -> candidate {run.candidate_id}")
        for name, pair in Comparison.from_figures(run.figures).by_set().items():
            old, new = pair.active, pair.candidate
            self.stdout.write(
                f"{name}: attacks accepted {old.apcer:.1%} -> {new.apcer:.1%}, "
                f"live faces refused {old.bpcer:.1%} -> {new.bpcer:.1%}"
            )
        unmet = [each.statement for each in promotion.conditions(run) if not each.holds]
        self.stdout.write("It can't be promoted." if unmet else "An admin may promote it.")
        for statement in unmet:
            self.stdout.write(f"  Not met: {statement}")
