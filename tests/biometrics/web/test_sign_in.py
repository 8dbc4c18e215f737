import re
import time

import pytest
from django.contrib.auth import authenticate
from django.contrib.auth.hashers import MD5PasswordHasher
from django.utils import timezone

from biometrics import passwords, recovery_codes
from biometrics.models import Client, Device, Lockout, User
from biometrics.web import browsers, pending, sessions
from tests.fixtures.visitor import (
    ENROLL,
    FACE,
    PASSWORD,
    Key,
    Play,
    Visitor,
    enrolled,
    in_parallel,
    said,
    stranger,
)


def methods(visitor):
    return sessions.current(visitor).methods


def test_with_no_face_a_password_is_enough(visitor):
    User.objects.create_user("zoë", PASSWORD)
    assert visitor.give_password("  ZOE\u0308 ").url == "/account/"
    assert visitor.signed_in and methods(visitor) == ("pwd",)


def test_a_new_browser_needs_the_password_and_then_the_face(visitor, member):
    assert visitor.get(FACE).url == "/sign-in/"
    assert visitor.post(FACE).status_code == 401
    visitor.give_password()
    assert not visitor.signed_in
    before, key = time.time(), visitor.session.session_key
    visitor.play()
    assert visitor.signed_in and methods(visitor) == ("pwd", "face")
    assert before <= sessions.current(visitor).time <= time.time()
    assert visitor.session.session_key != key
    assert not Device.objects.exists() and browsers.COOKIE not in visitor.cookies


def test_a_remembered_browser_needs_only_the_face(remembered):
    assert remembered.cookies[browsers.COOKIE]["httponly"]
    assert remembered.device in remembered.get("/sign-in/").text
    assert said(remembered.sign_in_by_face(stranger())) == (403, "refused")
    assert not remembered.signed_in
    remembered.sign_in_by_face()
    assert remembered.signed_in and methods(remembered) == ("swk", "face")


def test_a_device_id_is_no_use_to_another_browser(remembered, visitor):
    visitor.device = visitor.cookies[browsers.COOKIE] = remembered.device
    assert visitor.pick_device().url == "/sign-in/"
    assert visitor.post(FACE).status_code == 401


def test_dropping_the_cookie_does_not_drop_the_signature(remembered):
    remembered.pick_device()
    del remembered.cookies[browsers.COOKIE]
    assert said(remembered.play()) == (403, "bad_signature")


def test_only_a_password_and_a_passed_challenge_let_a_key_in(remembered, visitor):
    visitor.give_password()
    visitor.play(actor=stranger(), remember=True)
    assert said(visitor.post(FACE, {"public_key": "04" * 65})) == (400, "invalid")
    remembered.pick_device()
    Play(remembered, FACE, key=remembered.key, public_key=Key().public).finish()
    assert bytes(Device.objects.get().public_key).hex() == remembered.key.public


def test_remembering_again_replaces_the_key_and_keeps_other_accounts(remembered):
    enrolled("grace")
    first = remembered.device
    remembered.sign_in("grace", remember=True).sign_out()
    remembered.sign_in("ada", remember=True).sign_out()
    offered = remembered.get("/sign-in/").context["remembered"]
    assert [device.user.username for device in offered] == ["ada", "grace"]
    assert not Device.objects.filter(pk=first).exists()


def test_a_recovery_code_works_once_however_it_is_typed(visitor, member):
    code = recovery_codes.renew(member)[0]
    visitor.give_password()
    typed = f" {code.upper().replace('-', ' ').replace('0', 'O').replace('1', 'l')}\n"
    assert visitor.give_code(typed).url == "/account/"
    assert visitor.signed_in and methods(visitor) == ("pwd", "otp")
    visitor.sign_out().give_password()
    assert "has been used" in visitor.give_code(code).text
    assert not visitor.signed_in


def test_a_code_needs_its_own_users_password(remembered, member, visitor):
    code = recovery_codes.renew(member)[0]
    visitor.give_code(code)
    remembered.pick_device()
    remembered.give_code(code)
    assert not visitor.signed_in and not remembered.signed_in
    enrolled("grace")
    visitor.give_password("grace")
    visitor.give_code(code)
    assert not visitor.signed_in
    assert member.recovery_codes.count() == 10


@pytest.mark.django_db(transaction=True)
def test_parallel_requests_spend_a_code_once(member):
    code, visitors = recovery_codes.renew(member)[0], [Visitor() for _ in range(4)]
    for visitor in visitors:
        visitor.give_password()
    statuses = in_parallel(lambda index: visitors[index].give_code(code).status_code, 4)
    assert statuses == [200, 200, 200, 302]


@pytest.mark.django_db(transaction=True)
def test_of_twenty_parallel_wrong_passwords_five_are_checked(member):
    statuses = in_parallel(lambda _: Visitor().give_password("ada", "wrong").status_code, 20)
    assert statuses == [200] * 5 + [429] * 15


def test_codes_back_off_and_a_locked_face_does_not_stop_them(visitor, member):
    code = recovery_codes.renew(member)[0]
    Lockout.objects.create(subject=member.pk, factor="face", source="browser", disabled=True)
    visitor.give_password()
    assert "Use a recovery code" in visitor.post(FACE).json()["message"]
    assert [visitor.give_code("wrong").status_code for _ in range(6)] == [200] * 5 + [429]
    assert visitor.give_code(code).status_code == 429
    Lockout.objects.update(locked_until=timezone.now())
    assert visitor.give_code(code).status_code == 302


def test_a_password_is_never_disabled(visitor, member):
    Lockout.objects.create(subject=member.pk, factor="password", source="browser", failures=500)
    visitor.give_password(password="wrong")
    assert "15 minutes" in visitor.give_password().text
    Lockout.objects.update(locked_until=timezone.now())
    assert visitor.give_password().url == FACE


def test_a_stranger_cannot_lock_a_remembered_browser_out(remembered, visitor):
    visitor.give_password()
    for _ in range(5):
        Play(visitor, FACE).until("turn_left")
        visitor.give_password(password="wrong")
        visitor.give_code("wrong")
    assert visitor.give_password().status_code == visitor.post(FACE).status_code == 429
    assert remembered.sign_in_by_face().status_code == 200
    assert remembered.sign_out().sign_in_with_code(User.objects.get()).signed_in


def test_nothing_tells_whether_a_username_exists(visitor, member, monkeypatch):
    User.objects.create_user("bob", PASSWORD)
    User.objects.create_user("off", "wrong", is_active=False)
    User.objects.create_user("cus", "wrong", client=Client.objects.create(name="shop"))
    hashed, encode = [], MD5PasswordHasher.encode
    monkeypatch.setattr(MD5PasswordHasher, "encode", lambda *a: hashed.append(1) or encode(*a))

    def story(name):
        for _ in range(6):
            hashed.clear()
            response = visitor.give_password(name, "wrong")
            page = re.sub(r'value="[^"]*"|\d+ seconds', "", response.text)
            yield response.status_code, page, sorted(response.cookies), len(hashed)

    nobody = list(story("eve"))
    assert [status for status, *_ in nobody] == [200] * 5 + [429]
    for name in ("ada", "bob", "off", "cus"):
        assert list(story(name)) == nobody


@pytest.mark.parametrize("change", ["password", "deactivated", "time"])
def test_a_half_finished_sign_in_lapses(visitor, member, change):
    code = recovery_codes.renew(member)[0]
    visitor.give_password()
    play = Play(visitor, FACE).until("turn_left")
    if change == "password":
        passwords.change(member, "another pass phrase")
    elif change == "deactivated":
        User.objects.update(is_active=False)
    else:
        session = visitor.session
        session[pending.KEY] = session[pending.KEY] | {"time": time.time() - 601}
        session.save()
    assert play.finish().status_code in (401, 403)
    assert not visitor.signed_in
    assert visitor.give_code(code).url == "/sign-in/"


def test_the_admin_cannot_be_reached_with_a_password_alone(visitor):
    boss = enrolled("boss", is_staff=True, is_superuser=True)
    credentials = {"username": "boss", "password": PASSWORD, "next": "/admin/"}
    visitor.post("/admin/login/", credentials)
    page, _ = visitor.get("/admin/", follow=True).redirect_chain[-1]
    assert page == "/sign-in/?next=%2Fadmin%2F"
    visitor.give_password("boss", url=page)
    assert visitor.get("/admin/").status_code == 302
    assert visitor.play().json()["next"] == "/admin/"
    assert visitor.get("/admin/").status_code == 200
    assert visitor.post("/admin/password_change/").url == "/account/password/"

    assert authenticate(username="boss", password=PASSWORD) is None
    elsewhere = Visitor()
    elsewhere.force_login(boss)
    assert elsewhere.get("/admin/").status_code == 302


def test_enrolling_ends_the_sessions_that_a_password_opened(visitor):
    User.objects.create_superuser("ada", PASSWORD)
    earlier = Visitor()
    for each in (visitor, earlier):
        each.give_password()
    race = Play(earlier, ENROLL, stranger(), consent="on").until("turn_right")
    assert earlier.get("/admin/").status_code == 200
    visitor.play(ENROLL, consent="on")
    assert race.finish().status_code == 401
    assert earlier.get("/admin/").status_code == 302
    assert visitor.signed_in and methods(visitor) == ("pwd",)


@pytest.mark.parametrize(
    "target", ["https://evil.example/", "//evil.example", "/\\evil.example", "x"]
)
def test_next_never_leaves_the_site(visitor, target):
    User.objects.create_user("ada", PASSWORD)
    assert visitor.give_password(url=sessions.sign_in_url(target)).url == "/account/"


def test_a_fresh_sign_in_can_be_demanded_with_the_face(visitor, member):
    first = sessions.current(visitor.sign_in_with_code(member))
    url = sessions.sign_in_url("/somewhere?a=1&b=2", face=True)
    assert visitor.get(url).status_code == 200
    visitor.give_password(url=url)
    assert visitor.give_code(recovery_codes.renew(member)[0]).url == FACE
    assert sessions.current(visitor) == first
    assert visitor.play().json()["next"] == "/somewhere?a=1&b=2"
    assert methods(visitor) == ("pwd", "face") and sessions.current(visitor).time > first.time


def test_demanding_a_face_of_someone_with_none_leads_through_enrollment(visitor):
    User.objects.create_user("ada", PASSWORD)
    url = sessions.sign_in_url("/somewhere", face=True)
    codes = visitor.play(visitor.give_password(url=url).url, consent="on").json()["next"]
    assert visitor.get(codes).context["next_url"] == url


def test_pages_are_not_cached_and_allow_no_inline_script_or_forged_post(member):
    visitor = Visitor(enforce_csrf_checks=True)
    page = visitor.get("/sign-in/")
    assert "no-store" in page["Cache-Control"]
    assert "default-src 'self'" in page["Content-Security-Policy"]
    assert "unsafe" not in page["Content-Security-Policy"]
    assert visitor.give_password().status_code == visitor.put(FACE).status_code == 403
