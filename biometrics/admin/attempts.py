import ipaddress
import uuid
from contextlib import suppress
from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.core.exceptions import BadRequest
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils.html import format_html

from antispoof.models import Picture
from biometrics import audit, usernames
from biometrics.admin import csv_export, explanation
from biometrics.admin.base import needs, page
from biometrics.admin.long_lists import DateDrillDown, LogAdmin
from biometrics.models import Attempt, User

MOST_NAMES = 200


@admin.register(Attempt)
class AttemptAdmin(LogAdmin):
    list_display = ["created_at", "outcome", "kind", "username", "client", "spoof", "match"]
    list_filter = [DateDrillDown, "reason", "kind", "client"]
    list_select_related = ["client"]
    search_fields = ["username"]
    search_help_text = "A username or part of one, an address, or an attempt's id."

    @admin.display
    def outcome(self, attempt: Attempt) -> str:
        tone = "passed" if attempt.accepted else "stopped"
        return format_html('<span class="badge {}">{}</span>', tone, attempt.get_reason_display())

    @admin.display(description="spoof score")
    def spoof(self, attempt: Attempt) -> str | None:
        return None if attempt.spoof_score is None else f"{attempt.spoof_score:.3f}"

    @admin.display(description="distance")
    def match(self, attempt: Attempt) -> str | None:
        return None if attempt.distance is None else f"{attempt.distance:.3f}"

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Attempt], search_term: str
    ) -> tuple[QuerySet[Attempt], bool]:
        return _search(queryset, usernames.normalize(search_term)), False

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        attempt = kwargs["obj"]
        return page(
            request,
            "attempt",
            f"{attempt.get_kind_display()}: {attempt.get_reason_display()}",
            opts=self.opts,
            attempt=attempt,
            stages=list(explanation.stages(attempt)),
            picture=Picture.objects.current().filter(attempt_id=attempt.pk).first(),
        )


def _search(attempts: QuerySet[Attempt], term: str) -> QuerySet[Attempt]:
    if not term:
        return attempts
    if Attempt.objects.filter(username=term).exists():
        return attempts.filter(username=term)
    with suppress(ValueError):
        return attempts.filter(pk=uuid.UUID(term))
    with suppress(ValueError):
        return attempts.filter(address=str(ipaddress.ip_address(term)))
    # Users are far fewer than attempts, so part of a name is looked for among them.
    names = User.objects.filter(username__contains=term).values_list("username", flat=True)
    if len(found := list(names[: MOST_NAMES + 1])) <= MOST_NAMES:
        return attempts.filter(username__in=found)
    return attempts.filter(username__contains=term)


@needs("biometrics.view_attempt")
def export(request: HttpRequest) -> StreamingHttpResponse:
    """Every attempt that the list's search and filters select."""
    try:
        attempts = admin.site.get_model_admin(Attempt).get_changelist_instance(request).queryset
    except IncorrectLookupParameters as error:
        raise BadRequest from error
    # The values may be usernames, which the audit trail must not hold.
    audit.record(request, "export_attempts", detail=", ".join(request.GET))
    return StreamingHttpResponse(
        csv_export.lines(attempts),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="attempts.csv"'},
    )
