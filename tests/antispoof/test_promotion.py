from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command

from antispoof import gates, promotion, serving
from antispoof.models import GateFile, Promotion, TrainingRun
from ml.gate.manifest import Manifest
from ml.gate.model import SHIPPED, Gate
from tests import pictures
from tests.fixtures.staff import audited

pytestmark = pytest.mark.django_db


def rates(screens=0.2, prints=0.2, bpcer=0.2, eer=0.2):
    by_kind = {"screen": screens, "print": prints}
    return {"apcer": (screens + prints) / 2, "bpcer": bpcer, "eer": eer, "apcer_by_kind": by_kind}


@pytest.fixture
def finished(tmp_path):
    """Makes a run whose candidate is the shipped gate with a slightly different bias."""

    def make(*, before=None, after=None, reference=None):
        folder = tmp_path / str(number := TrainingRun.objects.count() + 1)
        manifest = Manifest.read(SHIPPED)
        files = {name: (SHIPPED / name).read_bytes() for name in manifest.files}
        replace(manifest, bias=manifest.bias + number / 1000).write(folder, files)
        return TrainingRun.objects.create(
            state="finished",
            baseline_version=gates.active_version(),
            candidate=gates.store(Gate.load(folder).version, folder),
            figures={
                "held_out": {"active": before or rates(), "candidate": after or rates(bpcer=0)},
                "reference": {"active": rates(), "candidate": reference or rates()},
            },
        )

    yield make
    serving.active.recheck()


@pytest.mark.parametrize(
    ("figures", "unmet"),
    [
        ({"after": rates()}, "fewer errors"),
        ({"after": rates(screens=0.3, bpcer=0)}, "held-out attacks"),
        ({"after": rates(screens=0, prints=0.3, bpcer=0)}, "held-out attacks"),
        ({"reference": rates(prints=0.3, bpcer=0)}, "reference set's attacks"),
        ({"reference": rates(prints=0, bpcer=0.3)}, "reference set's live faces"),
        ({"before": rates(eer=0.9)}, "swapped"),
    ],
)
def test_a_candidate_that_misses_one_condition_is_refused(admin, finished, figures, unmet):
    run = finished(**figures)
    (missed,) = [each for each in promotion.conditions(run) if not each.holds]
    assert unmet in missed.statement

    page = admin.post(f"/admin/runs/{run.pk}/promote", follow=True).text
    assert "This candidate can't be promoted" in page
    assert not Promotion.objects.exists()


def test_promotions_change_the_next_attempt_and_roll_back_one_at_a_time(admin, api, ada, finished):
    def version_in_use():
        assert api.reason("ada", pictures.OWNER_AGAIN) == "match"
        return ada.attempts.first().model_version

    versions = [version_in_use()]
    for _ in range(2):
        run = finished()
        admin.post(f"/admin/runs/{run.pk}/promote")
        versions.append(run.candidate_id)
        assert version_in_use() == run.candidate_id
    assert len(set(versions)) == 3

    for _double_click in range(2):
        admin.post(f"/admin/gates/{versions[2]}/roll-back")
    assert version_in_use() == versions[1]
    call_command("roll_back_gate")
    assert version_in_use() == versions[0]
    with pytest.raises(CommandError, match="nothing to roll back"):
        call_command("roll_back_gate")
    assert [action for _, action in audited()] == ["promote", "promote", "roll_back", "roll_back"]


def test_a_candidate_measured_beside_another_gate_is_refused(finished):
    first, second = finished(), finished()
    promotion.promote(first)
    for run in (first, second):
        with pytest.raises(promotion.Refused, match="still the active one"):
            promotion.promote(run)


def test_altered_files_are_neither_promoted_nor_served(finished):
    run = finished()
    promotion.promote(run)
    GateFile.objects.exclude(name="gate.json").update(content=b"altered")
    with pytest.raises(gates.DamagedGate, match="hash"):
        serving.ActivePipeline().get()

    promotion.roll_back(run.candidate_id)
    with pytest.raises(promotion.Refused, match="hash"):
        promotion.promote(run)


def test_another_whole_gate_cannot_stand_in_for_the_one_that_was_measured(finished):
    measured, other = finished(), finished()
    measured.candidate.files.all().delete()
    other.candidate.files.update(gate=measured.candidate)
    with pytest.raises(promotion.Refused, match="another version"):
        promotion.promote(measured)
