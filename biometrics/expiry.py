"""Delete what has had its time."""

from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from antispoof.models import GateVersion, Picture, TrainingRun
from biometrics import challenges, hosted, links, lockout
from biometrics.models import Attempt, AuditEvent
from biometrics.oidc import authorizations

# Each batch is a commit of its own, so that a large backlog never locks sign-ins out.
BATCH = 500
SPARE_CANDIDATES = 5


def expire() -> None:
    challenges.expire()
    links.expire()
    hosted.expire()
    authorizations.expire()
    now = timezone.now()
    _delete(Picture.objects.filter(expires_at__lte=now))
    _delete(Session.objects.filter(expire_date__lte=now))
    _delete(lockout.idle())
    for model, days in (
        (Attempt, settings.FACEGATE_ATTEMPT_DAYS),
        (AuditEvent, settings.FACEGATE_AUDIT_DAYS),
    ):
        _delete(model.objects.filter(created_at__lte=now - timedelta(days=days)))
    recent = TrainingRun.objects.exclude(candidate=None).values("candidate")[:SPARE_CANDIDATES]
    _delete(GateVersion.objects.filter(promotions=None).exclude(pk__in=recent))


def _delete(rows: QuerySet) -> None:
    while batch := list(rows.order_by().values_list("pk", flat=True)[:BATCH]):
        rows.filter(pk__in=batch).delete()
