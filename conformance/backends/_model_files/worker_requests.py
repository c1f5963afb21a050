"""The host's requests about a model file. Loading and running are apart, so a crash belongs to one."""

import time
from typing import TYPE_CHECKING, Any

from conformance.core.file_job import FileJob, Inference
from conformance.core.tensors import DTYPES, Array

if TYPE_CHECKING:
    import numpy as np

    from conformance.backends.onnxruntime.worker_model_file import load_file, suffixes

Reply = tuple[dict[str, Any], list[Array]]
loaded: list[Inference] = []


def list_suffixes(tensors: list[Array]) -> Reply:
    return {"suffixes": suffixes}, []


def load_model(tensors: list[Array], fed: list[str], replaced: list[str], **job: Any) -> Reply:
    feeds = dict(zip(fed, tensors[: len(fed)], strict=True))
    values = dict(zip(replaced, tensors[len(fed) :], strict=True))
    loaded.append(load_file(FileJob(feeds=feeds, replaced=values, **job)))
    return {}, []


def run_model(tensors: list[Array], timed_runs: int) -> Reply:
    infer = loaded.pop()
    # Strings, sequences and maps are left out. The copy outlives the runtime's own buffer.
    arrays = {
        name: np.array(value)
        for name, value in infer().items()
        if isinstance(value, np.ndarray | np.generic) and value.dtype.name in DTYPES
    }
    seconds = []
    for _ in range(timed_runs):
        start = time.perf_counter()
        infer()
        seconds.append(time.perf_counter() - start)
    return {"names": list(arrays), "seconds": seconds}, list(arrays.values())
