"""Has the user's `onnx.backend` module prepare and run a user's ONNX file."""

from typing import TYPE_CHECKING

import onnx

from conformance.core.file_job import FileJob, Inference

if TYPE_CHECKING:
    from conformance.backends.onnx_backend.worker_prelude import prepare

suffixes = [".onnx"]


def load_file(job: FileJob) -> Inference:
    model = onnx.load_model(job.path, "protobuf")
    prepared = prepare(model.SerializeToString())
    feeds = [job.feeds[value.name] for value in model.graph.input if value.name in job.feeds]
    names = [value.name for value in model.graph.output]
    return lambda: dict(zip(names, prepared.run(feeds), strict=True))
