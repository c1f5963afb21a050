"""Builds a .tflite model of one node, and feeds it. The calls also use `OpResolverType`."""

from typing import TYPE_CHECKING, Any

import flatbuffers
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter, OpResolverType

if TYPE_CHECKING:
    import numpy as np

    __all__ = ["OpResolverType"]

Tensor = tuple[schema.TensorT, Any]  # A tensor's description, and its values if it is constant.


def tensor(
    dtype: str, shape: list[int], quant: tuple[float, int] | None = None, constant: Any = None
) -> Tensor:
    described = schema.TensorT(shape=list(shape), type=getattr(schema.TensorType, dtype.upper()))
    if quant:
        described.quantization = schema.QuantizationParametersT(scale=[quant[0]], zeroPoint=[quant[1]])
    return described, constant


def one_node_model(op: str, inputs: list[Tensor], output: Tensor, options: Any = None) -> bytes:
    tensors, buffers = [], [schema.BufferT()]
    for position, (described, constant) in enumerate((*inputs, output)):
        described.name = f"t{position}"  # As converters do. OpenVINO loads no tensor without one.
        tensors.append(described)
        if constant is not None:
            described.buffer = len(buffers)
            buffers.append(schema.BufferT(data=np.frombuffer(constant, np.uint8)))
    node = schema.OperatorT(inputs=list(range(len(inputs))), outputs=[len(inputs)], builtinOptions=options)
    if options:
        node.builtinOptionsType = getattr(schema.BuiltinOptions, type(options).__name__.removesuffix("T"))
    fed = [index for index in node.inputs if not tensors[index].buffer]
    graph = schema.SubGraphT(tensors=tensors, inputs=fed, outputs=node.outputs, operators=[node])
    code = getattr(schema.BuiltinOperator, op)
    operator = schema.OperatorCodeT(deprecatedBuiltinCode=min(code, 127), builtinCode=code)
    model = schema.ModelT(version=3, operatorCodes=[operator], subgraphs=[graph], buffers=buffers)
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())


def feed(interpreter: Interpreter, arrays: dict[int, np.ndarray]) -> None:
    """Takes arrays by tensor index. One of a new shape resizes the model's input."""
    for slot in interpreter.get_input_details():
        if tuple(slot["shape"]) != arrays[slot["index"]].shape:
            interpreter.resize_tensor_input(slot["index"], arrays[slot["index"]].shape)
    interpreter.allocate_tensors()
    for index, array in arrays.items():
        interpreter.set_tensor(index, array)
