"""Quantized operations: real arithmetic on dequantized codes, and the error that each operand brings."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from ..accepted import Accepted, Array, Precision, Range
from ..formats import FLOAT32, FORMATS
from .floats import POW_ULPS, weight_error
from .predicates import PREDICATES
from .ranges import activation_bounds, around, clamped, exactly, mapped, to_float, to_integer
from .spec import EltwiseSpec

# An operand's way to the output code: its scale as a float and the product (2), a coefficient likewise (2),
# the operation (1), and the output scale as a float, its reciprocal and the product (3).
# They count against |code| + |zero point|, since the zero points may be folded into one bias.
ROUNDOFFS = 8


class Real(NamedTuple):
    value: Array
    error: Array


def _add(a: Real, b: Real) -> Real:
    return Real(a.value + b.value, a.error + b.error)


def _subtract(a: Real, b: Real) -> Real:
    return Real(a.value - b.value, a.error + b.error)


def _multiply(a: Real, b: Real) -> Real:
    return Real(a.value * b.value, (np.abs(a.value) + a.error) * b.error + np.abs(b.value) * a.error)


def _divide(a: Real, b: Real) -> Real:
    quotient = np.where(b.value == 0, np.nan, a.value / b.value)
    return Real(quotient, (a.error + np.abs(quotient) * b.error) / np.maximum(np.abs(b.value) - b.error, 0))


def _power(a: Real, b: Real) -> Real:
    # Whether a dequantized exponent is whole depends on rounding, so a negative base has no one answer.
    power = np.where(a.value < 0, np.nan, np.float_power(a.value, b.value))
    # The error of b * log(a) is the relative error of the power.
    logarithm = Real(np.log(a.value), -np.log1p(-np.minimum(a.error / a.value, 1)))
    relative = np.expm1(_multiply(logarithm, b).error) + 2 * POW_ULPS * FLOAT32.roundoff
    return Real(power, np.where(a.value == 0, 0, power * relative))


def _prelu(a: Real, b: Real) -> Real:
    scaled = _multiply(a, b)
    return Real(np.where(a.value < 0, scaled.value, a.value), np.where(a.value < 0, scaled.error, a.error))


STEPS: dict[str, Callable[[Real, Real], Real]] = {
    "sum": _add,
    "sub": _subtract,
    "prod": _multiply,
    "div": _divide,
    "min": lambda a, b: Real(np.minimum(a.value, b.value), np.maximum(a.error, b.error)),
    "max": lambda a, b: Real(np.maximum(a.value, b.value), np.maximum(a.error, b.error)),
    "mean": _add,
    "pow": _power,
    "abs_diff": lambda a, b: Real(np.abs(a.value - b.value), a.error + b.error),
    "squared_diff": lambda a, b: _multiply(*[_subtract(a, b)] * 2),
    "prelu": _prelu,
}


def _compared(operation: str, a: Real, b: Real, scales: Sequence[float], narrowed: bool) -> Accepted:
    """Values closer than their errors may compare either way, unless dequantizing keeps their order."""
    accepted = exactly(PREDICATES[operation](a.value, b.value))
    if not narrowed and math.frexp(scales[0])[0] == math.frexp(scales[1])[0]:
        return accepted
    close = (np.abs(a.value - b.value) <= a.error + b.error) & ((a.value != 0) | (b.value != 0))
    return replace(accepted, ties=(Range(accepted.exact & ~close, accepted.exact | close),))


def _multiplier_error(
    operation: str, counts: Sequence[Array], scales: Sequence[float], output_scale: float, bits: int
) -> Array:
    """In output steps: integer code multiplies code - zero point by a fixed-point ratio of scales."""
    each = [
        np.abs(count) * weight_error(scale / output_scale, bits)
        for count, scale in zip(counts, scales, strict=True)
    ]
    product = np.abs(reduce(np.multiply, counts)) * weight_error(math.prod(scales) / output_scale, bits)
    if operation == "prod":
        return np.asarray(product)
    if operation == "prelu":
        return np.where(counts[0] < 0, product, each[0])
    return np.asarray(reduce(np.add, each))


def evaluate(spec: EltwiseSpec, inputs: Sequence[Array], precision: Precision) -> Accepted:
    """All the way to the output type."""
    operation, quants = spec["operation"], [tensor["quant"] for tensor in spec["inputs"]]
    held = FORMATS[precision.intermediate or "float32"]
    # Each input past the second takes one more step.
    relative = (ROUNDOFFS + max(len(inputs) - 2, 0)) * held.roundoff
    weights = spec["coeff"] or [1 / len(inputs) if operation == "mean" else 1] * len(inputs)
    scales = [quant["scale"] * weight for quant, weight in zip(quants, weights, strict=True)]
    counts, operands = [], []
    for array, quant, scale in zip(inputs, quants, scales, strict=True):
        codes, zero_point = array.astype(np.float64), quant["zero_point"]
        counts.append(codes - zero_point)
        operands.append(Real(counts[-1] * scale, (np.abs(codes) + abs(zero_point)) * abs(scale * relative)))
    if operation in PREDICATES:
        return _compared(operation, operands[0], operands[1], scales, held is not FLOAT32)

    value, error = reduce(STEPS[operation], operands)
    output = spec.get("output_quant", {"scale": 1, "zero_point": 0})
    scale, zero_point = output["scale"], output["zero_point"]
    if precision.weight_bits is not None:
        error = error + scale * _multiplier_error(operation, counts, scales, scale, precision.weight_bits)
    defined = np.isfinite(value + error)
    real = around(value, error, None if defined.all() else defined)
    if bounds := activation_bounds(spec):
        real = clamped(real, *bounds)
    if "output_quant" not in spec:
        return to_float(real, FORMATS[spec["output_dtype"]])

    def in_codes(span: Range) -> Range:
        low, high = span.low / scale, span.high / scale
        slack: Array | float = relative * abs(zero_point)
        if bounds:
            # A bound that replaces the value is itself divided by the scale (3) and added to the zero point.
            slack = slack + 4 * held.roundoff * np.abs(low)
        return Range(low + (zero_point - slack), high + (zero_point + slack))

    coded = mapped(real, real.exact / scale + zero_point, real.dtype, in_codes)
    dtype = np.dtype(spec.get("output_dtype", spec["dtype"]))
    return to_integer(coded, dtype, "saturate", precision.output_rounding, zero_point)
