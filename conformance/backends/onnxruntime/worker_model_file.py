"""Runs a user's ONNX file in a session with the default options."""

from typing import TYPE_CHECKING

import onnxruntime as ort

from conformance.core.file_job import FileJob, Inference

if TYPE_CHECKING:
    from conformance.backends.onnxruntime.worker_cpu import provider
    from conformance.backends.onnxruntime.worker_prelude import session_options

suffixes = [".onnx"]


def load_file(job: FileJob) -> Inference:
    options = session_options(0)
    if job.as_written:
        options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    provider_options = {key: str(value) for key, value in job.options.items() if key != "provider"}
    session = ort.InferenceSession(job.path, options, [(provider, provider_options)], enable_fallback=0)
    names = [output.name for output in session.get_outputs()]
    return lambda: dict(zip(names, session.run(names, job.feeds), strict=True))
