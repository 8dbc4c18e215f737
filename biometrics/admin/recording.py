"""Record live and spoof samples with the admin's own camera."""

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_POST

from antispoof import samples
from antispoof.models import Picture
from biometrics import audit, engine
from biometrics.admin.base import needs, page
from biometrics.admin.review import ANSWERS
from ml.decode import BadImage, decode
from ml.locate import Unusable

FRAMES = 15


class FrameForm(forms.Form):
    recording = forms.UUIDField()
    shows = forms.ChoiceField(choices=[(name, name) for name in ANSWERS])
    image = forms.FileField()


@needs("antispoof.add_picture")
def show(request: HttpRequest) -> HttpResponse:
    return page(request, "record", "Record samples", frames=FRAMES)


@needs("antispoof.add_picture")
@require_POST
def take_frame(request: HttpRequest) -> JsonResponse:
    form = FrameForm(request.POST, request.FILES)
    if not form.is_valid():
        return _refusal(f"These are missing or wrong: {', '.join(form.errors)}.", 400)
    try:
        with engine.inference_slot():
            found = engine.pipeline().locator.locate(decode(form.cleaned_data["image"].read()))
    except BadImage as error:
        return _refusal(str(error), 400)
    except engine.Overloaded:
        return _refusal("The server is busy.", 503)
    if isinstance(found, Unusable):
        return _refusal(found.advice)

    _, label, attack = ANSWERS[form.cleaned_data["shows"]]
    group = f"recording:{form.cleaned_data['recording']}"
    source = Picture.Source.RECORDING
    if not samples.add(found, label, attack, group, source=source, owner=request.user):
        return _refusal("The picture has not changed. Move a little.")
    if Picture.objects.filter(owner=request.user.pk, group=group).count() == 1:
        audit.record(request, "record_samples", detail=f"{label} {attack} {group}")
    return JsonResponse({"kept": True, "advice": ""})


def _refusal(advice: str, status: int = 200) -> JsonResponse:
    return JsonResponse({"kept": False, "advice": advice}, status=status)
