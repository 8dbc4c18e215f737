from csp.constants import SELF, UNSAFE_INLINE
from csp.decorators import csp_update
from django.urls import path, register_converter
from django.urls.converters import StringConverter
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from biometrics.api.attempts import AttemptsView
from biometrics.api.jwks import jwks
from biometrics.api.sessions import SessionsView, SessionView
from biometrics.api.users import FacesView, UserView
from biometrics.api.verify import VerifyView


class AnyText(StringConverter):
    """A username may hold slashes and line breaks."""

    regex = r"[\s\S]+"


register_converter(AnyText, "text")

# Swagger UI styles itself inline. Its scripts are files, so they stay under the strict policy.
docs = csp_update({"style-src": [SELF, UNSAFE_INLINE]})(
    SpectacularSwaggerSplitView.as_view(url_name="api:schema")
)

app_name = "api"
urlpatterns = [
    path("api/v1/verify", VerifyView.as_view(), name="verify"),
    path("api/v1/users/<text:username>/faces", FacesView.as_view(), name="faces"),
    path("api/v1/users/<text:username>", UserView.as_view(), name="user"),
    path("api/v1/sessions", SessionsView.as_view(), name="sessions"),
    path("api/v1/sessions/<uuid:session_id>", SessionView.as_view(), name="session"),
    path("api/v1/attempts", AttemptsView.as_view(), name="attempts"),
    path("api/v1/openapi.json", SpectacularJSONAPIView.as_view(), name="schema"),
    path("api/v1/docs", docs, name="docs"),
    path(".well-known/jwks.json", jwks, name="jwks"),
]
