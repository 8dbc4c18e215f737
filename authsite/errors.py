"""Errors outside the API's views, as problems under /api/ and as pages elsewhere."""

import sys

from django.core.exceptions import DisallowedHost
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views import defaults

from biometrics.api.problems import PROBLEMS, Problem

API = "/api/"


def refusal(
    code: str, request: HttpRequest | None = None, retry_after: int | None = None
) -> HttpResponse:
    """An answer that suits any caller, and needs no database."""
    status, message = PROBLEMS[code]
    headers = {"Cache-Control": "no-store"}
    if retry_after:
        headers["Retry-After"] = str(retry_after)
    if request and "text/html" in request.headers.get("Accept", ""):
        page = render_to_string("try_later.html", {"message": message})
        return HttpResponse(page, status=status, headers=headers)
    # A capture page's script reads `error` and `message`.
    return Problem(code, headers=headers, error=code, message=message).response()


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        detail = (
            "This server does not answer to that host name. "
            "Set FACEGATE_URL, or add the name to FACEGATE_ALLOWED_HOSTS."
        )
        return Problem("invalid_request", detail).response()
    if request.path.startswith(API):
        return Problem("invalid_request").response()
    return defaults.bad_request(request, exception)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith(API):
        return Problem("not_found").response()
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        return refusal("unavailable", request, retry_after=5)
    if request.path.startswith(API):
        return Problem("server_error").response()
    return defaults.server_error(request)
