"""ID tokens. They share no key, algorithm or key set with the API's tokens."""

from enum import StrEnum
from functools import cache
from typing import Any

import jwt
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import load_der_private_key
from jwt.algorithms import RSAAlgorithm
from oauth2_provider.settings import oauth2_settings

from biometrics.oidc.models import Authorization
from biometrics.secret_files import Secret, fingerprint, read_keys
from biometrics.web.sessions import Method

ALGORITHM = "RS256"


class Acr(StrEnum):
    FACE = "urn:facegate:face"
    # Alone, or with a recovery code if a face is enrolled.
    PASSWORD = "urn:facegate:password"


def issue(authorization: Authorization, issuer: str, claims: dict[str, Any]) -> str:
    """`claims` holds `iat`, `aud` and those about the user. This adds those about the sign-in."""
    by_face = Method.FACE in authorization.methods
    claims = claims | {
        "iss": issuer,
        "exp": claims["iat"] + oauth2_settings.ID_TOKEN_EXPIRE_SECONDS,
        "auth_time": int(authorization.signed_in_at.timestamp()),
        "amr": authorization.methods,
        "acr": Acr.FACE if by_face else Acr.PASSWORD,
        "sid": authorization.sid,
    }
    if by_face and authorization.template:
        claims["face_enrolled_at"] = int(authorization.template.created_at.timestamp())
    key = read_keys(Secret.OPENID)[0]
    headers = {"kid": fingerprint(key).hex()}
    return jwt.encode(claims, jwt.Key.load(_private_key(key), ALGORITHM), ALGORITHM, headers)


def read_hint(token: str, issuer: str) -> dict[str, Any] | None:
    """The claims of an ID token of ours. A hint names a user and proves nothing, so may be old."""
    for key in read_keys(Secret.OPENID):
        try:
            return jwt.decode(
                token,
                jwt.Key.load(_private_key(key).public_key(), ALGORITHM),
                [ALGORITHM],
                issuer=issuer,
                options={"verify_exp": False, "verify_iat": False, "verify_aud": False},
            )
        except jwt.InvalidTokenError:
            continue
    return None


def public_keys() -> list[dict[str, Any]]:
    keys = []
    for key in read_keys(Secret.OPENID):
        jwk = RSAAlgorithm.to_jwk(_private_key(key).public_key(), as_dict=True)
        numbers = {name: jwk[name] for name in ("kty", "n", "e")}
        keys.append(numbers | {"kid": fingerprint(key).hex(), "alg": ALGORITHM, "use": "sig"})
    return keys


@cache
def _private_key(der: bytes) -> RSAPrivateKey:
    key = load_der_private_key(der, password=None)
    assert isinstance(key, RSAPrivateKey)
    return key
