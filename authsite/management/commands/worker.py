"""Run a Celery worker, which trains and tidies up. `serve` includes one."""

from typing import Any

from biometrics.management.base import StatefulCommand


class Command(StatefulCommand):
    help = __doc__

    def handle(self, **options: Any) -> None:
        from authsite.background import run_worker

        run_worker()
