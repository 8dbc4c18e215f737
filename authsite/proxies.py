"""Where a request really came from. Forwarded headers count only from FACEGATE_PROXIES."""

from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Any

from django.conf import settings

Address = IPv4Address | IPv6Address


def apply_forwarded_headers(environ: dict[str, Any]) -> None:
    # facegate speaks no TLS, so an https address means that a proxy in front of it does.
    if settings.FACEGATE_URL.startswith("https:"):
        environ["wsgi.url_scheme"] = "https"
    sender = _parse(environ.get("REMOTE_ADDR", ""))
    if sender is None:
        return
    if _is_proxy(sender):
        scheme = environ.get("HTTP_X_FORWARDED_PROTO", "").rpartition(",")[2].strip()
        if scheme in ("http", "https"):
            environ["wsgi.url_scheme"] = scheme
        # Each proxy appends its peer. Whatever stands left of the first stranger is their word.
        hops = environ.get("HTTP_X_FORWARDED_FOR", "").split(",")
        while hops and _is_proxy(sender) and (hop := _parse(hops.pop())):
            sender = hop
    environ["REMOTE_ADDR"] = str(sender)


def _is_proxy(address: Address) -> bool:
    return any(address in network for network in settings.FACEGATE_PROXIES)


def _parse(text: str) -> Address | None:
    try:
        address = ip_address(text.strip().partition("%")[0])
    except ValueError:
        return None
    # A socket on every address gives IPv4 peers in IPv6's form.
    return getattr(address, "ipv4_mapped", None) or address
