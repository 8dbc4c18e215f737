from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from biometrics import tokens, verification
from biometrics.api import inputs
from biometrics.api.access import KeyView
from biometrics.api.outputs import problems, scores_field, scores_of
from biometrics.models import Scope
from biometrics.reasons import Reason


class VerificationSerializer(serializers.Serializer):
    accepted = serializers.BooleanField()
    reason = serializers.ChoiceField(Reason.choices)
    attempt_id = serializers.UUIDField()
    advice = serializers.CharField(required=False, help_text="What the person can change.")
    token = serializers.CharField(required=False, help_text="A signed JWT, if accepted.")
    scores = scores_field()


class VerifyView(KeyView):
    scopes = {"POST": {Scope.VERIFY}}

    @extend_schema(
        operation_id="verify",
        request=inputs.VERIFY,
        responses={200: VerificationSerializer, **problems(411, 413, 415, 429)},
    )
    def post(self, request: Request) -> Response:
        """Check that the images show this user, live. A refusal is also a 200: read `accepted`."""
        body = inputs.read_body(request, inputs.VERIFY)
        attempt = verification.verify(body["username"], body["images"], self.origin)
        answer = {"accepted": attempt.accepted, "reason": attempt.reason, "attempt_id": attempt.id}
        if attempt.advice:
            answer["advice"] = attempt.advice
        if attempt.accepted:
            answer["token"] = tokens.issue(attempt, self.key.client)
        return Response(answer | scores_of(attempt, self.shows_scores))
