from django.conf import settings
from django.http import HttpRequest


def site_url(request: HttpRequest) -> str:
    """With no slash at the end. A local trial has no FACEGATE_URL, and goes by the request."""
    return settings.FACEGATE_URL or f"{request.scheme}://{request.get_host()}"
