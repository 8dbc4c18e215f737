from datetime import UTC, datetime
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response

from biometrics.api import inputs
from biometrics.api.access import KeyView
from biometrics.api.outputs import problems, scores_field, scores_of
from biometrics.api.problems import Problem
from biometrics.models import Attempt, Scope
from biometrics.reasons import Reason

LOOKUPS = {"since": "created_at__gte", "until": "created_at__lt"}


class AttemptFilter(serializers.Serializer):
    username = inputs.UsernameField(required=False)
    kind = serializers.ChoiceField(Attempt.Kind.choices, required=False)
    reason = serializers.ChoiceField(Reason.choices, required=False)
    accepted = serializers.BooleanField(required=False)
    since = serializers.DateTimeField(required=False)
    until = serializers.DateTimeField(required=False)
    limit = serializers.IntegerField(min_value=1, max_value=500, default=50)
    cursor = serializers.CharField(required=False, help_text="Follow `next` to get one.")


class AttemptSerializer(serializers.ModelSerializer):
    timings = serializers.DictField(child=serializers.FloatField(), help_text="Milliseconds.")
    scores = scores_field()

    class Meta:
        model = Attempt
        fields = [
            *("id", "created_at", "kind", "username", "accepted", "reason", "advice", "address"),
            *("user_agent", "model_version", "embedder_version", "timings", "scores"),
        ]

    def to_representation(self, instance: Attempt) -> dict[str, Any]:
        return super().to_representation(instance) | scores_of(instance, self.context["scores"])


class AttemptPageSerializer(serializers.Serializer):
    next = serializers.URLField(allow_null=True)
    previous = serializers.URLField(allow_null=True)
    results = AttemptSerializer(many=True)


class NewestFirst(CursorPagination):
    """A cursor, because an offset or a count would slow down as the log grows."""

    ordering = "-created_at"

    def decode_cursor(self, request: Request) -> Cursor | None:
        try:
            cursor = super().decode_cursor(request)
            if cursor and cursor.position is not None:
                datetime.fromisoformat(str(cursor.position)).astimezone(UTC)
        except Exception as error:
            raise Problem("invalid_request", "cursor: Use one from `next`, unchanged.") from error
        return cursor


class AttemptsView(KeyView):
    scopes = {"GET": {Scope.AUDIT}}

    @extend_schema(
        operation_id="list_attempts",
        parameters=[AttemptFilter],
        responses={200: AttemptPageSerializer, **problems()},
    )
    def get(self, request: Request) -> Response:
        """This client's attempts, newest first."""
        # As a form, an absent `accepted` would read as false.
        wanted = inputs.validate(AttemptFilter, request.query_params.dict())
        wanted.pop("cursor", None)
        pages = NewestFirst()
        pages.page_size = wanted.pop("limit")
        lookups = {LOOKUPS.get(name, name): value for name, value in wanted.items()}
        page = pages.paginate_queryset(self.key.client.attempts.filter(**lookups), request)
        rows = AttemptSerializer(page, many=True, context={"scores": self.shows_scores})
        return pages.get_paginated_response(rows.data)
