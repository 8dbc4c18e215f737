"""Make a candidate the active gate, and undo that."""

from django.db import IntegrityError, transaction
from django.utils import timezone

from antispoof import gates, serving
from antispoof.comparison import Comparison, Condition
from antispoof.models import Promotion, TrainingRun


class Refused(Exception):
    pass


def conditions(run: TrainingRun) -> list[Condition]:
    """All must hold for the run's candidate to be promoted."""
    if run.state != TrainingRun.State.FINISHED or run.candidate_id is None:
        return [Condition("The run has a candidate.", False)]
    return [
        *Comparison.from_figures(run.figures).conditions(),
        Condition(
            "The gate that it was measured beside is still the active one.",
            run.baseline_version == gates.active_version(),
        ),
    ]


def promote(run: TrainingRun) -> Promotion:
    if unmet := [each.statement for each in conditions(run) if not each.holds]:
        raise Refused(f"The candidate can't be promoted. Not met: {' '.join(unmet)}")
    assert run.candidate_id
    try:
        # Every worker is about to load it.
        gates.load(run.candidate_id)
        with transaction.atomic():
            # Locked, so that a parallel rollback comes wholly before or after.
            standing = Promotion.objects.select_for_update().filter(rolled_back_at=None).first()
            if run.baseline_version != (standing.gate_id if standing else gates.shipped_version()):
                raise IntegrityError
            promotion = Promotion.objects.create(
                gate_id=run.candidate_id, replaces=run.baseline_version
            )
    except gates.DamagedGate as error:
        raise Refused(str(error)) from error
    except IntegrityError as error:
        raise Refused("The active gate has just changed.") from error
    serving.active.recheck()
    return promotion


@transaction.atomic
def roll_back(version: str) -> None:
    """Retire the active gate. Naming it makes a second click harmless."""
    Promotion.objects.select_for_update().filter(rolled_back_at=None).first()
    standing = gates.standing_promotion()
    if standing is None or standing.gate_id != version:
        raise Refused(f"Gate {version} is not the active, promoted gate.")
    standing.rolled_back_at = timezone.now()
    standing.save()
    serving.active.recheck()
