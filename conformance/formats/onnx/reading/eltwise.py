"""An ONNX arithmetic, comparison, logical or bitwise node as an entry of a case file."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx

from conformance.api import Unsupported
from conformance.core.tensors import DTYPES, FLOATS
from conformance.formats.nodes import without_own_dtype

OPERATIONS = {
    "Add": "sum",
    "Sum": "sum",
    "Sub": "sub",
    "Mul": "prod",
    "Div": "div",
    "Min": "min",
    "Max": "max",
    "Mean": "mean",
    "Pow": "pow",
    "Mod": "mod",
    "PRelu": "prelu",
    "Equal": "equal",
    "Less": "less",
    "LessOrEqual": "less_equal",
    "Greater": "greater",
    "GreaterOrEqual": "greater_equal",
    "And": "logical_and",
    "Or": "logical_or",
    "Xor": "logical_xor",
    "BitwiseAnd": "bitwise_and",
    "BitwiseOr": "bitwise_or",
    "BitwiseXor": "bitwise_xor",
    "BitShift": "shift_left",
}
"""By `op_type`, before the node's attributes are read."""

NUMPY_BROADCAST_OPSET = 7


def _pow_dtype(base: str, exponent: str) -> str:
    """Pow alone mixes types. Its result has the base's; the type it computes in must hold both."""
    if base == exponent:
        return base
    if base in FLOATS:
        return "float64" if "float64" in (base, exponent) else "float32"
    # ONNX does not say how a fractional power becomes an integer; here it rounds.
    return "float64" if exponent in FLOATS else np.promote_types(base, exponent).name


def _from_axis(tensor: Mapping[str, Any], axis: int, rank: int) -> dict[str, Any]:
    """The tensor with ones after its lengths, so that NumPy's rule lines it up from `axis`."""
    after = rank - axis - len(tensor["shape"])
    if axis < 0 or after < 0:
        raise Unsupported(f"shape {tensor['shape']} does not fit from axis {axis} of {rank}")
    shape = [*tensor["shape"], *[1] * after]
    values = {"values": tensor["values"].reshape(shape)} if "values" in tensor else {}
    return {**tensor, "shape": shape, **values}


def eltwise_entry(
    node: onnx.NodeProto, inputs: Sequence[Mapping[str, Any]], opset: int = NUMPY_BROADCAST_OPSET
) -> dict[str, Any]:
    """The entry, without a name. Raises `Unsupported`, with the reason, if no case states the node.

    `inputs` holds the case-file keys of each of the node's inputs: at least `shape` and `dtype`.
    """
    if node.domain not in ("", "ai.onnx") or node.op_type not in OPERATIONS:
        raise Unsupported(f"{node.op_type} is not an eltwise op of the default domain")
    attributes = {attribute.name: onnx.helper.get_attribute_value(attribute) for attribute in node.attribute}
    if "axis" in attributes and opset >= NUMPY_BROADCAST_OPSET:
        raise Unsupported(f"it has an axis, which opset {NUMPY_BROADCAST_OPSET} removed")
    if len(inputs) < 2:
        raise Unsupported(f"{node.op_type} of one input is a copy")
    types = [tensor["dtype"] for tensor in inputs]
    if unknown := sorted(set(types) - set(DTYPES)):
        raise Unsupported(f"element type {unknown[0]}")
    if opset < NUMPY_BROADCAST_OPSET and math.prod(inputs[1]["shape"]) > 1:
        rank = len(inputs[0]["shape"])
        if attributes.get("broadcast") and "axis" in attributes:
            inputs = [inputs[0], _from_axis(inputs[1], attributes["axis"], rank)]
        elif node.op_type == "PRelu" and len(inputs[1]["shape"]) == 1 and rank > 1:
            inputs = [inputs[0], _from_axis(inputs[1], 1, rank)]  # One slope for each channel.

    operation = OPERATIONS[node.op_type]
    if attributes.get("fmod"):
        operation = "fmod"
    if attributes.get("direction") == b"RIGHT":
        operation = "shift_right"
    dtype = _pow_dtype(*types) if operation == "pow" else types[0]
    entry = {
        "op": "eltwise",
        "operation": operation,
        "dtype": dtype,
        "inputs": without_own_dtype(inputs, dtype),
    }
    return entry if dtype == types[0] else entry | {"output_dtype": types[0]}
