"""Where published weights come from, each pinned by its hash."""

import hashlib
import importlib.util
import os
from dataclasses import dataclass
from pathlib import Path


class ModelUnavailable(Exception):
    """A model is missing or is not the file that was pinned."""


@dataclass(frozen=True)
class Source:
    """One file of a Hugging Face repository or, without `repo`, of `face_recognition_models`."""

    filename: str
    sha256: str
    repo: str | None = None
    revision: str | None = None
    folder: Path | None = None  # Looked in before the hub.

    def fetch(self) -> Path:
        path = self._download(self.repo) if self.repo else _dlib_models() / self.filename
        if file_hash(path) != self.sha256:
            raise ModelUnavailable(
                f"{path} is not the expected file: its SHA-256 must be {self.sha256}."
            )
        return path

    def _download(self, repo: str) -> Path:
        if self.folder and (self.folder / self.filename).is_file():
            return self.folder / self.filename
        supplied = Path(repo, self.filename)
        if (folder := os.environ.get("FACEGATE_MODELS")) and (folder / supplied).is_file():
            return folder / supplied
        from huggingface_hub import hf_hub_download

        try:
            return Path(hf_hub_download(repo, self.filename, revision=self.revision))
        except Exception as error:  # The client raises its own, its HTTP library's and the OS's.
            url = f"https://huggingface.co/{repo}/resolve/{self.revision or 'main'}/{self.filename}"
            raise ModelUnavailable(
                f"Could not fetch {repo} ({type(error).__name__}). Download {url} on another "
                f"machine, save it as FOLDER/{supplied}, and set FACEGATE_MODELS=FOLDER."
            ) from error


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _dlib_models() -> Path:
    # Importing the package needs pkg_resources, which setuptools has dropped.
    spec = importlib.util.find_spec("face_recognition_models")
    if spec is None or spec.origin is None:
        raise ModelUnavailable("The face_recognition_models package is not installed.")
    return Path(spec.origin).parent / "models"


MMOD = Source(
    "mmod_human_face_detector.dat",
    "4cb19393e2fbaf2b1609a9319ad5386618c886a6234ec1b971f3e87c85d87fe6",
)
LANDMARKS = Source(
    "shape_predictor_5_face_landmarks.dat",
    "c4b1e9804792707d3a405c2c16a80a20269e6675021f64a41d30fffafbc41888",
)
RESNET = Source(
    "dlib_face_recognition_resnet_model_v1.dat",
    "55533b28a95800a551ba546ba62fe69625c7e95a7061c338adffead08719da30",
)
SFACE = Source(
    "face_recognition_sface_2021dec_int8bq.onnx",
    "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
    repo="opencv/face_recognition_sface",
)
DINOV2 = Source(
    "model.safetensors",
    "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
    repo="facebook/dinov2-small",
    revision="ed25f3a31f01632728cabb09d1542f84ab7b0056",
)
MOBILENET = Source(
    "model.safetensors",
    "7a7102ec18f62bbfb555b6fe829bbb5af749516b84174926c29ffdfdfc03aec4",
    repo="timm/mobilenetv4_conv_small.e2400_r224_in1k",
    revision="331fb803779522b685cf942e15f914fb6741c1eb",
)
