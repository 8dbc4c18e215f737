from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone
from joserfc.errors import JoseError
from oauth2_provider.models import AccessToken, Grant, RefreshToken

from biometrics import devices, erasure, expiry, links, passwords, secret_files
from biometrics.models import User
from biometrics.oidc.models import Authorization
from biometrics.secret_files import Secret
from tests import pictures
from tests.fixtures.api import Api
from tests.fixtures.relying_party import RelyingParty, granted, refusal, returned
from tests.fixtures.visitor import PASSWORD, Visitor


def test_discovery_offers_only_what_is_served(client, settings):
    settings.FACEGATE_URL = "https://face.example"
    response = client.get("/.well-known/openid-configuration")
    found = response.json()
    assert found["issuer"] == "https://face.example"
    assert found["token_endpoint"] == "https://face.example/oidc/token"
    assert found["response_types_supported"] == ["code"]
    assert found["grant_types_supported"] == ["authorization_code", "refresh_token"]
    assert found["code_challenge_methods_supported"] == ["S256"]
    assert response["Access-Control-Allow-Origin"] == "*"
    (key,) = client.get("/oidc/jwks.json").json()["keys"]
    assert key.keys() == {"kty", "n", "e", "kid", "alg", "use"}


def test_userinfo_gives_the_name_only_with_its_scope(notes, member, browser):
    tokens = notes.tokens(browser, scope="email openid offline_access")
    assert tokens["scope"] == "openid" and "name" not in notes.claims(tokens)
    assert notes.userinfo(tokens["access_token"]).json() == {"sub": str(member.pk)}
    assert refusal(notes.refresh(tokens, scope="openid profile")) == "invalid_scope"
    full = notes.userinfo(notes.tokens(browser)["access_token"])
    assert full.json() == {"sub": str(member.pk), "preferred_username": "ada", "name": "ada"}
    assert "no-store" in full["Cache-Control"]


def test_userinfo_takes_only_an_access_token_and_never_from_the_address(notes, browser):
    tokens = notes.tokens(browser)
    for other in (tokens["id_token"], tokens["refresh_token"], Api().key, ""):
        assert notes.userinfo(other).status_code == 401
    in_address = browser.get("/oidc/userinfo", {"access_token": tokens["access_token"]})
    assert in_address.status_code == 401 and "Bearer" in in_address["WWW-Authenticate"]
    as_key = {"Authorization": f"Bearer {tokens['access_token']}"}
    assert notes.http.get("/api/v1/attempts", headers=as_key).status_code == 401


def test_a_reused_code_is_refused_and_ends_its_tokens(notes, browser):
    code, unrelated = notes.code(browser), notes.tokens(browser)
    tokens = granted(notes.refresh(granted(notes.exchange(code))))
    assert refusal(notes.exchange(code)) == "invalid_grant"
    assert not notes.works(tokens) and refusal(notes.refresh(tokens)) == "invalid_grant"
    assert notes.works(unrelated)


def test_a_code_needs_its_verifier_its_redirect_and_its_client(notes, browser):
    code = notes.code(browser)
    thief = RelyingParty("Thief")
    thief.verifier = notes.verifier
    assert refusal(thief.exchange(code)) == "invalid_grant"
    for change, error in [
        ({"code_verifier": "v" * 43}, "invalid_grant"),
        ({"code_verifier": notes.query()["code_challenge"]}, "invalid_grant"),
        ({"code_verifier": None}, "invalid_request"),
        ({"redirect_uri": "https://notes.example/other"}, "invalid_request"),
        ({"client_secret": "wrong"}, "invalid_client"),
        ({"client_secret": notes.application.client_secret}, "invalid_client"),
        ({"client_secret": None}, "invalid_client"),
    ]:
        assert refusal(notes.exchange(code, **change)) == error, change
    assert granted(notes.exchange(code, client_secret=notes.secret))


def test_a_reused_refresh_token_ends_the_whole_chain(notes, browser):
    first = notes.tokens(browser)
    assert refusal(RelyingParty("Thief").refresh(first)) == "invalid_grant"
    second = granted(notes.refresh(first))
    assert notes.works(second) and not notes.works(first)
    assert refusal(notes.refresh(first)) == "invalid_grant"
    assert not notes.works(second) and refusal(notes.refresh(second)) == "invalid_grant"


@pytest.mark.django_db(transaction=True)
def test_of_parallel_uses_only_one_succeeds(notes, browser):
    code, tokens = notes.code(browser), notes.tokens(browser)

    def status(use):
        try:
            return use().status_code
        finally:
            connection.close()

    for use in (lambda: notes.exchange(code), lambda: notes.refresh(tokens)):
        with ThreadPoolExecutor(6) as pool:
            assert sorted(pool.map(status, [use] * 6)) == [200] + [400] * 5


def test_other_grants_are_refused(notes, member):
    device = "urn:ietf:params:oauth:grant-type:device_code"
    for grant in ("password", "client_credentials", device, "openid", None):
        response = notes.post("/oidc/token", grant_type=grant, username="ada", password=PASSWORD)
        assert refusal(response) == "unsupported_grant_type"


def test_parameters_of_the_client_cannot_become_claims(notes, member, browser):
    extra = {"nonce": "mine", "user": "eve", "scopes": "x", "extra_credentials": "x", "claims": "{"}
    tokens = granted(notes.exchange(notes.code(browser, nonce=None), **extra))
    claims = notes.claims(granted(notes.refresh(tokens, **extra)))
    assert claims["sub"] == str(member.pk) and "nonce" not in claims


def test_broken_requests_get_an_error_and_no_crash(notes):
    for text in ("\0", "é", "%", "x" * 5000):
        assert refusal(notes.exchange(text))
        assert refusal(notes.refresh({"refresh_token": text}))
        assert refusal(notes.exchange("code", client_id=text, client_secret=text))
        assert refusal(notes.userinfo(text))
        for basic in (text, b64encode(f"{text}:{text}".encode()).decode()):
            for path in ("/oidc/token", "/oidc/revoke"):
                form = {"grant_type": "authorization_code", "code": "code", "token": "token"}
                headers = {"Authorization": f"Basic {basic}"}
                assert refusal(notes.http.post(path, form, headers=headers))


def reset_by_link(user, **_):
    new = "another long phrase"
    assert Visitor().post(links.reset(user), {"password": new, "again": new}).status_code == 302


def deactivate_and_activate(user, **_):
    for user.is_active in (False, True):
        user.save(update_fields=["is_active"])


def demand_a_face(notes, **_):
    notes.application.needs_face = True
    notes.application.save()


ENDINGS = {
    "password reset": reset_by_link,
    "password changed": lambda user, **_: passwords.change(user, "another long phrase"),
    "deactivated": lambda **_: User.objects.update(is_active=False),
    "deactivated and activated": deactivate_and_activate,
    "face erased": lambda user, **_: erasure.erase_face(user),
    "user erased": lambda user, **_: erasure.erase_user(user),
    "signed out": lambda browser, **_: browser.sign_out(),
    "face now demanded": demand_a_face,
    "too old": lambda **_: Authorization.objects.update(expires_at=timezone.now()),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_tokens_and_pending_codes_die_with_the_sign_in(notes, member, browser, ending):
    tokens, code = notes.tokens(browser), notes.code(browser)
    assert notes.works(tokens)
    ENDINGS[ending](user=member, browser=browser, notes=notes)
    assert not notes.works(tokens)
    assert refusal(notes.refresh(tokens)) == refusal(notes.exchange(code)) == "invalid_grant"


def test_revoking_a_browser_ends_only_its_tokens(notes, member, browser):
    lost, kept = notes.tokens(Visitor().sign_in(remember=True)), notes.tokens(browser)
    devices.forget(member.devices.all())
    assert not notes.works(lost) and notes.works(kept)


def test_enrolling_ends_the_tokens_of_a_password_alone(notes, visitor):
    User.objects.create_user("ada", PASSWORD)
    visitor.give_password()
    tokens = notes.tokens(visitor)
    assert visitor.play("/enroll/", consent="on").status_code == 200
    assert not notes.works(tokens)


@pytest.mark.parametrize("kind", ["access_token", "refresh_token"])
def test_an_application_can_revoke_its_own_tokens(notes, browser, kind):
    tokens = notes.tokens(browser)
    RelyingParty("Other").post("/oidc/revoke", token=tokens[kind])
    assert notes.works(tokens)
    assert notes.post("/oidc/revoke", token=tokens[kind]).status_code == 200
    assert not notes.works(tokens) and refusal(notes.refresh(tokens)) == "invalid_grant"


def test_old_codes_and_tokens_fail_and_are_cleared_away(notes, browser):
    tokens, code = notes.tokens(browser), notes.code(browser)
    expiry.expire()
    assert notes.works(tokens)
    past = timezone.now() - timedelta(days=15)
    Grant.objects.update(expires=past)
    AccessToken.objects.update(expires=past)
    assert not notes.works(tokens) and refusal(notes.exchange(code)) == "invalid_grant"
    Authorization.objects.update(expires_at=past)
    expiry.expire()
    assert not any(
        kind.objects.exists() for kind in (Authorization, Grant, AccessToken, RefreshToken)
    )


def test_the_database_holds_no_token_and_no_secret(notes, browser):
    tokens = notes.tokens(browser)
    kinds = (AccessToken, RefreshToken, type(notes.application))
    stored = str([list(kind.objects.values()) for kind in kinds])
    for secret in (tokens["access_token"], tokens["refresh_token"], notes.secret):
        assert secret not in stored


def test_an_api_token_cannot_pass_for_an_id_token(notes, browser):
    # The worst case: a client of the same accounts, named so that even `aud` is right.
    api = Api(notes.id, ["verify"], site_accounts=True)
    token = api.verify("ada", pictures.OWNER).json()["token"]

    with pytest.raises(JoseError):
        notes.claims({"id_token": token})
    assert returned(notes.ask(browser, id_token_hint=token))["error"] == "invalid_request"
    assert browser.get("/oidc/logout", {"id_token_hint": token}).status_code == 400
    assert notes.userinfo(token).status_code == 401


def test_a_new_key_signs_and_the_old_one_still_verifies(notes, browser):
    old, path = notes.tokens(browser), secret_files.path_of(Secret.OPENID)
    text = path.read_text()
    try:
        path.write_text(f"{secret_files.new_key(Secret.OPENID).hex()}\n{text}")
        new = notes.tokens(browser, id_token_hint=old["id_token"])
        assert new["id_token"].partition(".")[0] != old["id_token"].partition(".")[0]
        assert notes.claims(new)["sub"] == notes.claims(old)["sub"]
    finally:
        path.write_text(text)


def test_a_users_download_lists_their_applications(notes, browser):
    notes.tokens(browser)
    (listed,) = browser.get("/account/data/").json()["applications"]
    assert (listed["name"], listed["methods"]) == ("Notes", ["pwd", "otp"])
