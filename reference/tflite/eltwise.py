"""ADD, SUB, MUL, SQUARED_DIFFERENCE, PRELU, MINIMUM, MAXIMUM and the comparisons."""

import math
from collections.abc import Sequence
from typing import get_args

import numpy as np

from ..accepted import Array
from ..eltwise.predicates import PREDICATES
from ..eltwise.ranges import activation_bounds
from ..eltwise.spec import Comparison, EltwiseSpec
from .fixed_point import Rescale, as_stored, rounded_twice
from .tensors import has_int8_tensors

COMPARISONS = get_args(Comparison)
HEADROOM = {"sum": 20, "sub": 20, "squared_diff": 7} | dict.fromkeys(COMPARISONS, 8)
"""The bits by which each operand is shifted left before it is rescaled."""

_OPERATIONS = (*HEADROOM, "prod", "prelu", "min", "max")
_FUSING = ("sum", "sub", "prod")
_FUSED_BOUNDS = ([0, math.inf], [0, 6], [-1, 1])
# A smaller factor needs a shift of over 31 bits. Past the larger, a product of two codes leaves 32 bits.
_LEAST_FACTOR, _GREATEST_PRODUCT_FACTOR = 2.0**-31, 2.0**15


def defines(spec: EltwiseSpec) -> bool:
    operation, tensors = spec["operation"], spec["inputs"]
    if not has_int8_tensors(spec) or operation not in _OPERATIONS or len(tensors) != 2:
        return False
    if spec["coeff"] or spec["channels"] != "same" or any(len(tensor["shape"]) > 4 for tensor in tensors):
        return False
    if (bounds := activation_bounds(spec)) and (
        operation not in _FUSING or list(bounds) not in _FUSED_BOUNDS
    ):
        return False
    shapes = [tuple(tensor["shape"]) for tensor in tensors]
    if operation == "prelu" and np.broadcast_shapes(*shapes) != shapes[0]:
        return False
    if operation in ("min", "max"):
        return all(tensor["quant"] == spec["output_quant"] for tensor in tensors)
    return _has_usable_factors(spec)


def _has_usable_factors(spec: EltwiseSpec) -> bool:
    """With others, the reference kernels abort or overflow."""
    factors: list[float] = []

    def note(values: Array, factor: float) -> Array:
        factors.append(factor)
        return values

    _result(spec, [np.zeros((), np.int64)] * 2, note)
    greatest = _GREATEST_PRODUCT_FACTOR if spec["operation"] in ("prod", "prelu") else 1
    return all(_LEAST_FACTOR <= factor < greatest for factor in factors)


def codes(spec: EltwiseSpec, inputs: Sequence[Array]) -> Array:
    """The output of a case that TFLite `defines`."""
    if spec["operation"] in ("min", "max"):
        return np.asarray((np.minimum if spec["operation"] == "min" else np.maximum)(*inputs))
    pairs = zip(inputs, spec["inputs"], strict=True)
    centred = [array.astype(np.int64) - tensor["quant"]["zero_point"] for array, tensor in pairs]
    result = _result(spec, centred, rounded_twice)
    if spec["operation"] in COMPARISONS:
        return result
    return np.asarray(np.clip(result + spec["output_quant"]["zero_point"], *_code_range(spec)), np.int8)


def _result(spec: EltwiseSpec, centred: Sequence[Array], rescaled: Rescale) -> Array:
    """A comparison's answer, or else the result in steps of the output from its zero point."""
    operation = spec["operation"]
    scales = [as_stored(tensor["quant"]["scale"]) for tensor in spec["inputs"]]
    if operation in COMPARISONS:
        return compared(operation, centred, scales, rescaled)
    output_scale = as_stored(spec["output_quant"]["scale"])
    if operation in ("prod", "prelu"):
        return multiplied(operation, centred, scales, output_scale, rescaled)
    total, step = on_common_scale(operation, centred, scales, HEADROOM[operation], rescaled)
    return rescaled(total, step / output_scale)


def compared(operation: str, centred: Sequence[Array], scales: Sequence[float], rescaled: Rescale) -> Array:
    a, b = (rescaled(x << HEADROOM[operation], scale) for x, scale in zip(centred, scales, strict=True))
    return np.asarray(PREDICATES[operation](a, b))


def multiplied(
    operation: str, centred: Sequence[Array], scales: Sequence[float], output_scale: float, rescaled: Rescale
) -> Array:
    """The factors of these two operations are worked out in float32."""
    (a, b), (scale_a, scale_b) = centred, map(np.float32, scales)
    steps = rescaled(a * b, float(scale_a * scale_b / np.float32(output_scale)))
    if operation == "prelu":
        return np.where(a < 0, steps, rescaled(a, float(scale_a / np.float32(output_scale))))
    return steps


def on_common_scale(
    operation: str, centred: Sequence[Array], scales: Sequence[float], headroom: int, rescaled: Rescale
) -> tuple[Array, float]:
    """The result, and the real value of one unit of it. Each operand goes to twice the larger scale first."""
    common = 2 * max(scales)
    a, b = (rescaled(x << headroom, scale / common) for x, scale in zip(centred, scales, strict=True))
    step = common / 2**headroom
    if operation == "squared_diff":
        return (a - b) ** 2, step**2
    return a + b if operation == "sum" else a - b, step


def _code_range(spec: EltwiseSpec) -> tuple[float, float]:
    """Each bound of a fused activation becomes a code in float32, with halves rounded away from zero."""
    quant = spec["output_quant"]
    bounds = np.array(activation_bounds(spec) or (-math.inf, math.inf), np.float32)
    steps = (bounds / np.float32(quant["scale"])).astype(np.float64)
    low, high = np.clip(np.trunc(steps + np.copysign(0.5, steps)) + quant["zero_point"], -128, 127)
    return low, high
