import base64
from pathlib import Path

import pytest
from django.db import connection

from biometrics import challenges, erasure
from biometrics.attempts import Origin
from biometrics.models import Attempt, Challenge, Consent, Lockout, Template, User
from tests import pictures
from tests.fixtures.api import Api, problem
from tests.pictures import OWNER, OWNER_AGAIN, STRANGER


def test_enrolling_creates_the_user_with_an_encrypted_template_and_their_consent(api):
    response = api.enroll("ada", OWNER, OWNER_AGAIN, consent_wording="I agree.")

    assert response.status_code == 201
    template = Template.objects.get(user__username="ada", user__client=api.client)
    assert template.unseal()[-64:] not in bytes(template.ciphertext)
    assert template.user.consents.get().wording == "I agree."
    assert not template.user.has_usable_password()
    status = api.get("/api/v1/users/ada").json()
    assert (status["enrolled"], status["embedder"], status["photos"]) == (True, "dlib", 2)
    assert Attempt.objects.get(pk=response.json()["attempt_id"]).reason == "enrolled"


def test_enrolling_takes_json(api):
    body = {"images": [base64.b64encode(OWNER).decode()], "consent": True}
    assert api.post_json("users/ada/faces", body).status_code == 201
    assert "shop" in Consent.objects.get().wording


@pytest.mark.parametrize("consent", ["false", []])
def test_nothing_is_looked_at_without_consent(api, consent):
    assert problem(api.enroll("ada", OWNER, consent=consent)) == (400, "consent_required")
    assert not Attempt.objects.exists()


@pytest.mark.parametrize(
    ("code", "second"),
    [
        ("spoof", pictures.recapture),
        ("no_face", pictures.blank),
        ("different_people", lambda: STRANGER),
    ],
)
def test_one_bad_image_refuses_the_enrollment(api, code, second):
    assert problem(api.enroll("ada", OWNER, second())) == (422, code)
    assert not User.objects.exists()
    assert Attempt.objects.get().reason == code


def test_only_put_replaces_a_face_and_only_with_a_good_one(api, ada):
    assert problem(api.enroll("ada", STRANGER)) == (409, "already_enrolled")
    assert problem(api.enroll("ada", pictures.recapture(), method="PUT")) == (422, "spoof")
    assert api.reason("ada", OWNER_AGAIN) == "match"

    assert api.enroll("ada", STRANGER, method="PUT").status_code == 200
    assert api.reason("ada", OWNER_AGAIN) == "no_match"
    assert api.reason("ada", STRANGER) == "match"


def test_erasure_leaves_only_anonymous_attempts(api):
    api.enroll("ada", pictures.recapture())
    api.enroll("ada", OWNER)
    api.verify("ada", STRANGER)

    assert api.delete("/api/v1/users/ada").status_code == 204

    assert problem(api.get("/api/v1/users/ada")) == (404, "unknown_user")
    assert not any(model.objects.exists() for model in (User, Template, Consent, Lockout))
    left = Attempt.objects.values_list("username", "address", "distance", "spoof_score")
    assert list(left) == [("", None, None, None)] * 3


@pytest.mark.django_db(transaction=True)
def test_erasure_leaves_nothing_in_the_bytes_on_disk(api, settings):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL keeps dead rows until it vacuums.")
    api.enroll("ada-lovelace", OWNER)
    api.verify("ada-lovelace", OWNER_AGAIN)
    traces = [bytes(Template.objects.get().ciphertext)[20:60], b"ada-lovelace"]

    def on_disk():
        files = [path for path in Path(settings.FACEGATE_HOME).rglob("*") if path.is_file()]
        return [any(trace in path.read_bytes() for path in files) for trace in traces]

    assert on_disk() == [True, True]
    api.delete("/api/v1/users/ada-lovelace")
    assert on_disk() == [False, False]


def test_erasure_reaches_someone_whose_enrollment_was_only_ever_refused(api):
    other = Api("other")
    for client in (api, other):
        assert client.enroll("ada", pictures.blank()).status_code == 422

    assert problem(api.delete("/api/v1/users/Ada")) == (404, "unknown_user")

    assert list(api.client.attempts.values_list("username", "address")) == [("", None)]
    assert other.client.attempts.get().username == "ada"


def test_erasure_reaches_a_first_enrollment_that_is_under_way(api):
    challenges.begin_enrollment("ada", Origin("test", api.client), "holder", consent="Yes.")
    api.delete("/api/v1/users/ada")
    assert not Challenge.objects.exists()


def test_a_deactivated_user_cannot_be_given_a_face(api, ada):
    User.objects.update(is_active=False)
    template = Template.objects.get()
    assert problem(api.enroll("ada", STRANGER, method="PUT")) == (422, "not_enrolled")
    assert Template.objects.get() == template
    assert not Attempt.objects.first().accepted


def test_enrolling_after_a_reset_can_withdraw_the_consent_to_pictures(api, ada):
    erasure.erase_face(ada)
    api.patch("/api/v1/users/ada", {"keep_images": True}, content_type="application/json")
    assert Consent.objects.exists()
    assert api.enroll("ada", OWNER, keep_images="false").json()["keep_images"] is False
    assert not ada.pictures.exists()
