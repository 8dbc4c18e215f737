"""List pages whose cost does not grow with the log."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

from biometrics.admin.base import ReadOnlyAdmin

MOST_COUNTED = 10_000
# A year, a month and a day: how each is written in the address, and on the page.
LEVELS = (("%Y", "%Y"), ("%Y-%m", "%B %Y"), ("%Y-%m-%d", "%B %d"))


class CappedPaginator(Paginator):
    """Stops counting early. Older rows are reached by date."""

    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        return rows.order_by()[:MOST_COUNTED].count()

    @property
    def is_capped(self) -> bool:
        return self.count == MOST_COUNTED


class DateDrillDown(admin.SimpleListFilter):
    """Django's date_hierarchy reads every row. This hops along the index from date to date."""

    title = parameter_name = "date"

    def has_output(self) -> bool:
        return True

    def lookups(self, request: HttpRequest, model_admin: Any) -> Iterator[tuple[str, str]]:
        times = model_admin.model.objects.order_by("created_at").values_list("created_at")
        depth, start, end = 0, datetime(1970, 1, 1, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC)
        if chosen := self._chosen():
            time, level = chosen
            depth = min(level + 1, len(LEVELS) - 1)
            yield from (_choice(time, above) for above in range(depth))
            start, end = _bounds(time, depth - 1)
        while found := times.filter(created_at__gte=start, created_at__lt=end).first():
            yield _choice(found[0], depth)
            _, start = _bounds(found[0], depth)

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        if chosen := self._chosen():
            start, end = _bounds(*chosen)
            return queryset.filter(created_at__gte=start, created_at__lt=end)
        if self.value():
            raise IncorrectLookupParameters
        return queryset

    def _chosen(self) -> tuple[datetime, int] | None:
        level = (self.value() or "").count("-")
        try:
            start = datetime.strptime(self.value() or "", LEVELS[level][0]).replace(tzinfo=UTC)
            _bounds(start, 0)
        except (ValueError, IndexError, OverflowError):
            return None
        return start, level


class LogAdmin(ReadOnlyAdmin):
    paginator = CappedPaginator
    list_per_page = 50
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False
    sortable_by = ["created_at"]


def _choice(time: datetime, level: int) -> tuple[str, str]:
    address, label = LEVELS[level]
    return f"{time:{address}}", f"{time:{label}}"


def _bounds(time: datetime, level: int) -> tuple[datetime, datetime]:
    address = LEVELS[level][0]
    start = datetime.strptime(f"{time:{address}}", address).replace(tzinfo=UTC)
    end = start + timedelta(days=(366, 31, 1)[level])
    return start, end if level == 2 else end.replace(day=1)
