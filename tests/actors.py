"""Fake users for the head-turn challenge: `actor.frame(guidance)` is what their camera sees next.

Frames are unmirrored RGB. Angles are in degrees, positive towards the user's own left.
"""

from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, cycle, repeat

import cv2
import numpy as np

from ml.decode import decode
from ml.liveness.challenge import step
from ml.liveness.guidance import Guidance
from ml.liveness.state import State
from ml.locate import Locator
from ml.portraits import COLLINS

WIDTH, HEIGHT = 480, 360
_SIDES = {Guidance.TURN_LEFT: 1, Guidance.TURN_RIGHT: -1}


def jpeg(frame):
    return cv2.imencode(".jpg", frame[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()


class Actor:
    """Turns one stride a frame as prompted, and otherwise comes back to face the camera."""

    stride, reach = 15, 45

    def __init__(self, seed=0):
        self.angle = 0
        self.random = np.random.default_rng(seed)
        self.views = {}

    def view(self, angle):
        raise NotImplementedError

    def frame(self, guidance=None):
        goal = self.reach * _SIDES.get(guidance, 0)
        self.angle += max(-self.stride, min(goal - self.angle, self.stride))
        return self.film(self.angle)

    def film(self, angle):
        """The view through a sensor: a slight shake, and noise."""
        if angle not in self.views:
            self.views[angle] = self.view(angle)
        view = self.views[angle]
        shake = np.column_stack([np.eye(2), self.random.integers(-2, 3, 2)])
        view = cv2.warpAffine(
            view, shake, view.shape[1::-1], flags=cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE
        )
        start = self.random.integers(len(_noise()) - view.size)
        noise = _noise()[start : start + view.size].reshape(view.shape)
        return cv2.add(view, noise, dtype=cv2.CV_8U)


class Sitter(Actor):
    """A real person: one folder of `head-turns`, such as `person-01/series-1`."""

    def __init__(self, series, seed=0):
        super().__init__(seed)
        self.series = series

    def view(self, angle):
        photo = decode((self.series / f"pan{-angle:+03d}_tilt+00.jpg").read_bytes())
        return cv2.resize(photo, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)


class Video(Actor):
    """A video of head turns, wound to and fro so that it obeys.

    `left` and `right` are the frames at which it sets off on each turn.
    """

    stride, reach = 4, 28  # In frames of the video.

    def __init__(self, path, left, right):
        super().__init__()
        self.frames, self.left, self.right = video_frames(path), left, right

    def view(self, angle):
        return self.frames[self.left + angle if angle >= 0 else self.right - angle]


class Recording:
    """Plays its frames whatever is asked, and then stays on the last."""

    def __init__(self, frames):
        self.frames = chain(frames, repeat(frames[-1]))

    def frame(self, guidance=None):
        return next(self.frames)


class Splice:
    """One actor turns; another faces the camera."""

    def __init__(self, turner, frontal):
        self.turner, self.frontal = turner, frontal

    def frame(self, guidance=None):
        turned = self.turner.frame(guidance)
        return turned if self.turner.angle else self.frontal.frame()


def video_frames(path, count=360):
    """The first frames, at about the size that the page sends."""
    video, frames = cv2.VideoCapture(str(path)), []
    while len(frames) < count and (frame := video.read()[1]) is not None:
        scale = WIDTH / max(frame.shape)
        small = cv2.resize(frame, None, fx=scale, fy=scale)
        frames.append(cv2.cvtColor(small, cv2.COLOR_BGR2RGB))
    return frames


class SolidHead(Actor):
    """A portrait draped over a model of a head's depth. It needs no face data."""

    stride, reach = 10, 40

    def __init__(self, portrait=COLLINS, seed=0):
        super().__init__(seed)
        self.picture = framed(portrait)

    def view(self, angle):
        y, x = np.indices((HEIGHT, WIDTH), np.float32)
        across, down = (x - WIDTH / 2) / _EYES, (y - _EYE_LEVEL) / _EYES
        skull = np.clip(1 - (across / 1.5) ** 2 - ((down - 0.2) / 2.1) ** 2, 0, None)
        nose = np.exp(-((across / 0.2) ** 2 + ((down - 0.55) / 0.3) ** 2) / 2)
        depth = _EYES * (0.9 * skull + 0.42 * nose)
        turn = np.radians(angle)
        squeeze = (np.cos(turn) - 1) * (x - WIDTH / 2) * np.minimum(2 * skull, 1)
        moved = np.maximum.accumulate(x + squeeze + np.sin(turn) * depth, axis=1)
        source = np.float32([np.interp(x[0], row, x[0]) for row in moved])
        return cv2.remap(self.picture, source, y, cv2.INTER_CUBIC)


@dataclass(frozen=True)
class Handling:
    """What an attacker does with a picture, at the full extent of a turn to the left."""

    tilt: float = 45
    axis: float = 45  # Of the tilt, from the vertical.
    shift: float = 0  # Pixels.
    zoom: float = 1
    bend: float = 0  # Degrees of arc across the face's width; positive bulges towards the camera.
    bend_axis: float = 0
    wrap: float = 70  # Degrees that each side bends before it runs straight: a crease, if tight.
    flex: float = 0  # Further bend that comes with the turn.
    distance: float = 500  # From the lens, in pixels of the picture.


class FlatPhoto(Actor):
    """An attacker who answers each prompt by moving, tilting or bending a portrait."""

    def __init__(self, portrait=COLLINS, handling=None, seed=0):
        super().__init__(seed)
        self.picture = framed(portrait)
        self.handling = handling or Handling()

    def view(self, angle):
        how, extent = self.handling, angle / self.reach
        # The sheet is projected on a coarse grid, and Newton's method inverts the projection.
        wanted = (np.indices((HEIGHT // 8, WIDTH // 8))[::-1].transpose(1, 2, 0) + 0.5) * 8 - 0.5
        wanted -= (WIDTH / 2, HEIGHT / 2)
        source = np.zeros_like(wanted)
        for _ in range(8):
            at = _project(source, how, extent)
            slopes = np.stack([_project(source + d, how, extent) - at for d in np.eye(2)], axis=-1)
            normal = slopes.swapaxes(-1, -2)
            move = np.linalg.solve(
                normal @ slopes + 0.01 * np.eye(2), normal @ (wanted - at)[..., None]
            )
            source += np.clip(move[..., 0], -80, 80)
        missed = np.linalg.norm(_project(source, how, extent) - wanted, axis=-1) > 2
        source[missed] = np.sign(wanted[missed]) * WIDTH
        source = cv2.resize(np.float32(source + np.divide((WIDTH, HEIGHT), 2)), (WIDTH, HEIGHT))
        return cv2.remap(self.picture, source, None, cv2.INTER_LINEAR, borderValue=(120, 110, 100))


def _project(points, how, extent):
    sign = np.sign(extent)
    curvature = np.radians(how.bend + how.flex * abs(extent)) / (2.3 * _EYES) or 1e-9
    across = np.array([np.cos(np.radians(how.bend_axis)), np.sin(np.radians(how.bend_axis))])
    along = points @ across
    arc = np.clip(along * curvature, -np.radians(how.wrap), np.radians(how.wrap))
    rest = along - arc / curvature
    sheet = points + (np.sin(arc) / curvature + rest * np.cos(arc) - along)[..., None] * across
    depth = (1 - np.cos(arc)) / curvature + rest * np.sin(arc)
    axis = np.radians(how.axis * sign)
    turn = -np.radians(how.tilt * extent) * np.array([np.sin(axis), np.cos(axis), 0])
    space = np.dstack([sheet, depth]) @ cv2.Rodrigues(turn)[0].T
    scale = how.zoom ** abs(extent) * how.distance / np.maximum(how.distance + space[..., 2:], 50)
    return space[..., :2] * scale + (how.shift * extent, 0)


_EYES, _EYE_LEVEL = 60, 160  # Pixels between the eyes' centres, and their height, once framed.


@cache
def framed(portrait):
    """The picture at this path, as a webcam would frame its sitter."""
    image = decode(portrait.read_bytes())
    locator = _locator()
    points = locator.sight(image, locator.find(image)[0]).landmarks
    eyes = np.float32([points[2:4].mean(axis=0), points[:2].mean(axis=0)])
    goal = np.float32([((WIDTH - _EYES) / 2, _EYE_LEVEL), ((WIDTH + _EYES) / 2, _EYE_LEVEL)])
    move = cv2.estimateAffinePartial2D(eyes, goal)[0]
    return cv2.warpAffine(
        image, move, (WIDTH, HEIGHT), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )


@cache
def _locator():
    return Locator.load()


@cache
def _noise():
    return np.random.default_rng(0).normal(0, 2.5, 2_000_000).round().astype(np.int8)


class ScriptedGate:
    """Gives the scores it is told to, so that a test sees what the other checks do alone."""

    threshold = 0.5

    def __init__(self, scores):
        self.scores = cycle(scores)

    def spoof_score(self, sighting):
        return next(self.scores)

    def fuse(self, scores):
        return float(np.mean(scores))


def perform(actor, pipeline, matcher, plan=None, fps=8, seconds=20):
    """Every step of one challenge. The last has no outcome if time ran out."""
    state, guidance, steps = State.start(plan), None, []
    for tick in range(seconds * fps):
        steps.append(step(state, actor.frame(guidance), tick / fps, pipeline, matcher))
        if steps[-1].outcome:
            break
        state, guidance = State.from_bytes(steps[-1].state.to_bytes()), steps[-1].guidance
    return steps


def flat_handlings(count, seed):
    """One still picture, then shifts, zooms, tilts about any axis, and tilts of a bent sheet.

    Most are the kinds that move the nose along the eye line, as a turn does.
    """
    uniform = np.random.default_rng(seed).uniform
    handlings = [Handling(tilt=0)]
    while len(handlings) < count:
        kind = len(handlings) % 20
        how = Handling(uniform(30, 45), uniform(-90, 90), distance=uniform(350, 700))
        if kind == 1:
            how = Handling(tilt=0, shift=uniform(20, 90))
        elif kind == 2:
            how = Handling(tilt=0, zoom=uniform(0.7, 1.4))
        elif kind < 6:
            how = replace(how, shift=uniform(-40, 40), zoom=uniform(0.85, 1.2))
        elif kind < 9:
            how = replace(how, tilt=45, axis=uniform(30, 60))
        elif kind < 13:
            how = replace(how, bend=uniform(-60, 100), bend_axis=uniform(-90, 90))
        elif kind < 16:
            how = replace(
                how, axis=uniform(0, 50), flex=uniform(30, 90), bend_axis=uniform(-40, 40)
            )
        elif kind < 18:
            how = replace(
                how, axis=uniform(0, 30), bend=900, wrap=uniform(15, 40), bend_axis=uniform(-30, 30)
            )
        else:
            how = replace(
                how, axis=uniform(0, 40), bend=uniform(60, 130), bend_axis=uniform(-25, 25)
            )
        handlings.append(how)
    return handlings
