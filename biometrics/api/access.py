"""The base of every API view: who is calling, and what they may send."""

import json
from typing import IO, Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.views import APIView

from biometrics import keys, rate_limits
from biometrics.api.problems import MAX_REQUEST_BYTES, Problem
from biometrics.attempts import Origin
from biometrics.models import ApiKey, Scope
from biometrics.uploads import InMemoryUploads


class BearerKey(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, ApiKey]:
        scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        key = keys.find_key(secret.strip()) if scheme.lower() == "bearer" else None
        if key is None:
            rate_limits.charge_address(request._request)
            raise Problem("invalid_key", headers={"WWW-Authenticate": "Bearer"})
        rate_limits.charge_key(key)
        return None, key


class BearerKeyScheme(OpenApiAuthenticationExtension):
    target_class = BearerKey
    name = "key"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "From `facegate create_key`."}


class LargeJSONParser(BaseParser):
    """DRF's own is bound by the small limit that protects the anonymous pages."""

    media_type = "application/json"

    def parse(self, stream: IO[Any], media_type: Any = None, parser_context: Any = None) -> Any:
        try:
            return json.load(stream)
        except (ValueError, RecursionError) as error:
            raise ParseError from error


class KeyView(APIView):
    """`scopes` maps each method to the scopes of which a key needs one."""

    authentication_classes = [BearerKey]
    permission_classes = []
    parser_classes = [MultiPartParser, LargeJSONParser]
    metadata_class = None
    scopes: dict[str, set[Scope]]
    key: ApiKey

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        assert isinstance(request.auth, ApiKey)
        self.key = request.auth
        self.headers["Cache-Control"] = "no-store"
        self._check_scope("GET" if request.method == "HEAD" else str(request.method))

        length = request.META.get("CONTENT_LENGTH", "")
        if length.isdecimal() and int(length) > MAX_REQUEST_BYTES:
            raise Problem("request_too_large")
        request._request.upload_handlers = [InMemoryUploads(limit=MAX_REQUEST_BYTES)]

    @property
    def origin(self) -> Origin:
        return Origin.of_client(self.request._request, self.key.client)

    @property
    def shows_scores(self) -> bool:
        return Scope.SCORES in self.key.scopes

    def _check_scope(self, method: str) -> None:
        if method not in self.scopes:
            raise Problem("method_not_allowed")
        self.require(self.scopes[method])

    def require(self, one_of: set[Scope]) -> None:
        held = set(self.key.scopes)
        if self.key.client.site_accounts:
            held -= keys.CHANGING_SCOPES
        if held.isdisjoint(one_of):
            needed = " or ".join(sorted(one_of))
            raise Problem("forbidden", f"This call needs a key with the scope {needed}.")
