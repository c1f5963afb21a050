"""OpenCV's per-element array functions."""

import math
from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np

from conformance.api import Spec, Unsupported
from conformance.backends._eager import require_broadcast, weights
from conformance.backends._keys import require_known
from conformance.backends.adapter import Call
from conformance.backends.opencv.limits import release, require_type
from conformance.tensors import FLOATS, Array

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
_TAKE_DTYPE = ("add", "subtract", "multiply", "divide", "addWeighted")
_OVERFLOWING = ("add", "subtract", "multiply", "absdiff", "addWeighted", "pow")
_DEPTHS = {"uint": "U", "int": "S", "float": "F"}


def call(spec: Spec, inputs: Sequence[Array], about: Mapping[str, Any]) -> Call:
    require_known(spec, KEYS)
    require_broadcast(spec)
    function = _function(spec)
    _require_types(spec, function, about)
    shape = np.broadcast_shapes(*(x.shape for x in inputs))
    if function == "pow":
        _require_power(inputs)
        feed, operands = "a, power = x0.reshape(1, -1), float(x1.item())", ["a", "power"]
    else:
        feed, operands = _operands(inputs, about)
    run = reduce(_template(spec, function).format, operands)
    # A comparison's true is 255.
    fetch = f"y = (y == 255).reshape({shape})" if function == "compare" else f"y = y.reshape({shape})"
    return Call(f"cv2.{function}", feed=feed, run=f"y = {run}", fetch=fetch, composed=len(inputs) > 2)


def _function(spec: Spec) -> str:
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


def _require_types(spec: Spec, function: str, about: Mapping[str, Any]) -> None:
    dtype = spec["dtype"]
    if "quant" in spec["inputs"][0]:
        raise Unsupported("has no quantized arrays")
    if "output_dtype" in spec:
        raise Unsupported("does not convert a result to another type")
    sources = {tensor.get("dtype", dtype) for tensor in spec["inputs"]}
    for name in {dtype, *sources}:
        require_type(name, about)
        if name == "float16" and release(about) < (5, 0):
            raise Unsupported("OpenCV 4 has no float16 arithmetic")
    widens = "bool" not in sources and all(np.can_cast(source, dtype) for source in sources)
    if sources != {dtype} and not (function in _TAKE_DTYPE and widens):
        raise Unsupported(f"cv2.{function} does not convert these operands")
    if function in _OVERFLOWING and dtype not in FLOATS:
        # The manual still exempts int32 from saturation, which 5.1 no longer does.
        overflow = "wrap" if dtype == "int32" and release(about) < (5, 1) else "saturate"
        if spec["overflow"] != overflow:
            raise Unsupported(f"its {dtype} arithmetic has overflow: {overflow}")
        if overflow == "wrap" and function not in ("add", "subtract", "absdiff"):
            raise Unsupported(f"cv2.{function} leaves {dtype} overflow undefined")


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
        shapes = [(1, -1)] * len(inputs)
    elif not about["broadcasts"]:
        raise Unsupported("this version does not broadcast")
    names = [f"a{position}" for position in range(len(inputs))]
    return "\n".join(
        f"a{position} = x{position}.reshape{shape}" for position, shape in enumerate(shapes)
    ), names


def _template(spec: Spec, function: str) -> str:
    """The call, with `{}` for each operand."""
    arguments = "{}, {}"
    if function == "addWeighted":
        alpha, beta = spec["coeff"] or (0.5, 0.5)
        arguments = f"{{}}, {alpha}, {{}}, {beta}, 0"
    elif function == "compare":
        arguments += f", cv2.{COMPARISONS[spec['operation']]}"
    if any("dtype" in tensor for tensor in spec["inputs"]):
        kind = spec["dtype"].rstrip("0123456789")
        arguments += f", dtype=cv2.CV_{spec['dtype'].removeprefix(kind)}{_DEPTHS[kind]}"
    return f"cv2.{function}({arguments})"
