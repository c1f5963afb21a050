"""An ONNX arithmetic, comparison, logical or bitwise node as an entry of a case file."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx

from conformance.api import Unsupported
from conformance.tensors import DTYPES, FLOATS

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


def _pow_dtype(base: str, exponent: str) -> str:
    """Pow alone mixes types. Its result has the base's; the type it computes in must hold both."""
    if base == exponent:
        return base
    if base in FLOATS:
        return "float64" if "float64" in (base, exponent) else "float32"
    # ONNX does not say how a fractional power becomes an integer; here it rounds.
    return "float64" if exponent in FLOATS else np.promote_types(base, exponent).name


def eltwise_entry(node: onnx.NodeProto, inputs: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """The entry, without a name. Raises `Unsupported`, with the reason, if no case states the node.

    `inputs` holds the case-file keys of each of the node's inputs: at least `shape` and `dtype`.
    """
    if node.domain not in ("", "ai.onnx") or node.op_type not in OPERATIONS:
        raise Unsupported(f"{node.op_type} is not an eltwise op of the default domain")
    attributes = {attribute.name: onnx.helper.get_attribute_value(attribute) for attribute in node.attribute}
    if "axis" in attributes:
        raise Unsupported("broadcasting from an axis, as before opset 7")
    if len(inputs) < 2:
        raise Unsupported(f"{node.op_type} of one input is a copy")
    types = [tensor["dtype"] for tensor in inputs]
    if unknown := sorted(set(types) - set(DTYPES)):
        raise Unsupported(f"element type {unknown[0]}")

    operation = OPERATIONS[node.op_type]
    if attributes.get("fmod"):
        operation = "fmod"
    if attributes.get("direction") == b"RIGHT":
        operation = "shift_right"
    dtype = _pow_dtype(*types) if operation == "pow" else types[0]
    entry = {"op": "eltwise", "operation": operation, "dtype": dtype}
    entry["inputs"] = [
        {key: value for key, value in tensor.items() if key != "dtype" or value != dtype} for tensor in inputs
    ]
    return entry if dtype == types[0] else entry | {"output_dtype": types[0]}
