from django.contrib import admin
from django.http import HttpRequest

from biometrics.models import Attempt


@admin.register(Attempt)
class AttemptAdmin(admin.ModelAdmin):
    list_display = ["created_at", "kind", "username", "client", "reason", "spoof_score", "distance"]
    list_filter = ["reason", "kind", "client"]
    list_select_related = ["client"]
    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Attempt | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Attempt | None = None) -> bool:
        return False
