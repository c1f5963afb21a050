"""What a converted ONNX file says, whichever runtime runs it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
from onnx.reference import ReferenceEvaluator

from conformance.core.tensors import Array
from conformance.formats.nodes import Reading
from conformance.formats.onnx.reading import model as reader
from conformance.formats.onnx.resize import OP_TYPES as RESIZES
from conformance.formats.request import ScanRequest


def is_valid(file: bytes) -> bool:
    try:
        onnx.checker.check_model(file, full_check=True)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError):
        return False
    return True


def read(file: bytes, operands: Sequence[Array], folder: Path) -> Reading:
    model, path = onnx.load_from_string(file), folder / "model.onnx"
    _fix_sizes(model, _feeds(operands))
    onnx.save(model, path)
    shapes = {name: list(x.shape) for name, x in _feeds(operands).items()}
    return reader.read(ScanRequest(str(path), shapes, cannot_run="it is under test"), before_run=lambda: None)


def evaluate(file: bytes, operands: Sequence[Array]) -> Array:
    with np.errstate(all="ignore"):
        [output] = ReferenceEvaluator(file).run(None, _feeds(operands))
    return np.asarray(output)


def _feeds(operands: Sequence[Array]) -> dict[str, Array]:
    return {f"x{position}": x for position, x in enumerate(operands)}


def _fix_sizes(model: onnx.ModelProto, feeds: dict[str, Array]) -> None:
    """Makes constants of the sizes or scales that a dynamic model computes for a resize."""
    graph = model.graph
    for position, node in enumerate(graph.node):
        if node.op_type in RESIZES:
            names = [name for name in node.input[1:] if name]
            before = onnx.helper.make_graph(graph.node[:position], "", graph.input, [], graph.initializer)
            evaluator = ReferenceEvaluator(onnx.helper.make_model(before, opset_imports=model.opset_import))
            for name, value in zip(names, evaluator.run(names, feeds), strict=True):
                graph.initializer.append(onnx.numpy_helper.from_array(np.asarray(value), f"{name}_fixed"))
            node.input[1:] = [f"{name}_fixed" if name else "" for name in node.input[1:]]
