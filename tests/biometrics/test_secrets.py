import shutil
import stat

import pytest

from biometrics import encryption, secret_files
from biometrics.secret_files import Secret, SecretLost, check_secrets, path_of, read_keys

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def empty_home(settings, tmp_path):
    settings.FACEGATE_HOME = tmp_path


def test_secrets_are_made_once_private_and_distinct():
    check_secrets()
    made = {read_keys(secret) for secret in Secret}
    assert {read_keys(secret) for secret in Secret} == made and len(made) == len(Secret)
    assert {stat.S_IMODE(path_of(secret).stat().st_mode) for secret in Secret} == {0o600}


def test_the_first_writer_wins(tmp_path):
    for text in ("first", "second"):
        secret_files.write_once(tmp_path / "file", text)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["first\n"]


def test_a_lost_secret_is_never_replaced(tmp_path):
    check_secrets()
    shutil.rmtree(tmp_path / "secrets")
    with pytest.raises(SecretLost, match="is missing"):
        check_secrets()
    assert not (tmp_path / "secrets").exists()


@pytest.mark.parametrize(
    ("text", "fault"), [("", "damaged"), ("junk", "damaged"), ("ab" * 32, "not the key")]
)
def test_a_wrong_secret_is_refused(text, fault):
    check_secrets()
    path_of(Secret.ENCRYPTION).write_text(text)
    with pytest.raises(SecretLost, match=fault):
        check_secrets()


def test_a_ciphertext_opens_only_unaltered_and_in_its_own_context():
    sealed = encryption.encrypt(b"face", "ada")
    assert encryption.decrypt(sealed, "ada") == b"face"
    for ciphertext, context in [(sealed, "eve"), (sealed[:-1], "ada"), (sealed[1:], "ada")]:
        with pytest.raises(encryption.Undecryptable):
            encryption.decrypt(ciphertext, context)
