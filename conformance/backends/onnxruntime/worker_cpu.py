"""Loads a model on the CPU provider."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import onnxruntime as ort

    from conformance.backends.onnxruntime.worker_prelude import session_options

provider = "CPUExecutionProvider"


def load(model: bytes, threads: int = 0) -> ort.InferenceSession:
    return ort.InferenceSession(model, session_options(threads), [provider])
