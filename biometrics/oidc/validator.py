"""Ties the toolkit's codes and tokens to the sign-in that they came from."""

from typing import Any

from django.db.models import QuerySet
from django.utils.crypto import constant_time_compare
from oauth2_provider.models import RefreshToken
from oauth2_provider.oauth2_validators import OAuth2Validator
from oauthlib.common import Request

from biometrics.digests import digest
from biometrics.oidc import authorizations, id_tokens
from biometrics.oidc.models import Authorization


class Validator(OAuth2Validator):
    """The token endpoint runs in a transaction, where a row lock makes each grant single-use."""

    def validate_code(self, client_id: str, code: str, client: Any, request: Request) -> bool:
        rows = Authorization.objects.filter(code_digest=digest(code), application_id=client.pk)
        if not _adopt(request, rows.select_for_update()):
            return False
        if not super().validate_code(client_id, code, client, request):
            # A code that comes twice has leaked, so its tokens end too (RFC 6749, 4.1.2).
            rows.delete()
            return False
        return True

    def validate_refresh_token(self, refresh_token: str, client: Any, request: Request) -> bool:
        rows = _behind(token_checksum=digest(refresh_token), application=client)
        return _adopt(request, rows.select_for_update()) and super().validate_refresh_token(
            refresh_token, client, request
        )

    def validate_bearer_token(self, token: str, scopes: list[str], request: Request) -> bool:
        return super().validate_bearer_token(token, scopes, request) and _adopt(
            request, _behind(access_token=request.access_token)
        )

    def save_bearer_token(self, token: dict[str, Any], request: Request) -> None:
        # An ID token opens nothing here, so it is not stored.
        super().save_bearer_token(token | {"id_token": None}, request)
        saved = RefreshToken.objects.filter(token_checksum=digest(token["refresh_token"]))
        saved.update(token_family=request.authorization.pk)

    def finalize_id_token(
        self, id_token: dict[str, Any], token: Any, token_handler: Any, request: Request
    ) -> str:
        claims = id_token | self.get_oidc_claims(token, token_handler, request)
        return id_tokens.issue(request.authorization, request.extra_credentials["issuer"], claims)

    def get_additional_claims(self, request: Request) -> dict[str, str]:
        return dict.fromkeys(("preferred_username", "name"), request.user.username)

    def _check_secret(self, provided_secret: str, stored_secret: str) -> bool:
        # The toolkit's password hash would let anyone burn a third of a second with each request.
        return constant_time_compare(digest(provided_secret), stored_secret)

    def _load_application(self, client_id: str | None, request: Request) -> Any:
        # PostgreSQL fails on a NUL, which can come inside Basic credentials.
        valid = client_id and client_id.isprintable()
        return super()._load_application(client_id, request) if valid else None


def _behind(**refresh_token: Any) -> QuerySet[Authorization]:
    families = RefreshToken.objects.filter(**refresh_token).values("token_family")
    return Authorization.objects.filter(pk__in=families)


def _adopt(request: Request, rows: QuerySet[Authorization]) -> bool:
    request.authorization = rows.first()
    return request.authorization is not None and authorizations.holds(request.authorization)
