import pytest
from django.test import Client as Browser

from antispoof.models import TrainingRun
from tests.fixtures.staff import audited, logged, signed_in, stored

pytestmark = pytest.mark.django_db

FOR_REVIEWERS = [
    "",
    "attempts.csv",
    "biometrics/attempt/",
    "biometrics/attempt/{attempt}/change/",
    "review/",
    "review/{picture}/",
    "pictures/{picture}.jpg",
    "antispoof/picture/",
    "antispoof/promotion/",
    "antispoof/trainingrun/",
    "antispoof/trainingrun/{run}/change/",
    "runs/{run}/progress",
]
FOR_ADMINS = [
    "record/",
    "antispoof/picture/{picture}/delete/",
    "biometrics/apikey/",
    "biometrics/apikey/add/",
    "biometrics/auditevent/",
    "biometrics/client/",
    "biometrics/user/",
]
ADMINS_POSTS = [
    "invite/",
    "record/frame",
    "runs/start",
    "runs/{run}/cancel",
    "runs/{run}/promote",
    "gates/any/roll-back",
]


@pytest.fixture
def statuses():
    run = TrainingRun.objects.create()
    ids = {"attempt": logged().pk, "picture": stored().pk, "run": run.pk}
    return lambda call, paths: {call("/admin/" + path.format(**ids)).status_code for path in paths}


def test_an_admin_opens_every_page_and_changes_nothing_with_a_get(admin, statuses):
    assert statuses(admin.get, FOR_REVIEWERS + FOR_ADMINS) == {200}
    assert statuses(admin.get, ADMINS_POSTS) == {405}


def test_a_reviewer_labels_but_cannot_promote_or_manage_keys(reviewer, statuses):
    assert statuses(reviewer.get, FOR_REVIEWERS) == {200}
    assert statuses(reviewer.get, FOR_ADMINS) == {403}
    assert statuses(reviewer.post, FOR_ADMINS + ADMINS_POSTS) == {403}


def test_anyone_else_is_sent_to_sign_in(statuses):
    for browser in (Browser(), signed_in("user")):
        assert statuses(browser.get, FOR_REVIEWERS + FOR_ADMINS) == {302}
        assert statuses(browser.post, ADMINS_POSTS) == {302}
    assert audited() == []
