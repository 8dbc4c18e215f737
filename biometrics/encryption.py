"""AES-GCM under a key ring. A ciphertext is the key's fingerprint, a nonce and the sealed bytes."""

import os

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from django.apps import apps

from biometrics.secret_files import Secret, SecretLost, fingerprint, read_keys

KEY_ID_BYTES = 8
NONCE_BYTES = 12


class Undecryptable(Exception):
    """The ciphertext was altered, belongs to something else, or its key is not in the ring."""


def encrypt(plaintext: bytes, context: str) -> bytes:
    """Seal `plaintext` so that it opens only with the same `context`."""
    key = sealing_key()
    nonce = os.urandom(NONCE_BYTES)
    return fingerprint(key) + nonce + AESGCM(key).encrypt(nonce, plaintext, context.encode())


def decrypt(ciphertext: bytes, context: str) -> bytes:
    key_id, rest = ciphertext[:KEY_ID_BYTES], ciphertext[KEY_ID_BYTES:]
    try:
        cipher = AESGCM(_ring()[key_id])
        return cipher.decrypt(rest[:NONCE_BYTES], rest[NONCE_BYTES:], context.encode())
    except (KeyError, InvalidTag) as error:
        raise Undecryptable(f"Can't decrypt {context} with key {key_id.hex()}.") from error


def sealing_key() -> bytes:
    """The database names it, so that all hosts switch to a new one together."""
    # The models import this module.
    records = apps.get_model("biometrics", "SecretRecord").objects
    named = records.filter(name=Secret.ENCRYPTION).values_list("fingerprint", flat=True).first()
    # Read second, because a rotation writes the file first.
    ring = _ring()
    try:
        return ring[bytes.fromhex(named) if named else next(iter(ring))]
    except KeyError:
        raise SecretLost(Secret.ENCRYPTION, "lacks the key that the site now uses") from None


def _ring() -> dict[bytes, bytes]:
    return {fingerprint(key): key for key in read_keys(Secret.ENCRYPTION)}
