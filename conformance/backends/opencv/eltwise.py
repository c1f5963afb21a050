"""OpenCV's per-element array functions."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from conformance.api import Unsupported
from conformance.backends.opencv import depths
from conformance.core.call import Call
from conformance.core.tensors import FLOATS, Array
from conformance.formats.common.eager import require_broadcast, weights
from conformance.formats.common.keys import require_known
from conformance.formats.common.scalars import Scalar, find_scalar
from conformance.reference.eltwise.spec import EltwiseSpec

KEYS = ("operation", "coeff", "channels", "overflow", "nan")

FUNCTIONS = {
    "sum": "add",
    "sub": "subtract",
    "prod": "multiply",
    "min": "min",
    "max": "max",
    "abs_diff": "absdiff",
    "bitwise_and": "bitwise_and",
    "bitwise_or": "bitwise_or",
    "bitwise_xor": "bitwise_xor",
}
ON_FLOATS = {"div": "divide", "pow": "pow"}
ON_INTEGERS = {"round_div": "divide", "pow": "pow"}
ON_BOOL = {
    **dict.fromkeys(("logical_and", "bitwise_and", "min"), "bitwise_and"),
    **dict.fromkeys(("logical_or", "bitwise_or", "max"), "bitwise_or"),
    **dict.fromkeys(("logical_xor", "bitwise_xor"), "bitwise_xor"),
}
COMPARISONS = {
    "equal": "CMP_EQ",
    "not_equal": "CMP_NE",
    "less": "CMP_LT",
    "less_equal": "CMP_LE",
    "greater": "CMP_GT",
    "greater_equal": "CMP_GE",
}
_TAKE_A_NUMBER = ("sum", "sub", "prod", "div", "min", "max", "abs_diff", *COMPARISONS)


def calls(spec: EltwiseSpec, inputs: Sequence[Array], about: Mapping[str, Any]) -> list[Call]:
    scalar = find_scalar(spec, inputs)
    # The binding reads an array of up to four elements as a scalar too. cv2.pow always takes a number.
    if not scalar or inputs[scalar.other].size <= 4 or spec["operation"] not in _TAKE_A_NUMBER:
        return [_call(spec, inputs, about)]
    if any(x.dtype.name != spec["dtype"] for x in inputs):
        return [_call(spec, inputs, about, scalar)]
    return [_call(spec, inputs, about), _call(spec, inputs, about, scalar)]


def _call(
    spec: EltwiseSpec, inputs: Sequence[Array], about: Mapping[str, Any], scalar: Scalar | None = None
) -> Call:
    require_known(spec, KEYS)
    require_broadcast(spec)
    function = _function(spec)
    if "quant" in spec["inputs"][0]:
        raise Unsupported("has no quantized arrays")
    typed = list(inputs)
    if scalar:
        # A number has no type of its own to convert.
        typed[scalar.position] = inputs[scalar.other]
    conversions = depths.arguments(spec, function, typed, about)
    shape = np.broadcast_shapes(*(x.shape for x in inputs))
    if function == "pow":
        _require_power(inputs)
        feed, operands = "a, power = x0.reshape(1, -1), float(x1.item())", ["a", "power"]
    elif scalar:
        feed, operands = f"a = x{scalar.other}.reshape(1, -1)", scalar.beside("a")
    else:
        feed, operands = _operands(inputs, about)
    run = operands[0]
    for operand, conversion in zip(operands[1:], conversions, strict=True):
        run = f"cv2.{function}({_arguments(spec, function, run, operand)}{conversion})"
    # A comparison's true is 255.
    fetch = f"y = (y == 255).reshape({shape})" if function == "compare" else f"y = y.reshape({shape})"
    route = f"cv2.{function} scalar" if scalar else f"cv2.{function}"
    return Call(route, feed=feed, run=f"y = {run}", fetch=fetch, composed=len(inputs) > 2)


def _function(spec: EltwiseSpec) -> str:
    operation, dtype = spec["operation"], spec["dtype"]
    if spec["nan"] == "ignore":
        raise Unsupported("cv2.min and cv2.max have no form that ignores NaN")
    if weights(spec) or (operation == "mean" and dtype in FLOATS):
        if len(spec["inputs"]) > 2:
            raise Unsupported("cv2.addWeighted takes two arrays")
        return "addWeighted"
    numeric = (
        FUNCTIONS | (ON_FLOATS if dtype in FLOATS else ON_INTEGERS) | dict.fromkeys(COMPARISONS, "compare")
    )
    if function := (ON_BOOL if dtype == "bool" else numeric).get(operation):
        return function
    raise Unsupported(f"has no {operation} for {dtype}")


def _require_power(inputs: Sequence[Array]) -> None:
    base, exponent = inputs
    if exponent.size > 1:
        raise Unsupported("cv2.pow takes one exponent")
    if not (np.isfinite(base).all() and math.isfinite(exponent.item())):
        raise Unsupported("cv2.pow does not handle NaN and infinity")
    if exponent.item() % 1 and (base < 0).any():
        raise Unsupported("with a fractional exponent, cv2.pow takes the base's magnitude")


def _operands(inputs: Sequence[Array], about: Mapping[str, Any]) -> tuple[str, list[str]]:
    """The binding reads a short vector as a scalar and a third axis as channels, so neither is passed."""
    rank = max(4, *(x.ndim for x in inputs))
    shapes: list[tuple[int, ...]] = [(1,) * (rank - x.ndim) + x.shape for x in inputs]
    if len(set(shapes)) == 1:
        # Flattening a view would copy it, and OpenCV is to see its strides.
        packed = all(x.flags.c_contiguous for x in inputs)
        shapes = [(1, -1)] * len(inputs) if packed else shapes
    elif not about["broadcasts"]:
        raise Unsupported("this version does not broadcast")
    names = [f"a{position}" for position in range(len(inputs))]
    lines = [f"a{position} = x{position}.reshape{shape}" for position, shape in enumerate(shapes)]
    return "\n".join(lines), names


def _arguments(spec: EltwiseSpec, function: str, a: str, b: str) -> str:
    if function == "addWeighted":
        alpha, beta = spec["coeff"] or (0.5, 0.5)
        return f"{a}, {alpha}, {b}, {beta}, 0"
    if function == "compare":
        return f"{a}, {b}, cv2.{COMPARISONS[spec['operation']]}"
    return f"{a}, {b}"
