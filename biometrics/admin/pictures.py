import uuid
from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone

from antispoof.models import Picture
from biometrics import audit
from biometrics.admin.base import ReadOnlyAdmin, needs


@admin.register(Picture)
class PictureAdmin(ReadOnlyAdmin):
    """No thumbnails: a picture is shown only to someone who asks for it, and that is audited."""

    list_display = ["created_at", "label", "attack", "source", "group", "owner", "expires_at"]
    list_filter = ["label", "source", "attack"]
    list_select_related = ["owner"]
    search_fields = ["group", "owner__username"]

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).exclude(expires_at__lte=timezone.now())

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("antispoof.delete_picture")

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        return redirect("staff:label", kwargs["obj"].pk)


@needs("antispoof.view_picture")
def image(request: HttpRequest, pk: uuid.UUID) -> HttpResponse:
    picture = get_object_or_404(Picture.objects.current().defer(None), pk=pk)
    audit.record(request, "view_picture", picture)
    headers = {"Cross-Origin-Resource-Policy": "same-origin"}
    return HttpResponse(picture.unseal(), content_type="image/jpeg", headers=headers)
