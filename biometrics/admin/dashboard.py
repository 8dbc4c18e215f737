import math

from django.http import HttpRequest, HttpResponse

from antispoof import gates
from biometrics import engine, labelling
from biometrics.admin import charts, figures
from biometrics.admin.base import needs, page
from biometrics.models import User

LOCKED_SHOWN = 8


@needs("biometrics.view_attempt")
def show(request: HttpRequest) -> HttpResponse:
    period = figures.PERIODS.get(request.GET.get("period", ""), figures.PERIODS["week"])
    columns = figures.outcomes_over_time(period)
    totals = {key: sum(counts[key] for _, counts in columns) for key in figures.OUTCOMES}
    spoof_scores, spoof_threshold = figures.scores(period, "spoof_score", "spoof_threshold")
    distances, threshold = figures.scores(period, "distance", "distance_threshold")
    span = [*distances, threshold or 0]
    low, high = min(0, math.floor(5 * min(span)) / 5), max(0.8, math.ceil(5 * max(span)) / 5)
    locked = sorted(set(figures.locks().values_list("subject", flat=True)))
    return page(
        request,
        "dashboard",
        "Dashboard",
        periods=figures.PERIODS,
        period=period,
        total=sum(totals.values()),
        outcomes=[(key, name, totals[key]) for key, name in figures.OUTCOMES.items()],
        over_time=charts.bars(columns),
        spoof_scores=spoof_scores and charts.histogram(spoof_scores, spoof_threshold, 0, 1),
        distances=distances and charts.histogram(distances, threshold, low, high),
        sample=figures.SAMPLE,
        latencies=figures.latencies(period),
        locked_count=len(locked),
        locked=User.objects.filter(pk__in=locked[:LOCKED_SHOWN]).select_related("client"),
        to_review=labelling.queue().count(),
        gate_version=gates.active_version(),
        promotion=gates.standing_promotion(),
        matcher=engine.active_matcher(),
    )
