"""Django's own error answers, as problems under /api/ and as pages elsewhere."""

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse
from django.views import defaults

from biometrics.api.problems import Problem

API = "/api/"


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        detail = "This server does not answer to that host name. Add it to FACEGATE_ALLOWED_HOSTS."
        return Problem("invalid_request", detail).response()
    if request.path.startswith(API):
        return Problem("invalid_request").response()
    return defaults.bad_request(request, exception)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith(API):
        return Problem("not_found").response()
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    if request.path.startswith(API):
        return Problem("server_error").response()
    return defaults.server_error(request)
