"""Users, their roles, and what an admin can do for one who is stuck."""

from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.timesince import timeuntil
from django.views.decorators.http import require_POST

from biometrics import audit, erasure, links, lockout, pictures, roles
from biometrics.admin import figures
from biometrics.admin.base import AuditedAdmin, needs, page
from biometrics.models import User
from biometrics.roles import Role
from biometrics.site_url import site_url

NOT_YOURSELF = "Your own account was left alone. Change it from the account page."


class UserForm(forms.ModelForm):
    role = forms.ChoiceField(
        choices=Role.choices,
        help_text="A reviewer reads attempts and labels pictures. An admin may do everything.",
    )

    class Meta:
        model = User
        fields = ["is_active"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["role"] = roles.role_of(self.instance)
        self.fields["role"].disabled = self.instance.client_id is not None


class Status(admin.SimpleListFilter):
    title = parameter_name = "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("locked", "Locked out"), ("enrolled", "Enrolled"), ("faceless", "Not enrolled")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> QuerySet[User]:
        if self.value() == "locked":
            return queryset.filter(pk__in=list(figures.locks().values_list("subject", flat=True)))
        if self.value():
            return queryset.filter(template__isnull=self.value() != "enrolled")
        return queryset


@admin.register(User)
class UserAdmin(AuditedAdmin):
    actions = ["unlock", "reset_enrollment", "make_reset_link", "erase"]
    form = UserForm
    list_display = ["username", "client", "role_name", "enrolled", "is_active", "created_at"]
    list_filter = [Status, "is_staff", "is_active", "client"]
    list_select_related = ["client", "template"]
    ordering = ["username"]
    readonly_fields = ["username", "client", "enrolled", "keeps_pictures", "locks", "attempts"]
    search_fields = ["username"]
    show_facets = admin.ShowFacets.NEVER

    def get_fields(self, request: HttpRequest, obj: User | None = None) -> list[Any]:
        role = "role" if self.has_change_permission(request, obj) else "role_name"
        return [*self.readonly_fields, role, "is_active"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        # Whoever can set roles can become anything. Sparing oneself keeps the last admin in place.
        return request.user.is_superuser and obj != request.user

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        """A plain delete would leave the name in the attempt log; `erase` does not."""
        return False

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.save(update_fields=["is_active"])
        if not obj.is_active:
            # Whoever had got in must not be back when the account is activated again.
            obj.end_sessions()
            obj.reset_links.all().delete()
        if "role" in form.changed_data:
            roles.assign(obj, form.cleaned_data["role"])
            audit.record(request, "set_role", obj, form.cleaned_data["role"])

    @admin.display(description="role")
    def role_name(self, user: User) -> str:
        return str(roles.role_of(user).label)

    @admin.display(boolean=True)
    def enrolled(self, user: User) -> bool:
        return hasattr(user, "template")

    @admin.display(boolean=True, description="allows kept pictures")
    def keeps_pictures(self, user: User) -> bool:
        return pictures.is_allowed(user)

    @admin.display(description="locked out")
    def locks(self, user: User) -> str:
        rows = figures.locks().filter(subject=lockout.subject_of(user))
        return "; ".join(f"{row.factor} from {row.source}" for row in rows) or "No"

    @admin.display
    def attempts(self, user: User) -> str:
        log = reverse("admin:biometrics_attempt_changelist")
        return format_html('<a href="{}?user__id__exact={}">Show in the log</a>', log, user.pk)

    @admin.action(description="Unlock", permissions=["change"])
    def unlock(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset:
            lockout.reset(user)
            audit.record(request, "unlock", user)
        messages.success(request, "Their failures are forgotten.")

    @admin.action(description="Reset enrollment", permissions=["change"])
    def reset_enrollment(self, request: HttpRequest, queryset: QuerySet[User]) -> Any:
        users = _others(request, queryset)
        if users and "confirmed" not in request.POST:
            effect = (
                "Their face templates, kept pictures, recovery codes and remembered browsers will "
                "be deleted. Until they enroll again, the password alone opens their account."
            )
            return self._confirm(request, "Reset enrollment", effect, users)
        for user in users:
            erasure.erase_face(user)
            audit.record(request, "reset_enrollment", user)
        messages.success(request, f"Enrollments reset: {len(users)}")

    @admin.action(description="Erase", permissions=["change"])
    def erase(self, request: HttpRequest, queryset: QuerySet[User]) -> Any:
        users = _others(request, queryset)
        if users and "confirmed" not in request.POST:
            effect = (
                "These users will be deleted, with their templates and kept pictures, and their "
                "names will be taken out of the attempt log."
            )
            return self._confirm(request, "Erase", effect, users)
        for user in users:
            audit.record(request, "erase_user", user)
            erasure.erase_user(user)
        messages.success(request, f"Users erased: {len(users)}")

    @admin.action(description="Make a password reset link", permissions=["change"])
    def make_reset_link(self, request: HttpRequest, queryset: QuerySet[User]) -> Any:
        users = _others(request, queryset)
        if len(users) != 1 or users[0].client_id:
            messages.error(request, "Select one other account of this site.")
            return None
        audit.record(request, "make_reset_link", users[0])
        path = links.reset(users[0])
        return _link_page(request, f"Reset link for {users[0]}", path, links.RESET_LIFETIME)

    def _confirm(
        self, request: HttpRequest, title: str, effect: str, users: list[User]
    ) -> HttpResponse:
        fields = [(ACTION_CHECKBOX_NAME, str(user.pk)) for user in users]
        fields.append(("action", request.POST["action"]))
        return page(
            request, "confirm", title, opts=self.opts, effect=effect, users=users, fields=fields
        )


def _others(request: HttpRequest, users: QuerySet[User]) -> list[User]:
    """One's own face and password take a fresh proof, which a session alone is not."""
    if any(user == request.user for user in users):
        messages.warning(request, NOT_YOURSELF)
    return [user for user in users if user != request.user]


@needs("biometrics.add_user")
@require_POST
def invite(request: HttpRequest) -> HttpResponse:
    audit.record(request, "invite")
    return _link_page(request, "Invitation", links.invite(), links.INVITATION_LIFETIME)


def _link_page(request: HttpRequest, title: str, path: str, lifetime: timedelta) -> HttpResponse:
    now = timezone.now()
    note = f"This link works once, within {timeuntil(now + lifetime, now)}."
    link = site_url(request) + path
    return page(request, "secret", title, opts=User._meta, secret=link, note=note)
