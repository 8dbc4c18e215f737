import unicodedata

import pytest
from django.urls import reverse

from biometrics.models import Attempt, User
from tests.fixtures.api import problem
from tests.pictures import OWNER

HOSTILE = ["<script>alert(1)</script>", "=cmd|' /c calc'!a0", "ada\r\nforged: line", "a/b?c#d%2f"]


@pytest.mark.parametrize(
    ("enrolled", "typed"),
    [
        ("Ada", "aDA"),
        (" ada", "ada \t"),
        (unicodedata.normalize("NFC", "Zoë"), unicodedata.normalize("NFD", "ZOË")),
        ("Ada.Lovelace+shop@Example.com", "ada.lovelace+shop@example.COM"),
    ],
)
def test_another_spelling_is_the_same_user(api, enrolled, typed):
    assert api.enroll(enrolled, OWNER).status_code == 201
    assert api.reason(typed, OWNER) == "match"
    assert problem(api.enroll(typed, OWNER)) == (409, "already_enrolled")
    assert api.delete(reverse("api:user", args=[typed])).status_code == 204
    assert not User.objects.exists()


@pytest.mark.parametrize("text", HOSTILE)
def test_a_username_or_user_agent_stays_text(api, admin_client, caplog, text):
    assert api.enroll(text, OWNER).json()["username"] == text
    answer = api.verify(text, OWNER, headers={"User-Agent": text}).json()
    assert api.get(reverse("api:user", args=[text])).json()["enrolled"]
    api.get(reverse("api:user", args=[f"{text}-unknown"]))

    attempt = Attempt.objects.get(pk=answer["attempt_id"])
    assert (attempt.reason, attempt.username, attempt.user_agent) == ("match", text, text)
    for page in ("", f"{attempt.pk}/change/"):
        response = admin_client.get(f"/admin/biometrics/attempt/{page}")
        assert response.status_code == 200
        assert "<script>alert" not in response.text
    assert "\nforged" not in caplog.text


@pytest.mark.parametrize("username", [" ", "a" * 255, "ﷺ" * 20, "a\0b"])
def test_a_name_that_cannot_be_stored_is_refused(api, username):
    assert problem(api.enroll(username, OWNER)) == (400, "invalid_request")
    assert problem(api.verify(username, OWNER)) == (400, "invalid_request")


def test_a_name_that_could_never_be_erased_is_refused(api):
    assert problem(api.enroll("ada/faces", OWNER)) == (400, "invalid_request")
