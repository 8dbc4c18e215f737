from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from biometrics import challenges, devices, pictures
from biometrics.attempts import Origin
from biometrics.models import Template, User
from biometrics.web import account, browsers, capture, sessions, wording
from biometrics.web.forms import EnrollForm


class EnrollView(capture.CaptureView):
    form_class = EnrollForm

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        here = sessions.url_with_next("web:enroll", sessions.next_url(request))
        if not isinstance(request.user, User):
            url = sessions.sign_in_url(here)
        elif request.method in ("PUT", "DELETE") or sessions.is_confirmed(request, request.user):
            # A challenge that was begun in time may be finished.
            self.user = request.user
            return super().dispatch(request, *args, **kwargs)
        else:
            url = sessions.url_with_next("web:confirm", here)
        return redirect(url) if request.method == "GET" else capture.elsewhere(url)

    def get(self, request: HttpRequest) -> HttpResponse:
        context = {
            "enrolled": sessions.template_id_of(self.user) is not None,
            "remembered": browsers.device_of(request, self.user),
            "keeps_pictures": pictures.is_allowed(self.user),
            "face_consent": wording.FACE_CONSENT,
            "pictures_consent": wording.pictures_consent(),
        }
        return render(request, "web/enroll.html", context)

    def holder(self) -> str:
        return f"enroll/{self.request.session.session_key}"

    def begin(self, form: forms.Form) -> UUID:
        request, user = self.request, self.user
        browsers.offer_key(request, form.cleaned_data["public_key"])
        account.set_keeps_pictures(user, form.cleaned_data["keep_pictures"])
        # Only the face that this session has met may be replaced, not one enrolled meanwhile.
        known = Template.objects.filter(user=user, pk=sessions.current(request).template_id or 0)
        return challenges.begin_enrollment(
            user.username,
            Origin.of_request(request, devices.source_of(browsers.device_of(request, user))),
            self.holder(),
            consent=str(wording.FACE_CONSENT),
            replace=known.first(),
        )

    def accept(self, answer: challenges.Answer) -> JsonResponse:
        request = self.request
        device = browsers.settle(request, self.user)
        sessions.note_enrollment(request, answer.template_id, device)
        messages.success(request, _("Your face is enrolled."))
        next_url = sessions.next_url(request)
        if not self.user.recovery_codes.exists():
            request.session[account.FIRST_CODES_DUE] = True
            next_url = sessions.url_with_next("web:first-codes", next_url)
        return browsers.passed(request, next_url, device)
