import shutil

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command

from antispoof.models import Picture
from biometrics import challenges, encryption, rotation
from biometrics.attempts import Origin
from biometrics.models import Challenge, Template
from biometrics.secret_files import (
    Secret,
    SecretLost,
    check_secrets,
    read_keys,
    write_keys,
)
from tests.fixtures.staff import stored
from tests.pictures import OWNER_AGAIN

ENCRYPTION = Secret.ENCRYPTION


@pytest.fixture(autouse=True)
def sealed(settings, tmp_path, ada):
    """A row of each encrypted kind, under a copy of the keys."""
    shutil.copytree(settings.FACEGATE_HOME / "secrets", tmp_path / "secrets")
    settings.FACEGATE_HOME = tmp_path
    check_secrets()
    challenges.begin_verification(ada.template, Origin("here"), "holder")
    for _ in range(3):
        stored()


def contents():
    models = (Template, Challenge, Picture)
    return [row.unseal() for model in models for row in model.objects.order_by("pk")]


def test_after_a_rotation_the_old_key_opens_nothing_and_is_not_needed(api):
    before, old = contents(), read_keys(ENCRYPTION)
    call_command("rotate_keys")
    new = read_keys(ENCRYPTION)[:1]
    write_keys(ENCRYPTION, old)
    with pytest.raises(encryption.Undecryptable):
        contents()
    with pytest.raises(SecretLost):
        check_secrets()
    write_keys(ENCRYPTION, new)
    assert contents() == before and api.reason("ada", OWNER_AGAIN) == "match"


def test_every_encrypted_column_takes_part():
    for model in apps.get_models():
        assert hasattr(model, "ciphertext") == hasattr(model, "seal"), model


def test_an_interrupted_rotation_keeps_serving_and_resumes(api, monkeypatch, capsys):
    monkeypatch.setattr(rotation, "BATCH", 1)
    before = contents()
    rotation.add_key()
    next(rotation.reseal())
    ring = read_keys(ENCRYPTION)
    assert contents() == before and api.reason("ada", OWNER_AGAIN) == "match"
    call_command("rotate_keys")
    assert "re-encrypted: 4." in capsys.readouterr().out and read_keys(ENCRYPTION) == ring


def test_a_row_sealed_just_before_the_switch_is_never_stranded():
    late = Picture(source="import", group="someone")
    late.seal(b"late")
    call_command("rotate_keys")
    late.save()
    for _ in range(3):
        call_command("rotate_keys")
    assert b"late" in contents() and len(read_keys(ENCRYPTION)) == 2


def test_a_prepared_key_is_unused_until_every_host_can_have_it():
    other_host = read_keys(ENCRYPTION)
    call_command("rotate_keys", "--prepare")
    assert encryption.sealing_key() == other_host[0] != read_keys(ENCRYPTION)[0]
    call_command("rotate_keys")
    write_keys(ENCRYPTION, other_host)
    with pytest.raises(SecretLost, match="lacks the key"):
        stored()


def test_a_damaged_row_is_named_and_holds_up_no_other():
    broken = Picture.objects.first().pk
    Picture.objects.filter(pk=broken).update(ciphertext=b"x" * 64)
    with pytest.raises(CommandError, match=str(broken)):
        call_command("rotate_keys")
    assert rotation.count_outdated() == 1


def test_after_a_leak_every_secret_is_replaced():
    old = {read_keys(secret)[0] for secret in Secret}
    call_command("rotate_keys", "--all")
    check_secrets()
    assert not old & {key for secret in set(Secret) - {ENCRYPTION} for key in read_keys(secret)}


def test_after_a_leak_a_key_that_was_prepared_before_it_is_not_used():
    template = Template.objects.get().unseal()
    call_command("rotate_keys", "--prepare")
    leaked = read_keys(ENCRYPTION)
    call_command("rotate_keys", "--all")
    assert encryption.sealing_key() not in leaked
    write_keys(ENCRYPTION, [encryption.sealing_key()])
    assert Template.objects.get().unseal() == template
