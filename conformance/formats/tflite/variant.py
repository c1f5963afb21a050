"""A .tflite file that gives inner tensors as its outputs, or takes them as inputs."""

import copy
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from conformance.core.tensors import Array
from conformance.formats.tflite.tensors import as_list, read_file, unique_names
from conformance.formats.variant import Variant


def variant(
    path: Path, folder: Path, feeds: Mapping[str, Array], wanted: Sequence[str], replaced: Mapping[str, Array]
) -> Variant:
    """The file itself if nothing is `wanted` or `replaced`, and else a copy in `folder`."""
    content, model = read_file(path)
    graph = model.subgraphs[0]
    names = unique_names(graph)
    indices = {name: index for index, name in enumerate(names)}
    given = dict(feeds)
    if wanted or replaced:
        for tensor, name in zip(graph.tensors, names, strict=True):
            tensor.name = name
        if wanted:
            graph.outputs = [indices[name] for name in wanted]
        for name, array in replaced.items():
            names.append(f"{name}:replaced")
            given[names[-1]] = array
            _replace(graph, indices[name], names[-1], array.shape)
        _drop_unneeded(graph)
        path = folder / path.name
        path.write_bytes(_packed(model, content))
    inputs, outputs = ([names[index] for index in as_list(ends)] for ends in (graph.inputs, graph.outputs))
    return Variant(path, {name: given[name] for name in inputs}, {name: name for name in outputs})


def _replace(graph: Any, index: int, name: str, shape: Sequence[int]) -> None:
    """Adds an input, which the readers of a tensor read in its place."""
    stand_in, added = copy.copy(graph.tensors[index]), len(graph.tensors)
    stand_in.name, stand_in.shape, stand_in.shapeSignature = name, list(shape), None
    graph.tensors.append(stand_in)
    graph.inputs = [*as_list(graph.inputs), added]
    for operator in graph.operators:
        if index in operator.inputs:
            operator.inputs = [added if own == index else own for own in as_list(operator.inputs)]


def _drop_unneeded(graph: Any) -> None:
    needed, kept = set(as_list(graph.outputs)), []
    for operator in reversed(graph.operators):
        outputs = as_list(operator.outputs)
        # An operator without outputs, such as one that assigns a variable, is there for its effect.
        if not outputs or not needed.isdisjoint(outputs):
            kept.append(operator)
            needed.update(as_list(operator.inputs))
    graph.operators = kept[::-1]
    graph.inputs = [index for index in as_list(graph.inputs) if index in needed]


def _packed(model: Any, content: bytes) -> bytes:
    model.signatureDefs = None
    for buffer in model.buffers:
        # Large models keep their data after the flatbuffer.
        if buffer.offset > 1:
            buffer.data = np.frombuffer(content, np.uint8, buffer.size, buffer.offset)
            buffer.offset = buffer.size = 0
    builder = import_module("flatbuffers").Builder(len(content))
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())
