from typing import Any

from csp.constants import NONE, UNSAFE_INLINE
from csp.decorators import csp
from django.contrib import admin, messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from antispoof import gates, promotion
from antispoof.comparison import Comparison
from antispoof.models import Label, Picture, TrainingRun
from antispoof.training import runs
from biometrics import audit
from biometrics.admin import charts
from biometrics.admin.base import ReadOnlyAdmin, needs, page, url_of

# A report brings its own styles and drawings, and may do nothing else.
REPORT_POLICY = {
    "default-src": [NONE],
    "style-src": [UNSAFE_INLINE],
    "img-src": ["data:"],
    "frame-ancestors": [NONE],
    "sandbox": True,
}


@admin.register(TrainingRun)
class TrainingRunAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "state", "created_at", "started_by", "baseline_version", "candidate"]
    list_select_related = ["candidate"]

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).defer("reports")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        context = {
            "labels": {name: Picture.objects.filter(label=name).count() for name in Label.values},
            "obstacle": _obstacle(),
            "extra_hint": "" if runs.has_train_extra() else runs.NEEDS_EXTRA,
        }
        return super().changelist_view(request, context)

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        run = kwargs["obj"]
        conditions = promotion.conditions(run)
        sets = Comparison.from_figures(run.figures).by_set() if run.figures else {}
        return page(
            request,
            "run",
            str(run),
            opts=self.opts,
            **_progress(run),
            sets=list(zip(("held_out", "reference"), sets.items(), strict=False)),
            conditions=conditions,
            promotable=all(each.holds for each in conditions),
            is_active=run.candidate_id and run.candidate_id == gates.promoted_version(),
        )


def _obstacle() -> str:
    if run := TrainingRun.objects.filter(state__in=TrainingRun.UNDER_WAY).first():
        return f"{run} is under way."
    try:
        runs.plan()
    except runs.CannotStart as error:
        return str(error)
    return ""


def _progress(run: TrainingRun) -> dict[str, Any]:
    return {"run": run, "losses": len(run.losses) > 1 and charts.curve(run.losses)}


@needs("antispoof.view_trainingrun")
def progress(request: HttpRequest, pk: int) -> HttpResponse:
    """The changing part of a run's page, or 204 once the run is over."""
    run = get_object_or_404(TrainingRun, pk=pk)
    if not run.is_under_way:
        return HttpResponse(status=204)
    return render(request, "admin/pages/run_progress.html", _progress(run))


@needs("antispoof.view_trainingrun")
@csp(REPORT_POLICY)  # type: ignore[arg-type]
def report(request: HttpRequest, pk: int, name: str) -> HttpResponse:
    if html := get_object_or_404(TrainingRun, pk=pk).reports.get(name):
        return HttpResponse(html)
    raise Http404


@needs("antispoof.add_trainingrun")
@require_POST
def start(request: HttpRequest) -> HttpResponse:
    try:
        run = runs.start("admin")
    except runs.CannotStart as error:
        messages.error(request, str(error))
        return redirect("admin:antispoof_trainingrun_changelist")
    audit.record(request, "start_run", run)
    return redirect(url_of(run))


@needs("antispoof.change_trainingrun")
@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(TrainingRun, pk=pk)
    if runs.cancel(pk):
        audit.record(request, "cancel_run", run)
    else:
        messages.warning(request, "The run had already ended.")
    return redirect(url_of(run))
