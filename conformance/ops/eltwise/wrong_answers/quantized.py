"""Faults in the fixed-point arithmetic of quantized eltwise kernels."""

import numpy as np

from conformance.core.op.answer import Answer, require
from conformance.core.tensors import Array
from conformance.ops.eltwise.wrong_answers.operands import operands
from conformance.reference.tflite.eltwise import COMPARISONS, HEADROOM, compared, multiplied, on_common_scale
from conformance.reference.tflite.fixed_point import Rescale, as_stored, rounded_twice, split


def _codes(answer: Answer, *operations: str) -> tuple[list[Array], list[float]]:
    """The operands less their zero points, and their scales."""
    require(answer.trial.case.quantized)
    quants = [tensor["quant"] for tensor in answer.spec["inputs"]]
    pairs = zip(operands(answer, operations), quants, strict=True)
    codes = [array.astype(np.int64) - quant["zero_point"] for array, quant in pairs]
    return codes, [as_stored(quant["scale"]) for quant in quants]


def _output_scale(answer: Answer) -> float:
    require("output_quant" in answer.spec)
    return as_stored(answer.spec["output_quant"]["scale"])


def _gives_steps(answer: Answer, steps: Array) -> Array:
    """Where the output is that many steps from its zero point, saturated and activated."""
    quant, limits = answer.spec["output_quant"], np.iinfo(answer.output.dtype)
    codes = np.clip(steps + quant["zero_point"], limits.min, limits.max).astype(answer.output.dtype)
    if "activation" not in answer.spec:
        return answer.equals(codes)
    tensor = {"shape": list(codes.shape), "quant": quant, "dtype": codes.dtype.name}
    return answer.to_case(inputs=[tensor, tensor]).to_case([codes, codes], operation="max").passing()


def _rounded_once(values: Array, factor: float) -> Array:
    multiplier, exponent = split(factor)
    require(-31 <= exponent <= 30)
    return np.asarray((values * multiplier + (1 << 30 - exponent)) >> 31 - exponent)


def _rounded_twice(values: Array, factor: float) -> Array:
    require(-31 <= split(factor)[1] <= 30)
    return rounded_twice(values, factor)


def operands_requantized(answer: Answer) -> Array:
    (a, b), (scale_a, scale_b) = _codes(answer, "sum")
    scale = _output_scale(answer)
    return _gives_steps(answer, _rounded_once(a, scale_a / scale) + _rounded_once(b, scale_b / scale))


def _rescaled_steps(answer: Answer, rescaled: Rescale) -> list[Array]:
    """What each of TFLite's loops gives, in steps of the output, if `rescaled` is its last multiplication."""
    operation, scale = answer.spec["operation"], _output_scale(answer)
    if operation in ("sum", "sub", "squared_diff"):
        # The vector loop of an int16 sum rounds its operands once.
        totals = [_on_common_scale(answer, rounded) for rounded in (_rounded_twice, _rounded_once)]
        return [rescaled(total, step / scale) for total, step in totals]
    return [multiplied(operation, *_codes(answer, "prod", "prelu"), scale, rescaled)]


def _on_common_scale(answer: Answer, rescaled: Rescale) -> tuple[Array, float]:
    """The result and its scale. Both operands are first given as many more bits as fit in 32."""
    operation = answer.spec["operation"]
    is_int16_sum = answer.spec["dtype"] == "int16" and operation != "squared_diff"
    headroom = 15 if is_int16_sum else HEADROOM[operation]
    return on_common_scale(operation, *_codes(answer, operation), headroom, rescaled)


def _gives_any(answer: Answer, candidates: list[Array]) -> Array:
    return np.asarray(np.any([_gives_steps(answer, steps) for steps in candidates], axis=0))


def rescaling_rounds_twice(answer: Answer) -> Array:
    return _gives_any(answer, _rescaled_steps(answer, _rounded_twice))


def _overflowing(values: Array, factor: float) -> Array:
    """A factor above 1 starts with a left shift, which keeps 32 bits."""
    exponent = max(split(factor)[1], 0)
    require(exponent <= 30)
    return _rounded_twice((values << exponent).astype(np.int32).astype(np.int64), factor / 2**exponent)


def wraps_before_saturating(answer: Answer) -> Array:
    """Vector loops also hold an 8-bit result in int16, and add the zero point there."""
    candidates = _rescaled_steps(answer, _overflowing)
    if answer.output.itemsize == 1:
        zero_point = answer.spec["output_quant"]["zero_point"]
        held = [*candidates, *(np.clip(steps, -(2**15), 2**15 - 1) for steps in candidates)]
        candidates += [(steps + zero_point).astype(np.int16).astype(np.int64) - zero_point for steps in held]
    return _gives_any(answer, candidates)


def _shifted_on_x86(values: Array, counts: Array | int) -> Array:
    """gemmlowp's rounding right shift. x86 takes a count modulo the width: 32, and 64 for the mask."""
    masks = ((np.int64(1) << (counts & 63)) - 1).astype(np.int32)
    return np.asarray((values >> (counts & 31)) + ((values & masks) > (masks >> 1) + (values < 0)))


def _taken_for_a_fraction(values: Array, factor: float, more_bits: Array | int = 0) -> Array:
    """The rescaling that only shifts right, given any factor."""
    multiplier, exponent = split(factor)
    return _shifted_on_x86((values * multiplier + 2**30) >> 31, more_bits - exponent)


def shift_count_wraps(answer: Answer) -> Array:
    """The last right shift of a difference or a quotient is by less than 0 bits, or by more than 31."""
    counts: Array | int = 0
    if answer.spec["operation"] == "sub":
        values, step = _on_common_scale(answer, _rounded_twice)
    else:
        (a, b), (scale_a, scale_b) = _codes(answer, "div")
        a, b, step = np.where(b < 0, -a, a), np.maximum(np.abs(b), 1), scale_a / scale_b
        # The dividend and the divisor's reciprocal are each shifted up to fill 31 bits.
        counts = 31 - np.frexp(np.where(a < 0, -a - 1, a))[1].astype(np.int64) + np.frexp(b)[1] - 1
        values = np.rint(np.ldexp(a / b, counts)).astype(np.int64)
    factor = step / _output_scale(answer)
    steps, counts = _taken_for_a_fraction(values, factor, counts), counts - split(factor)[1]
    return np.asarray(((counts < 0) | (counts > 31)) & _gives_steps(answer, steps))


def compared_in_256ths(answer: Answer) -> Array:
    return _compared(answer, _rounded_twice)


def scale_taken_for_a_fraction(answer: Answer) -> Array:
    return _compared(answer, _taken_for_a_fraction)


def _compared(answer: Answer, rescaled: Rescale) -> Array:
    return answer.equals(compared(answer.spec["operation"], *_codes(answer, *COMPARISONS), rescaled))


def all_in_the_first_type(answer: Answer) -> Array:
    """Every input's bytes are read as the first input's type, to which the result is saturated too."""
    inputs, scale = answer.trial.inputs, _output_scale(answer)
    require(answer.trial.case.quantized and answer.output.shape == answer.trial.case.output_shape())
    require({array.itemsize for array in (*inputs, answer.output)} == {1})
    require(len({array.dtype for array in (*inputs, answer.output)}) > 1)
    misread = [array.view(inputs[0].dtype) for array in inputs]
    real = answer.to_case(misread, output_dtype="float64", output_quant=None).accepted.exact
    limits = np.iinfo(inputs[0].dtype)
    codes = np.clip(real / scale + answer.spec["output_quant"]["zero_point"], limits.min, limits.max)
    return answer.is_near(codes, 2.0**-6)


def zero_points_ignored(answer: Answer) -> Array:
    """The inputs and the output are all taken to have a zero point of 0."""
    case = answer.trial.case
    require("output_quant" in answer.spec)
    inputs = [tensor | {"quant": {"scale": tensor["quant"]["scale"]}} for tensor in case.to_entry()["inputs"]]
    return answer.to_case(inputs=inputs, output_quant={"scale": _output_scale(answer)}).passing()
