"""What happens around every request: who sent it, whether it may, and its line in the log."""

import logging
import secrets
import time
from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from authsite import errors, logs, metrics, proxies
from biometrics import rate_limits
from biometrics.api.access import KeyView

Handler = Callable[[HttpRequest], HttpResponse]

# A form may cost a password hash, which takes as long as many frames.
FORM_COST = 15

log = logging.getLogger("facegate.request")


def observe(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        started, identifier = time.perf_counter(), secrets.token_hex(8)
        proxies.apply_forwarded_headers(request.META)
        context = logs.request_id.set(identifier)
        try:
            response = get_response(request)
            response["X-Request-ID"] = identifier
            _report(request, response.status_code, time.perf_counter() - started)
        finally:
            logs.request_id.reset(context)
        return response

    return middleware


class LimitAddresses(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Any, *rest: Any) -> HttpResponse | None:
        # A client's back end speaks for many people, so it is limited by its key.
        if issubclass(getattr(view, "view_class", object), KeyView):
            return None
        match = request.resolver_match
        is_form = request.method == "POST" and match is not None and match.app_name == "web"
        try:
            rate_limits.charge_address(request, FORM_COST if is_form else 1)
        except rate_limits.RateLimited as limited:
            return errors.refusal("rate_limited", request, limited.retry_after)
        return None


def _report(request: HttpRequest, status: int, seconds: float) -> None:
    # The pattern and never the path, which may hold a username or a one-time link.
    route = f"/{request.resolver_match.route}" if request.resolver_match else "(other)"
    metrics.count_request(route, status, seconds)
    fields = {
        "method": request.method,
        "route": route,
        "status": status,
        "milliseconds": round(seconds * 1000, 1),
        "address": request.META.get("REMOTE_ADDR"),
    }
    log.log(logging.ERROR if status >= 500 else logging.INFO, "Answered.", extra={"fields": fields})
