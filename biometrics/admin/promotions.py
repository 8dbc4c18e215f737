from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from antispoof import gates, promotion
from antispoof.models import Promotion, TrainingRun
from biometrics import audit
from biometrics.admin.base import ReadOnlyAdmin, needs, url_of


@admin.register(Promotion)
class PromotionAdmin(ReadOnlyAdmin):
    list_display = ["gate", "replaces", "created_at", "rolled_back_at"]
    list_display_links = None

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        context = {
            "gate_version": gates.active_version(),
            "promotion": gates.standing_promotion(),
        }
        return super().changelist_view(request, context)


@needs("antispoof.add_promotion")
@require_POST
def promote(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(TrainingRun, pk=pk)
    try:
        made = promotion.promote(run)
    except promotion.Refused as error:
        messages.error(request, str(error))
    else:
        audit.record(request, "promote", run, str(made))
        messages.success(request, f"Gate {made.gate_id} is now active.")
    return redirect(url_of(run))


@needs("antispoof.change_promotion")
@require_POST
def roll_back(request: HttpRequest, version: str) -> HttpResponse:
    try:
        with transaction.atomic():
            promotion.roll_back(version)
            audit.record(request, "roll_back", detail=version)
    except promotion.Refused as error:
        messages.error(request, str(error))
    else:
        messages.success(request, f"Gate {gates.active_version()} is active again.")
    return redirect("admin:antispoof_promotion_changelist")
