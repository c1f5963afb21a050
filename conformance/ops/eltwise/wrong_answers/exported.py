"""Faults that torch's ONNX exporters add, by the ops and the constants that they write."""

import numpy as np

from conformance.core.op.answer import Answer, require
from conformance.core.tensors import FLOATS, Array
from conformance.ops.eltwise.wrong_answers.operands import gives, operands

# How near a constant must be for ONNX Script's rewriter to take it for 1, and for 0.
_NEARLY_ONE, _NEARLY_ZERO = 1e-5, 1e-8


def near_identity_dropped(answer: Answer) -> Array:
    """A constant that is nearly 1 in a product or a quotient, or nearly 0 in a sum, is left out."""
    require(answer.spec["dtype"] in FLOATS)
    a, b = operands(answer, ["sum", "sub", "prod", "div"])
    is_sum = answer.spec["operation"] in ("sum", "sub")
    near = np.abs(b) <= _NEARLY_ZERO if is_sum else np.abs(b - 1) <= _NEARLY_ONE
    return np.asarray(near & gives(answer, a))


def number_rounded_to_float32(answer: Answer) -> Array:
    """One operand, a Python number, is stored as float32 and then widened again."""
    require(answer.spec["dtype"] == "float64")
    inputs = answer.trial.inputs
    rounded = [x.astype(np.float32).astype(x.dtype) if x.size == 1 else x for x in inputs]
    return answer.to_case(rounded).passing()


def quotient_cast_to_int64(answer: Answer) -> Array:
    """A floor division truncates, through int64. x86 gives the least integer for what does not fit."""
    a, b = operands(answer, ["floor_div"])
    if answer.spec["dtype"] not in FLOATS:
        return answer.to_case(operation="div").passing()
    found = answer.nowhere()
    for dtype in {a.dtype, np.promote_types(a.dtype, np.float32)}:
        quotients = (a.astype(dtype) / b.astype(dtype)).astype(np.float64)
        found |= gives(answer, np.where(np.abs(quotients) < 2.0**63, np.trunc(quotients), -(2.0**63)))
    return found


def compared_in_float32(answer: Answer) -> Array:
    """The min or max of integers is taken in float32. One that rounds past its type becomes the least."""
    require(answer.spec["dtype"] in ("int32", "int64"))
    a, b = (x.astype(np.float32) for x in operands(answer, ["min", "max"]))
    results = np.minimum(a, b) if answer.spec["operation"] == "min" else np.maximum(a, b)
    least = float(np.iinfo(answer.spec["dtype"]).min)
    return gives(answer, np.where(results < -least, results, least))


def shift_as_division(answer: Answer) -> Array:
    """A right shift is a truncating division by a power of two, which itself wraps in the case's type."""
    a, b = operands(answer, ["shift_right"])
    return answer.to_case([a.copy(), np.ones_like(b) << b], operation="div").passing()
