"""An ONNX file as one flat list of nodes: functions inlined, and each subgraph laid out beside its owner."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import GraphProto, NodeProto, TensorProto, ValueInfoProto, helper, inliner, numpy_helper

from conformance.core.errors import UserError

_LITERALS = {"value_float": "float32", "value_floats": "float32", "value_int": "int64", "value_ints": "int64"}


@dataclass(frozen=True)
class FlatNode:
    """A node of the flat graph, with where it came from."""

    node: NodeProto
    label: str
    """The name that the user sees. It is empty for a node that only binds an input of a subgraph."""
    scope: int
    """Which subgraph it comes from; 0 is the main graph."""


class FlatGraph:
    """The body of a Loop or Scan stands as its first iteration, and an If has both branches."""

    def __init__(self, path: Path) -> None:
        model = onnx.load_model(path, "protobuf", load_external_data=False)
        if not model.graph.node or not model.ir_version:
            raise UserError(f"{path}: not an ONNX model, or one without nodes")
        model = in_running_order(model)
        self.folder = path.parent.resolve()
        self.opsets = {
            "" if own.domain == "ai.onnx" else own.domain: own.version for own in model.opset_import
        }
        self.opsets.setdefault("", 1)
        self.functions = {(function.domain, function.name) for function in model.functions}
        """The functions that could not be inlined."""
        self.nodes: list[FlatNode] = []
        self.constants: dict[str, TensorProto] = {}
        self.declared: dict[str, ValueInfoProto] = {}
        self.iterated: set[str] = set()
        """The inputs of loop bodies."""
        self.outputs: set[str] = set()
        self.literal_nodes = self._scopes = 0
        external_files(model, path)
        for graph in nested(model.graph):
            _clear_shapes(graph)
        self._add(model.graph, "", 0)
        self.main_outputs = [value.name for value in model.graph.output]
        self.inputs = {value.name: value for value in model.graph.input if value.name not in self.constants}
        for sparse in model.graph.sparse_initializer:
            self.inputs.pop(sparse.values.name, None)

    def _add(self, graph: GraphProto, prefix: str, scope: int) -> None:
        self.constants |= {tensor.name: tensor for tensor in graph.initializer}
        self.outputs.update(value.name for value in graph.output)
        self.declared |= {value.name: value for value in (*graph.output, *graph.value_info)}
        for position, node in enumerate(graph.node):
            if node.domain == "ai.onnx":
                node.domain = ""
            if (tensor := _literal(node)) is not None:
                self.constants[node.output[0]] = tensor
                self.literal_nodes += 1
                continue
            label = f"{prefix}{node.name or next(iter(node.output), position)!s}"
            for attribute, body in subgraphs(node):
                self._scopes += 1
                inner = self._scopes
                copy = GraphProto()
                copy.CopyFrom(body)
                _rename(copy, f"@{inner}")
                self._bind(node, copy, inner)
                self._add(copy, f"{label}/{attribute}/", inner)
            self.nodes.append(FlatNode(node, label, scope))

    def _bind(self, owner: NodeProto, body: GraphProto, scope: int) -> None:
        """Adds the nodes that give a loop's body the inputs of its first iteration."""
        names = [value.name for value in body.input]
        self.iterated.update(names)
        bindings: list[NodeProto] = []
        if (owner.domain, owner.op_type) == ("", "Loop") and len(names) >= 2:
            bindings = self._loop_bindings(owner, names)
        elif (owner.domain, owner.op_type) == ("", "Scan") and self.opsets[""] >= 9:
            bindings = self._scan_bindings(owner, names, scope)
        self.nodes += [FlatNode(node, "", scope) for node in bindings]

    def _loop_bindings(self, loop: NodeProto, names: list[str]) -> list[NodeProto]:
        counter, condition = f"{names[0]}:start", f"{names[1]}:start"
        self.constants[counter] = numpy_helper.from_array(np.array(0, np.int64))
        self.constants[condition] = numpy_helper.from_array(np.array(True))
        pairs = zip([counter, condition, *loop.input[2:]], names, strict=False)
        return [helper.make_node("Identity", [start], [name]) for start, name in pairs]

    def _scan_bindings(self, scan: NodeProto, names: list[str], scope: int) -> list[NodeProto]:
        given, first = attributes(scan), f"first@{scope}"
        states = len(names) - given["num_scan_inputs"]
        axes = [None] * states + given.get("scan_input_axes", [0] * given["num_scan_inputs"])
        self.constants[first] = numpy_helper.from_array(np.array(0, np.int64))
        return [
            helper.make_node("Identity", [source], [name])
            if axis is None
            else helper.make_node("Gather", [source, first], [name], axis=axis)
            for source, name, axis in zip(scan.input, names, axes, strict=False)
        ]


def in_running_order(model: onnx.ModelProto) -> onnx.ModelProto:
    """The model with its functions inlined. Some converters store nodes out of order."""
    if model.functions:
        model = inliner.inline_local_functions(model)
    nodes = list(model.graph.node)
    makers = {name: position for position, node in enumerate(nodes) for name in node.output}
    before = {
        position: [makers[name] for name in sources(node) if name in makers]
        for position, node in enumerate(nodes)
    }
    if any(other > position for position, others in before.items() for other in others):
        ordered = [deepcopy(nodes[position]) for position in TopologicalSorter(before).static_order()]
        del model.graph.node[:]
        model.graph.node.extend(ordered)
    return model


def external_entries(model: onnx.ModelProto) -> list[onnx.StringStringEntryProto]:
    """The entry of each tensor that names the file with its data."""
    tensors = [tensor for graph in nested(model.graph) for tensor in _tensors(graph)]
    return [pair for tensor in tensors for pair in tensor.external_data if pair.key == "location"]


def external_files(model: onnx.ModelProto, path: Path) -> set[str]:
    """The files that hold the model's data. Raises `UserError` unless each lies in the model's folder."""
    locations = {entry.value for entry in external_entries(model)}
    folder = path.parent.resolve()
    for location in sorted(locations):
        file = (folder / location).resolve()
        if not file.is_relative_to(folder) or Path(location).is_absolute() or ".." in Path(location).parts:
            raise UserError(f"{path}: its external data {location} leads outside the model's folder")
        if not file.is_file():
            raise UserError(f"{path}: its external data {location} is missing")
    return locations


def _clear_shapes(graph: GraphProto) -> None:
    """Exporters leave shapes behind that only held for the input they traced."""
    custom = {name for node in graph.node if not is_standard(node) for name in node.output}
    for value in (*graph.value_info, *graph.output):
        if value.name not in custom and value.type.HasField("tensor_type"):
            value.type.tensor_type.ClearField("shape")


def attributes(node: NodeProto) -> Mapping[str, Any]:
    return {attribute.name: helper.get_attribute_value(attribute) for attribute in node.attribute}


def is_standard(node: NodeProto) -> bool:
    if node.domain in ("", "ai.onnx"):
        return onnx.defs.has(node.op_type, "")
    return node.domain == "ai.onnx.ml" and onnx.defs.has(node.op_type, node.domain)


def subgraphs(node: NodeProto) -> Iterator[tuple[str, GraphProto]]:
    for attribute in node.attribute:
        if attribute.HasField("g"):
            yield attribute.name, attribute.g
        for graph in attribute.graphs:
            yield attribute.name, graph


def nested(graph: GraphProto) -> Iterator[GraphProto]:
    """Yields the graph and every graph inside it, at any depth."""
    yield graph
    for node in graph.node:
        for _, body in subgraphs(node):
            yield from nested(body)


def inner_graphs(node: NodeProto) -> list[GraphProto]:
    return [graph for _, body in subgraphs(node) for graph in nested(body)]


def sources(node: NodeProto) -> list[str]:
    """The tensors that a node reads, those that its subgraphs reach out for included."""
    graphs = inner_graphs(node)
    own = {name for graph in graphs for name in _defined(graph)}
    reached = [name for graph in graphs for inner in graph.node for name in inner.input]
    reached += [value.name for graph in graphs for value in graph.output]
    return [name for name in (*node.input, *(name for name in reached if name not in own)) if name]


def _defined(graph: GraphProto) -> set[str]:
    names = {value.name for value in (*graph.input, *graph.initializer)}
    return (names | {name for node in graph.node for name in node.output}) - {""}


def _rename(body: GraphProto, suffix: str) -> None:
    """Adds a suffix to the names that a subgraph defines, since its neighbours may use the same ones."""
    own = _defined(body)
    for graph in nested(body):
        for value in (*graph.input, *graph.output, *graph.value_info, *graph.initializer):
            if value.name in own:
                value.name += suffix
        for node in graph.node:
            node.name = node.name or next(iter(node.output), "")
            for names in (node.input, node.output):
                names[:] = [name + suffix if name in own else name for name in names]


def _literal(node: NodeProto) -> TensorProto | None:
    if (node.domain, node.op_type) != ("", "Constant") or len(node.attribute) != 1 or not node.output:
        return None
    attribute = node.attribute[0]
    if attribute.name in _LITERALS:
        return numpy_helper.from_array(np.array(attributes(node)[attribute.name], _LITERALS[attribute.name]))
    return attribute.t if attribute.name == "value" else None


def _tensors(graph: GraphProto) -> Iterator[TensorProto]:
    yield from graph.initializer
    sparse = list(graph.sparse_initializer)
    for attribute in (attribute for node in graph.node for attribute in node.attribute):
        yield from (attribute.t, *attribute.tensors)
        sparse += [attribute.sparse_tensor, *attribute.sparse_tensors]
    for tensor in sparse:
        yield from (tensor.values, tensor.indices)
