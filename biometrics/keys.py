"""API keys. Only a hash is stored; keys are random, so a fast hash is enough."""

import secrets
from collections.abc import Iterable
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from biometrics import return_urls
from biometrics.digests import digest
from biometrics.models import ApiKey, Client, Scope
from biometrics.prepared import Select, Slot

PREFIX_LENGTH = 11
CHANGING_SCOPES = {Scope.ENROLL, Scope.ERASE}

_BY_DIGEST = Select(ApiKey.objects.filter(digest=Slot(ApiKey, "digest")), related="client")


def create_key(
    client: Client,
    scopes: Iterable[str],
    expires_at: datetime | None = None,
    returns_to: Iterable[str] = (),
) -> str:
    """Return a new key, which can't be shown again. Raises ValueError for a bad scope or URL."""
    wanted = set(scopes)
    if not wanted or not wanted <= set(Scope.values):
        raise ValueError(f"Choose scopes from: {', '.join(Scope.values)}.")
    if client.site_accounts and wanted & CHANGING_SCOPES:
        raise ValueError("A client of the site's accounts can't enroll or erase them.")
    key = f"fg_{secrets.token_hex(28)}"
    client.keys.create(
        prefix=key[:PREFIX_LENGTH],
        digest=digest(key),
        scopes=sorted(wanted),
        return_urls=return_urls.cleaned(returns_to),
        expires_at=expires_at,
    )
    return key


def find_key(key: str) -> ApiKey | None:
    """Return the record of a key that is neither revoked nor expired."""
    record = _BY_DIGEST.one(digest=digest(key))
    return record if record and record.is_valid else None


def revoke(keys: QuerySet[ApiKey]) -> int:
    return keys.filter(revoked_at=None).update(revoked_at=timezone.now())
