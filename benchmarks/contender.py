"""Times one system from file to decision: a path in on each line, and milliseconds out.

It runs in that system's own environment, so it imports nothing of ours at the top.
"""

import sys
import time
from collections.abc import Callable

Decide = Callable[[str], object]


def facegate(enrolled: str) -> Decide:
    from ml.image_files import read_image
    from ml.match import Matcher
    from ml.pipeline import Pipeline

    pipeline, matcher = Pipeline.load(), Matcher.load()
    template = matcher.template(matcher.embed(pipeline.screen([read_image(enrolled)]).sightings))

    def decide(path: str) -> bool | None:
        screening = pipeline.screen([read_image(path)])
        if screening.verdict != "live":
            return None
        return matcher.distance(template, matcher.embed(screening.sightings)) <= matcher.threshold

    return decide


def deepface(enrolled: str) -> Decide:
    import numpy as np
    from deepface import DeepFace

    def embed(path: str) -> np.ndarray:
        faces = DeepFace.represent(path, "Dlib", detector_backend="yunet", anti_spoofing=True)
        return np.array(faces[0]["embedding"])

    template = embed(enrolled)

    def decide(path: str) -> bool | None:
        try:
            return bool(np.linalg.norm(embed(path) - template) <= 0.6)
        except ValueError:  # No face, or a spoof.
            return None

    return decide


def face_recognition(enrolled: str) -> Decide:
    import face_recognition as peer

    template = peer.face_encodings(peer.load_image_file(enrolled))

    def decide(path: str) -> bool | None:
        faces = peer.face_encodings(peer.load_image_file(path))
        return peer.compare_faces(template, faces[0])[0] if faces else None

    return decide


if __name__ == "__main__":
    answers, sys.stdout = sys.stdout, sys.stderr
    systems = {system.__name__: system for system in (facegate, deepface, face_recognition)}
    decide = systems[sys.argv[1]](sys.argv[2])
    for line in sys.stdin:
        start = time.perf_counter()
        compared = decide(line.strip()) is not None
        print(1000 * (time.perf_counter() - start), int(compared), file=answers, flush=True)
