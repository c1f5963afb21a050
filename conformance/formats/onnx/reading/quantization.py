"""A node between DequantizeLinear and QuantizeLinear, as the quantized op that runtimes make of it."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from onnx import NodeProto, helper

from conformance.api import Unsupported
from conformance.core.schema.inputs import QUANTIZABLE
from conformance.formats.nodes import Entry
from conformance.formats.onnx.reading.graph import attributes, sources
from conformance.formats.onnx.reading.tensors import Tensors

_DOMAINS = ("", "com.microsoft")
_LARGEST_FLOAT32 = 3.4e38


class Quantization:
    def __init__(self, tensors: Tensors) -> None:
        self.tensors = tensors
        self.readers: defaultdict[str, list[NodeProto]] = defaultdict(list)
        for flat in tensors.graph.nodes:
            for name in sources(flat.node):
                self.readers[name].append(flat.node)

    def dequantizer(self, name: str) -> NodeProto | None:
        flat = self.tensors.producers.get(name)
        return flat.node if flat and _is(flat.node, "DequantizeLinear") else None

    def sole_reader(self, name: str, *op_types: str) -> NodeProto | None:
        """The node that alone reads a tensor, if it has one of these types."""
        readers = self.readers[name]
        if name in self.tensors.graph.outputs or not readers or not _is(readers[0], *op_types):
            return None
        first = readers[0]
        # A quantizer may be repeated for each of its readers.
        alike = all(
            (node.op_type, node.input, node.attribute) == (first.op_type, first.input, first.attribute)
            for node in readers
        )
        return first if alike and first.input[0] == name else None

    def activation_and_quantizer(self, node: NodeProto) -> tuple[NodeProto | None, NodeProto | None]:
        """The activation and the quantizer that follow a node. An activation counts only with a quantizer."""
        activation = self.sole_reader(node.output[0], "Relu", "Clip")
        quantizer = self.sole_reader((activation or node).output[0], "QuantizeLinear")
        return activation if quantizer else None, quantizer

    def needed_tensors(self, node: NodeProto, operands: Sequence[str]) -> Iterator[str]:
        """The tensors beside the node's own that its quantized form needs."""
        if all(dequantizers := [self.dequantizer(name) for name in operands]) and node.output:
            yield from (name for each in dequantizers if each for name in each.input)
            yield from (
                name for each in self.activation_and_quantizer(node) if each for name in each.input[1:]
            )

    def quant(self, scale: str, zero_point: str = "") -> Entry:
        """A case's `quant`, from the tensors of these names. Raises `Unsupported` if it cannot hold them."""
        scales = self.tensors.value(scale)
        if scales.size != 1 or scales.dtype.name != "float32":
            raise Unsupported("its quantization is not one float32 scale for the whole tensor")
        return {
            "scale": scales.item(),
            "zero_point": int(self.tensors.value(zero_point).item()) if zero_point else 0,
        }

    def coded(self, codes: str, scale: str, zero_point: str = "") -> Entry:
        tensor = self.tensors.operand(codes) | {"quant": self.quant(scale, zero_point)}
        if tensor["dtype"] not in QUANTIZABLE:
            raise Unsupported(f"it is quantized to {tensor['dtype']}")
        return tensor

    def operands(self, names: Sequence[str]) -> list[Entry]:
        """The codes behind these tensors. Raises `Unsupported` unless each has some."""
        dequantizers = [node for name in names if (node := self.dequantizer(name))]
        if len(dequantizers) < len(names):
            raise Unsupported("only some of its inputs are quantized")
        return [self.coded(*node.input) for node in dequantizers]

    def output(self, node: NodeProto, fuses: bool) -> Entry:
        """The keys that say what becomes of the real result."""
        activation, quantizer = self.activation_and_quantizer(node)
        if not quantizer or (activation and not fuses):
            return {"output_dtype": "float32"}
        scale, zero_point = [*quantizer.input, ""][1:3]
        if zero_point:
            dtype = self.tensors.value(zero_point).dtype.name
        else:
            code = attributes(quantizer).get("output_dtype")
            dtype = helper.tensor_dtype_to_np_dtype(code).name if code else "uint8"
        if dtype not in QUANTIZABLE:
            raise Unsupported(f"it is quantized to {dtype}")
        keys = {"output_dtype": dtype, "output_quant": self.quant(scale, zero_point)}
        return keys | (self._activation(activation) if activation else {})

    def _activation(self, node: NodeProto) -> Entry:
        if node.op_type == "Relu":
            return {"activation": "relu"}
        bounds = [attributes(node).get("min", -math.inf), attributes(node).get("max", math.inf)]
        for position, name in enumerate(node.input[1:3]):
            bounds[position] = self.tensors.value(name).item() if name else bounds[position]
        if bounds == [0, 6]:
            return {"activation": "relu6"}
        return {
            "activation": "clamp",
            "clamp": [max(bounds[0], -_LARGEST_FLOAT32), min(bounds[1], _LARGEST_FLOAT32)],
        }


def _is(node: NodeProto, *op_types: str) -> bool:
    return node.domain in _DOMAINS and node.op_type in op_types and bool(node.input and node.output)
