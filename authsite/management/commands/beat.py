"""Run Celery beat, which sends the periodic tasks. `serve` includes one."""

from typing import Any

from biometrics.management.base import StatefulCommand


class Command(StatefulCommand):
    help = __doc__

    def handle(self, **options: Any) -> None:
        from authsite.background import run_beat

        run_beat()
