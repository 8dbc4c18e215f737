"""The site's public address, and all that follows from it."""

from ipaddress import ip_network
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from .environment import env

_DEFAULT_PORTS = {"http": 80, "https": 443}


def _listed(name: str) -> list[str]:
    return [each.strip() for each in env.list(name, default=[])]


def _origin(url: str) -> tuple[str, str]:
    """The address as a browser gives it in an Origin header, and its host."""
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna").decode()
        extras = parts.path.strip("/") or parts.query or parts.fragment or parts.username
        if host and parts.scheme in _DEFAULT_PORTS and not extras:
            host = f"[{host}]" if ":" in host else host
            port = "" if parts.port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{parts.port}"
            return f"{parts.scheme}://{host}{port}", host
    except ValueError:
        pass
    raise ImproperlyConfigured(
        f"FACEGATE_URL must be like https://login.example.com, with no path, not {url!r}."
    )


FACEGATE_URL = ""
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *_listed("FACEGATE_ALLOWED_HOSTS")]

if _url := env.str("FACEGATE_URL", default="").strip():
    FACEGATE_URL, _host = _origin(_url)
    ALLOWED_HOSTS.append(_host)
    CSRF_TRUSTED_ORIGINS = [FACEGATE_URL]

# The `iss` of the tokens that a verification returns.
FACEGATE_ISSUER = FACEGATE_URL or "facegate"

if FACEGATE_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = FACEGATE_URL.removeprefix("https://")
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True

try:
    FACEGATE_PROXIES = [ip_network(each) for each in _listed("FACEGATE_PROXIES")]
except ValueError as _fault:
    raise ImproperlyConfigured(
        f"FACEGATE_PROXIES must be addresses or networks, separated by commas: {_fault}"
    ) from _fault
