from enum import StrEnum


class Verdict(StrEnum):
    """What screening makes of a picture, before anyone asks whose face it is."""

    LIVE = "live"
    SPOOF = "spoof"
    NO_FACE = "no_face"
    MULTIPLE_FACES = "multiple_faces"
    LOW_QUALITY = "low_quality"
