"""Loads a model into TFLite Micro. LiteRT's prelude, which builds the model, comes before this text."""

import math
from typing import TYPE_CHECKING

import tflite_micro

if TYPE_CHECKING:
    from ai_edge_litert import schema_py_generated as schema


def micro_interpreter(model: bytes) -> tflite_micro.runtime.Interpreter:
    """Its arena must hold every tensor, and the interpreter's own tables."""
    [graph] = schema.ModelT.InitFromPackedBuf(model).subgraphs
    elements = sum(math.prod(map(int, tensor.shape)) for tensor in graph.tensors)
    return tflite_micro.runtime.Interpreter.from_bytes(model, arena_size=2 * elements + 2**16)
