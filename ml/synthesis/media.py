"""Paper and screens that show a portrait, before anyone holds them up."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from ml.arrays import Array
from ml.detect import Face
from ml.synthesis.backdrops import on_plain_ground
from ml.synthesis.camera import tone
from ml.synthesis.paint import ramp, recolour, spread
from ml.synthesis.scene import Random, Scene


@dataclass(frozen=True)
class Medium:
    canvas: Array
    face: Face
    outline: Array | None = None  # Opacity, for a medium that is no rectangle.
    gloss: float = 0.0
    bends: bool = True

    def framed(self, colour: Array | float, sides: float, above: float, below: float) -> "Medium":
        """With a border, whose widths are in face widths."""
        x, top, bottom = (round(share * self.face.size) for share in (sides, above, below))
        value = np.broadcast_to(colour, 3).astype(float).tolist()
        canvas = cv2.copyMakeBorder(
            self.canvas, top, bottom, x, x, cv2.BORDER_CONSTANT, value=value
        )
        face = replace(self.face, x=self.face.x + x, y=self.face.y + top)
        return replace(self, canvas=canvas, face=face)

    def rounded(self, radius: float) -> "Medium":
        y, x = (
            np.maximum(np.abs(np.arange(side) - side / 2) - side / 2 + radius, 0)
            for side in self.canvas.shape[:2]
        )
        return replace(self, outline=(np.hypot(y[:, None], x) <= radius).astype(np.float32))


def snapshot(portrait: Scene, random: Random) -> Medium:
    """A photo with its own background, now and then with a white border."""
    sheet = _printed(_trimmed(portrait, random, 1.35), random, fade=random.uniform(0, 0.8))
    if random.random() < 0.35:
        sheet = sheet.framed(random.uniform(205, 250), *[random.uniform(0.04, 0.16)] * 3)
    return replace(sheet, gloss=random.random())


def office_print(portrait: Scene, random: Random) -> Medium:
    """Dull ink in faint bands, on a sheet with margins."""
    sheet = _printed(
        _trimmed(_maybe_plain(portrait, random), random, 1.2), random, random.uniform(0.5, 1)
    )
    bands = np.sin(ramp(sheet.canvas, np.pi / 2) * random.uniform(0.2, 1.2))
    sheet = replace(sheet, canvas=sheet.canvas * spread(1 + random.uniform(0, 0.03) * bands))
    return sheet.framed(
        random.uniform(190, 250) + random.normal(0, 5, 3), *random.uniform(0.03, 0.5, 3)
    )


def id_photo(portrait: Scene, random: Random) -> Medium:
    """Sharp, in full colour, borderless, on a plain ground and trimmed close to the head."""
    plain = _trimmed(on_plain_ground(portrait, random), random, 0.95)
    return replace(_printed(plain, random, fade=random.uniform(0, 0.3)), gloss=random.random())


def cut_out(portrait: Scene, random: Random) -> Medium:
    """Cut with scissors around the head."""
    sheet = _printed(
        portrait.window(0.75, 1.05, random.uniform(0.65, 1)), random, random.uniform(0.2, 1)
    )
    angles = np.linspace(0, 2 * np.pi, 14, endpoint=False) + random.normal(0, 0.08, 14)
    radii = sheet.face.size * random.uniform(0.95, 1.2) * np.array([0.62, 0.88])
    corners = np.column_stack([np.cos(angles), np.sin(angles)]) * radii + (
        sheet.face.x,
        sheet.face.y,
    )
    outline = np.zeros(sheet.canvas.shape[:2], np.float32)
    return replace(sheet, outline=cv2.fillPoly(outline, [corners.astype(np.int32)], (1,)))


def screen(portrait: Scene, random: Random) -> Medium:
    """A phone or tablet: bright, bluish, with a bezel and a trace of moiré."""
    shown = _trimmed(_maybe_plain(portrait, random), random, 1.6)
    canvas = tone(shown.image, random.uniform(0.9, 1.5), random.uniform(0.8, 1.3)).astype(
        np.float32
    )
    gains = np.array([0.97, 1, 1.08]) + random.normal(0, 0.04, 3)
    canvas = recolour(canvas, random.uniform(0.7, 1.3), gains, random.uniform(0, 35))
    moire = np.sin(ramp(canvas, random.uniform(0, np.pi)) * random.uniform(0.3, 2.2))
    canvas = canvas * spread(1 + random.uniform(0, 0.05) * moire)
    bars = random.uniform(0.05, 0.7, 2)
    lit = Medium(canvas, shown.face, gloss=random.random(), bends=False)
    return lit.framed(random.uniform(8, 55), random.uniform(0.04, 0.2), *bars).rounded(
        0.2 * shown.face.size
    )


def newsprint(portrait: Scene, random: Random) -> Medium:
    """Halftone dots on yellowed paper."""
    sheet = _printed(_trimmed(portrait, random, 1.3), random, fade=0.8)
    pitch = random.uniform(1.4, 2.2)
    across, down = (np.sin(ramp(sheet.canvas, angle) * pitch) for angle in (0.78, 2.35))
    canvas = recolour(sheet.canvas + spread(22 * across * down), 1, np.array([1, 0.97, 0.86]))
    return replace(sheet, canvas=canvas).framed(np.array([215, 205, 180]), 0.1, 0.1, 0.4)


def folded(portrait: Scene, random: Random) -> Medium:
    """Borderless, with the creases of a sheet that was carried folded in four."""
    sheet = _printed(_trimmed(portrait, random, 1.2), random, fade=random.uniform(0.1, 0.6))
    canvas = sheet.canvas
    for angle in (0, np.pi / 2):
        distance = ramp(canvas, angle + random.normal(0, 0.03)) + random.normal(0, 8)
        canvas = canvas * spread(1 + 0.07 * np.sign(distance)) + spread(40 * np.exp(-(distance**2)))
    return replace(sheet, canvas=canvas)


def badge(portrait: Scene, random: Random) -> Medium:
    """A passport photo on a coloured, laminated card."""
    card = id_photo(portrait, random).framed(random.uniform(60, 240, 3), 0.15, 0.35, 0.6)
    return replace(card, gloss=1, bends=False).rounded(0.15 * card.face.size)


Style = Callable[[Scene, Random], Medium]
TRAINING_STYLES: tuple[Style, ...] = (snapshot, office_print, id_photo, cut_out, screen)
UNSEEN_STYLES: tuple[Style, ...] = (newsprint, folded, badge)  # Kept for measuring only.


def _maybe_plain(portrait: Scene, random: Random) -> Scene:
    return on_plain_ground(portrait, random) if random.random() < 0.3 else portrait


def _trimmed(portrait: Scene, random: Random, widest: float) -> Scene:
    sides = random.uniform(0.62, widest)
    return portrait.window(
        sides, sides * random.uniform(1.2, 1.5), sides * random.uniform(1.1, 1.7)
    )


def _printed(scene: Scene, random: Random, fade: float) -> Medium:
    """Ink reaches neither black nor the brightest colours."""
    canvas = tone(scene.image, random.uniform(0.95, 1.2), random.uniform(0.75, 1.15))
    gains = 1 - 0.12 * fade + random.normal(0, 0.02 + 0.04 * fade, 3)
    saturation = 1 - fade * random.uniform(0, 0.6)
    black = random.uniform(5, 20) + 45 * fade
    return Medium(recolour(canvas.astype(np.float32), saturation, gains, black), scene.face)
