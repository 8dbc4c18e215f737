from datetime import timedelta

import pytest
from django.contrib.auth import authenticate
from django.utils import timezone

from biometrics import enrollment, keys
from biometrics.attempts import Origin
from biometrics.models import ApiKey, Scope, Template, User
from tests.fixtures.api import Api, problem
from tests.pictures import OWNER, STRANGER

pytestmark = pytest.mark.django_db

CALLS = [
    ("POST", "verify", "verify"),
    ("POST", "users/ada/faces", "enroll"),
    ("PUT", "users/ada/faces", "enroll"),
    ("DELETE", "users/ada", "erase"),
    ("GET", "attempts", "audit"),
]


@pytest.mark.parametrize(("method", "path", "scope"), CALLS)
def test_each_call_needs_a_key_with_its_scope(client, method, path, scope):
    path = f"/api/v1/{path}"
    anonymous = client.generic(method, path)
    assert problem(anonymous) == (401, "invalid_key")
    assert anonymous.headers["WWW-Authenticate"] == "Bearer"
    others = Api(scopes=set(Scope.values) - {scope})
    assert problem(others.generic(method, path)) == (403, "forbidden")
    assert Api(scopes=[scope]).generic(method, path).status_code in (200, 400, 404)


@pytest.mark.parametrize(
    "spoil",
    [keys.revoke, lambda all: all.update(expires_at=timezone.now() - timedelta(seconds=1))],
    ids=["revoked", "expired"],
)
def test_a_key_stops_working_at_once(api, spoil):
    assert api.get("/api/v1/attempts").status_code == 200
    spoil(ApiKey.objects.all())
    assert problem(api.get("/api/v1/attempts")) == (401, "invalid_key")


def test_a_key_is_not_stored(api):
    assert api.key[keys.PREFIX_LENGTH :] not in str(ApiKey.objects.values().get())


def test_an_admins_session_is_no_key(admin_client):
    assert problem(admin_client.get("/api/v1/attempts")) == (401, "invalid_key")


def test_no_call_reaches_another_clients_user(api, ada):
    bank = Api("bank")
    assert bank.get("/api/v1/attempts", {"username": "ada"}).json()["results"] == []
    assert problem(bank.get("/api/v1/users/ada")) == (404, "unknown_user")
    assert problem(bank.delete("/api/v1/users/ada")) == (404, "unknown_user")
    assert bank.reason("ada", OWNER) == "not_enrolled"

    assert bank.enroll("ada", STRANGER, method="PUT").status_code == 200
    assert [bank.verify("ada", OWNER).status_code for _ in range(6)] == [200] * 5 + [429]
    assert bank.delete("/api/v1/users/ada").status_code == 204

    assert api.reason("ada", OWNER) == "match"
    log = api.get("/api/v1/attempts", {"username": "ada"}).json()["results"]
    assert [attempt["reason"] for attempt in log] == ["match", "enrolled"]


def test_a_clients_user_can_never_sign_in_to_the_site(ada, client):
    ada.set_password("correct horse")
    ada.save()
    assert authenticate(username="ada", password="correct horse") is None
    client.force_login(ada)
    assert not client.get("/admin/").wsgi_request.user.is_authenticated


def test_site_accounts_can_be_verified_by_their_clients_alone_and_changed_by_none(api):
    User.objects.create_user("Grace")
    User.objects.create_user("faceless")
    enrollment.enroll("grace", [OWNER], Origin("browser"), consent="I agree.")
    wiki, mail = (Api(name, ["verify"], site_accounts=True) for name in ("wiki", "mail"))

    assert api.reason("grace", OWNER) == "not_enrolled"
    assert problem(wiki.get("/api/v1/users/faceless")) == (404, "unknown_user")
    assert [wiki.verify("grace", STRANGER).status_code for _ in range(6)] == [200] * 5 + [429]
    assert mail.reason("grace", OWNER) == "match"

    mail.client.keys.update(scopes=Scope.values)
    assert problem(mail.enroll("grace", STRANGER, method="PUT")) == (403, "forbidden")
    assert problem(mail.delete("/api/v1/users/grace")) == (403, "forbidden")
    assert Template.objects.count() == 1


def test_wrong_addresses_and_methods_are_problems(api):
    assert problem(api.get("/api/v1/nothing")) == (404, "not_found")
    assert problem(api.get("/api/v1/verify")) == (405, "method_not_allowed")
