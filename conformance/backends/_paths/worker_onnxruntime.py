"""Runs an ONNX file on ONNX Runtime's CPU provider."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np

    from conformance.backends.onnxruntime.worker_cpu import load


def load_model(file: bytes) -> Any:
    # Each session would start and join its own threads, which takes longer than these models do.
    session = load(file, threads=1)
    names = {tensor.name for tensor in session.get_inputs()}

    def run_model(arrays: list[np.ndarray]) -> Any:
        feeds = {f"x{position}": array for position, array in enumerate(arrays) if f"x{position}" in names}
        [output] = session.run(None, feeds)
        # Its uint64 is C's `unsigned long long`, which NumPy tells from the one that torch takes.
        return output.view(output.dtype.name)

    return run_model
