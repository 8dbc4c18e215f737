"""Go back to the gate that was active before the last promotion."""

from typing import Any

from django.core.management.base import CommandError

from antispoof import gates, promotion
from biometrics import audit
from biometrics.management.base import StatefulCommand


class Command(StatefulCommand):
    help = __doc__

    def handle(self, **options: Any) -> str:
        standing = gates.standing_promotion()
        if standing is None:
            raise CommandError("The shipped gate is active, so there is nothing to roll back.")
        try:
            promotion.roll_back(standing.gate_id)
        except promotion.Refused as error:
            raise CommandError(error) from error
        audit.record(None, "roll_back", detail=standing.gate_id)
        return f"Gate {gates.active_version()} is active."
