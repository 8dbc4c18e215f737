"""Hosted capture: the two calls, and the page between them."""

from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.utils import timezone

from biometrics import expiry, hosted, keys, lockout
from biometrics.models import Attempt, Challenge, HostedSession, Template, User
from tests import pictures
from tests.fixtures.api import Api, problem
from tests.fixtures.relying_party import query_of
from tests.fixtures.visitor import Play, Visitor, said, stranger

BACK = "https://shop.example/back?step=2"

pytestmark = pytest.mark.usefixtures("db", "steady_challenges")


class Shop(Api):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.client.keys.filter(prefix=self.key[: keys.PREFIX_LENGTH]).update(return_urls=[BACK])

    def ask(self, kind="verify", **changes):
        body = {"username": "ada", "kind": kind, "return_url": BACK}
        return self.post_json("sessions", body | changes)

    def send(self, kind="verify", **changes):
        """A session, the path of its link, and a browser that has opened it."""
        session, browser = self.ask(kind, **changes).json(), Visitor()
        link = urlsplit(session["url"]).path
        assert browser.get(link).status_code == 200
        return session, link, browser

    def read(self, session):
        return self.get(f"/api/v1/sessions/{session['id']}")

    def status(self, session):
        result = self.read(session).json()
        assert result["accepted"] == (result["status"] == "passed") == ("receipt" in result)
        return result["status"]


@pytest.fixture
def shop():
    return Shop()


def age(**span):
    for session in HostedSession.objects.all():
        session.expires_at -= timedelta(**span)
        session.save()


def test_a_new_user_consents_and_enrolls(shop):
    session, link, browser = shop.send("enroll", username=" Ada ")
    assert said(browser.post(link)) == (400, "invalid")
    assert shop.status(session) == "pending" and not User.objects.exists()

    consent = browser.get(link).context["consent"]
    assert browser.play(link, consent="on").json()["next"].startswith(f"{BACK}&session=")
    assert shop.status(session) == "passed"
    ada = shop.client.users.get(username="ada")
    assert "shop" in consent and [each.wording for each in ada.consents.all()] == [consent]
    assert shop.reason("ada", pictures.OWNER) == "match"
    assert not browser.signed_in and "sessionid" not in browser.cookies


def test_only_the_browser_that_passes_gets_the_receipt(shop, ada):
    session, link, browser = shop.send()
    assert said(browser.play(link, stranger())) == (403, "refused")
    assert shop.status(session) == "pending" and shop.read(session).json()["reason"] == "no_match"

    back = browser.play(link).json()["next"]
    result = shop.read(session).json()
    assert query_of(back) == {"step": "2", "session": session["id"], "receipt": result["receipt"]}
    attempt = Attempt.objects.get(pk=result["attempt_id"])
    assert (attempt.reason, attempt.user, attempt.client) == ("match", ada, shop.client)
    assert not browser.signed_in
    assert Visitor().get(link).status_code == 404

    # It is over: a reload or a late cancel only leads back.
    assert browser.get(link).url == browser.post(f"{link}/cancel").url == back
    assert said(browser.post(link)) == (401, "lapsed")
    assert shop.status(session) == "passed"

    assert "scores" not in result and "url" not in result
    scores = Shop(scopes=["verify", "scores"]).read(session).json()["scores"]
    assert scores["distance"] == attempt.distance

    User.objects.update(is_active=False)
    assert problem(shop.read(session)) == (404, "unknown_session")


def test_only_its_client_reads_a_result(shop, ada):
    session, _, browser = shop.send()
    assert problem(Shop("other").read(session)) == (404, "unknown_session")
    assert problem(Shop(scopes=["enroll", "audit"]).read(session)) == (403, "forbidden")
    assert problem(browser.get(f"/api/v1/sessions/{session['id']}")) == (401, "invalid_key")
    assert Shop(scopes=["verify"]).status(session) == "pending"


def test_the_link_belongs_to_the_first_browser(shop, ada):
    session = shop.ask().json()
    link, first, second = urlsplit(session["url"]).path, Visitor(), Visitor()
    assert said(second.post(link)) == (401, "lapsed")
    second.head(link)
    cookie = first.get(link).cookies["facegate_capture"]
    assert cookie["httponly"] and cookie["path"] == link

    _, _, with_another_link = shop.send()
    play = Play(first, link)
    for other in (second, with_another_link):
        assert other.get(link).status_code == other.post(f"{link}/cancel").status_code == 404
        play.visitor = other
        assert said(other.post(link)) == said(play.send()) == (401, "lapsed")
    assert first.get(link).status_code == 200
    assert first.get(f"/capture/{session['id']}").status_code == 404


def test_the_link_lasts_five_minutes_and_the_result_ten_more(shop, ada):
    session, link, browser = shop.send()
    unopened = urlsplit(shop.ask().json()["url"]).path
    left = HostedSession.objects.get(pk=session["id"]).expires_at - timezone.now()
    assert timedelta(minutes=4) < left <= timedelta(minutes=5)

    play = Play(browser, link)
    age(minutes=5)
    assert said(play.send()) == said(browser.post(link)) == (401, "lapsed")
    assert "receipt" not in query_of(browser.get(link).url)
    assert Visitor().get(unopened).status_code == 404
    expiry.expire()
    assert shop.status(session) == "expired"

    age(seconds=hosted.READABLE_FOR.total_seconds())
    assert problem(shop.read(session)) == (404, "unknown_session")
    expiry.expire()
    assert not HostedSession.objects.exists()


def test_cancelling_ends_the_challenge_and_leads_back(shop, ada):
    session, link, browser = shop.send()
    play = Play(browser, link)
    assert browser.post(f"{link}/cancel").url == f"{BACK}&session={session['id']}"
    assert shop.status(session) == "cancelled" and not Challenge.objects.exists()
    assert said(play.send()) == (401, "lapsed")


def test_a_face_is_replaced_only_if_the_client_asked_for_that(shop):
    session, link, browser = shop.send("enroll")
    under_way = Play(browser, link, stranger(), consent="on")
    shop.enroll("ada", pictures.OWNER)
    template = Template.objects.get()

    assert said(under_way.finish()) == (409, "already_enrolled")
    assert said(browser.post(link, {"consent": "on", "replace": "true"})) == (
        409,
        "already_enrolled",
    )
    assert problem(shop.ask("enroll")) == (409, "already_enrolled")
    assert Template.objects.get() == template and shop.status(session) == "pending"

    _, link, browser = shop.send("enroll", replace=True)
    assert browser.play(link, stranger(), consent="on").status_code == 200
    assert shop.reason("ada", pictures.OWNER) == "no_match"


def test_a_return_url_must_be_one_of_this_very_key(shop, ada, api):
    for url in ("https://evil.example/", f"{BACK}&x=1", "https://shop.example/back"):
        assert problem(shop.ask(return_url=url)) == (400, "unregistered_return_url")
    same_client = api.post_json(
        "sessions", {"username": "ada", "kind": "verify", "return_url": BACK}
    )
    assert problem(same_client) == (400, "unregistered_return_url")
    for change in ({"kind": "erase"}, {"return_url": None}, {"username": "a/faces"}):
        assert problem(shop.ask(**change)) == (400, "invalid_request")
    assert not HostedSession.objects.exists()


def test_each_kind_needs_its_scope_and_its_own_user(ada, member):
    assert problem(Shop(scopes=["verify"]).ask("enroll", replace=True)) == (403, "forbidden")
    assert problem(Shop(scopes=["enroll"]).ask("verify")) == (403, "forbidden")
    assert problem(Shop("other").ask("verify")) == (409, "not_enrolled")

    door = Shop("door", ["verify"], site_accounts=True)
    door.client.keys.update(scopes=["enroll", "verify"])
    assert problem(door.ask("enroll", replace=True)) == (403, "forbidden")
    session, link, browser = door.send()
    browser.play(link)
    assert door.status(session) == "passed" and not browser.signed_in


def test_a_link_dies_with_its_key_or_its_user(shop, ada):
    _, link, browser = shop.send()
    User.objects.update(is_active=False)
    assert said(browser.post(link)) == (409, "not_enrolled")

    _, link, browser = shop.send("enroll", replace=True)
    assert shop.delete("/api/v1/users/ada").status_code == 204
    assert browser.get(link).status_code == 404 and not HostedSession.objects.exists()

    _, link, browser = shop.send("enroll")
    keys.revoke(shop.client.keys.all())
    assert browser.get(link).status_code == 404


def test_the_page_shares_the_clients_lock_out(shop, ada):
    counter = lockout.Counter.of(ada, lockout.Factor.FACE, f"client:{shop.client.pk}")
    for _ in range(5):
        lockout.reserve(counter).fail()
    _, link, browser = shop.send()
    assert said(browser.post(link)) == (429, "locked_out")


def test_a_username_stays_text_on_the_page(shop):
    _, link, browser = shop.send("enroll", username="<script>x</script>")
    assert "&lt;script&gt;x" in browser.get(link).text


def test_an_admin_gives_a_key_its_return_urls(admin, api):
    form = {"client": api.client.pk, "scopes": ["verify"], "return_urls": "http://shop.example/"}
    assert "must begin with https" in admin.post("/admin/biometrics/apikey/add/", form).text
    form["return_urls"] = f"{BACK}\r\nhttp://localhost:5000/back\r\n"
    key = admin.post("/admin/biometrics/apikey/add/", form).context["secret"]
    assert keys.find_key(key).return_urls == [BACK, "http://localhost:5000/back"]
