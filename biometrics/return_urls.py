"""The addresses of applications to which a browser may be sent back."""

import re
from collections.abc import Iterable
from urllib.parse import urlencode, urlsplit

from django import forms
from django.core.exceptions import ValidationError

MAX_LENGTH = 500
LOOPBACK = ("localhost", "127.0.0.1", "::1")
# The characters of RFC 3986, so that we and a browser can't read one address in two ways.
URL_CHARACTERS = re.compile(r"[\w.~:/?@!$&'()+,;=%\[\]-]+", re.ASCII)


def cleaned(urls: Iterable[str]) -> list[str]:
    """The distinct addresses. Raises ValueError for one that is unsafe or could never match."""
    distinct = list(dict.fromkeys(url.strip() for url in urls))
    for url in distinct:
        if fault := _fault(url):
            raise ValueError(f"{url[:80]!r} {fault}.")
    return distinct


def with_query(url: str, **parameters: str) -> str:
    """Add the parameters that are not empty, and leave the address's own query as it is."""
    query = urlencode({name: value for name, value in parameters.items() if value})
    return f"{url}{'&' if '?' in url else '?'}{query}" if query else url


class UrlsField(forms.CharField):
    """Cleans to one address a line."""

    widget = forms.Textarea({"rows": 3, "cols": 60, "spellcheck": "false"})

    def clean(self, value: str | None) -> str:
        try:
            return "\n".join(cleaned(super().clean(value).split()))
        except ValueError as error:
            raise ValidationError(str(error)) from None


def _fault(url: str) -> str:
    if len(url) > MAX_LENGTH:
        return f"is longer than {MAX_LENGTH} characters"
    if "*" in url or "#" in url:
        return "can't hold * or #: an address must match exactly"
    if not URL_CHARACTERS.fullmatch(url):
        return "holds a character that must be percent-encoded"
    try:
        parts = urlsplit(url)
        if not parts.hostname or "@" in parts.netloc or parts.port == 0:
            raise ValueError
    except ValueError:
        return "is not a whole address, such as https://app.example.com/callback"
    if not (parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in LOOPBACK)):
        return "must begin with https://, or with http:// for localhost"
    return ""
