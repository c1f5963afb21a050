"""What the models of eltwise faults share."""

from collections.abc import Collection

import numpy as np

from conformance.core.op.answer import Answer, require
from conformance.core.tensors import Array, numpy_dtype


def operands(
    answer: Answer, operations: Collection[str], count: int | None = 2, weighted: bool = False
) -> list[Array]:
    """The inputs in the output's shape. The case must have one of these operations, and `count` inputs."""
    spec, inputs = answer.spec, answer.trial.inputs
    require(spec["operation"] in operations and count in (None, len(inputs)))
    require(bool(spec["coeff"]) == weighted)
    if spec["channels"] != "same":
        rank = len(answer.trial.case.output_shape())
        require(len({((1,) * (rank - array.ndim) + array.shape)[1] for array in inputs}) == 1)
    require(answer.output.shape == answer.trial.case.output_shape())
    if not answer.trial.case.quantized:
        inputs = [array.astype(numpy_dtype(spec["dtype"]), copy=False) for array in inputs]
    return [np.broadcast_to(array, answer.output.shape) for array in inputs]


def gives(answer: Answer, results: Array) -> Array:
    """Where the output is these results of the operation, after the case's activation and conversion."""
    results = np.asarray(results).astype(numpy_dtype(answer.spec["dtype"]))
    if "activation" not in answer.spec and "output_dtype" not in answer.spec:
        return answer.equals(results)
    return answer.to_case([results, results], operation="max", channels=None, coeff=None).passing()
