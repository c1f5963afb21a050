"""Faults of converters and compilers, which write one op as others."""

from typing import get_args

import numpy as np

from conformance.core.op.answer import Answer, require
from conformance.core.tensors import FLOATS, INTEGERS, SIGNED, Array
from conformance.ops.eltwise.wrong_answers.operands import gives, operands
from conformance.reference.eltwise.spec import Comparison


def mod_in_four_steps(answer: Answer) -> Array:
    """a - floor(a / b) * b, with each step in the case's type, or for float16 in float32."""
    require(answer.spec["dtype"] in FLOATS)
    a, b = operands(answer, ["mod"])
    found = gives(answer, a - np.floor(a / b) * b)
    if a.dtype == np.float16:
        a, b = a.astype(np.float32), b.astype(np.float32)
        found |= gives(answer, a - np.floor(a / b) * b)
    return found


def compared_as_float32(answer: Answer) -> Array:
    require(answer.spec["dtype"] in INTEGERS and not answer.trial.case.quantized)
    rounded = [array.astype(np.float32) for array in operands(answer, get_args(Comparison))]
    return answer.to_case(rounded, dtype="float32").passing()


def shifted_as_unsigned(answer: Answer) -> Array:
    require(answer.spec["dtype"] in SIGNED and not answer.trial.case.quantized)
    a, b = (array.astype(f"u{array.itemsize}") for array in operands(answer, ["shift_right"]))
    return gives(answer, a >> b)


def product_with_zero_folded(answer: Answer) -> Array:
    a, b = operands(answer, ["prod"])
    return np.asarray(((a == 0) | (b == 0)) & gives(answer, np.zeros_like(a)))


def reciprocal_clamped(answer: Answer) -> Array:
    """a * (1 / b), where an infinite reciprocal is the largest float32. A subnormal a may be read as zero."""
    require(answer.spec["dtype"] == "float32")
    a, b = operands(answer, ["div"])
    limits = np.finfo(np.float32)
    factor = np.clip(1 / b, limits.min, limits.max)
    return np.asarray(
        gives(answer, a * factor) | gives(answer, np.where(abs(a) < limits.tiny, 0, a) * factor)
    )


def exponent_of_six_bits(answer: Answer) -> Array:
    require(answer.spec["dtype"] in INTEGERS and not answer.trial.case.quantized)
    a, b = operands(answer, ["pow"])
    return gives(answer, a ** (b & 63))


def floor_of_flushed_reciprocal(answer: Answer) -> Array:
    """floor(a * (1 / b)) in float32, where a subnormal reciprocal is read as zero."""
    require(answer.spec["dtype"] in ("float32", "bfloat16"))
    a, b = (array.astype(np.float32) for array in operands(answer, ["floor_div"]))
    return np.asarray((np.abs(1 / b) < np.finfo(np.float32).tiny) & gives(answer, a * 0))
