"""The endpoints that applications call. None reads a cookie, so any origin may call them."""

from collections.abc import Callable
from functools import partial, wraps
from urllib.parse import urlencode

from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.urls import reverse
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods
from oauth2_provider.oauth2_backends import get_oauthlib_core
from oauth2_provider.settings import oauth2_settings
from oauthlib.oauth2 import InvalidRequestError, OAuth2Error, UnsupportedGrantTypeError

from biometrics.oidc import demands, id_tokens
from biometrics.site_url import site_url
from biometrics.web.access import View

GRANT_TYPES = ("authorization_code", "refresh_token")
CLIENT_AUTHENTICATION = ("client_secret_basic", "client_secret_post", "none")
# oauthlib makes an attribute of every parameter, `user` and `scopes` too, so it sees only these.
PARAMETERS = (
    *("client_id", "client_secret", "grant_type", "code", "code_verifier", "redirect_uri"),
    *("refresh_token", "scope", "access_token", "token", "token_type_hint"),
)
CLAIMS = (
    *("iss", "sub", "aud", "exp", "iat", "nonce", "auth_time", "amr", "acr", "sid"),
    *("face_enrolled_at", "preferred_username", "name"),
)


def endpoint(*methods: str) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @csrf_exempt
        @require_http_methods([*methods, "OPTIONS"])
        @wraps(view)
        def for_any_origin(request: HttpRequest) -> HttpResponseBase:
            response = HttpResponse(status=204) if request.method == "OPTIONS" else view(request)
            response["Access-Control-Allow-Origin"] = "*"
            response["Access-Control-Allow-Headers"] = "Authorization"
            return response

        return for_any_origin

    return decorate


@endpoint("GET", "HEAD")
def discovery(request: HttpRequest) -> HttpResponse:
    issuer = site_url(request)
    return JsonResponse(
        {
            "issuer": issuer,
            "authorization_endpoint": issuer + reverse("oidc:authorize"),
            "token_endpoint": issuer + reverse("oidc:token"),
            "userinfo_endpoint": issuer + reverse("oidc:userinfo"),
            "revocation_endpoint": issuer + reverse("oidc:revoke"),
            "end_session_endpoint": issuer + reverse("oidc:logout"),
            "jwks_uri": issuer + reverse("oidc:jwks"),
            "scopes_supported": list(oauth2_settings.SCOPES),
            "claims_supported": CLAIMS,
            "acr_values_supported": list(id_tokens.Acr),
            "prompt_values_supported": demands.PROMPTS,
            "response_types_supported": ["code"],
            "response_modes_supported": ["query"],
            "grant_types_supported": GRANT_TYPES,
            "code_challenge_methods_supported": ["S256"],
            "subject_types_supported": ["public"],
            "id_token_signing_alg_values_supported": [id_tokens.ALGORITHM],
            "token_endpoint_auth_methods_supported": CLIENT_AUTHENTICATION,
            "revocation_endpoint_auth_methods_supported": CLIENT_AUTHENTICATION,
            "authorization_response_iss_parameter_supported": True,
            "request_uri_parameter_supported": False,
        }
    )


@endpoint("GET", "HEAD")
@cache_control(public=True, max_age=300)
def jwks(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"keys": id_tokens.public_keys()})


@endpoint("POST")
@never_cache
def token(request: HttpRequest) -> HttpResponse:
    if request.POST.get("grant_type") not in GRANT_TYPES:
        return _error(UnsupportedGrantTypeError(f"Use {' or '.join(GRANT_TYPES)}, in a form."))
    respond = get_oauthlib_core().server.create_token_response
    with transaction.atomic():
        return _relay(request, partial(respond, credentials={"issuer": site_url(request)}))


@endpoint("GET", "POST")
@never_cache
def userinfo(request: HttpRequest) -> HttpResponse:
    return _relay(request, get_oauthlib_core().server.create_userinfo_response)


@endpoint("POST")
@never_cache
def revoke(request: HttpRequest) -> HttpResponse:
    return _relay(request, get_oauthlib_core().server.create_revocation_response)


def _relay(request: HttpRequest, respond: Callable[..., tuple[dict, str, int]]) -> HttpResponse:
    """Hand a request to oauthlib, without its query: no secret may travel in an address."""
    form = {name: value for name in PARAMETERS if (value := request.POST.get(name))}
    credentials = request.headers.get("Authorization", "")
    if not all(text.isascii() and text.isprintable() for text in (credentials, *form.values())):
        return _error(InvalidRequestError("Parameters must be printable ASCII."))
    # oauthlib reads the one spelling and the toolkit the other.
    headers = dict.fromkeys(
        ("Authorization", "HTTP_AUTHORIZATION") if credentials else (), credentials
    )
    try:
        headers, body, status = respond(request.path, request.method, urlencode(form), headers)
    except OAuth2Error as error:
        return _error(error)
    return HttpResponse(body, status=status, headers=headers)


def _error(error: OAuth2Error) -> HttpResponse:
    return JsonResponse(dict(error.twotuples), status=error.status_code, headers=error.headers)
