import pytest
from django.utils import timezone

from biometrics import links
from biometrics.models import Challenge, Link, Template, User
from biometrics.web import wording
from tests.actors import FlatPhoto
from tests.fixtures.visitor import ENROLL, PASSWORD, Visitor, said

LOCAL = {"Host": "localhost:8000"}


def sign_up(visitor, url="/sign-up/", headers=None, **fields):
    fields = {"username": "ada", "password": PASSWORD, "again": PASSWORD, **fields}
    return visitor.post(url, fields, headers=headers)


@pytest.mark.parametrize(
    ("changes", "headers", "is_open"),
    [
        ({}, LOCAL, True),
        ({}, {"Host": "[::1]:8000"}, True),
        ({"FACEGATE_ON_LOOPBACK": False}, LOCAL, False),
        ({"FACEGATE_URL": "https://faces.example"}, LOCAL, False),
        ({}, LOCAL | {"X-Forwarded-For": "127.0.0.1"}, False),
        ({}, LOCAL | {"X-Forwarded-Proto": "https"}, False),
        ({}, LOCAL | {"Forwarded": "for=192.0.2.1"}, False),
        ({}, LOCAL | {"X-Real-IP": "192.0.2.1"}, False),
        ({}, {"Host": "testserver"}, False),
        ({"FACEGATE_SIGN_UP": "invitation"}, LOCAL, False),
        ({"FACEGATE_SIGN_UP": "open", "FACEGATE_ON_LOOPBACK": False}, {"Via": "1.1 proxy"}, True),
    ],
)
def test_sign_up_is_open_only_for_a_local_trial_or_by_choice(
    visitor, settings, changes, headers, is_open
):
    for name, value in {"FACEGATE_ON_LOOPBACK": True, **changes}.items():
        setattr(settings, name, value)
    assert ("/sign-up/" in visitor.get("/", headers=headers).text) == is_open
    assert sign_up(visitor, headers=headers).status_code == (302 if is_open else 403)
    assert User.objects.exists() == is_open


def test_an_invitation_makes_one_ordinary_account(visitor):
    url = links.invite()
    assert Link.objects.get().digest not in url
    assert sign_up(visitor, url, again="a slip").status_code == 200
    assert sign_up(visitor, url, is_staff="on").url.startswith(ENROLL)
    assert visitor.signed_in and not User.objects.get().is_staff
    assert sign_up(Visitor(), url, username="grace").status_code == 404


def test_an_expired_invitation_or_a_reset_link_makes_none(visitor, member):
    url = links.invite()
    Link.objects.update(expires_at=timezone.now())
    assert sign_up(visitor, url, username="grace").status_code == 404
    links.expire()
    assert not Link.objects.exists()
    url = links.reset(member).replace("/reset/", "/invitation/")
    assert sign_up(visitor, url, username="grace").status_code == 404


@pytest.mark.parametrize(
    ("fields", "mistake"),
    [
        ({"username": " ADA "}, "is taken"),
        ({"username": "a\nb"}, "line breaks"),
        ({"username": "ada\u200b"}, "invisible"),
        ({"username": "a\0b"}, "Null"),
        ({"username": "\ufdfa" * 20}, "at most 254"),
        ({"password": "password1", "again": "password1"}, "too common"),
        ({"username": PASSWORD}, "too similar"),
    ],
)
def test_a_bad_name_or_password_is_named(visitor, member, fields, mistake):
    assert mistake in sign_up(visitor, links.invite(), **{"username": "grace", **fields}).text
    assert User.objects.count() == 1


@pytest.fixture
def newcomer(visitor):
    sign_up(visitor, links.invite())
    return visitor


def test_enrolling_needs_a_session_and_consent(newcomer):
    assert Visitor().post(ENROLL, {"consent": "on"}).status_code == 401
    assert said(newcomer.post(ENROLL)) == (400, "invalid")
    assert not Challenge.objects.exists()
    assert " checked" not in newcomer.get(ENROLL).text


def test_enrolling_records_the_consent_and_shows_the_codes_once(newcomer):
    url = newcomer.play(ENROLL, consent="on").json()["next"]
    user = User.objects.get()
    assert user.template.photos >= 3
    assert [(c.purpose, c.wording) for c in user.consents.all()] == [("face", wording.FACE_CONSENT)]
    assert not user.pictures.exists()

    codes = newcomer.get(url).context["codes"]
    assert len(set(codes)) == user.recovery_codes.count() == 10
    assert newcomer.get(url).url == "/account/"
    stored = str([*user.recovery_codes.values(), *newcomer.session.items()])
    assert codes[0] not in stored and codes[0].replace("-", "") not in stored
    assert newcomer.sign_out().sign_in().signed_in


def test_the_second_consent_keeps_a_picture(newcomer):
    newcomer.play(ENROLL, consent="on", keep_pictures="on")
    assert User.objects.get().pictures.count() == 1


def test_a_photo_cannot_be_enrolled(newcomer):
    assert said(newcomer.play(ENROLL, FlatPhoto(), consent="on")) == (403, "refused")
    assert not Template.objects.exists() and not User.objects.get().consents.exists()
