import time
from types import SimpleNamespace

import pytest
from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY

from biometrics import erasure, recovery_codes
from biometrics.models import User
from biometrics.oidc import demands
from biometrics.oidc.models import Authorization
from biometrics.web import sessions
from tests.fixtures.relying_party import (
    CALLBACK,
    FACE_ACR,
    PASSWORD_ACR,
    RelyingParty,
    granted,
    query_of,
    returned,
    sent_to_sign_in,
)
from tests.fixtures.visitor import ENROLL, FACE, PASSWORD, Play, Visitor, enrolled


def age(browser, seconds):
    session = browser.session
    session[sessions.KEY]["time"] -= seconds
    session.save()


def wait(monkeypatch, seconds):
    monkeypatch.setattr(demands, "time", SimpleNamespace(time=lambda: time.time() + seconds))


def way_back(response):
    assert sent_to_sign_in(response), response
    return query_of(response.url)["next"]


def sign_in_by_code(browser, user, url):
    browser.give_password(user.username, url=url)
    return browser.give_code(recovery_codes.renew(user)[0]).url


def claims_after(notes, response):
    return notes.claims(granted(notes.exchange(returned(response)["code"])))


def how(claims):
    return claims["amr"], claims["acr"]


def test_a_visitor_signs_in_and_is_sent_back_with_a_code(notes, member, visitor):
    sign_in = notes.ask(visitor).url
    assert "Sign in to go on to Notes." in visitor.get(sign_in).text
    before = int(time.time())
    visitor.give_password(url=sign_in)
    response = visitor.get(visitor.play().json()["next"])

    brought = returned(response)
    assert (brought["state"], brought["iss"]) == ("the state", "http://testserver")
    claims = claims_after(notes, response)
    assert how(claims) == (["pwd", "face"], FACE_ACR)
    assert before <= claims["auth_time"] <= claims["iat"] == claims["exp"] - 600
    assert claims["face_enrolled_at"] == int(member.template.created_at.timestamp())
    assert (claims["sub"], claims["preferred_username"]) == (str(member.pk), "ada")
    assert (claims["aud"], claims["iss"], claims["nonce"]) == (
        notes.id,
        brought["iss"],
        "the nonce",
    )


def test_claims_describe_this_sign_in_and_not_a_later_one(notes, member, browser):
    age(browser, 1000)
    signed_in_at = int(browser.session[sessions.KEY]["time"])
    code = notes.code(browser)
    Visitor().sign_in_with_code(member)
    browser.sign_in()

    tokens = granted(notes.exchange(code))
    refreshed = granted(notes.refresh(tokens))
    for each in (tokens, refreshed, granted(notes.refresh(refreshed))):
        claims = notes.claims(each)
        assert how(claims) == (["pwd", "otp"], PASSWORD_ACR)
        assert claims["auth_time"] == signed_in_at and "face_enrolled_at" not in claims


def test_a_remembered_browser_meets_a_demand_for_a_face(notes, remembered):
    remembered.pick_device(notes.ask(remembered, acr_values=FACE_ACR).url)
    passed = Play(remembered, FACE, key=remembered.key).finish()
    claims = claims_after(notes, remembered.get(passed.json()["next"]))
    assert how(claims) == (["swk", "face"], FACE_ACR)


@pytest.mark.parametrize("asker", ["request", "registration"])
def test_a_recovery_code_never_meets_a_demand_for_a_face(member, browser, asker):
    notes = RelyingParty(needs_face=asker == "registration")
    asked = notes.ask(browser, acr_values=FACE_ACR if asker == "request" else PASSWORD_ACR)
    assert sign_in_by_code(browser, member, asked.url) == FACE

    edited = asked.url.replace("&face=1", "")
    assert sign_in_by_code(browser, member, edited) == way_back(asked)
    assert sent_to_sign_in(browser.get(way_back(asked)))
    assert not Authorization.objects.exists()


def test_neither_a_password_nor_enrolling_meets_a_demand_for_a_face(notes, visitor):
    User.objects.create_user("ada", PASSWORD)
    asked = notes.ask(visitor, acr_values=FACE_ACR)
    assert visitor.give_password(url=asked.url).url.startswith(ENROLL)
    assert sent_to_sign_in(visitor.get(way_back(asked)))
    assert how(notes.claims(notes.tokens(visitor))) == (["pwd"], PASSWORD_ACR)

    assert visitor.play(ENROLL, consent="on").status_code == 200
    assert sent_to_sign_in(visitor.get(way_back(asked)))
    assert how(notes.claims(notes.tokens(visitor))) == (["pwd"], PASSWORD_ACR)


def test_a_face_that_was_erased_meets_no_demand(notes, member):
    browser = Visitor().sign_in()
    assert notes.code(browser, acr_values=FACE_ACR)
    erasure.erase_face(member)
    assert sent_to_sign_in(notes.ask(browser, acr_values=FACE_ACR))


def test_an_application_may_accept_either_level(notes, browser):
    assert notes.code(browser, acr_values=f"{FACE_ACR} urn:other {PASSWORD_ACR}")


@pytest.mark.parametrize(
    "demand",
    [{"prompt": "login"}, {"prompt": "select_account"}, {"max_age": 0}, {"max_age": 300}],
)
def test_a_stale_sign_in_must_be_repeated(notes, member, browser, demand):
    age(browser, 301)
    asked = notes.ask(browser, **demand)
    assert sent_to_sign_in(browser.get(way_back(asked))), "the sign-in page was skipped"

    before = int(time.time())
    response = browser.get(sign_in_by_code(browser, member, asked.url))
    assert claims_after(notes, response)["auth_time"] >= before


def test_a_sign_in_within_max_age_stands(notes, browser):
    age(browser, 100)
    assert notes.code(browser, max_age=3000)
    assert sent_to_sign_in(notes.ask(browser, prompt="login", max_age=3000))


def test_the_return_address_cannot_be_edited(notes, browser):
    back = way_back(notes.ask(browser, prompt="login"))
    assert sent_to_sign_in(browser.get(f"{back}&prompt=&max_age=9999"))

    lax = way_back(notes.ask(Visitor()))
    payload, signature = lax.rpartition("%3A")[0], back.rpartition("%3A")[2]
    for edited in (f"{payload}%3A{signature}", back[:-3], "/oidc/continue"):
        assert browser.get(edited).status_code == 400
    assert not Authorization.objects.exists()


def test_the_return_address_cannot_be_kept_for_later(notes, member, browser, monkeypatch):
    back = sign_in_by_code(browser, member, notes.ask(browser, prompt="login").url)
    wait(monkeypatch, demands.RETURN_SECONDS + 1)
    assert sent_to_sign_in(browser.get(back))
    wait(monkeypatch, demands.TICKET_SECONDS + 1)
    assert browser.get(back).status_code == 400


def test_a_redirect_uri_that_is_withdrawn_during_a_sign_in_gets_no_code(notes, member, visitor):
    back = sign_in_by_code(visitor, member, notes.ask(visitor).url)
    notes.application.redirect_uris = "https://notes.example/new"
    notes.application.save()
    assert visitor.get(back).status_code == 400


def test_prompt_none_never_shows_a_page(notes, browser):
    assert notes.code(browser, prompt="none")
    others = notes.tokens(Visitor().sign_in_with_code(enrolled("eve")))["id_token"]
    age(browser, 100)
    for who, demand in [
        (Visitor(), {}),
        (browser, {"max_age": 50}),
        (browser, {"acr_values": FACE_ACR}),
        (browser, {"id_token_hint": others}),
    ]:
        brought = returned(notes.ask(who, prompt="none", **demand))
        assert (brought["error"], brought["state"]) == ("login_required", "the state")
        assert "code" not in brought


def test_a_hint_admits_only_its_user(notes, member, browser):
    hint, eve = notes.tokens(browser)["id_token"], enrolled("eve")
    assert notes.code(browser, id_token_hint=hint)
    assert returned(RelyingParty("Other").ask(browser, id_token_hint=hint))["error"]

    shared = Visitor().sign_in_with_code(eve)
    sign_in = notes.ask(shared, id_token_hint=hint).url
    assert returned(shared.get(sign_in_by_code(shared, eve, sign_in)))["error"] == "login_required"
    response = shared.get(sign_in_by_code(shared, member, sign_in))
    assert claims_after(notes, response)["sub"] == str(member.pk)


def test_prompt_consent_asks_and_the_user_may_decline(notes, browser):
    page = notes.ask(browser, prompt="consent")
    assert "Go on to Notes?" in page.text and not Authorization.objects.exists()
    action = page.context["action"]
    assert returned(browser.post(action))["error"] == "access_denied"
    assert returned(browser.post(action, {"allow": ""}))["code"]

    forger = Visitor(enforce_csrf_checks=True)
    forger.cookies = browser.cookies
    assert forger.post(action, {"allow": ""}).status_code == 403


def test_a_request_may_be_posted(notes, browser):
    response = notes.http.post("/oidc/authorize", notes.query())
    assert response.status_code == 303
    assert returned(browser.get(response.url))["code"]


def test_an_unregistered_client_or_redirect_gets_a_page_and_no_redirect(notes, browser):
    uris = [
        None,
        "https://evil.example/callback",
        "http://notes.example/callback",
        "http://[",
        "\0",
    ]
    uris += [CALLBACK + more for more in ("/", "?x=1", "#x", "/../x", ".evil.example")]
    wrong = [{"redirect_uri": uri} for uri in uris]
    wrong += [{"client_id": client_id} for client_id in (None, "nobody", "\0", "<script>")]
    for change in wrong:
        for prompt in (None, "none"):
            response = notes.ask(browser, prompt=prompt, **change)
            assert response.status_code == 400 and "not registered" in response.text, change
    assert not Authorization.objects.exists()


def test_a_faulty_request_goes_back_with_its_error(notes, browser):
    for change, error in [
        ({"response_type": "token"}, "unsupported_response_type"),
        ({"response_type": "code id_token"}, "unsupported_response_type"),
        ({"response_mode": "fragment"}, "invalid_request"),
        ({"code_challenge": None}, "invalid_request"),
        ({"code_challenge_method": None}, "invalid_request"),
        ({"code_challenge_method": "plain"}, "invalid_request"),
        ({"scope": "profile"}, "invalid_scope"),
        ({"prompt": "none login"}, "invalid_request"),
        ({"prompt": "Login"}, "invalid_request"),
        ({"prompt": ["login", ""]}, "invalid_request"),
        ({"max_age": "-1"}, "invalid_request"),
        ({"max_age": "soon"}, "invalid_request"),
        ({"nonce": "n" * 256}, "invalid_request"),
        ({"nonce": "\0"}, "invalid_request"),
        ({"acr_values": "face"}, "unmet_authentication_requirements"),
        ({"id_token_hint": "é.é.é"}, "invalid_request"),
        ({"request": "a.b.c"}, "request_not_supported"),
        ({"request_uri": "urn:example:request"}, "request_uri_not_supported"),
    ]:
        brought = returned(notes.ask(browser, **change))
        assert (brought["error"], brought["state"]) == (error, "the state"), change
    assert not Authorization.objects.exists()


def test_only_a_public_application_may_choose_its_loopback_port(browser):
    registered, asked = "http://127.0.0.1/done", "http://127.0.0.1:49152/done"
    desktop = RelyingParty("Desktop", "public", registered)
    code = query_of(desktop.ask(browser, redirect_uri=asked).url)["code"]
    assert granted(desktop.exchange(code, redirect_uri=asked))["id_token"]

    assert (
        desktop.ask(browser, redirect_uri="http://127.0.0.1:1@evil.example/done").status_code == 400
    )
    server = RelyingParty("Server", redirect_uris=registered)
    assert server.ask(browser, redirect_uri=asked).status_code == 400


def test_a_session_that_our_pages_did_not_make_gets_no_code(notes, visitor):
    visitor.force_login(User.objects.create_user("ada", PASSWORD))
    assert sent_to_sign_in(notes.ask(visitor))


def test_a_rest_clients_user_gets_no_session_and_no_code(notes, ada, visitor):
    ada.set_password(PASSWORD)
    ada.save()
    assert "is wrong" in visitor.give_password(url=notes.ask(visitor).url).text

    # Not even with a session that is right in every other way.
    visitor.sign_in_with_code(enrolled("eve"))
    session = visitor.session
    session.update({SESSION_KEY: str(ada.pk), HASH_SESSION_KEY: ada.get_session_auth_hash()})
    session[sessions.KEY]["template_id"] = ada.template.pk
    session.save()
    assert sent_to_sign_in(notes.ask(visitor))
