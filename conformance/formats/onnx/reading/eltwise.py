"""An ONNX arithmetic, comparison, logical or bitwise node as an entry of a case file."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx

from conformance.api import Unsupported
from conformance.core.tensors import DTYPES, FLOATS
from conformance.formats.nodes import Entry, without_own_dtype
from conformance.formats.onnx.eltwise import OPERATIONS, operation_of
from conformance.formats.onnx.reading.graph import attributes

NUMPY_BROADCAST_OPSET = 7


def _pow_dtype(base: str, exponent: str) -> str:
    """Pow alone mixes types. Its result has the base's; the type it computes in must hold both."""
    if base == exponent:
        return base
    if base in FLOATS:
        return "float64" if "float64" in (base, exponent) else "float32"
    # ONNX does not say how a fractional power becomes an integer; here it rounds.
    return "float64" if exponent in FLOATS else np.promote_types(base, exponent).name


def _from_axis(tensor: Mapping[str, Any], axis: int, rank: int) -> Entry:
    """The tensor with ones after its lengths, so that NumPy's rule lines it up from `axis`."""
    after = rank - axis - len(tensor["shape"])
    if axis < 0 or after < 0:
        raise Unsupported(f"shape {tensor['shape']} does not fit from axis {axis} of {rank}")
    shape = [*tensor["shape"], *[1] * after]
    values = {"values": tensor["values"].reshape(shape)} if "values" in tensor else {}
    return {**tensor, "shape": shape, **values}


def _lined_up(
    op_type: str, given: Mapping[str, Any], inputs: Sequence[Mapping[str, Any]]
) -> Sequence[Mapping[str, Any]]:
    """The inputs of a node from before NumPy's broadcasting, reshaped so that NumPy's rule gives the same."""
    first, second = inputs[:2]
    rank = len(first["shape"])
    if math.prod(second["shape"]) <= 1:
        return inputs
    if given.get("broadcast") and "axis" in given:
        return [first, _from_axis(second, given["axis"], rank)]
    if op_type == "PRelu" and len(second["shape"]) == 1 and rank > 1:
        return [first, _from_axis(second, 1, rank)]  # One slope for each channel.
    return inputs


def eltwise_entry(
    node: onnx.NodeProto, inputs: Sequence[Mapping[str, Any]], opset: int = NUMPY_BROADCAST_OPSET
) -> Entry:
    """Returns the node's entry, without a name. Raises `Unsupported` if no case states the node.

    `inputs` holds the case-file keys of each of the node's inputs: at least `shape` and `dtype`.
    """
    if node.domain not in ("", "ai.onnx") or node.op_type not in OPERATIONS:
        raise Unsupported(f"{node.op_type} is not an eltwise op of the default domain")
    given = {
        name: value.decode(errors="replace") if isinstance(value, bytes) else value
        for name, value in attributes(node).items()
    }
    if "axis" in given and opset >= NUMPY_BROADCAST_OPSET:
        raise Unsupported(f"it has an axis, which opset {NUMPY_BROADCAST_OPSET} removed")
    if len(inputs) < 2:
        raise Unsupported(f"{node.op_type} of one input is a copy")
    types = [tensor["dtype"] for tensor in inputs]
    if unknown := sorted(set(types) - set(DTYPES)):
        raise Unsupported(f"element type {unknown[0]}")
    if opset < NUMPY_BROADCAST_OPSET:
        inputs = _lined_up(node.op_type, given, inputs)
    operation = operation_of(node.op_type, given)
    dtype = _pow_dtype(*types) if operation == "pow" else types[0]
    entry = {
        "op": "eltwise",
        "operation": operation,
        "dtype": dtype,
        "inputs": without_own_dtype(inputs, dtype),
    }
    return entry if dtype == types[0] else entry | {"output_dtype": types[0]}
