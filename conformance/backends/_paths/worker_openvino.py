"""Runs an ONNX file on OpenVINO's CPU plugin, through its own importer."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np

    from conformance.backends.openvino.worker_prelude import core, inference_precision


def load_model(file: bytes) -> Any:
    # Left alone, the plugin picks bf16 on the CPUs that have it, so the precision is always stated.
    config = {"INFERENCE_PRECISION_HINT": inference_precision}
    compiled = core.compile_model(core.read_model(file), "CPU", config)
    names = {name for tensor in compiled.inputs for name in tensor.names}

    def run_model(arrays: list[np.ndarray]) -> Any:
        feeds = {f"x{position}": array for position, array in enumerate(arrays) if f"x{position}" in names}
        return compiled(feeds)[0]

    return run_model
