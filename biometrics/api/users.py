from typing import Any

from django.http import QueryDict
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from biometrics import enrollment, erasure, pictures
from biometrics.api import inputs
from biometrics.api.access import KeyView
from biometrics.api.outputs import problems, scores_field, scores_of
from biometrics.api.problems import Problem
from biometrics.models import Scope, Template, User

ATTESTED = "The client {client} attests that this person agreed to have a face template stored."
ATTESTED_PICTURES = (
    "The client {client} attests that this person separately agreed to have pictures of their "
    "attempts kept, reviewed by staff and used to train the spoof gate."
)


class UserSerializer(serializers.Serializer):
    username = serializers.CharField()
    active = serializers.BooleanField()
    enrolled = serializers.BooleanField()
    enrolled_at = serializers.DateTimeField(allow_null=True)
    embedder = serializers.CharField(allow_null=True)
    photos = serializers.IntegerField()
    keep_images = serializers.BooleanField()


class EnrollmentSerializer(UserSerializer):
    attempt_id = serializers.UUIDField()
    scores = scores_field()


class UserView(KeyView):
    scopes = {
        "GET": {Scope.ENROLL, Scope.VERIFY, Scope.AUDIT, Scope.ERASE},
        "PATCH": {Scope.ENROLL},
        "DELETE": {Scope.ERASE},
    }

    @extend_schema(operation_id="get_user", responses={200: UserSerializer, **problems(404)})
    def get(self, request: Request, username: str) -> Response:
        """Whether the user is enrolled."""
        return Response(_status(self._find(username)))

    @extend_schema(
        operation_id="set_keep_images",
        request=inputs.KeepImages,
        responses={200: UserSerializer, **problems(404, 411, 413, 415)},
    )
    def patch(self, request: Request, username: str) -> Response:
        """Give or withdraw the user's consent to having their pictures kept."""
        user = self._find(username)
        # As a plain dictionary, a form that lacks the field is refused and not read as false.
        data = request.data.dict() if isinstance(request.data, QueryDict) else request.data
        if inputs.validate(inputs.KeepImages, data)["keep_images"]:
            pictures.allow(user, ATTESTED_PICTURES.format(client=self.key.client))
        else:
            pictures.withdraw(user)
        return Response(_status(user))

    @extend_schema(operation_id="erase_user", responses={204: None, **problems(404)})
    def delete(self, request: Request, username: str) -> Response:
        """Erase the user, with their template and consents, and strip their attempts.

        Attempts under a name that has no user are stripped too, though the answer is 404.
        """
        erasure.erase_name(valid_username(username), self.key.client)
        erasure.erase_user(self._find(username))
        return Response(status=204)

    def _find(self, username: str) -> User:
        users = User.objects.named(valid_username(username), self.key.client.owner)
        if self.key.client.site_accounts:
            # Accounts without a face are none of this client's business.
            users = users.exclude(template=None)
        if user := users.first():
            return user
        raise Problem("unknown_user")


class FacesView(KeyView):
    scopes = {"POST": {Scope.ENROLL}, "PUT": {Scope.ENROLL}}

    @extend_schema(
        operation_id="enroll",
        request=inputs.ENROLL,
        responses={201: EnrollmentSerializer, **problems(404, 409, 411, 413, 415, 422)},
    )
    def post(self, request: Request, username: str) -> Response:
        """Enroll a face from 1 to 5 images, creating the user if new."""
        return Response(self._enroll(username, replace=False), status=201)

    @extend_schema(
        operation_id="replace_face",
        request=inputs.ENROLL,
        responses={200: EnrollmentSerializer, **problems(404, 411, 413, 415, 422)},
    )
    def put(self, request: Request, username: str) -> Response:
        """Enroll, replacing any earlier template. If the images are refused, that one stays."""
        return Response(self._enroll(username, replace=True))

    def _enroll(self, username: str, *, replace: bool) -> dict[str, Any]:
        username = valid_username(username)
        body = inputs.read_body(self.request, inputs.ENROLL)
        if not body["consent"]:
            raise Problem("consent_required")
        wording = body.get("consent_wording") or ATTESTED.format(client=self.key.client)
        keeping = ATTESTED_PICTURES.format(client=self.key.client) if body["keep_images"] else ""
        if body["keep_images"] is False:
            # A withdrawal holds even if the new images are refused. A conflict changes nothing.
            users = User.objects.named(username, self.origin.owner)
            for user in users if replace else users.filter(template=None):
                pictures.withdraw(user)
        attempt = enrollment.enroll(
            username,
            body["images"],
            self.origin,
            consent=wording,
            keep_images=keeping,
            replace=replace,
        )
        about = {"attempt_id": attempt.id, **scores_of(attempt, self.shows_scores)}
        if not attempt.accepted:
            raise Problem(attempt.reason, attempt.advice, status=422, **about)
        assert attempt.user
        return _status(attempt.user) | about


def valid_username(username: str) -> str:
    username = inputs.validate(inputs.Named, {"username": username})["username"]
    if username.endswith("/faces"):
        # Its address would be another user's, so it could never be erased.
        raise Problem("invalid_request", "A username can't end in /faces.")
    return username


def _status(user: User) -> dict[str, Any]:
    template = Template.objects.filter(user=user).first()
    return {
        "username": user.username,
        "active": user.is_active,
        "enrolled": template is not None,
        "enrolled_at": template.created_at if template else None,
        "embedder": template.embedder if template else None,
        "photos": template.photos if template else 0,
        "keep_images": pictures.is_allowed(user),
    }
