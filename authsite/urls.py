from django.urls import include, path

from authsite import errors, first_admin, health, metrics

urlpatterns = [
    path("", include("biometrics.api.urls")),
    path("", include("biometrics.web.urls")),
    path("", include("biometrics.oidc.urls")),
    path("healthz", health.healthz),
    path("readyz", health.readyz),
    path("metrics", metrics.show),
    path("setup/<token>", first_admin.create, name="first-admin"),
    path("admin/", include("biometrics.admin.urls")),
]

handler400 = errors.bad_request
handler404 = errors.not_found
handler500 = errors.server_error
