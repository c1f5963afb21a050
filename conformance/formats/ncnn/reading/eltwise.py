"""ncnn's BinaryOp and Eltwise, and its layers with one weight for each channel, as case entries."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from conformance.api import Unsupported
from conformance.formats.ncnn.layers import (
    BINARY_OPS,
    BINARY_OPS_WITHOUT_A_CASE,
    ELTWISE_OP_TYPES,
    FROM_INPUTS,
)
from conformance.formats.ncnn.reading.blobs import Blobs, Shape, operand
from conformance.formats.ncnn.reading.text import Layer
from conformance.formats.nodes import Entry


class _PerChannel(NamedTuple):
    operation: str
    count_name: str
    """The parameter that holds the number of weights."""
    level: float
    """An input at which the layer's output is its weights, times `sign`."""
    sign: float = 1


PER_CHANNEL = {
    "PReLU": _PerChannel("prelu", "num_slope", level=-1, sign=-1),
    "Scale": _PerChannel("prod", "scale_data_size", level=1),
    "Bias": _PerChannel("sum", "bias_data_size", level=0),
}

_PLAIN = {binary.op_type: operation for operation, binary in BINARY_OPS.items()}
_SWAPPED = {binary.swapped: name for name, binary in BINARY_OPS.items() if binary.swapped not in _PLAIN}


def operand_blobs(layer: Layer) -> list[str]:
    """The blob of each operand, in the case's order. A scalar or a weight has the empty name."""
    names = layer.inputs if len(layer.inputs) > 1 else [*layer.inputs, ""]
    return names[::-1] if layer.kind == "BinaryOp" and layer.integer("op_type") in _SWAPPED else names


def binary_entry(layer: Layer, blobs: Blobs) -> Entry:
    op_type, with_scalar = layer.integer("op_type"), layer.integer("with_scalar")
    if len(layer.inputs) != (1 if with_scalar else 2):
        raise layer.mistake("BinaryOp takes two inputs, or one and with_scalar (1=1)")
    if not (operation := _PLAIN.get(op_type) or _SWAPPED.get(op_type)):
        raise Unsupported(f"no case has the operation {BINARY_OPS_WITHOUT_A_CASE.get(op_type, op_type)}")
    shapes = [blobs.shape(blob) for blob in layer.inputs]
    widest = max(shapes, key=len)
    inputs = [
        blobs.operand(blob, _lined_up(shape, widest))
        for blob, shape in zip(layer.inputs, shapes, strict=True)
    ]
    if with_scalar:
        inputs.append(operand([], np.array(layer.number("b", 0), np.float32), constant=True))
    return _entry(operation, inputs[::-1] if op_type in _SWAPPED else inputs)


def _lined_up(shape: Shape, widest: Shape) -> Shape:
    """ncnn lines a lower rank up with the outermost axis. A vector that does not fit it takes the last."""
    batch, *lengths = shape
    ones = [1] * (len(widest) - len(shape))
    if len(lengths) == 1 and lengths[0] != widest[1]:
        return [batch, *ones, *lengths]
    return [batch, *lengths, *ones]


def eltwise_entry(layer: Layer, blobs: Blobs) -> Entry:
    operations = {op_type: operation for operation, op_type in ELTWISE_OP_TYPES.items()}
    if (op_type := layer.integer("op_type")) not in operations:
        raise Unsupported(f"Eltwise has no op_type {op_type}")
    shapes = [blobs.shape(blob) for blob in layer.inputs]
    if any(shape[1:] != shapes[0][1:] for shape in shapes):
        raise Unsupported(f"Eltwise needs inputs of one shape, not {' and '.join(map(str, shapes))}")
    entry = _entry(operations[op_type], list(map(blobs.operand, layer.inputs, shapes)))
    if entry["operation"] == "sum" and (weights := layer.numbers("coeffs")):
        entry["coeff"] = weights
    return entry


def per_channel_entry(layer: Layer, blobs: Blobs) -> Entry:
    operation, count_name, level, sign = PER_CHANNEL[layer.kind]
    if layer.kind == "Scale" and layer.integer("bias_term"):
        raise Unsupported("it multiplies and adds in one step")
    shape, count = blobs.shape(layer.inputs[0]), layer.integer(count_name)
    first, ones = blobs.operand(layer.inputs[0], shape), [1] * (len(shape) - 2)
    if count == FROM_INPUTS:
        batch = blobs.shape(layer.inputs[1])[0]
        return _entry(operation, [first, blobs.operand(layer.inputs[1], [batch, shape[1], *ones])])
    if count != shape[1] and (layer.kind, count) != ("PReLU", 1):
        raise Unsupported(f"it has {count} weights for {shape[1]} channels")
    response = blobs.response(layer, level)
    weights = None if response is None else sign * response.reshape(shape[1], -1)[:count, 0]
    return _entry(operation, [first, operand([1, count, *ones], weights, constant=True)])


def _entry(operation: str, inputs: Sequence[Entry]) -> Entry:
    return {"op": "eltwise", "operation": operation, "dtype": "float32", "inputs": list(inputs)}
