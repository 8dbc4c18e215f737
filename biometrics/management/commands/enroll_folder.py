"""Enroll one user for each subfolder of photos."""

import sys
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from biometrics.folder_enrollment import Status, enroll_people
from biometrics.management.base import StatefulCommand
from biometrics.management.terminal import printable
from biometrics.models import Client
from ml.matching.people import BadFolder, list_people

ATTESTED = "The operator attests that this person agreed to have a face template stored."


class Command(StatefulCommand):
    help = (
        f"{__doc__} By running this you attest that each person agreed to have a face template "
        "stored. Nobody who is enrolled is changed. Exits with 1 if anyone is refused."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, metavar="DIR")
        parser.add_argument("--client", required=True, metavar="NAME", help="whose users they are")
        parser.add_argument("--consent-wording", metavar="TEXT", help="what they agreed to")

    def handle(self, *, folder: Path, client: str, **options: Any) -> None:
        owner = Client.objects.filter(name=client).first()
        if owner is None:
            raise CommandError(f"No client is named {client}. `facegate create_key` makes one.")
        if owner.site_accounts:
            raise CommandError(f"{client} has no users of its own: they enroll in the browser.")
        try:
            people = list_people(folder)
        except BadFolder as error:
            raise CommandError(error) from error
        consent = f"{ATTESTED} {options['consent_wording'] or ''}".strip()
        self.stdout.write(f"Recorded with each enrollment: {consent}")
        totals = Counter[Status]()
        for outcome in enroll_people(people, owner, consent):
            totals[outcome.status] += 1
            self.stdout.write(
                f"{printable(outcome.name)}: {outcome.status}. {outcome.detail}".strip()
            )
            for path, remark in outcome.remarks:
                self.stdout.write(f"  {printable(str(path.relative_to(folder)))}: {remark}")
        self.stdout.write(", ".join(f"{totals[status]} {status}" for status in Status))
        if totals[Status.REFUSED]:
            sys.exit(1)
