from base64 import b64decode

import pytest

from antispoof.models import Picture
from biometrics import links, pictures, recovery_codes
from biometrics.models import Attempt, Challenge, Device, RecoveryCode, Template, User
from biometrics.web import sessions
from tests.fixtures.staff import stored
from tests.fixtures.visitor import ENROLL, FACE, PASSWORD, Visitor, enrolled, said, stranger

NEW = "a new pass phrase"
GUARDED = ["/account/password/", "/account/codes/", "/account/face/delete/", "/account/delete/"]


def holdings():
    models = (User, Template, RecoveryCode, Device, Challenge)
    return [list(model.objects.order_by("pk").values_list("pk")) for model in models], [
        user.password for user in User.objects.order_by("pk")
    ]


def assert_can_change_nothing(visitor, sent_to="/account/confirm/"):
    before = holdings()
    for url in GUARDED:
        assert visitor.post(url, {"password": NEW, "again": NEW}).url.startswith(sent_to)
    assert visitor.post(ENROLL, {"consent": "on"}).json()["location"].startswith(sent_to)
    assert holdings() == before


@pytest.fixture
def owner(visitor, member):
    """Signed in a moment ago, with the password and a code."""
    return visitor.sign_in_with_code(member)


def test_a_visitor_sees_and_changes_nothing(visitor, member):
    assert_can_change_nothing(visitor, "/sign-in/")
    for url in ("/account/", "/account/data/", "/account/codes/first/", "/account/confirm/"):
        assert visitor.get(url).url.startswith("/sign-in/")


def test_changes_need_the_password_together_with_the_face(remembered):
    remembered.sign_in_by_face()
    assert_can_change_nothing(remembered)
    confirm = remembered.get("/account/delete/").url
    assert "is wrong" in remembered.post(confirm, {"password": "wrong"}).text
    assert remembered.post(confirm, {"password": PASSWORD}).url == FACE
    assert_can_change_nothing(remembered)
    remembered.play(actor=stranger())
    assert_can_change_nothing(remembered)
    assert remembered.play().json()["next"] == "/account/delete/"
    assert remembered.get("/account/delete/").status_code == 200


def test_a_confirmation_goes_stale(owner, monkeypatch):
    monkeypatch.setattr(sessions, "RECENT_SECONDS", 0)
    assert owner.signed_in
    assert_can_change_nothing(owner)


def test_enrolling_does_not_let_that_password_alone_change_the_face(visitor):
    User.objects.create_user("ada", PASSWORD)
    visitor.give_password()
    visitor.play(ENROLL, consent="on")
    assert_can_change_nothing(visitor)


def test_changing_the_password_ends_the_other_sessions(owner, member):
    elsewhere = Visitor().sign_in_with_code(member)
    owner.post("/account/password/", {"password": NEW, "again": NEW})
    assert owner.signed_in and not elsewhere.signed_in
    assert elsewhere.give_password(password=NEW).url == FACE
    assert not elsewhere.signed_in


def test_renewing_the_codes_cancels_the_old_ones(owner, member):
    old = recovery_codes.renew(member)[0]
    assert "codes" not in owner.get("/account/codes/").context
    assert owner.get("/account/codes/first/").url == "/account/"
    new = owner.post("/account/codes/").context["codes"][0]
    owner.sign_out().give_password()
    assert [owner.give_code(code).status_code for code in (old, new)] == [200, 302]


def test_enrolling_again_replaces_the_face_and_ends_the_other_sessions(owner, member):
    elsewhere = Visitor().sign_in_with_code(member)
    assert owner.play(ENROLL, stranger(), consent="on").json()["next"] == "/account/"
    assert owner.signed_in and not elsewhere.signed_in
    elsewhere.give_password()
    assert said(elsewhere.play()) == (403, "refused")
    assert elsewhere.play(actor=stranger()).status_code == 200


def test_revoking_a_browser_ends_its_session_and_its_way_in(remembered, owner):
    remembered.sign_in_by_face()
    assert remembered.device in owner.get("/account/").text
    owner.post(f"/account/browsers/{remembered.device}/revoke/")
    assert owner.signed_in and not remembered.signed_in
    assert remembered.pick_device().url == "/sign-in/"


def test_revoking_this_browser_keeps_this_session(remembered):
    remembered.sign_in_by_face()
    remembered.post(f"/account/browsers/{remembered.device}/revoke/")
    assert remembered.signed_in and not Device.objects.exists()


def test_one_users_pages_never_show_or_touch_anothers(remembered, member):
    grace = Visitor().sign_in_with_code(enrolled("grace"))
    assert grace.post(f"/account/browsers/{remembered.device}/revoke/").status_code == 404
    page = grace.get("/account/")
    assert page.context["attempts"] == [] and remembered.device not in page.text
    assert grace.get("/account/data/").json()["attempts"] == []
    grace.post("/account/delete/", {"username": "ada", "user": member.pk})
    assert User.objects.get() == member and member.devices.exists()


def test_deleting_the_face_goes_back_to_the_password(visitor, member):
    recovery_codes.renew(member)
    pictures.allow(member, "Yes.")
    visitor.sign_in(remember=True).post("/account/face/delete/")
    for left in (Template, Device, RecoveryCode):
        assert not left.objects.exists()
    assert not member.pictures.exists() and not member.consents.exists()
    assert visitor.signed_in
    assert visitor.sign_out().give_password().url == "/account/"


def test_deleting_the_account_leaves_nothing_of_the_person(visitor, member):
    visitor.sign_in(remember=True).post("/account/delete/")
    assert holdings() == ([[]] * 5, [])
    assert list(Attempt.objects.values_list("username", "address", "distance")) == [
        ("", None, None)
    ]
    assert not visitor.signed_in


def test_the_download_holds_the_pictures_until_consent_is_withdrawn_and_no_score(owner, member):
    owner.post("/account/pictures/", {"keep_pictures": "on"})
    owner.give_password()
    owner.play(actor=stranger())
    owner.play()
    response = owner.get("/account/data/")
    data = response.json()
    assert "attachment" in response["Content-Disposition"]
    assert [attempt["outcome"] for attempt in data["attempts"]] == ["Match", "Not recognised"]
    assert b64decode(data["pictures"][0]["jpeg_base64"]).startswith(b"\xff\xd8")
    assert not any("score" in key or "distance" in key for key in data["attempts"][0])
    owner.post("/account/pictures/")
    assert owner.get("/account/data/").json()["pictures"] == []


def test_a_name_or_a_user_agent_holding_html_stays_text(db, steady_challenges):
    name = '<img src=x>"'
    enrolled(name)
    visitor = Visitor(headers={"User-Agent": "<img src=x> Firefox/1 (Linux)"})
    visitor.sign_in(name, remember=True)
    assert Device.objects.get().name == "Firefox, Linux"
    visitor.pick_device()
    for url in (
        "/account/",
        "/sign-in/",
        FACE,
        "/reset/",
        "/account/delete/",
        "/account/password/",
    ):
        page = visitor.get(url).text
        assert "&lt;img src=x&gt;" in page and "<img src=x>" not in page


def test_the_download_holds_no_picture_that_may_be_of_someone_else(owner, member):
    for identity in Picture.Identity:
        stored(source="attempt", owner=member, identity=identity)
    assert len(owner.get("/account/data/").json()["pictures"]) == 1


def test_declining_pictures_of_attempts_spares_the_samples_that_an_admin_recorded(owner, member):
    sample = stored("live", source="recording", owner=member)
    stored("live", source="attempt", owner=member)
    owner.post(ENROLL, {"consent": "on"})
    assert list(Picture.objects.all()) == [sample]
    owner.post("/account/face/delete/")
    assert not Picture.objects.exists()


def test_deleting_the_face_revives_no_session_that_enrolling_had_ended(visitor):
    user = User.objects.create_user("ada", PASSWORD)
    elsewhere = Visitor()
    for browser in (elsewhere, visitor):
        browser.give_password()
    visitor.play(ENROLL, consent="on")
    visitor.sign_in_with_code(user).post("/account/face/delete/")
    assert visitor.signed_in and not elsewhere.signed_in


def test_activating_an_account_again_revives_no_session_or_reset_link(owner, member, admin):
    link, page = links.reset(member), f"/admin/biometrics/user/{member.pk}/change/"
    admin.post(page, {"role": "user"})
    admin.post(page, {"role": "user", "is_active": "on"})
    assert (owner.signed_in, owner.get(link).status_code) == (False, 404)
    assert owner.sign_in_with_code(member).signed_in
