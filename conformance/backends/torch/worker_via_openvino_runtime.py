"""Runs a converted IR on OpenVINO's CPU plugin."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np

    from conformance.backends.openvino.worker_importers import output_of, set_inputs
    from conformance.backends.openvino.worker_prelude import core, inference_precision


def load_model(file: bytes) -> Any:
    graph, _, weights = file.partition(b"\0")
    config = {"INFERENCE_PRECISION_HINT": inference_precision}
    request = core.compile_model(core.read_model(graph, weights), "CPU", config).create_infer_request()

    def run_model(arrays: list[np.ndarray]) -> Any:
        packed = [array.copy(order="C") for array in arrays]  # These must outlive the inference.
        set_inputs(request, packed)
        request.infer()
        return output_of(request)

    return run_model
