"""Whether a case's types can be stated to OpenCV's arithmetic, and with which `dtype` argument.

A case converts its inputs to its `dtype`, computes in that type, and converts the result to `output_dtype`.
OpenCV promises one conversion: the real result, saturated or rounded to the type that `dtype=` names.
A case is run where those two mean the same.
"""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from conformance.api import Unsupported
from conformance.backends.opencv.limits import release, require_type
from conformance.core.tensors import FLOATS, Array
from conformance.formats.common.eager import weights
from conformance.reference.eltwise.spec import EltwiseSpec

DEPTHS = {
    "uint8": "CV_8U",
    "int8": "CV_8S",
    "uint16": "CV_16U",
    "int16": "CV_16S",
    "uint32": "CV_32U",
    "int32": "CV_32S",
    "uint64": "CV_64U",
    "int64": "CV_64S",
    "float16": "CV_16F",
    "float32": "CV_32F",
    "float64": "CV_64F",
}
_TAKE_DTYPE = ("add", "subtract", "multiply", "divide", "addWeighted")
_OVERFLOWING = ("add", "subtract", "multiply", "absdiff", "addWeighted", "pow")
_WRAP_INT32 = ("add", "subtract", "absdiff")


class Span(NamedTuple):
    """The least and the greatest value that an integer operand or result can have."""

    low: float
    high: float

    @classmethod
    def of(cls, dtype: str) -> "Span":
        return cls(np.iinfo(dtype).min, np.iinfo(dtype).max)

    def saturated(self, dtype: str) -> "Span":
        limits = Span.of(dtype)
        return Span(*(min(max(end, limits.low), limits.high) for end in self))

    def fits(self, dtype: str) -> bool:
        return self.saturated(dtype) == self


def arguments(
    spec: EltwiseSpec, function: str, inputs: Sequence[Array], about: Mapping[str, Any]
) -> list[str]:
    """What follows the operands in each call of the fold: a `dtype` argument, or nothing."""
    dtype = spec["dtype"]
    sources = [x.dtype.name for x in inputs]
    targets = [dtype] * (len(inputs) - 2) + [spec.get("output_dtype", dtype)]
    converts = "output_dtype" in spec or set(sources) != {dtype}
    if converts and function not in _TAKE_DTYPE:
        raise Unsupported(f"cv2.{function} has no dtype argument, so it converts no operand or result")
    _require_held([*sources, *targets[:-1]], targets[-1], about)
    if not converts:
        if function in _OVERFLOWING and dtype not in FLOATS:
            _require_overflow(spec, function, dtype, about)
        return [""] * len(targets)
    if "bool" in sources:
        raise Unsupported("bool is a mask's type, for which OpenCV defines no arithmetic")
    if dtype in FLOATS:
        _require_one_rounding(spec, function, inputs)
    else:
        _require_one_saturation(spec, function, inputs, targets, about)
    return [f", dtype=cv2.{DEPTHS[target]}" for target in targets]


def _require_held(operands: Sequence[str], result: str, about: Mapping[str, Any]) -> None:
    for name in operands:
        require_type(name, about)
    # The binding narrows an int64 operand, but returns an int64 result as it is.
    if result != "int64" or release(about) < (5, 0):
        require_type(result, about)
    if "float16" in (*operands, result) and release(about) < (5, 0):
        raise Unsupported("OpenCV 4 has no float16 arithmetic")


def _require_overflow(spec: EltwiseSpec, function: str, result: str, about: Mapping[str, Any]) -> None:
    # The manual exempts int32 from saturation, but from 5.1 all functions but pow saturate there too.
    exempt = release(about) < (5, 1) or function == "pow"
    overflow = "wrap" if result == "int32" and exempt else "saturate"
    if spec["overflow"] != overflow:
        raise Unsupported(f"its {result} arithmetic has overflow: {overflow}")
    if overflow == "wrap" and function not in _WRAP_INT32:
        raise Unsupported(f"cv2.{function} leaves {result} overflow undefined")


def _require_unrounded(inputs: Sequence[Array], dtype: str) -> None:
    """OpenCV picks the type that it computes in, and OpenCV 4 and 5 pick differently."""
    for x in inputs:
        with np.errstate(all="ignore"):
            restored = x.astype(dtype).astype(x.dtype)
        if not np.array_equal(restored, x, equal_nan=True):
            raise Unsupported(f"does not say whether it rounds {x.dtype} operands to {dtype} first")


def _require_one_rounding(spec: EltwiseSpec, function: str, inputs: Sequence[Array]) -> None:
    """Declines a case of floats that OpenCV would round at other steps than the case does."""
    dtype, result = spec["dtype"], spec.get("output_dtype", spec["dtype"])
    # A case lets a half type be computed in float32.
    working = "float64" if dtype == "float64" else "float32"
    _require_unrounded(inputs, working)
    of_integers = inputs[0].dtype.name not in FLOATS and inputs[1].dtype.name not in FLOATS
    if function == "divide" and of_integers and not inputs[1].all():
        raise Unsupported("cv2.divide documents 0 for an integer over zero")
    if result == dtype:
        return
    last_operands = {inputs[-1].dtype.name, inputs[0].dtype.name if len(inputs) == 2 else dtype}
    operands_set_the_type = dtype in last_operands and all(
        np.can_cast(name, working) for name in last_operands
    )
    if not operands_set_the_type or np.dtype(result).itemsize > np.dtype(working).itemsize:
        raise Unsupported(f"dtype= gives the result as {result}, without rounding it to {dtype} first")
    if result == "int32" and spec["overflow"] == "saturate":
        raise Unsupported("does not promise to saturate a float to int32")


def _require_one_saturation(
    spec: EltwiseSpec,
    function: str,
    inputs: Sequence[Array],
    targets: Sequence[str],
    about: Mapping[str, Any],
) -> None:
    """Declines a case of integers that OpenCV would overflow at other steps than the case does."""
    dtype = spec["dtype"]
    if targets[-1] in FLOATS:
        if function == "divide":
            raise Unsupported("cv2.divide does not round a quotient that it gives as a float")
        _require_unrounded(inputs, "float64" if targets[-1] == "float64" else "float32")
    left = Span.of(inputs[0].dtype.name)
    for x, target in zip(inputs[1:], targets, strict=True):
        exact = _result_span(spec, function, left, Span.of(x.dtype.name))
        if not (exact.fits(dtype) or _hides_overflow(spec, exact, target)):
            raise Unsupported(
                f"dtype= gives the result as {target}, without an overflow in {dtype} first; "
                f"that is a case with dtype: {target}, whose inputs name their own types"
            )
        if target not in FLOATS and not exact.fits(target):
            _require_overflow(spec, function, target, about)
        left = exact if exact.fits(dtype) else Span.of(dtype)


def _hides_overflow(spec: EltwiseSpec, exact: Span, target: str) -> bool:
    """Whether converting to `target` leaves no trace of an overflow in the case's `dtype`."""
    if target in FLOATS:
        return False
    if spec["overflow"] == "wrap":
        return np.dtype(target).itemsize <= np.dtype(spec["dtype"]).itemsize
    return exact.saturated(spec["dtype"]).saturated(target) == exact.saturated(target)


def _result_span(spec: EltwiseSpec, function: str, left: Span, right: Span) -> Span:
    if function == "divide":
        # The quotient is greatest for a divisor of 1 or -1. One that overflows is undefined.
        quotients = [*left, -left.low, -left.high] if right.low < 0 else left
        return Span(min(quotients), max(quotients)).saturated(spec["dtype"])
    if function == "multiply":
        corners = [a * b for a, b in product(left, right)]
    else:
        alpha, beta = weights(spec) or (1, -1 if function == "subtract" else 1)
        corners = [alpha * a + beta * b for a, b in product(left, right)]
    return Span(min(corners), max(corners))
