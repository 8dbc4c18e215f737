"""The review queue, and the rule for what may enter the dataset."""

from django.db.models import F, QuerySet
from django.utils import timezone

from antispoof.models import Label, Picture
from biometrics import engine, pictures
from biometrics.models import Template
from ml.decode import decode
from ml.locate import Unusable

Identity = Picture.Identity
MAY_BE_A_STRANGER = (
    "This face does not match the user's. It may be someone who never consented, so it stays out "
    "of the dataset."
)


class Unlabellable(Exception):
    pass


def queue() -> QuerySet[Picture]:
    """The closest calls first. A skipped picture goes to the back."""
    waiting = Picture.objects.current().filter(label="").exclude(identity=Identity.STRANGER)
    return waiting.order_by("skips", "margin")


def skip(picture: Picture) -> None:
    Picture.objects.filter(pk=picture.pk).update(skips=F("skips") + 1)


def label(picture: Picture, label: str, attack: str = "") -> None:
    """Raises Unlabellable or Overloaded."""
    row = Picture.objects.filter(pk=picture.pk)
    identity = picture.identity
    if label == Label.LIVE and identity == Identity.UNCHECKED:
        # The gate stopped this face before any comparison. Now that it is called live, make one.
        identity = Identity.VOUCHED if _shows_its_owner(picture) else Identity.STRANGER
        if identity == Identity.STRANGER:
            expires_at = pictures.expiry(picture.created_at, accepted=False)
            row.update(identity=identity, label="", attack="", expires_at=expires_at)
            picture.entries.all().delete()
    if identity == Identity.STRANGER:
        raise Unlabellable(MAY_BE_A_STRANGER)
    row.exclude(identity=Identity.STRANGER).update(
        identity=identity, label=label, attack=attack, labelled_at=timezone.now(), expires_at=None
    )


def _shows_its_owner(picture: Picture) -> bool:
    template = Template.objects.filter(user=picture.owner).first()
    if template is None:
        return False
    matcher = engine.matcher(template.embedder)
    with engine.inference_slot():
        found = engine.pipeline().locator.locate(decode(picture.unseal()))
        if isinstance(found, Unusable):
            return False
        return bool(
            matcher.distance(template.unseal(), matcher.embed([found])) <= matcher.threshold
        )
