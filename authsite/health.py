from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from biometrics import engine
from biometrics.api.problems import Problem
from biometrics.models import SecretRecord


@require_safe
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"status": "up"})


@require_safe
@never_cache
def readyz(request: HttpRequest) -> JsonResponse:
    try:
        SecretRecord.objects.exists()
        engine.load()
    except Error:
        return Problem("unavailable", headers={"Retry-After": "5"}).response()
    return JsonResponse({"status": "ready"})
