"""The Celery application, configured by the setting CELERY."""

from typing import Any

from celery import Celery, signals
from django.conf import settings
from django.db import connections

# Celery's Django fix-up would put the working directory on the import path.
app = Celery("facegate", fixups=[])
app.conf.update(settings.CELERY)


@signals.task_postrun.connect
def _close_connections(**details: Any) -> None:
    """Each task starts afresh, so that none inherits a connection that has since died."""
    if not app.conf.task_always_eager:
        connections.close_all()


@signals.setup_logging.connect
def _keep_the_sites_logging(**details: Any) -> None:
    """Having a receiver is what stops Celery from replacing the handlers."""
