"""Runs an ONNX file on OpenVINO's CPU plugin, through its own importer."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np

    from conformance.backends.openvino.worker_importers import output_of, request_for_file, set_inputs


def load_model(file: bytes) -> Any:
    request = request_for_file(file, ".onnx")

    def run_model(arrays: list[np.ndarray]) -> Any:
        set_inputs(request, [array.copy(order="C") for array in arrays])
        request.infer()
        return output_of(request)

    return run_model
