"""The parts that several answers share."""

from http import HTTPStatus
from typing import Any

from drf_spectacular.utils import OpenApiResponse
from rest_framework import serializers

from biometrics.api.problems import CONTENT_TYPE
from biometrics.models import Attempt

SCORES = ("spoof_score", "spoof_threshold", "distance", "distance_threshold")


class ScoresSerializer(serializers.Serializer):
    spoof_score = serializers.FloatField(allow_null=True)
    spoof_threshold = serializers.FloatField(allow_null=True)
    distance = serializers.FloatField(allow_null=True)
    distance_threshold = serializers.FloatField(allow_null=True)


def scores_field() -> ScoresSerializer:
    return ScoresSerializer(required=False, help_text="Only for a key with the scope `scores`.")


class ProblemSerializer(serializers.Serializer):
    type = serializers.CharField()
    title = serializers.CharField()
    status = serializers.IntegerField()
    code = serializers.CharField(help_text="Stable: branch on this.")
    detail = serializers.CharField()
    attempt_id = serializers.UUIDField(required=False)
    scores = scores_field()


def scores_of(attempt: Attempt, shown: bool) -> dict[str, Any]:
    """Scores let an attacker climb towards a match, so they are given only on purpose."""
    return {"scores": {name: getattr(attempt, name) for name in SCORES}} if shown else {}


def problems(*statuses: int) -> dict[Any, OpenApiResponse]:
    """Schema entries for these errors, and for those that any call can meet."""
    return {
        (status, CONTENT_TYPE): OpenApiResponse(ProblemSerializer, HTTPStatus(status).phrase)
        for status in sorted({400, 401, 403, 408, 429, 503, *statuses})
    }
