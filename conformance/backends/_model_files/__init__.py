"""Which backends load model files, and the source with which their workers do so.

Such a backend has a `worker_model_file.py`, which runs after its prelude. It sets `suffixes` to the formats
that this release imports, and defines `load_file(job: FileJob) -> Inference`.
"""

from typing import NamedTuple

from conformance.backends.adapter import worker_source


class Runtime(NamedTuple):
    suffixes: tuple[str, ...]
    """The formats that some release of it imports."""
    as_written: str = ""
    """What `FileJob.as_written` changes, in the runtime's own terms, if every release has that setting."""


RUNTIMES = {
    "onnxruntime": Runtime((".onnx",), "graph_optimization_level = ORT_DISABLE_ALL"),
    "openvino": Runtime(
        (".onnx", ".tflite", ".xml"), "INFERENCE_PRECISION_HINT f32, in place of a half type"
    ),
    "opencv-dnn": Runtime((".onnx", ".tflite", ".prototxt")),
    "litert": Runtime((".tflite",), "the resolver BUILTIN_WITHOUT_DEFAULT_DELEGATES"),
    "ncnn": Runtime((".param",), "packing, Winograd and half types turned off in net.opt"),
    "onnx-backend": Runtime((".onnx",)),
}


def source(backend: str) -> str:
    """Defines the functions of `worker_requests.py` for a backend of `RUNTIMES`."""
    own = worker_source(f"conformance.backends.{backend.replace('-', '_')}", "worker_model_file.py")
    return own + worker_source(__package__, "worker_requests.py")
