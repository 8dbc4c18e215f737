"""One JSON object a line, holding nothing that a user sent."""

import json
import logging
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

# Their messages are about the host. Any other exception's may quote a row, a token or an image.
QUOTABLE = (ImproperlyConfigured, OperationalError, OSError)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        # Django's own messages give the path, which may hold a username or a one-time link.
        about_request = record.name.startswith(("django.request", "django.security"))
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat("T", "milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": "A request failed." if about_request else record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if identifier := request_id.get():
            entry["request_id"] = identifier
        if record.exc_info and record.exc_info[1]:
            entry["error"] = _describe(record.exc_info[1])
        return json.dumps(entry, default=str)


class WithoutRepeats(logging.Filter):
    """Django reports every 5xx. Without an exception that only repeats the request's own line."""

    def filter(self, record: logging.LogRecord) -> bool:
        return record.name != "django.request" or bool(record.exc_info)


def _describe(error: BaseException) -> dict[str, Any]:
    frames = traceback.walk_tb(error.__traceback__)
    description: dict[str, Any] = {
        "type": f"{type(error).__module__}.{type(error).__qualname__}",
        "stack": [f"{f.f_code.co_filename}:{line} {f.f_code.co_name}" for f, line in frames],
    }
    if isinstance(error, QUOTABLE):
        description["message"] = str(error)
    if error.__cause__:
        description["cause"] = _describe(error.__cause__)
    return description
