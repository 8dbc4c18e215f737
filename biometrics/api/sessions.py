from typing import Any
from uuid import UUID

from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from biometrics import hosted, return_urls
from biometrics.api import inputs
from biometrics.api.access import KeyView
from biometrics.api.outputs import problems, scores_field, scores_of
from biometrics.api.problems import Problem
from biometrics.api.users import valid_username
from biometrics.enrollment import AlreadyEnrolled
from biometrics.models import Attempt, HostedSession, Scope
from biometrics.reasons import Reason
from biometrics.site_url import site_url


class SessionWish(inputs.Named):
    kind = serializers.ChoiceField(Attempt.Kind.choices)
    return_url = serializers.CharField(
        max_length=return_urls.MAX_LENGTH, help_text="One that is registered for this key."
    )
    replace = serializers.BooleanField(
        default=False, help_text="With `enroll`: a face that is already enrolled may be replaced."
    )


class SessionSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    kind = serializers.ChoiceField(Attempt.Kind.choices)
    username = serializers.CharField()
    status = serializers.ChoiceField(HostedSession.Status.choices)
    accepted = serializers.BooleanField(help_text="True only if `status` is `passed`.")
    expires_at = serializers.DateTimeField()
    attempt_id = serializers.UUIDField(required=False, help_text="The last that was judged.")
    reason = serializers.ChoiceField(Reason.choices, required=False)
    receipt = serializers.CharField(
        required=False, help_text="Once passed. The browser that passed brings the same one back."
    )
    scores = scores_field()


class NewSessionSerializer(SessionSerializer):
    url = serializers.CharField(help_text="Redirect the user's browser here. It is shown once.")


class SessionsView(KeyView):
    scopes = {"POST": {Scope.ENROLL, Scope.VERIFY}}

    @extend_schema(
        operation_id="create_session",
        request=SessionWish,
        responses={201: NewSessionSerializer, **problems(409, 411, 413, 415)},
    )
    def post(self, request: Request) -> Response:
        """Make a link to the capture page, where the user takes the head-turn challenge."""
        body = inputs.validate(SessionWish, request.data)
        kind, username = body["kind"], valid_username(body["username"])
        self.require({Scope(kind)})
        replace = body["replace"] and kind == Attempt.Kind.ENROLL
        try:
            session, token = hosted.create(
                self.key, kind, username, body["return_url"], replace=replace
            )
        except hosted.UnregisteredReturnUrl:
            raise Problem("unregistered_return_url") from None
        except hosted.NotEnrolled:
            raise Problem("not_enrolled") from None
        except AlreadyEnrolled:
            detail = "The user is already enrolled. Send replace=true to replace the face."
            raise Problem("already_enrolled", detail) from None
        url = site_url(request._request) + reverse("web:hosted", args=[token])
        return Response(_result(session, self.shows_scores) | {"url": url}, status=201)


class SessionView(KeyView):
    scopes = {"GET": {Scope.ENROLL, Scope.VERIFY}}

    @extend_schema(operation_id="get_session", responses={200: SessionSerializer, **problems(404)})
    def get(self, request: Request, session_id: UUID) -> Response:
        """What came of a session. Only this says so: a browser's return proves nothing."""
        session = hosted.of_client(self.key.client, session_id)
        if session is None:
            raise Problem("unknown_session")
        self.require({Scope(session.kind)})
        return Response(_result(session, self.shows_scores))


def _result(session: HostedSession, shows_scores: bool) -> dict[str, Any]:
    status = session.status
    result = {
        "id": session.pk,
        "kind": session.kind,
        "username": session.username,
        "status": status,
        "accepted": status == HostedSession.Status.PASSED,
        "expires_at": session.expires_at,
    }
    if attempt := session.attempt:
        result |= {"attempt_id": attempt.id, "reason": attempt.reason}
        result |= scores_of(attempt, shows_scores)
    if session.receipt:
        result["receipt"] = session.receipt
    return result
