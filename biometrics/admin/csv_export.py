"""The attempt log as CSV, a batch at a time."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from django.db.models import QuerySet

from biometrics.models import Attempt

BATCH = 2000
COLUMNS = (
    *("id", "created_at", "kind", "accepted", "reason", "username", "client__name", "source"),
    *("address", "user_agent", "spoof_score", "spoof_threshold", "model_version", "distance"),
    *("distance_threshold", "embedder_version", "duration"),
)
# A spreadsheet set to another separator also starts a cell after a semicolon, tab or line break.
FORMULA = re.compile(r'(^|[;\t\r\n])(?=[\s"]*[-=+@\uff0b\uff0d\uff1d\uff20])')


def lines(attempts: QuerySet[Attempt]) -> Iterator[str]:
    """No cursor stays open between batches: on SQLite, a slow download would block sign-ins."""
    # The mark tells Excel that this is UTF-8.
    yield "\ufeff" + _text([[name.removesuffix("__name") for name in COLUMNS]])
    rest = attempts
    while batch := list(rest.order_by("-created_at", "-pk").values_list(*COLUMNS)[:BATCH]):
        yield _text(batch)
        pk, time, *_ = batch[-1]
        older = Attempt.objects.filter(created_at__lte=time).exclude(created_at=time, pk__gte=pk)
        # In this order: of two bounds on the time, SQLite seeks by the first.
        rest = older & attempts


def _text(rows: Iterable[Sequence[object]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerows(map(_cell, row) for row in rows)
    return buffer.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat()
    return FORMULA.sub(r"\1'", value) if isinstance(value, str) else value
