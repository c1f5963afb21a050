"""Loads a model file with `Core.read_model`, and exchanges its tensors with NumPy."""

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    import openvino as ov

    from conformance.backends.openvino.worker_prelude import core, inference_precision


def request_for_file(contents: bytes, suffix: str) -> ov.InferRequest:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model" + suffix)
        path.write_bytes(contents)
        config = {"INFERENCE_PRECISION_HINT": inference_precision}
        return core.compile_model(core.read_model(path), "CPU", config).create_infer_request()


def set_inputs(request: ov.InferRequest, arrays: list[np.ndarray]) -> None:
    """The request shares the arrays' memory, and does not keep them alive."""
    for position, array in enumerate(arrays):
        # NumPy has no bfloat16 of its own, so OpenVINO exchanges only its bits.
        if array.dtype.name == "bfloat16":
            request.set_input_tensor(position, ov.Tensor(array.view(np.uint16), array.shape, ov.Type.bf16))
        else:
            request.set_input_tensor(position, ov.Tensor(array))


def output_of(request: ov.InferRequest) -> Any:
    result = request.get_output_tensor()
    if result.element_type == ov.Type.bf16:
        import ml_dtypes

        return result.data.view(ml_dtypes.bfloat16).copy()
    return result.data.copy()
