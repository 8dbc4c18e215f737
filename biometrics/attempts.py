"""Write the attempt log."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from django.http import HttpRequest

from biometrics import pictures, usernames
from biometrics.decisions import Decision
from biometrics.models import Attempt, Client, User


@dataclass(frozen=True)
class Origin:
    """Where an attempt comes from. Failures are counted apart for each `source`."""

    source: str
    client: Client | None = None
    address: str | None = None
    user_agent: str = ""

    @classmethod
    def of_request(cls, request: HttpRequest, source: str, client: Client | None = None) -> Self:
        # authsite.proxies has already put a trusted proxy's word for the sender here.
        address = request.META.get("REMOTE_ADDR") or None
        user_agent = request.META.get("HTTP_USER_AGENT", "").replace("\0", "")[:256]
        return cls(source, client, address, user_agent)

    @classmethod
    def of_client(cls, request: HttpRequest, client: Client) -> Self:
        return cls.of_request(request, f"client:{client.pk}", client)

    @property
    def owner(self) -> Client | None:
        """The client among whose users a username is looked up; None for the site's accounts."""
        return self.client.owner if self.client else None


def record(
    kind: Attempt.Kind,
    decision: Decision,
    username: str,
    user: User | None,
    origin: Origin,
    milliseconds: Mapping[str, float],
) -> Attempt:
    """Log the attempt, and keep one of the decision's sightings if the user allows that."""
    attempt = Attempt.objects.create(
        kind=kind,
        accepted=decision.accepted,
        reason=decision.reason,
        advice=decision.advice[:200],
        username=usernames.normalize(username)[: usernames.MAX_LENGTH],
        user=user,
        client=origin.client,
        source=origin.source,
        address=origin.address,
        user_agent=origin.user_agent,
        spoof_score=decision.spoof_score,
        spoof_threshold=decision.spoof_threshold,
        model_version=decision.model_version,
        distance=decision.distance,
        distance_threshold=decision.distance_threshold,
        embedder_version=decision.embedder_version,
        timings=dict(milliseconds),
        duration=round(sum(milliseconds.values()), 2),
    )
    if decision.sightings:
        pictures.keep(attempt, decision)
    return attempt
