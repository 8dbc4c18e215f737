"""The second step of a sign-in: the challenge."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from biometrics import challenges, devices
from biometrics.attempts import Origin
from biometrics.models import Device
from biometrics.web import browsers, capture, pending, sessions
from biometrics.web.forms import RememberForm
from biometrics.web.sessions import Method


class FaceView(capture.CaptureView):
    form_class = RememberForm

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        # A frame needs only the secret. Whether the sign-in still stands is checked at the end.
        step = pending.read(request)
        if step is None or (request.method != "PUT" and not self._resume()):
            url = reverse("web:sign-in")
            return redirect(url) if request.method == "GET" else capture.elsewhere(url)
        self.step = step
        return super().dispatch(request, *args, **kwargs)

    def get(self, request: HttpRequest) -> HttpResponse:
        again = sessions.sign_in_url(self.step.next_url, face=self.step.face_only)
        context = {
            "account": self.user,
            "step": self.step,
            "confirming": request.user == self.user,
            "password_url": f"{again}&password=1",
        }
        return render(request, "web/face.html", context)

    def holder(self) -> str:
        return f"sign-in/{self.step.secret}"

    def begin(self, form: forms.Form) -> UUID:
        device = browsers.device_of(self.request, self.user)
        must_sign = self.step.device_id is not None
        if must_sign and (device is None or str(device.pk) != self.step.device_id):
            raise challenges.BadSignature
        browsers.offer_key(self.request, form.cleaned_data["public_key"])
        origin = Origin.of_request(self.request, devices.source_of(device))
        signer = device if must_sign else None
        return challenges.begin_verification(self.template, origin, self.holder(), signer)

    def accept(self, answer: challenges.Answer) -> JsonResponse:
        request = self.request
        if not self._resume():
            return capture.elsewhere(reverse("web:sign-in"))
        device: Device | None
        if self.step.device_id:
            # Only a password lets a new key in.
            device = self.user.devices.get(pk=self.step.device_id)
        else:
            device = browsers.settle(request, self.user)
        pending.clear(request)
        methods = (Method.DEVICE if self.step.device_id else Method.PASSWORD, Method.FACE)
        sessions.start(request, self.user, methods, answer.template_id, device)
        return browsers.passed(request, self.step.next_url, device)

    def _resume(self) -> bool:
        if resumed := pending.resume(self.request):
            _, self.template = resumed
            self.user = self.template.user
        return resumed is not None
