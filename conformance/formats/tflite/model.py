"""The resize and eltwise nodes of a .tflite model. It has no prior-box op."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from conformance.api import Unsupported
from conformance.core.tensors import FLOATS
from conformance.formats.nodes import (
    CUSTOM,
    Entry,
    Node,
    Outline,
    Reading,
    Step,
    translated_node,
    without_own_dtype,
)
from conformance.formats.request import ScanRequest
from conformance.formats.tflite.eltwise import ACTIVATIONS, KEEP_CODES, OPERATIONS
from conformance.formats.tflite.resize import FLAGS, RESIZES
from conformance.formats.tflite.tensors import TensorId, Tensors, as_list, names_of, text
from conformance.ops.eltwise.case import PREDICATES

_UNSTATED = {
    "CUSTOM": CUSTOM,
    "STABLEHLO_CUSTOM_CALL": CUSTOM,
    "ATAN2": "eltwise has no atan2",
    "STABLEHLO_COMPARE": "StableHLO's comparisons, which may use a total order, are not read",
    "": "its op is newer than the installed ai-edge-litert",
}
_LISTED = {*RESIZES, *OPERATIONS, *_UNSTATED}
_CHANNELS_FIRST = (0, 3, 1, 2)


def read(request: ScanRequest, before_run: Callable[[], None]) -> Reading:
    reading = Reading()
    tensors = Tensors(request, reading)
    _resolve(tensors, before_run)
    for position, (graph, operator) in enumerate(tensors.operators()):
        if tensors.kind(operator) in _LISTED:
            reading.nodes.append(_node(tensors, graph, operator, position))
        else:
            reading.others += 1
    reading.outline = _outline(tensors)
    return reading


def _outline(tensors: Tensors) -> Outline:
    def named(indices: Any) -> list[str]:
        return [tensors.names[index] for index in as_list(indices) if index >= 0]

    main = tensors.graphs[0]
    outline = Outline(named(main.inputs), named(main.outputs), types=tensors.types())
    for operator in main.operators or ():
        if not all(tensors.is_constant((0, index)) for index in as_list(operator.outputs)):
            custom = text(tensors.model.operatorCodes[operator.opcodeIndex].customCode)
            outputs = named(operator.outputs)
            step = Step(outputs[0], custom or tensors.kind(operator), named(operator.inputs), outputs)
            step.rounds_to_8_bits = tensors.dtype((0, operator.outputs[0])) in FLOATS and any(
                tensors.is_constant((0, index)) and tensors.is_quantized((0, index))
                for index in as_list(operator.inputs)
            )
            outline.steps.append(step)
    return outline


def _resolve(tensors: Tensors, before_run: Callable[[], None]) -> None:
    operands, parameters = set[TensorId](), set[TensorId]()
    for graph, operator in tensors.operators():
        keys = [(graph, index) for index in as_list(operator.inputs) if index >= 0]
        if tensors.kind(operator) in RESIZES:
            operands.update(keys[:1])
            parameters.update(keys[1:])
        elif tensors.kind(operator) in OPERATIONS:
            operands.update(keys)
    tensors.resolve(operands, parameters, before_run)


def _node(tensors: Tensors, graph: int, operator: Any, position: int) -> Node:
    kind = tensors.kind(operator)
    inputs = [(graph, index) for index in as_list(operator.inputs)]
    outputs = [(graph, index) for index in as_list(operator.outputs)]
    output_name = text(tensors.tensor(outputs[0]).name) if outputs else ""
    name = output_name or f"operator {position}"
    if graph != 0:
        name = f"{text(tensors.graphs[graph].name) or graph}/{name}"
    if kind in _UNSTATED:
        custom = text(tensors.model.operatorCodes[operator.opcodeIndex].customCode)
        return Node(name, custom or kind or "unknown", reason=_UNSTATED[kind])
    translate = partial(_resize if kind in RESIZES else _eltwise, tensors, operator, inputs, outputs)
    shape = tensors.shape(outputs[0]) if outputs else None
    node = translated_node(name, kind, translate, None if shape is None else _channels_first(shape))
    if node.entry and graph == 0:
        node.inputs = [tensors.names[index] for _, index in inputs[: len(node.entry["inputs"])]]
        node.outputs = [tensors.names[outputs[0][1]]]
    return node


def _channels_first(shape: Sequence[int]) -> list[int]:
    return [shape[axis] for axis in _CHANNELS_FIRST] if len(shape) == 4 else list(shape)


def _tensor_keys(tensors: Tensors, inputs: Sequence[TensorId], output: TensorId, same_quant: bool) -> Entry:
    """The keys for types, layout and quantization. Four axes are NHWC; any other rank stays as it is."""
    operands = [tensors.operand(key) for key in inputs]
    entry: Entry = {"dtype": operands[0]["dtype"]}
    if max(len(tensor["shape"]) for tensor in operands) == 4:
        entry["layout"] = "NHWC"
        for tensor in (tensor for tensor in operands if tensor["shape"]):
            padded = [1] * (4 - len(tensor["shape"])) + tensor["shape"]
            tensor["shape"] = _channels_first(padded)
            if "values" in tensor:
                tensor["values"] = tensor["values"].reshape(padded).transpose(_CHANNELS_FIRST)
    entry["inputs"] = without_own_dtype(operands, entry["dtype"])
    if tensors.dtype(output) not in (entry["dtype"], "bool"):
        entry["output_dtype"] = tensors.dtype(output)
    quant = tensors.quant(output)
    if same_quant and any(tensor.get("quant") != quant for tensor in operands):
        raise Unsupported("its kernel keeps the codes, but its inputs and output are quantized differently")
    if "quant" in operands[0] and not quant and tensors.dtype(output) != "bool":
        raise Unsupported("its inputs are quantized, and its output is not")
    if quant:
        entry["output_quant"] = quant
    return entry


def _resize(
    tensors: Tensors, operator: Any, inputs: Sequence[TensorId], outputs: Sequence[TensorId]
) -> Entry:
    options = operator.builtinOptions
    flags = tuple(flag for flag in FLAGS if options and getattr(options, flag))
    if not (convention := RESIZES[tensors.kind(operator)].conventions.get(flags)):
        raise Unsupported("LiteRT refuses align_corners together with half_pixel_centers")
    entry: Entry = {"op": "resize", "mode": convention.mode, "coordinates": convention.coordinates}
    if convention.rounding:
        entry["rounding"] = convention.rounding
    entry |= _tensor_keys(tensors, inputs[:1], outputs[0], same_quant=True)
    if "layout" not in entry:
        raise Unsupported("its input does not have four axes")
    return entry | {"size": tensors.value(inputs[1]).tolist()}


def _eltwise(
    tensors: Tensors, operator: Any, inputs: Sequence[TensorId], outputs: Sequence[TensorId]
) -> Entry:
    operation = OPERATIONS[tensors.kind(operator)]
    code = getattr(operator.builtinOptions, "fusedActivationFunction", 0)
    activation = names_of(tensors.schema.ActivationFunctionType).get(code, str(code))
    if activation not in ACTIVATIONS:
        raise Unsupported(f"no case has its fused activation, {activation}")
    entry = _tensor_keys(tensors, inputs, outputs[0], same_quant=operation in KEEP_CODES)
    if (tensors.dtype(outputs[0]) == "bool") != (operation in PREDICATES or entry["dtype"] == "bool"):
        raise Unsupported(f"its output has type {tensors.dtype(outputs[0])}")
    return {"op": "eltwise", "operation": operation} | entry | ACTIVATIONS[activation]
