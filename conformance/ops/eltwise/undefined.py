"""Takes the undefined elements out of a case, to learn whether they are why a backend raised."""

from collections.abc import Sequence

import numpy as np

from conformance.core.judging.trial import Trial
from conformance.core.schema.inputs import Quant
from conformance.core.tensors import Array


def defined_inputs(trial: Trial) -> Sequence[Array] | None:
    """Each operand of an undefined element becomes 1, on which every operation is defined."""
    accepted = trial.expectation().at()
    if accepted.judged is None or accepted.judged.all():
        return None
    undefined = np.broadcast_to(~accepted.judged, accepted.exact.shape)
    inputs = []
    for array, tensor in zip(trial.inputs, trial.case.inputs, strict=True):
        one = _code_of_one(tensor.quant, array) if tensor.quant else 1
        inputs.append(np.where(_reaching(undefined, array.shape), np.array(one, array.dtype), array))
    return inputs


def _code_of_one(quant: Quant, codes: Array) -> int:
    """The nearest code to 1 that does not stand for 0."""
    limits = np.iinfo(codes.dtype)
    code = int(np.clip(quant.zero_point + max(1, round(1 / quant.scale)), limits.min, limits.max))
    return code - 1 if code == quant.zero_point else code


def _reaching(outputs: Array, shape: Sequence[int]) -> Array:
    """Which elements of an input of this shape are operands of the marked outputs."""
    padded = (1,) * (outputs.ndim - len(shape)) + tuple(shape)
    # Under a channel mode the lengths may differ in other ways than broadcasting: all of that axis counts.
    differing = tuple(axis for axis, length in enumerate(padded) if length != outputs.shape[axis])
    return np.broadcast_to(outputs.any(differing, keepdims=True), padded).reshape(shape)
