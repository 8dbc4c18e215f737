from datetime import timedelta

import pytest
from django.utils import timezone

from antispoof.models import GateVersion, Picture, Promotion, TrainingRun
from biometrics import expiry
from biometrics.models import Attempt, AuditEvent
from tests.fixtures.staff import logged, stored

pytestmark = pytest.mark.django_db


def ago(days):
    return timezone.now() - timedelta(days=days)


def test_what_is_overdue_goes_and_the_rest_stays(monkeypatch):
    monkeypatch.setattr(expiry, "BATCH", 2)
    old = [logged(created_at=ago(91)) for _ in range(5)]
    recent = logged(created_at=ago(89))
    stored(expires_at=ago(0.01))
    kept = {stored(expires_at=ago(-1)), stored("live", created_at=ago(91), attempt_id=old[0].pk)}
    _, event = (AuditEvent.objects.create(created_at=ago(days)) for days in (366, 364))

    expiry.expire()
    assert list(Attempt.objects.all()) == [recent]
    assert set(Picture.objects.all()) == kept
    assert list(AuditEvent.objects.all()) == [event]


def test_old_candidates_go_unless_they_were_ever_promoted():
    for name in "abcdefg":
        candidate = GateVersion.objects.create(version=name)
        TrainingRun.objects.create(state="finished", candidate=candidate)
    Promotion.objects.create(gate_id="a", replaces="shipped")

    expiry.expire()
    assert sorted(GateVersion.objects.values_list("pk", flat=True)) == list("acdefg")
