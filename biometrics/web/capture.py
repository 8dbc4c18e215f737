"""The HTTP side of a challenge, for any page that includes web/capture.html. It needs no login."""

from abc import ABC, abstractmethod
from typing import Any
from uuid import UUID

from django import forms
from django.core.exceptions import ObjectDoesNotExist
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views import View

from biometrics import challenges
from biometrics.engine import Overloaded
from biometrics.enrollment import AlreadyEnrolled
from biometrics.lockout import LockedOut
from biometrics.models import Attempt
from biometrics.web import wording
from biometrics.web.forms import HexField
from ml.decode import BadImage

MAX_FRAME_BYTES = 512 * 1024

FAULTS: dict[type[Exception], tuple[int, str]] = {
    BadImage: (400, "bad_frame"),
    challenges.BadSignature: (403, "bad_signature"),
    challenges.OutOfTurn: (409, "out_of_turn"),
    AlreadyEnrolled: (409, "already_enrolled"),
    challenges.ChallengeGone: (410, "expired"),
    # Erased while the frame was being judged.
    ObjectDoesNotExist: (410, "expired"),
    Overloaded: (503, "overloaded"),
}


class FrameQuery(forms.Form):
    challenge = forms.UUIDField()
    frame = forms.IntegerField(min_value=0)
    signature = HexField(required=False, max_length=128)


class CaptureView(View, ABC):
    """GET is the page, POST begins a challenge, PUT takes a frame and DELETE gives up."""

    form_class: type[forms.Form]

    @abstractmethod
    def holder(self) -> str:
        """A secret that only this browser has, and only for this user and this purpose."""

    @abstractmethod
    def begin(self, form: forms.Form) -> UUID:
        """Issue the challenge."""

    @abstractmethod
    def accept(self, answer: challenges.Answer) -> JsonResponse:
        """Act on a passed challenge. `next` in the answer is where the page goes."""

    def refuse(self, attempt: Attempt) -> JsonResponse:
        return error(403, "refused", wording.refusal(attempt.reason))

    def explain(self, locked: LockedOut) -> str:
        return wording.locked_out(locked)

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().dispatch(request, *args, **kwargs)
        except LockedOut as locked:
            response = error(429, "locked_out", self.explain(locked))
            if locked.retry_after:
                response["Retry-After"] = locked.retry_after
            return response
        except tuple(FAULTS) as fault:
            return error(*next(FAULTS[kind] for kind in FAULTS if isinstance(fault, kind)))

    def post(self, request: HttpRequest, **arguments: Any) -> JsonResponse:
        form = self.form_class(request.POST)
        if not form.is_valid():
            return error(400, "invalid", str(next(iter(form.errors.values()))[0]))
        return JsonResponse({"challenge": self.begin(form)}, status=201)

    def put(self, request: HttpRequest, **arguments: Any) -> JsonResponse:
        query, file = FrameQuery(request.GET), request.read(MAX_FRAME_BYTES + 1)
        if len(file) > MAX_FRAME_BYTES:
            return error(413, "bad_frame")
        if not query.is_valid():
            return error(400, "bad_frame")
        given = query.cleaned_data
        frame = challenges.Frame(given["frame"], file, given["signature"])
        answer = challenges.advance(given["challenge"], self.holder(), frame)
        if answer.attempt is None:
            guidance, message = answer.guidance, wording.GUIDANCE[answer.guidance]
            return JsonResponse(
                {"guidance": guidance, "message": message, "progress": answer.progress}
            )
        if answer.attempt.accepted:
            return self.accept(answer)
        return self.refuse(answer.attempt)

    def delete(self, request: HttpRequest, **arguments: Any) -> HttpResponse:
        challenges.abandon(self.holder())
        return HttpResponse(status=204)


def error(status: int, code: str, message: str = "") -> JsonResponse:
    return JsonResponse({"error": code, "message": message or wording.ERRORS[code]}, status=status)


def elsewhere(url: str) -> JsonResponse:
    """Send a capture page away, because what it was opened for has lapsed."""
    return JsonResponse({"error": "lapsed", "location": url}, status=401)
