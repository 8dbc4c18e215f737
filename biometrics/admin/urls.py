from django.contrib import admin
from django.urls import include, path

from biometrics.admin import (
    attempts,
    dashboard,
    pictures,
    promotions,
    recording,
    review,
    runs,
    users,
)

pages = [
    path("", dashboard.show, name="dashboard"),
    path("attempts.csv", attempts.export, name="export"),
    path("invite/", users.invite, name="invite"),
    path("pictures/<uuid:pk>.jpg", pictures.image, name="image"),
    path("review/", review.next_in_queue, name="review"),
    path("review/<uuid:pk>/", review.one, name="label"),
    path("record/", recording.show, name="record"),
    path("record/frame", recording.take_frame, name="frame"),
    path("runs/start", runs.start, name="start-run"),
    path("runs/<int:pk>/cancel", runs.cancel, name="cancel-run"),
    path("runs/<int:pk>/progress", runs.progress, name="run-progress"),
    path("runs/<int:pk>/reports/<slug:name>", runs.report, name="run-report"),
    path("runs/<int:pk>/promote", promotions.promote, name="promote"),
    path("gates/<version>/roll-back", promotions.roll_back, name="roll-back"),
]

urlpatterns = [path("", include((pages, "staff"))), path("", admin.site.urls)]
