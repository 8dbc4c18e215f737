from typing import Any

import oauth2_provider.admin  # noqa: F401  Registers what is removed below.
from django.apps import apps
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from biometrics import audit
from biometrics.admin.base import AuditedAdmin, page
from biometrics.oidc import registration
from biometrics.oidc.models import Application
from biometrics.site_url import site_url

# The toolkit's own pages offer grants that we don't serve.
for model in apps.get_app_config("oauth2_provider").get_models():
    if admin.site.is_registered(model):
        admin.site.unregister(model)


@admin.register(Application)
class ApplicationAdmin(AuditedAdmin):
    actions = ["renew_secret"]
    form = registration.ApplicationForm
    list_display = ["name", "client_id", "client_type", "needs_face", "created"]
    ordering = ["name"]
    search_fields = ["name", "client_id"]
    view_on_site = False

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["client_id", "client_type"] if obj else []

    def save_model(self, request: HttpRequest, obj: Application, form: Any, change: bool) -> None:
        if change:
            obj.save(update_fields=[*form.changed_data, "updated"])
        else:
            obj.new_secret = registration.register(obj)

    def response_add(
        self, request: HttpRequest, obj: Application, *args: Any, **kwargs: Any
    ) -> Any:
        return self._credentials(request, obj, obj.new_secret)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list every token that goes with them."""
        return [str(each) for each in objs], {"applications": len(objs)}, set(), []

    @admin.action(description="Replace the secret", permissions=["change"])
    def renew_secret(self, request: HttpRequest, queryset: QuerySet[Application]) -> Any:
        if len(queryset) != 1 or (application := queryset[0]).is_public:
            messages.error(request, "Select one application that has a secret.")
            return None
        secret = application.renew_secret()
        application.save(update_fields=["client_secret", "updated"])
        audit.record(request, "renew_secret", application)
        return self._credentials(request, application, secret)

    def _credentials(self, request: HttpRequest, obj: Application, secret: str) -> HttpResponse:
        context = {"application": obj, "issuer": site_url(request), "secret": secret}
        return page(request, "credentials", f"Credentials of {obj}", opts=self.opts, **context)
