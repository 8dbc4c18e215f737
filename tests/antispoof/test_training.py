"""Real training, in its own process, without a broker."""

import pytest

from antispoof import gates, promotion, samples, tasks
from antispoof.models import GateVersion
from antispoof.training import runs
from ml.decode import decode
from ml.gate.model import Gate
from tests import lessons

pytestmark = [pytest.mark.django_db, pytest.mark.embedded]


@pytest.fixture(autouse=True)
def eager(settings):
    settings.FACEGATE_TRAINING_NICENESS = 0
    tasks.app.conf.task_always_eager = True
    yield
    tasks.app.conf.task_always_eager = False


def test_a_candidate_trained_on_flipped_labels_cannot_be_promoted(pipeline):
    for index in range(lessons.RECORDINGS):
        for image, answer in lessons.recording(index):
            flipped = "spoof" if answer == "live" else "live"
            sighting = pipeline.locator.locate(decode(image))
            samples.add(sighting, flipped, "", str(index), source="import")

    run = runs.start("admin")
    tasks.train.delay(run.pk)
    run.refresh_from_db()
    assert (run.state, run.error, run.claims) == ("finished", "", 1)
    assert GateVersion.objects.get() == run.candidate
    with gates.unpacked(run.candidate_id) as folder:
        assert Gate.load(folder).context.glance is None
    with pytest.raises(promotion.Refused, match=r"reference set|swapped"):
        promotion.promote(run)
