from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from biometrics.models import Client, Lockout, User
from biometrics.prepared import Select, Update, slots

pytestmark = pytest.mark.django_db


def columns(instance):
    return [
        (value := getattr(instance, field.attname), isinstance(value, bool))
        for field in instance._meta.concrete_fields
    ]


def test_a_select_gives_what_the_orm_gives_for_each_value(django_assert_num_queries):
    client = Client.objects.create(name="shop")
    names = ["ada", "o'brien %s", "100%"]
    User.objects.bulk_create(User(client=client, username=name) for name in names)
    named = Select(User.objects.filter(**slots(User, "client", "username")), related="client")

    for name in names:
        expected = User.objects.select_related("client").get(username=name)
        with django_assert_num_queries(1):
            found = named.one(client=client.pk, username=name)
            assert columns(found) == columns(expected)
            assert columns(found.client) == columns(expected.client)
    assert named.one(client=client.pk + 1, username="ada") is None
    assert named.one(client=None, username="ada") is None


def test_an_update_changes_only_the_rows_that_meet_its_condition():
    row, other = (Lockout.objects.create(subject=subject) for subject in "ab")
    unchanged = Lockout.objects.filter(**slots(Lockout, "id", "revision"))
    update = Update(unchanged, ["locked_until", "open_tries"], revision=F("revision") + 1)
    values = {"locked_until": timezone.now() + timedelta(hours=1), "open_tries": {"a": [1.5, 2]}}

    assert update.run(id=row.pk, revision=0, **values) == 1
    assert update.run(id=row.pk, revision=0, locked_until=None, open_tries={}) == 0
    assert Lockout.objects.values("revision", *values).get(pk=row.pk) == {"revision": 1, **values}
    assert columns(Lockout.objects.get(pk=other.pk)) == columns(other)
