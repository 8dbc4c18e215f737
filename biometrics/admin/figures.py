"""The dashboard's figures. Each query follows an index, so none reads the whole log."""

import statistics
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from biometrics.models import Attempt, Lockout
from biometrics.reasons import ACCEPTED, Reason

# Scores and times come from the latest attempts only; counts are exact.
SAMPLE = 2000
OUTCOMES = {"accepted": "Accepted", "mismatch": "No match", "spoof": "Spoof", "other": "Other"}
_OUTCOME_OF: dict[str, str] = {
    Reason.NO_MATCH: "mismatch",
    Reason.SPOOF: "spoof",
    **dict.fromkeys(ACCEPTED, "accepted"),
}


@dataclass(frozen=True)
class Period:
    name: str
    steps: int
    step: timedelta
    format: str

    def starts(self) -> list[datetime]:
        last = timezone.now().replace(minute=0, second=0, microsecond=0)
        if self.step.days:
            last = last.replace(hour=0)
        return [last - back * self.step for back in reversed(range(self.steps))]


PERIODS = {
    "day": Period("24 hours", 24, timedelta(hours=1), "%H:%M"),
    "week": Period("7 days", 7, timedelta(days=1), "%b %d"),
    "month": Period("30 days", 30, timedelta(days=1), "%b %d"),
}


@dataclass(frozen=True)
class Latency:
    stage: str
    median: float
    slow: float


def outcomes_over_time(period: Period) -> list[tuple[str, dict[str, int]]]:
    columns = []
    for start in period.starts():
        # Naming every reason lets the count run inside the index on (reason, time).
        attempts = Attempt.objects.filter(
            reason__in=Reason.values, created_at__gte=start, created_at__lt=start + period.step
        )
        counts = dict.fromkeys(OUTCOMES, 0)
        for reason, count in attempts.values_list("reason").annotate(n=Count("*")).order_by():
            counts[_OUTCOME_OF.get(reason, "other")] += count
        columns.append((f"{start:{period.format}}", counts))
    return columns


def latest(period: Period) -> QuerySet[Attempt]:
    return Attempt.objects.filter(created_at__gte=period.starts()[0])[:SAMPLE]


def scores(period: Period, score: str, threshold: str) -> tuple[list[float], float | None]:
    """The scores, and the threshold that the latest one met."""
    rows = [row for row in latest(period).values_list(score, threshold) if row[0] is not None]
    # Not a number is not equal to itself.
    return [value for value, _ in rows if value == value], rows[0][1] if rows else None


def latencies(period: Period) -> list[Latency]:
    """The median and 95th percentile of each stage, slowest first, after those of the whole."""
    times: dict[str, list[float]] = defaultdict(list)
    for duration, timings in latest(period).values_list("duration", "timings"):
        if timings:
            for stage, milliseconds in {"whole attempt": duration, **timings}.items():
                times[stage].append(milliseconds)
    rows = [
        Latency(stage, statistics.median(values), sorted(values)[int(0.95 * len(values))])
        for stage, values in times.items()
    ]
    return sorted(rows, key=lambda row: -row.median)


def locks() -> QuerySet[Lockout]:
    """Those in force, of users that exist."""
    in_force = Q(disabled=True) | Q(locked_until__gt=timezone.now())
    return Lockout.objects.filter(in_force).exclude(subject__startswith="name:")
