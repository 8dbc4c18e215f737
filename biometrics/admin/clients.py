"""Clients and their API keys."""

from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from biometrics import audit, keys
from biometrics.admin.base import AuditedAdmin, ReadOnlyAdmin, page
from biometrics.models import ApiKey, Client, Scope
from biometrics.return_urls import UrlsField


@admin.register(Client)
class ClientAdmin(AuditedAdmin):
    list_display = ["name", "site_accounts", "created_at"]
    search_fields = ["name"]

    def get_readonly_fields(self, request: HttpRequest, obj: Client | None = None) -> list[str]:
        # A change would alter whose faces its keys reach, or whom its tokens are for.
        return ["name", "site_accounts"] if obj else []

    def has_delete_permission(self, request: HttpRequest, obj: Client | None = None) -> bool:
        return False


class KeyForm(forms.Form):
    client = forms.ModelChoiceField(Client.objects.order_by("name"))
    scopes = forms.MultipleChoiceField(
        choices=Scope.choices,
        widget=forms.CheckboxSelectMultiple,
        initial=[Scope.ENROLL, Scope.VERIFY],
    )
    days = forms.IntegerField(
        label="Days until it expires", required=False, min_value=1, max_value=36500
    )
    return_urls = UrlsField(
        label="Return URLs", required=False, help_text="For hosted capture, one a line."
    )


@admin.register(ApiKey)
class ApiKeyAdmin(ReadOnlyAdmin):
    actions = ["revoke"]
    list_display = [
        "__str__",
        "client",
        "may",
        "returns_to",
        "valid",
        "created_at",
        "expires_at",
        "revoked_at",
    ]
    list_display_links = None
    list_filter = ["client"]

    @admin.display(description="scopes")
    def may(self, key: ApiKey) -> str:
        return ", ".join(key.scopes)

    @admin.display(description="return URLs")
    def returns_to(self, key: ApiKey) -> str:
        return " ".join(key.return_urls)

    @admin.display(boolean=True)
    def valid(self, key: ApiKey) -> bool:
        return key.is_valid

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("biometrics.add_apikey")

    @admin.action(description="Revoke selected keys", permissions=["add"])
    def revoke(self, request: HttpRequest, queryset: QuerySet[ApiKey]) -> None:
        for key in queryset.filter(revoked_at=None):
            audit.record(request, "revoke_key", key, key.prefix)
        messages.success(request, f"Keys revoked: {keys.revoke(queryset)}")

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = KeyForm(request.POST or None)
        if form.is_valid():
            client, scopes, days, urls = (form.cleaned_data[name] for name in form.fields)
            try:
                expires_at = timezone.now() + timedelta(days) if days else None
                key = keys.create_key(client, scopes, expires_at, urls.split())
            except ValueError as error:
                form.add_error("scopes", str(error))
            else:
                audit.record(
                    request, "create_key", keys.find_key(key), f"{client}: {' '.join(scopes)}"
                )
                note = f"This key is for {client}."
                return page(request, "secret", "New API key", opts=self.opts, secret=key, note=note)
        return page(request, "new_key", "Create an API key", opts=self.opts, form=form)
