"""The signed proof of an accepted verification."""

from functools import cache
from typing import Any

import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from django.conf import settings
from jwt.algorithms import ECAlgorithm

from biometrics.models import Attempt, Client
from biometrics.secret_files import Secret, fingerprint, read_keys

ALGORITHM = "ES256"
# Its own type, so that it can't pass for another kind of token (RFC 8725, 3.11).
TYPE = "facegate-verification+jwt"
LIFETIME = 120


def issue(attempt: Attempt, client: Client) -> str:
    seed = read_keys(Secret.SIGNING)[0]
    issued_at = int(attempt.created_at.timestamp())
    claims = {
        "iss": settings.FACEGATE_ISSUER,
        "aud": client.name,
        "sub": attempt.username,
        "user_id": str(attempt.user_id),
        "jti": str(attempt.id),
        "iat": issued_at,
        "exp": issued_at + LIFETIME,
    }
    headers = {"typ": TYPE, "kid": fingerprint(seed).hex()}
    return jwt.encode(claims, _signing_key(seed), ALGORITHM, headers)


def public_keys() -> list[dict[str, Any]]:
    """The keys of a JSON Web Key Set (RFC 7517)."""
    return [
        ECAlgorithm.to_jwk(_private_key(seed).public_key(), as_dict=True)
        | {"kid": fingerprint(seed).hex(), "alg": ALGORITHM, "use": "sig"}
        for seed in read_keys(Secret.SIGNING)
    ]


@cache
def _signing_key(seed: bytes) -> jwt.Key:
    return jwt.Key.load(_private_key(seed), ALGORITHM)


def _private_key(seed: bytes) -> ec.EllipticCurvePrivateKey:
    # One bit fewer keeps the number under the order of the curve.
    return ec.derive_private_key(int.from_bytes(seed) >> 1, ec.SECP256R1())
