"""An ONNX file that gives inner tensors as its outputs, or takes them as inputs."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

import onnx
from onnx import GraphProto, TypeProto, ValueInfoProto, helper

from conformance.core.tensors import DTYPES, Array, numpy_dtype
from conformance.formats.nodes import TensorType
from conformance.formats.onnx.reading.graph import external_files, in_running_order, sources
from conformance.formats.variant import Variant


def variant(
    path: Path,
    folder: Path,
    feeds: Mapping[str, Array],
    wanted: Sequence[str],
    replaced: Mapping[str, Array],
    types: Mapping[str, TensorType],
) -> Variant:
    """The file itself if nothing is `wanted` or `replaced`, and else a copy in `folder`."""
    model = onnx.load_model(path, "protobuf", load_external_data=False)
    data_files = external_files(model, path)
    own_outputs = [value.name for value in model.graph.output]
    if not wanted and not replaced:
        return Variant(path, dict(feeds), {name: name for name in own_outputs})
    model = in_running_order(model)
    graph = model.graph
    outputs = {_computed(name) if name in replaced else name: name for name in wanted or own_outputs}
    declared = {value.name: value.type for value in graph.output}
    values = [
        ValueInfoProto(name=name, type=declared.get(own) or _type(types.get(own)))
        for name, own in outputs.items()
    ]
    del graph.output[:]
    graph.output.extend(values)
    _replace(graph, replaced)
    _drop_unneeded(graph)
    for location in data_files:
        (folder / location).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path.parent / location, folder / location)
    copy = folder / path.name
    copy.write_bytes(model.SerializeToString())
    given = {**feeds, **replaced}
    return Variant(
        copy, {value.name: given[value.name] for value in graph.input if value.name in given}, outputs
    )


def _computed(name: str) -> str:
    return f"{name}:computed"


def _type(known: TensorType | None) -> TypeProto | None:
    """With open lengths, so that the copy lets the runtime assume no more than the model does."""
    if known is None or known.dtype not in DTYPES:
        return None
    code = helper.np_dtype_to_tensor_dtype(numpy_dtype(known.dtype))
    return helper.make_tensor_type_proto(code, None if known.shape is None else [None] * len(known.shape))


def _replace(graph: GraphProto, replaced: Mapping[str, Array]) -> None:
    """Makes inputs of these tensors. The nodes that computed them write under another name."""
    for node in graph.node:
        node.output[:] = [_computed(name) if name in replaced else name for name in node.output]
    for name, array in replaced.items():
        code = helper.np_dtype_to_tensor_dtype(array.dtype)
        graph.input.append(helper.make_tensor_value_info(name, code, array.shape))


def _drop_unneeded(graph: GraphProto) -> None:
    needed = {value.name for value in graph.output}
    for position in reversed(range(len(graph.node))):
        if needed.isdisjoint(graph.node[position].output):
            del graph.node[position]
        else:
            needed.update(sources(graph.node[position]))
    inner = needed - {value.name for value in (*graph.input, *graph.output)}
    for values, kept in ((graph.input, needed), (graph.initializer, needed), (graph.value_info, inner)):
        for position in reversed(range(len(values))):
            if values[position].name not in kept:
                del values[position]
