import pytest

from authsite import first_admin
from biometrics.models import User

pytestmark = pytest.mark.django_db

FORM = {"username": " Root ", "password1": "long and odd 42", "password2": "long and odd 42"}


@pytest.fixture
def link(settings, tmp_path):
    settings.FACEGATE_HOME = tmp_path
    return first_admin.link()


def test_the_link_makes_one_admin_and_signs_them_in(client, link):
    assert first_admin.link() == link
    assert client.get(link).status_code == 200

    assert client.post(link, FORM, follow=True).wsgi_request.path == "/admin/"
    assert User.objects.get(username="root", client=None).is_superuser
    assert first_admin.link() is None

    User.objects.all().delete()
    assert client.post(link, FORM).status_code == 404


def test_a_guessed_link_is_refused(client, link):
    assert client.post(link + "x", FORM).status_code == 404
    assert not User.objects.exists()


def test_the_link_dies_when_an_admin_is_made_another_way(client, link):
    User.objects.create_superuser("other")
    assert client.post(link, FORM).status_code == 404


def test_a_weak_password_or_a_taken_name_does_not_use_the_link_up(client, link):
    User.objects.create_user("taken")
    assert "too short" in client.post(link, FORM | {"password1": "a", "password2": "a"}).text
    assert "is taken" in client.post(link, FORM | {"username": "TAKEN"}).text
    assert client.post(link, FORM).status_code == 302


def test_a_clients_user_does_not_take_the_name(client, link, api):
    User.objects.create_user("root", client=api.client)
    assert client.post(link, FORM).status_code == 302
