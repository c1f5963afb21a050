"""Faults that an importer or a converter adds, by the ops that it writes for an operation."""

from typing import get_args

import numpy as np

from conformance.core.op.answer import Answer, require
from conformance.core.tensors import FLOATS, Array
from conformance.ops.eltwise.wrong_answers.operands import operands
from conformance.reference.eltwise.spec import Comparison, Logical
from conformance.reference.spec import Quant

# Two roundings to float32, each of half an ulp.
_ROUNDING = 2.0**-23


def _real(codes: Array, quant: Quant) -> tuple[Array, float]:
    """Real values, and how far rounding moves them when they are counted from the least code."""
    scale, limits = float(np.float32(quant["scale"])), np.iinfo(codes.dtype)
    return (codes.astype(np.float64) - quant["zero_point"]) * scale, _ROUNDING * scale * 2**limits.bits


def counted_from_the_least_code(answer: Answer) -> Array:
    """A quantized value is rounded to float32 as a distance from the end of its range, not from zero."""
    require(answer.trial.case.quantized)
    operation = answer.spec["operation"]
    codes = operands(answer, ["sum", "sub", "prod"])
    (a, off_a), (b, off_b) = map(_real, codes, [tensor["quant"] for tensor in answer.spec["inputs"]])
    off = np.abs(b) * off_a + np.abs(a) * off_b if operation == "prod" else off_a + off_b
    require("output_quant" in answer.spec)
    quant = answer.spec["output_quant"]
    return answer.is_near(answer.accepted.exact, (off + _real(answer.output, quant)[1]) / quant["scale"])


def _fake_quantized(codes: Array, quant: Quant, fused: bool) -> Array:
    """The real values as FakeQuantize finds them: steps from the least one, in float32."""
    limits, single = np.iinfo(codes.dtype), np.float32
    low, high = (
        single(end - quant["zero_point"]) * single(quant["scale"]) for end in (limits.min, limits.max)
    )
    distances = (codes.astype(np.float64) - limits.min) * ((high - low) / single(limits.max - limits.min))
    return np.asarray((distances if fused else distances.astype(single)) + low, single)


def compared_from_the_least_code(answer: Answer) -> Array:
    require(answer.trial.case.quantized)
    codes, found = operands(answer, get_args(Comparison)), answer.nowhere()
    tensors = [{"shape": list(answer.output.shape)}] * 2
    in_floats = answer.to_case(inputs=tensors, dtype="float32", quant=None)
    quants = [tensor["quant"] for tensor in answer.spec["inputs"]]
    for fused in (True, False):
        found |= in_floats.to_case(list(map(_fake_quantized, codes, quants, [fused] * 2))).passing()
    return found


def nan_is_false(answer: Answer) -> Array:
    require(answer.spec["dtype"] in FLOATS)
    values = operands(answer, get_args(Logical), count=None)
    return answer.to_case([np.where(x == x, x, np.zeros_like(x)) for x in values]).passing()
