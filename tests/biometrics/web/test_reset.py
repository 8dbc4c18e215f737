import io

import pytest
from django.contrib.auth import password_validation
from django.core.management import CommandError, call_command
from django.utils import timezone

from biometrics import links, passwords, recovery_codes
from biometrics.models import Client, Device, Link, Lockout, User
from tests.fixtures.visitor import FACE, PASSWORD, Visitor

NEW = "a new pass phrase"
NEW_TWICE = {"password": NEW, "again": NEW}


def has_password(password):
    return User.objects.get(username="ada").check_password(password)


def reset_user(*arguments):
    return call_command("reset_user", *arguments, stdout=io.StringIO())


def test_a_code_and_the_face_on_a_remembered_browser_reset_everything(remembered, member):
    elsewhere = Visitor().sign_in_with_code(member)
    code = recovery_codes.renew(member)[0]
    link = links.reset(member)
    assert remembered.device in remembered.get("/reset/").text
    remembered.sign_in_by_face()
    assert "is wrong" in remembered.post("/reset/", {"code": "wrong", **NEW_TWICE}).text
    assert "differ" in remembered.post("/reset/", {"code": code, **NEW_TWICE, "again": "x"}).text
    assert has_password(PASSWORD)

    assert remembered.post("/reset/", {"code": code, **NEW_TWICE}).url == "/sign-in/"
    assert has_password(NEW)
    assert not remembered.signed_in and not elsewhere.signed_in
    assert not Device.objects.exists()
    assert member.recovery_codes.count() == 9
    assert elsewhere.get(link).status_code == 404


def test_a_code_resets_nothing_without_the_face_on_a_remembered_browser(remembered, member):
    by_code = Visitor().sign_in_with_code(member)
    code = recovery_codes.renew(member)[0]
    remembered.pick_device()
    for visitor in (Visitor(), remembered, by_code):
        visitor.post("/reset/", {"username": "ada", "code": code, **NEW_TWICE})
    assert has_password(PASSWORD)


def test_a_link_works_once_and_still_leaves_the_face_to_pass(remembered, member, visitor):
    remembered.sign_in_by_face()
    Lockout.objects.filter(factor="face").update(disabled=True)
    link = links.reset(member)
    assert visitor.get(link).status_code == visitor.get(link).status_code == 200
    visitor.post(link, NEW_TWICE)
    assert has_password(NEW)
    assert not visitor.signed_in and not remembered.signed_in and not Device.objects.exists()
    assert visitor.post(link, NEW_TWICE).status_code == 404
    assert visitor.give_password(password=NEW).url == FACE
    assert not visitor.signed_in
    assert visitor.play().status_code == 200


def test_a_change_that_was_under_way_cannot_undo_a_reset(visitor, member, monkeypatch):
    visitor.sign_in_with_code(member)
    monkeypatch.setattr(
        password_validation, "validate_password", lambda *_: passwords.reset(member, NEW)
    )
    visitor.post("/account/password/", dict.fromkeys(NEW_TWICE, "the intruder's choice"))
    assert has_password(NEW) and not visitor.signed_in


def test_a_link_dies_when_replaced_or_expired_and_an_invitation_is_none(visitor, member):
    replaced, expired = links.reset(member), links.reset(member)
    assert visitor.post(replaced, NEW_TWICE).status_code == 404
    Link.objects.update(expires_at=timezone.now())
    for link in (expired, links.invite().replace("/invitation/", "/reset/")):
        assert visitor.post(link, NEW_TWICE).status_code == 404
    assert has_password(PASSWORD)


def test_the_command_prints_a_link(visitor, member, settings):
    settings.FACEGATE_URL = "https://faces.example"
    site, _, token = reset_user("ADA").partition("/reset/")
    assert site == "https://faces.example"
    visitor.post(f"/reset/{token}", NEW_TWICE)
    assert visitor.give_password(password=NEW).url == FACE

    assert reset_user("ada", "--erase-face", "--url", "http://a/").startswith("http://a/reset/")
    assert visitor.give_password(password=NEW).url == "/account/"


def test_the_command_knows_only_active_site_accounts(db):
    User.objects.create_user("ada", client=Client.objects.create(name="shop"))
    User.objects.create_user("off", is_active=False)
    for name, cause in (("ada", "no account"), ("off", "deactivated")):
        with pytest.raises(CommandError, match=cause):
            reset_user(name)
