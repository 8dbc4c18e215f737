"""Running ONNX graphs, and caching the ones built from published weights."""

import hashlib
import importlib
import os
import platform
import tempfile
from pathlib import Path

import onnxruntime
from platformdirs import user_cache_path

from ml.arrays import Array
from ml.networks.sources import Source

_BUILDERS_SHARE = ("dlib_format", "graph", "quantize")


class Network:
    """A graph with one input and one output, run on the calling thread alone."""

    def __init__(self, graph: Path | bytes) -> None:
        options = onnxruntime.SessionOptions()
        # Workers are the unit of parallelism; thread pools would only fight over the cores.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # It would keep a plan for every input size it has seen.
        options.enable_mem_pattern = False
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._input = self._session.get_inputs()[0].name

    def __call__(self, batch: Array) -> Array:
        output: Array = self._session.run(None, {self._input: batch})[0]
        return output


def converted(name: str, source: Source, *arguments: int) -> Network:
    """The graph that `ml.networks.<name>.build` makes of `source`, built at most once.

    The builder is named, not passed, so that a warm start never imports `onnx`.
    """
    recipe = [
        file
        for module in (name, *_BUILDERS_SHARE)
        for file in sorted(Path(__file__).parent.glob(f"{module}.*"))
    ]
    builder = hashlib.sha256(b"".join(map(Path.read_bytes, recipe))).hexdigest()
    key = [name, *map(str, arguments), source.sha256[:12], builder[:8], platform.machine()]
    folder = Path(os.environ.get("FACEGATE_CACHE") or user_cache_path("facegate"))
    path = folder / f"{'-'.join(key)}.onnx"
    if not path.exists():
        from tqdm import tqdm

        with tqdm(
            total=2, desc=f"Preparing {name}", bar_format="{l_bar}{bar:30}| {elapsed}"
        ) as bar:
            weights = source.fetch()
            bar.update()
            graph = importlib.import_module(f"ml.networks.{name}").build(weights, *arguments)
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
                file.write(graph)
            Path(file.name).replace(path)
            bar.update()
    return Network(path)
