"""Puts rewrites and barriers into a copy of a model. A tensor that stays keeps its name and meaning."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from onnx import GraphProto, ModelProto, NodeProto, helper

from conformance.formats.onnx.reading.graph import nested, subgraphs
from conformance.tools.fix.building import Rewrite
from conformance.tools.fix.sites import Site


@dataclass
class Edits:
    rewrites: dict[str, Rewrite] = field(default_factory=dict)
    """By the label of the site."""
    barriers: list[str] = field(default_factory=list)
    """Tensors of the main graph that pass through Max(x, x), which changes no value but ends a fusion."""

    def __bool__(self) -> bool:
        return bool(self.rewrites or self.barriers)


def edited(model: ModelProto, sites: Mapping[str, Site], edits: Edits) -> ModelProto:
    copy = ModelProto()
    copy.CopyFrom(model)
    editor, read_before = _Editor(copy.graph, sites, edits), _read(copy.graph)
    editor.rewrite(copy.graph, "")
    for tensor in edits.barriers:
        editor.add_barrier(copy.graph, tensor)
    _drop_orphans(copy.graph, read_before)
    return copy


class _Editor:
    def __init__(self, main: GraphProto, sites: Mapping[str, Site], edits: Edits) -> None:
        self.sites, self.edits = sites, edits
        self.taken = _read(main) | {
            name for graph in nested(main) for node in graph.node for name in (node.name, *node.output)
        }

    def _fresh(self, name: str) -> str:
        while name in self.taken:
            name += "_"
        self.taken.add(name)
        return name

    def rewrite(self, graph: GraphProto, prefix: str) -> None:
        for position, node in reversed(list(enumerate(graph.node))):
            label = prefix + (node.name or next(iter(node.output), ""))
            for attribute, body in subgraphs(node):
                self.rewrite(body, f"{label}/{attribute}/")
            if label in self.edits.rewrites:
                nodes = self._in_place_of(node, self.sites[label], self.edits.rewrites[label].nodes)
                del graph.node[position]
                for own in reversed(nodes):
                    graph.node.insert(position, own)

    def _in_place_of(self, original: NodeProto, site: Site, nodes: Sequence[NodeProto]) -> list[NodeProto]:
        ends = [*site.node.input, *site.node.output], [*original.input, *original.output]
        names = {"": ""} | dict(zip(*ends, strict=True))
        placed = []
        for node in nodes:
            if node.output[0] not in names:
                names[node.output[0]] = self._fresh(node.output[0])
            result = names[node.output[0]]
            placed.append(
                helper.make_node(node.op_type, [names[name] for name in node.input], [result], result)
            )
            placed[-1].attribute.extend(node.attribute)
        placed[-1].name = original.name
        return placed

    def add_barrier(self, graph: GraphProto, tensor: str) -> None:
        other = self._fresh(f"{tensor}/unfused")
        for position, node in enumerate(graph.node):
            if tensor in node.output:
                node.output[list(node.output).index(tensor)] = other
                graph.node.insert(position + 1, helper.make_node("Max", [other, other], [tensor], other))
                return
        # It is an input of the model, so it is its readers that take the other name.
        for node in graph.node:
            node.input[:] = [other if name == tensor else name for name in node.input]
        graph.node.insert(0, helper.make_node("Max", [tensor, tensor], [other], other))


def _read(main: GraphProto) -> set[str]:
    names = {name for graph in nested(main) for node in graph.node for name in node.input}
    return names | {value.name for graph in nested(main) for value in graph.output}


def _drop_orphans(main: GraphProto, read_before: set[str]) -> None:
    """Removes what only the replaced nodes needed, such as their scales."""
    while orphans := read_before - (read := _read(main)):
        for graph in list(nested(main)):
            unused = orphans - {value.name for value in graph.input}
            _remove(graph, "initializer", [each.name in unused for each in graph.initializer])
            dead = [
                bool(unused.intersection(node.output)) and read.isdisjoint(node.output) for node in graph.node
            ]
            _remove(graph, "node", dead)
            _remove(graph, "value_info", [each.name in unused for each in graph.value_info])
        read_before = read


def _remove(graph: GraphProto, part: str, marks: Iterable[bool]) -> None:
    for position in reversed([position for position, marked in enumerate(marks) if marked]):
        del getattr(graph, part)[position]
