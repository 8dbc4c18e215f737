import jwt
import pytest

from biometrics import engine, judging
from biometrics.models import Attempt, Lockout, Template
from tests import pictures
from tests.fixtures.api import Api, problem
from tests.pictures import OWNER, OWNER_AGAIN, STRANGER

pytestmark = pytest.mark.usefixtures("ada")


def test_the_owner_gets_a_token_that_checks_against_the_published_keys(api, ada, client):
    answer = api.verify("ada", OWNER_AGAIN).json()

    assert (answer["accepted"], answer["reason"]) == (True, "match")
    header = jwt.get_unverified_header(answer["token"])
    key = jwt.PyJWKSet.from_dict(client.get("/.well-known/jwks.json").json())[header["kid"]]
    claims = jwt.decode(answer["token"], key, ["ES256"], audience="shop")
    assert header["typ"] == "facegate-verification+jwt"
    assert (claims["sub"], claims["user_id"]) == ("ada", str(ada.pk))
    assert claims["jti"] == answer["attempt_id"]
    assert claims["exp"] - claims["iat"] == 120


def test_the_published_keys_hold_nothing_private(client):
    (key,) = client.get("/.well-known/jwks.json").json()["keys"]
    assert set(key) == {"kty", "crv", "x", "y", "kid", "alg", "use"}


def test_a_stranger_is_refused_without_a_token(api):
    answer = api.verify("ada", STRANGER).json()
    assert (answer["accepted"], answer["reason"]) == (False, "no_match")
    assert "token" not in answer


def test_a_recapture_of_the_owner_is_refused_and_never_embedded(api):
    assert api.reason("ada", pictures.recapture()) == "spoof"
    attempt = Attempt.objects.first()
    assert attempt.distance is None and "embed" not in attempt.timings
    assert Lockout.objects.get().failures == 1


def test_several_images_are_one_comparison_and_never_several_guesses(api):
    assert api.reason("ada", OWNER, OWNER_AGAIN) == "match"
    assert api.reason("ada", STRANGER, OWNER) == "no_match"
    assert Lockout.objects.get().failures == 1


@pytest.mark.parametrize("count", [0, 6])
def test_one_to_five_images_are_taken(api, count):
    response = api.verify("ada", *[OWNER] * count)
    assert problem(response) == (400, "invalid_request")
    assert "1 to 5" in response.json()["detail"]


def test_an_unknown_or_deactivated_user_is_not_enrolled(api, ada):
    assert api.reason("nobody", OWNER) == "not_enrolled"
    ada.is_active = False
    ada.save()
    assert api.reason("ada", OWNER) == "not_enrolled"


def test_a_user_deactivated_during_the_inference_is_not_accepted(api, ada, monkeypatch):
    compare = judging.compare

    def deactivate_and_compare(*arguments):
        ada.is_active = False
        ada.save()
        return compare(*arguments)

    monkeypatch.setattr(judging, "compare", deactivate_and_compare)
    assert api.reason("ada", OWNER) == "not_enrolled"


def test_enrolling_again_during_the_inference_refuses_nobody(api, monkeypatch):
    compare = judging.compare

    def enroll_and_compare(*arguments):
        assert api.enroll("ada", OWNER_AGAIN, method="PUT").status_code == 200
        return compare(*arguments)

    monkeypatch.setattr(judging, "compare", enroll_and_compare)
    assert Api().reason("ada", OWNER) == "match"


def test_scores_need_their_scope(api):
    assert set(api.verify("ada", STRANGER).json()) == {"accepted", "reason", "attempt_id"}
    scores = Api(scopes=["verify", "scores"]).verify("ada", STRANGER).json()["scores"]
    assert scores["distance"] > scores["distance_threshold"]
    assert scores["spoof_score"] < scores["spoof_threshold"]


def test_the_attempt_is_logged_in_full_and_the_template_is_untouched(api, ada):
    stored = Template.objects.values().get()
    answer = api.verify("ada", OWNER_AGAIN, headers={"X-Forwarded-For": "203.0.113.9"}).json()

    attempt = Attempt.objects.get(pk=answer["attempt_id"])
    assert (attempt.user, attempt.client, attempt.address) == (ada, api.client, "127.0.0.1")
    assert attempt.model_version == engine.pipeline().gate.version
    assert attempt.embedder_version == engine.active_matcher().version
    assert attempt.distance <= attempt.distance_threshold
    assert {"decode", "detect", "gate", "embed"} <= set(attempt.timings)
    assert Template.objects.values().get() == stored


def test_five_failures_lock_even_the_owner_out(api):
    assert [api.reason("ada", STRANGER) for _ in range(5)] == ["no_match"] * 5
    response = api.verify("ada", OWNER)

    assert problem(response) == (429, "locked_out")
    assert 0 < int(response.headers["Retry-After"]) <= 30
    assert Attempt.objects.first().reason == "locked_out"


def test_a_disabled_face_stays_off_after_enrolling_again(api):
    api.verify("ada", STRANGER)
    Lockout.objects.update(failures=49)
    api.verify("ada", STRANGER)
    api.enroll("ada", OWNER, method="PUT")
    assert problem(api.verify("ada", OWNER)) == (403, "face_disabled")


def test_a_template_moved_to_another_user_is_a_fault_that_accepts_nobody(api, ada):
    api.enroll("eve", STRANGER)
    stolen = Template.objects.get(user__username="eve").ciphertext
    Template.objects.filter(user=ada).update(ciphertext=stolen)
    api.raise_request_exception = False

    assert problem(api.verify("ada", STRANGER)) == (500, "server_error")
    lockout = Lockout.objects.get()
    assert (lockout.failures, lockout.open_tries) == (0, {})


def test_a_verification_takes_few_queries(api, django_assert_max_num_queries, monkeypatch):
    # The check for a promoted gate comes once a second, whatever the traffic.
    monkeypatch.setattr("antispoof.serving.RECHECK_SECONDS", 3600)
    api.verify("ada", OWNER)
    # Eight, and the start and end of the one transaction.
    with django_assert_max_num_queries(10):
        assert api.reason("ada", OWNER) == "match"
