import uuid
from datetime import timedelta

import pytest
from django.db import IntegrityError
from django.utils import timezone

from antispoof.models import Picture, TrainingRun
from biometrics.models import AuditEvent
from tests import pictures
from tests.fixtures.api import uploads
from tests.fixtures.staff import audited, stored


def shown(browser):
    return browser.get("/admin/review/").context["picture"]


def answer(browser, picture, given):
    response = browser.post(f"/admin/review/{picture.pk}/", {"answer": given}, follow=True)
    assert response.status_code == 200
    return Picture.objects.filter(pk=picture.pk).first()


@pytest.fixture
def picture_of_attempt(api):
    api.enroll("ada", pictures.OWNER, keep_images="true")
    return lambda image: Picture.objects.get(
        attempt_id=api.verify("ada", image).json()["attempt_id"]
    )


def test_the_closest_call_comes_first_and_a_skipped_one_last(reviewer):
    clear, close = stored(margin=0.4), stored(margin=0.01)
    stored(identity="stranger")
    stored(expires_at=timezone.now())

    assert shown(reviewer) == close
    answer(reviewer, close, "skip")
    assert shown(reviewer) == clear
    answer(reviewer, clear, "live")
    answer(reviewer, close, "print")
    assert shown(reviewer) is None


def test_a_label_keeps_the_picture_and_can_be_corrected(reviewer):
    picture = stored(expires_at=timezone.now() + timedelta(days=1))
    picture = answer(reviewer, picture, "screen")
    assert (picture.label, picture.attack, picture.expires_at) == ("spoof", "screen", None)
    picture = answer(reviewer, picture, "live")
    assert (picture.label, picture.attack) == ("live", "")
    assert audited() == [("the-reviewer", "label")] * 2
    assert reviewer.post(f"/admin/review/{picture.pk}/", {"answer": "?"}).status_code == 400


def test_a_live_face_that_did_not_match_never_enters_the_dataset(reviewer, picture_of_attempt):
    picture = picture_of_attempt(pictures.STRANGER)
    for given in ("live", "print"):
        picture = answer(reviewer, picture, given)
        assert (picture.label, bool(picture.expires_at)) == ("", True)
    with pytest.raises(IntegrityError):
        Picture.objects.filter(pk=picture.pk).update(label="live")


def test_a_face_that_the_gate_stopped_is_compared_before_it_counts_as_live(
    reviewer, picture_of_attempt
):
    owner, stranger = map(picture_of_attempt, (pictures.OWNER_AGAIN, pictures.STRANGER))
    Picture.objects.update(identity="unchecked")

    assert answer(reviewer, owner, "live").label == "live"
    assert answer(reviewer, stranger, "print").label == "spoof"
    TrainingRun.objects.create().entries.create(picture=stranger, label="spoof", held_out=False)
    stranger = answer(reviewer, stranger, "live")
    assert not stranger.entries.exists()
    assert (stranger.label, stranger.identity) == ("", "stranger")
    assert stranger.expires_at == stranger.created_at + timedelta(days=7)


def test_each_view_of_a_picture_is_audited_and_never_cached(reviewer):
    picture = stored()
    response = reviewer.get(f"/admin/pictures/{picture.pk}.jpg")
    assert response.content == picture.unseal()
    assert "no-store" in response.headers["Cache-Control"]
    event = AuditEvent.objects.get(action="view_picture")
    assert (event.actor, event.subject) == ("the-reviewer", f"picture:{picture.pk}")

    Picture.objects.update(expires_at=timezone.now())
    assert reviewer.get(f"/admin/pictures/{picture.pk}.jpg").status_code == 404


def test_an_admin_deletes_a_picture_that_a_run_has_frozen(admin):
    picture, run = stored("live"), TrainingRun.objects.create()
    run.entries.create(picture=picture, label="live", held_out=False)
    admin.post(f"/admin/antispoof/picture/{picture.pk}/delete/", {"post": "yes"})
    assert not Picture.objects.exists() and not run.entries.exists()
    assert audited() == [("the-admin", "delete")]


def test_an_admin_records_labelled_samples_as_their_own(admin):
    fields = {"recording": uuid.uuid4(), "shows": "print"}

    def send(image):
        return admin.post("/admin/record/frame", fields | {"image": uploads([image])})

    images = (pictures.OWNER, pictures.OWNER, pictures.blank(), pictures.OWNER_AGAIN)
    assert [send(image).json()["kept"] for image in images] == [True, False, False, True]
    assert send(b"text").status_code == 400
    assert set(admin.user.pictures.values_list("label", "attack", "group", "expires_at")) == {
        ("spoof", "print", f"recording:{fields['recording']}", None)
    }
    assert audited() == [("the-admin", "record_samples")]
