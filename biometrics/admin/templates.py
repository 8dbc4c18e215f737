"""Who is enrolled with which embedder, and so who is left to enroll again after a switch."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from biometrics import matching
from biometrics.admin.base import ReadOnlyAdmin
from biometrics.models import Template


class EmbedderFilter(admin.SimpleListFilter):
    title = "embedder"
    parameter_name = "embedder"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("active", f"Active ({matching.active_embedder()})"), ("old", "Old")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Template]) -> QuerySet[Template]:
        if self.value() == "active":
            return queryset.filter(embedder=matching.active_embedder())
        if self.value() == "old":
            return queryset.exclude(embedder=matching.active_embedder())
        return queryset


@admin.register(Template)
class TemplateAdmin(ReadOnlyAdmin):
    list_display = ["user__username", "user__client", "embedder", "photos", "created_at"]
    list_display_links = None
    list_filter = [EmbedderFilter, "user__client"]
    list_select_related = ["user__client"]
    search_fields = ["user__username"]
    fields = ["user", "embedder", "photos", "created_at"]
    ordering = ["-created_at"]

    def changelist_view(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        return super().changelist_view(
            request, {"title": "Enrolled faces", "subtitle": matching.progress_of_switch()}
        )
