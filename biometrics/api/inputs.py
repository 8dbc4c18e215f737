"""What clients send. Each body has a multipart form and a JSON form."""

import base64
from typing import Any

from django.http import QueryDict
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request

from biometrics import usernames
from biometrics.judging import MAX_IMAGES

Forms = dict[str, type[serializers.Serializer]]

KEEP_IMAGES = (
    "True if the person separately agreed to have their pictures kept for review and training. "
    "False deletes those that were kept."
)


class UsernameField(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=usernames.MAX_LENGTH, **options)

    def to_internal_value(self, data: Any) -> str:
        return usernames.normalize(super().to_internal_value(data))


class UploadedImage(serializers.FileField):
    default_error_messages = {"invalid": "Upload the file itself. With curl: -F image=@photo.jpg"}

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(data).read()


@extend_schema_field(OpenApiTypes.STR)
class Base64Image(serializers.Field):
    default_error_messages = {"invalid": "Send the file's content in base64, not a path or a URL."}

    def to_internal_value(self, data: Any) -> bytes:
        if not isinstance(data, str):
            self.fail("invalid")
        text = "".join(data.split())
        if text.startswith("data:"):
            text = text.partition(",")[2]
        text = text.rstrip("=")
        try:
            return base64.b64decode(text + "=" * (-len(text) % 4), altchars="-_", validate=True)
        except ValueError:
            self.fail("invalid")


def _images(child: serializers.Field, **options: Any) -> serializers.ListField:
    message = f"Send 1 to {MAX_IMAGES} images."
    return serializers.ListField(
        child=child,
        min_length=1,
        max_length=MAX_IMAGES,
        error_messages=dict.fromkeys(("required", "min_length", "max_length"), message),
        **options,
    )


class Uploads(serializers.Serializer):
    image = _images(UploadedImage(allow_empty_file=True), source="images")


class Base64Images(serializers.Serializer):
    images = _images(Base64Image(), help_text="Base64, bare or as data URIs.")


class Named(serializers.Serializer):
    username = UsernameField()


class Consenting(serializers.Serializer):
    consent = serializers.BooleanField(
        default=False, help_text="Must be true: the person agreed to have a template stored."
    )
    consent_wording = serializers.CharField(
        required=False, max_length=4000, help_text="The words they agreed to, for the record."
    )
    keep_images = serializers.BooleanField(
        default=None,
        allow_null=True,
        help_text=f"{KEEP_IMAGES} Left out, an earlier choice stands; a new user's is false.",
    )


class KeepImages(serializers.Serializer):
    keep_images = serializers.BooleanField(help_text=KEEP_IMAGES)


class VerifyForm(Uploads, Named):
    pass


class VerifyJSON(Base64Images, Named):
    pass


class EnrollForm(Uploads, Consenting):
    pass


class EnrollJSON(Base64Images, Consenting):
    pass


VERIFY: Forms = {"multipart/form-data": VerifyForm, "application/json": VerifyJSON}
ENROLL: Forms = {"multipart/form-data": EnrollForm, "application/json": EnrollJSON}


def read_body(request: Request, forms: Forms) -> dict[str, Any]:
    multipart = isinstance(request.data, QueryDict)
    return validate(forms["multipart/form-data" if multipart else "application/json"], request.data)


def validate(form: type[serializers.Serializer], data: Any) -> dict[str, Any]:
    serializer = form(data=data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
