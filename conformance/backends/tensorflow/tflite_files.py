"""What a converted .tflite file says, without running it."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from conformance.core.tensors import Array, numpy_dtype
from conformance.formats.nodes import Reading
from conformance.formats.request import ScanRequest
from conformance.formats.tflite.model import read
from conformance.formats.tflite.tensors import as_list, names_of


def _schema() -> Any:
    return import_module("ai_edge_litert.schema_py_generated")


def reading_of(file: bytes, operands: Sequence[Array], folder: Path) -> Reading:
    """The operands' shapes are written into the file first. The reader would run it to learn open ones."""
    model = _schema().ModelT.InitFromPackedBuf(file)
    [graph] = model.subgraphs
    for index, operand in zip(graph.inputs, operands, strict=True):
        graph.tensors[index].shape, graph.tensors[index].shapeSignature = list(operand.shape), None
    builder = import_module("flatbuffers").Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    path = folder / "model.tflite"
    path.write_bytes(builder.Output())
    return read(ScanRequest(str(path), cannot_run="it is under test"), before_run=lambda: None)


def folded_output(file: bytes, operands: Sequence[Array]) -> Array | None:
    """The output of a file that has no operator left: an input, or a constant."""
    schema = _schema()
    model = schema.ModelT.InitFromPackedBuf(file)
    [graph] = model.subgraphs
    if graph.operators:
        return None
    [index], inputs = as_list(graph.outputs), as_list(graph.inputs)
    if index in inputs:
        return operands[inputs.index(index)]
    tensor = graph.tensors[index]
    dtype = numpy_dtype(names_of(schema.TensorType)[tensor.type].lower())
    stored = bytes(as_list(model.buffers[tensor.buffer].data))
    return np.frombuffer(stored, dtype).reshape(as_list(tensor.shape))
