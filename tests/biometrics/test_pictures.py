from datetime import timedelta

import pytest

from antispoof.models import Picture
from biometrics.encryption import Undecryptable
from biometrics.models import Attempt, Consent
from ml.decode import decode
from ml.gate.crops import KEPT
from tests import pictures
from tests.fixtures.api import Api, problem


def choose(api, body, username="ada"):
    return api.patch(f"/api/v1/users/{username}", body, content_type="application/json")


def test_no_picture_is_kept_without_the_separate_consent(api, ada):
    assert api.reason("ada", pictures.OWNER_AGAIN) == "match"
    assert api.get("/api/v1/users/ada").json()["keep_images"] is False
    assert not Picture.objects.exists()


def test_a_kept_picture_is_cropped_encrypted_and_bound_to_its_owner(api):
    assert api.enroll("ada", pictures.OWNER, keep_images="true").json()["keep_images"] is True
    assert "separately agreed" in Consent.objects.get(purpose="keep_images").wording

    picture = Picture.objects.get()
    assert decode(picture.unseal()).shape == (KEPT.size, KEPT.size, 3)
    assert b"JFIF" not in bytes(picture.ciphertext)
    picture.owner = None
    with pytest.raises(Undecryptable):
        picture.unseal()


def test_pictures_of_refused_attempts_expire_sooner(api):
    api.enroll("ada", pictures.OWNER, keep_images="true")
    for image in (pictures.OWNER_AGAIN, pictures.STRANGER, pictures.recapture(), pictures.blank()):
        api.verify("ada", image)

    kept = {
        Attempt.objects.get(pk=each.attempt_id).reason: (each.expires_at - each.created_at)
        for each in Picture.objects.all()
    }
    month, week = timedelta(days=30), timedelta(days=7)
    assert kept == {"enrolled": month, "match": month, "no_match": week, "spoof": week}


def test_consent_can_be_given_and_withdrawn_without_enrolling_again(api, ada):
    assert choose(api, {"keep_images": True}).json()["keep_images"] is True
    api.verify("ada", pictures.OWNER_AGAIN)
    assert Picture.objects.update(label="live", expires_at=None) == 1

    assert problem(choose(api, {})) == (400, "invalid_request")
    assert choose(Api("other"), {"keep_images": False}).status_code == 404
    assert choose(Api(scopes=["verify"]), {"keep_images": False}).status_code == 403
    assert Picture.objects.exists()

    assert choose(api, {"keep_images": False}).json()["keep_images"] is False
    assert api.reason("ada", pictures.OWNER_AGAIN) == "match"
    assert not Picture.objects.exists()


def test_replacing_a_face_changes_the_choice_only_when_asked(api):
    api.enroll("ada", pictures.OWNER, keep_images="true")
    assert api.enroll("ada", pictures.OWNER, method="PUT").json()["keep_images"] is True
    assert api.enroll("ada", pictures.blank(), method="PUT", keep_images="false").status_code == 422
    assert not Picture.objects.exists()
