"""Re-encrypt everything under a new key, while serving. It resumes if interrupted."""

from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from tqdm import tqdm

from biometrics import audit, encryption, rotation, state
from biometrics.management.base import StatefulCommand
from biometrics.secret_files import Secret, path_of


class Command(StatefulCommand):
    help = __doc__

    def add_arguments(self, parser: ArgumentParser) -> None:
        step = parser.add_mutually_exclusive_group()
        step.add_argument(
            "--prepare",
            action="store_true",
            help="only add the new key to its file, to be copied to the other hosts first",
        )
        step.add_argument(
            "--all",
            action="store_true",
            help="after a leak: replace the other secrets too, which ends sessions and tokens",
        )

    def handle(self, *, prepare: bool, **options: Any) -> None:
        with state.exclusive("rotation"):
            # After a leak, an earlier run's key may have leaked with the rest.
            if rotation.is_unfinished() and not options["all"]:
                self.stdout.write("Going on with the key that an earlier run added.")
            else:
                rotation.add_key()
            if prepare:
                file = path_of(Secret.ENCRYPTION)
                self.stdout.write(f"Copy {file} to every host, then run rotate_keys.")
                return
            audit.record(None, "rotate_keys")
            if options["all"]:
                for secret in set(Secret) - {Secret.ENCRYPTION}:
                    rotation.replace(secret)
            self._reseal()

    def _reseal(self) -> None:
        done = 0
        with tqdm(total=rotation.count_outdated(), unit=" rows", disable=None) as bar:
            try:
                for count in rotation.reseal():
                    bar.update(count)
                    done += count
            except encryption.Undecryptable as error:
                raise CommandError(error) from error
        folder = path_of(Secret.ENCRYPTION).parent
        self.stdout.write(f"Rows re-encrypted: {done}. Back up {folder} now.")
