"""Errors as RFC 9457 problems. `code` is the stable part; `detail` is for people."""

from collections.abc import Mapping
from http import HTTPStatus
from logging import getLogger
from typing import Any

from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.db import InterfaceError, OperationalError
from django.http import JsonResponse, UnreadablePostError
from rest_framework import exceptions

from biometrics.engine import Overloaded
from biometrics.enrollment import AlreadyEnrolled
from biometrics.lockout import LockedOut
from biometrics.rate_limits import RateLimited
from ml.decode import MAX_BYTES, BadImage, ImageTooLarge

CONTENT_TYPE = "application/problem+json"
# Room for five phone photos, or for two of the largest images in base64.
MAX_REQUEST_BYTES = 64 << 20

PROBLEMS = {
    "invalid_request": (400, "The request is not valid."),
    "consent_required": (400, "Enrolling needs the person's consent. Send consent=true."),
    "unregistered_return_url": (400, "return_url is not, exactly, one of this key's."),
    "invalid_key": (401, "Send a key that is not expired or revoked: Authorization: Bearer KEY."),
    "forbidden": (403, "The key lacks a scope that this call needs."),
    "face_disabled": (403, "This face is off after too many failures, until an admin resets it."),
    "not_found": (404, "There is nothing at this address."),
    "unknown_user": (404, "This client has no such user."),
    "unknown_session": (404, "This client has no such session, or it is too old to read."),
    "method_not_allowed": (405, "This address does not take that method."),
    "request_timeout": (408, "The request arrived too slowly."),
    "already_enrolled": (409, "The user is already enrolled. Use PUT to replace the face."),
    "not_enrolled": (409, "This client has no active user of that name with a face."),
    "length_required": (411, "Send a Content-Length header, not a chunked body."),
    "request_too_large": (
        413,
        f"The request is over a limit: {MAX_BYTES >> 20} MB an image, "
        f"{MAX_REQUEST_BYTES >> 20} MB in all, and 2.5 MB for form fields that are not files.",
    ),
    "unsupported_media_type": (415, "Send multipart/form-data or application/json."),
    "locked_out": (429, "Too many failed tries. Wait, then try again."),
    "rate_limited": (429, "Too many requests. Wait a minute, then try again."),
    "server_error": (500, "Something went wrong on the server. Nobody was accepted."),
    "overloaded": (503, "The server is too busy. Try again shortly."),
    "unavailable": (503, "The database can't be used. Try again shortly."),
}

log = getLogger(__name__)


class Problem(Exception):
    """Raise it in a view. A code outside PROBLEMS brings its own status and detail."""

    def __init__(
        self,
        code: str,
        detail: str = "",
        *,
        status: int | None = None,
        headers: Mapping[str, str] | None = None,
        **members: Any,
    ) -> None:
        super().__init__(code)
        self.status = status or PROBLEMS[code][0]
        self.headers = headers
        self.body = {
            "type": "about:blank",
            "title": HTTPStatus(self.status).phrase,
            "status": self.status,
            "code": code,
            "detail": detail or PROBLEMS[code][1],
            **members,
        }

    def response(self) -> JsonResponse:
        return JsonResponse(
            self.body, status=self.status, content_type=CONTENT_TYPE, headers=self.headers
        )


def handle(error: Exception, context: Any) -> JsonResponse | None:
    """DRF's exception handler. What it leaves is a fault, which Django logs and answers."""
    problem = _translate(error)
    return problem.response() if problem else None


def _translate(error: Exception) -> Problem | None:
    match error:
        case Problem():
            return error
        case BadImage():
            status = 413 if isinstance(error, ImageTooLarge) else 400
            return Problem(error.code, str(error), status=status)
        case AlreadyEnrolled():
            return Problem("already_enrolled")
        case LockedOut(retry_after=None):
            return Problem("face_disabled")
        case LockedOut():
            return Problem("locked_out", headers={"Retry-After": str(error.retry_after)})
        case RateLimited():
            return Problem("rate_limited", headers={"Retry-After": str(error.retry_after)})
        case Overloaded():
            return Problem("overloaded", headers={"Retry-After": "1"})
        case OperationalError() | InterfaceError():
            log.error("The database failed: %s", error)
            return Problem("unavailable", headers={"Retry-After": "5"})
        case RequestDataTooBig():
            return Problem("request_too_large")
        case SuspiciousOperation() | UnreadablePostError() | exceptions.ParseError():
            return Problem("invalid_request", "The body is cut off or is not of its Content-Type.")
        case exceptions.ValidationError(detail=dict() as fields):
            errors = {name: _first_message(messages) for name, messages in fields.items()}
            detail = " ".join(f"{name}: {message}" for name, message in errors.items())
            return Problem("invalid_request", detail, errors=errors)
        case exceptions.APIException(default_code=code):
            detail = "" if code in PROBLEMS else str(error.detail)
            return Problem(code, detail, status=error.status_code)
    return None


def _first_message(messages: Any) -> str:
    while not isinstance(messages, str):
        messages = next(iter(messages.values() if isinstance(messages, dict) else messages))
    return str(messages)
