"""AES-GCM under a key ring. A ciphertext is the key's fingerprint, a nonce and the sealed bytes."""

import os

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from biometrics.secret_files import Secret, fingerprint, read_keys

KEY_ID_BYTES = 8
NONCE_BYTES = 12


class Undecryptable(Exception):
    """The ciphertext was altered, belongs to something else, or its key is not in the ring."""


def encrypt(plaintext: bytes, context: str) -> bytes:
    """Seal `plaintext` so that it opens only with the same `context`."""
    key = read_keys(Secret.ENCRYPTION)[0]
    nonce = os.urandom(NONCE_BYTES)
    return fingerprint(key) + nonce + AESGCM(key).encrypt(nonce, plaintext, context.encode())


def decrypt(ciphertext: bytes, context: str) -> bytes:
    key_id, rest = ciphertext[:KEY_ID_BYTES], ciphertext[KEY_ID_BYTES:]
    if key_id not in _ring():
        # A key may have joined the ring since this process read it.
        read_keys.cache_clear()
    try:
        cipher = AESGCM(_ring()[key_id])
        return cipher.decrypt(rest[:NONCE_BYTES], rest[NONCE_BYTES:], context.encode())
    except (KeyError, InvalidTag) as error:
        raise Undecryptable(f"Can't decrypt {context} with key {key_id.hex()}.") from error


def _ring() -> dict[bytes, bytes]:
    return {fingerprint(key): key for key in read_keys(Secret.ENCRYPTION)}
