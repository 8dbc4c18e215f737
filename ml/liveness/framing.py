"""Finds the user's face in a frame of a stream, or says what to change."""

from ml.arrays import Image
from ml.detect import Face
from ml.liveness.guidance import Guidance
from ml.locate import Locator, Sighting, Unusable
from ml.quality import MIN_BRIGHTNESS, Advice, measure
from ml.resize import resize
from ml.verdict import Verdict

SMALLEST_FACE = 96  # Pixels. A smaller one has too little texture to show its relief.
_GLANCE_PIXELS = 19_200

_ADVICE = {
    Advice.TOO_SMALL: Guidance.MOVE_CLOSER,
    Advice.TOO_DARK: Guidance.MORE_LIGHT,
    Advice.BLURRED: Guidance.SHARPER,
    Advice.COLOURLESS: Guidance.COLOUR_CAMERA,
}


def look(locator: Locator, image: Image, near: Face | None, thorough: bool) -> Sighting | Guidance:
    """Only a thorough look is sure to see other faces; a quick one follows `near`."""
    if near is None:
        faces = _glance(locator, image, 0) or _glance(locator, image, 0.25)
        if not faces:
            return _why_unseen(image)
        near, thorough = faces[0], thorough or len(faces) > 1
    found = locator.locate(image, None if thorough else near)
    if not isinstance(found, Unusable):
        return found
    if found.verdict is Verdict.NO_FACE:
        return _why_unseen(image)
    if found.verdict is Verdict.MULTIPLE_FACES:
        return Guidance.ONE_PERSON
    return _ADVICE[Advice(found.advice)]


def placement(sighting: Sighting) -> Guidance | None:
    """What to change before starting, so that the face stays in view through its turns."""
    face = sighting.face
    height, width = sighting.image.shape[:2]
    if face.size < SMALLEST_FACE:
        return Guidance.MOVE_CLOSER
    if face.size > 0.85 * min(height, width):
        return Guidance.MOVE_BACK
    if min(face.x, face.y, width - face.x, height - face.y) < 0.45 * face.size:
        return Guidance.CENTRE_FACE
    return None


def _why_unseen(image: Image) -> Guidance:
    """If a face in the middle would be too dark, there may well be one there."""
    height, width = image.shape[:2]
    middle = Face(width / 2, height / 2, min(height, width) / 2, 0)
    dark = measure(image, middle).brightness < MIN_BRIGHTNESS
    return Guidance.MORE_LIGHT if dark else Guidance.SHOW_FACE


def _glance(locator: Locator, image: Image, margin: float) -> list[Face]:
    """Searches a reduced copy, less a margin: a full search of an empty frame is the costliest."""
    top, left = (int(side * margin) for side in image.shape[:2])
    height, width = image.shape[0] - 2 * top, image.shape[1] - 2 * left
    scale = min((_GLANCE_PIXELS / (height * width)) ** 0.5, 1)
    region = image[top : top + height, left : left + width]
    small = resize(region, max(round(width * scale), 1), max(round(height * scale), 1))
    return [
        Face(left + face.x / scale, top + face.y / scale, face.size / scale, face.confidence)
        for face in locator.find(small)
    ]
