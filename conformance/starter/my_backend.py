"""A backend to start from. It adds and multiplies float32 tensors, and declines everything else.

Replace the NumPy calls with your runtime's, and remove a refusal for each thing that you add.
"""

from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conformance import CaseView, Unsupported

OPERATIONS = {"sum": np.add, "prod": np.multiply}
# A key outside this set asks for something that the code below knows nothing of.
KEYS = {"name", "op", "dtype", "layout", "inputs", "operation", "coeff", "channels", "overflow", "nan"}


class MyBackend:
    name = "my-backend"
    version = "0.1"

    def __init__(self, device: str = "cpu") -> None:
        """Runs once per worker; the arguments are the `options` in conformance.yaml."""
        self.device = device

    def run(self, case: CaseView, inputs: list[NDArray[Any]]) -> NDArray[Any]:
        spec = case.to_dict()
        if spec["op"] != "eltwise" or spec["operation"] not in OPERATIONS:
            raise Unsupported("only eltwise sum and prod")
        if spec["dtype"] != "float32" or any(tensor.dtype != np.float32 for tensor in inputs):
            raise Unsupported("only float32")
        if spec["coeff"] or spec["channels"] != "same":
            raise Unsupported("no coefficients or channel modes")
        if unknown := spec.keys() - KEYS:
            raise Unsupported(f"no {', '.join(sorted(unknown))}")
        return reduce(OPERATIONS[spec["operation"]], inputs)
