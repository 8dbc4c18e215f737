"""The review queue: one picture, and one key for each answer."""

import uuid

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html

from antispoof.models import Attack, Label, Picture
from biometrics import audit, engine, labelling
from biometrics.admin.base import needs, page
from biometrics.models import Attempt

# An answer's name -> its key, label and kind of attack
ANSWERS = {
    "live": ("l", Label.LIVE, ""),
    "print": ("p", Label.SPOOF, Attack.PRINT),
    "screen": ("s", Label.SPOOF, Attack.SCREEN),
    "mask": ("m", Label.SPOOF, Attack.MASK),
    "other": ("o", Label.SPOOF, Attack.OTHER),
}


@needs("antispoof.change_picture")
def next_in_queue(request: HttpRequest) -> HttpResponse:
    return _show(request, labelling.queue().first())


@needs("antispoof.change_picture")
def one(request: HttpRequest, pk: uuid.UUID) -> HttpResponse:
    picture = Picture.objects.current().filter(pk=pk).first()
    if picture is None:
        messages.warning(request, "That picture has been deleted.")
    elif request.method != "POST":
        return _show(request, picture)
    elif (answer := request.POST.get("answer", "")) == "skip":
        labelling.skip(picture)
    elif answer in ANSWERS:
        _label(request, picture, *ANSWERS[answer][1:])
    else:
        raise BadRequest
    return redirect("staff:review")


def _label(request: HttpRequest, picture: Picture, label: str, attack: str) -> None:
    named = f"{label} ({attack})" if attack else label
    try:
        labelling.label(picture, label, attack)
    except labelling.Unlabellable as error:
        audit.record(request, "label_refused", picture, named)
        messages.warning(request, str(error))
    except engine.Overloaded:
        messages.error(request, "The server is busy, so nothing was labelled. Try again.")
    else:
        audit.record(request, "label", picture, named)
        again = reverse("staff:label", args=[picture.pk])
        messages.success(request, format_html('Labelled {}. <a href="{}">Change</a>', named, again))


def _show(request: HttpRequest, picture: Picture | None) -> HttpResponse:
    attempt_id = picture.attempt_id if picture else None
    return page(
        request,
        "review",
        "Review",
        picture=picture,
        attempt=Attempt.objects.filter(pk=attempt_id).first() if attempt_id else None,
        answers={name: key for name, (key, _, _) in ANSWERS.items()},
        waiting=labelling.queue().count(),
        stranger=labelling.MAY_BE_A_STRANGER,
    )
