"""Runs a converted net on ncnn, as the script that pnnx writes beside it does."""

import json
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import ncnn
    import numpy as np

    from conformance.api import Unsupported
    from conformance.backends.ncnn.worker_prelude import check, load


def load_model(file: bytes) -> Any:
    parts = json.loads(file)
    for line in reversed(parts["param"].splitlines()[2:]):
        # pnnx writes an operation that it cannot convert under torch's name, after its arguments.
        if ncnn.layer_to_index(kind := line.split()[0]) < 0:
            raise Unsupported(f"the converter refuses it: pnnx has no ncnn layer for this {kind}")
    weights = bytes.fromhex(parts["bin"])
    net = load(parts["param"], weights)
    batch_axes = {blob: int(axis) for blob, axis in parts["batch_axes"].items()}

    def run_model(arrays: list[np.ndarray], weights: bytes = weights) -> Any:
        """The net keeps no copy of `weights`, so this function holds on to them."""
        with net.create_extractor() as extractor:
            for position, array in enumerate(arrays):
                blob, packed = f"in{position}", np.ascontiguousarray(array)
                check(extractor.input(blob, ncnn.Mat(packed, batch_index=batch_axes[blob]).clone()), "input")
            status, result = extractor.extract("out0")
            check(status, "extract")
            return np.array(result.numpy(batch_index=batch_axes["out0"]))

    return run_model
