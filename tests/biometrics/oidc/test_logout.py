from urllib.parse import urlencode

from tests.fixtures.relying_party import SIGNED_OUT, RelyingParty
from tests.fixtures.visitor import Visitor


def test_a_hint_from_this_session_signs_out_at_once(notes, member, browser):
    tokens, of_other_application = notes.tokens(browser), RelyingParty("Other").tokens(browser)
    elsewhere = notes.tokens(Visitor().sign_in_with_code(member))
    browser.sign_in_with_code(member)

    query = {"id_token_hint": tokens["id_token"], "post_logout_redirect_uri": SIGNED_OUT}
    posted = notes.http.post("/oidc/logout", query | {"state": "a b"})
    assert browser.get(posted.url).url == f"{SIGNED_OUT}&state=a+b"
    assert not browser.signed_in
    assert not notes.works(tokens) and not notes.works(of_other_application)
    assert notes.works(elsewhere)
    assert browser.get("/oidc/logout", query).url == SIGNED_OUT


def test_without_such_a_hint_the_user_is_asked(notes, member, browser):
    foreign = notes.tokens(Visitor().sign_in_with_code(member))["id_token"]
    query = {"client_id": notes.id, "post_logout_redirect_uri": SIGNED_OUT}
    for more in ({}, {"id_token_hint": foreign}):
        assert "Sign out?" in browser.get("/oidc/logout", query | more).text

    confirm = f"/oidc/logout/confirm?{urlencode(query)}"
    forger = Visitor(enforce_csrf_checks=True)
    forger.cookies = browser.cookies
    assert (forger.post(confirm).status_code, forger.get(confirm).status_code) == (403, 405)
    assert browser.signed_in
    assert browser.post(confirm).url == SIGNED_OUT
    assert not browser.signed_in


def test_logout_sends_nobody_to_an_unregistered_address(notes, browser):
    hint, other = notes.tokens(browser)["id_token"], RelyingParty("Other")
    for query in (
        {"post_logout_redirect_uri": SIGNED_OUT},
        {"post_logout_redirect_uri": "https://evil.example/", "id_token_hint": hint},
        {"post_logout_redirect_uri": "https://evil.example/", "client_id": notes.id},
        {"id_token_hint": hint, "client_id": other.id},
        {"id_token_hint": hint[:-8] + "A" * 8},
    ):
        for who in (browser, Visitor()):
            assert who.get("/oidc/logout", query).status_code == 400
            assert who.post(f"/oidc/logout/confirm?{urlencode(query)}").status_code == 400
    assert browser.signed_in
