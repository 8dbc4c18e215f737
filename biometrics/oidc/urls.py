from django.urls import path
from django.views.decorators.cache import never_cache

from biometrics.oidc import authorize, back_channel, logout

app_name = "oidc"
urlpatterns = [
    path(".well-known/openid-configuration", back_channel.discovery, name="discovery"),
    path("oidc/jwks.json", back_channel.jwks, name="jwks"),
    path("oidc/token", back_channel.token, name="token"),
    path("oidc/userinfo", back_channel.userinfo, name="userinfo"),
    path("oidc/revoke", back_channel.revoke, name="revoke"),
    path("oidc/authorize", never_cache(authorize.authorize), name="authorize"),
    path("oidc/continue", never_cache(authorize.resume), name="resume"),
    path("oidc/logout", never_cache(logout.logout), name="logout"),
    path("oidc/logout/confirm", never_cache(logout.confirm), name="confirm-logout"),
]
