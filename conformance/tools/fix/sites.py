"""The nodes of a model that can be rewritten, with what holds for their tensors in every run."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from onnx import NodeProto

from conformance.formats.nodes import Entry, Node
from conformance.formats.onnx.eltwise import OPERATIONS
from conformance.formats.onnx.reading.graph import FlatGraph, FlatNode, attributes
from conformance.formats.onnx.reading.tensors import Tensors
from conformance.formats.onnx.resize import OP_TYPES as RESIZES
from conformance.formats.request import ScanRequest

Lengths = list[int | None]
"""A shape as the file itself settles it, whatever `--shape` says. An open length is None."""


@dataclass
class Site:
    label: str
    node: NodeProto
    """Inside a subgraph, its tensors' names have the flat graph's suffix."""
    entry: Entry
    """What it computes at the scanned shapes."""
    opset: int
    in_subgraph: bool
    lengths: dict[str, Lengths]
    """Of its operands and its output."""
    constants: set[str]
    """The inputs whose values the file settles."""

    @property
    def is_resize(self) -> bool:
        return self.node.op_type in RESIZES

    @property
    def operands(self) -> list[str]:
        return list(self.node.input[: len(self.entry["inputs"])])

    @property
    def listed_axes(self) -> list[int]:
        """The axes for which a resize's scales, sizes and roi have values."""
        rank = len(self.entry["inputs"][0]["shape"])
        return [axis % rank for axis in attributes(self.node).get("axes", range(rank))]

    def dtype(self, position: int = 0) -> str:
        """That of an operand. The node of a quantized case reads the floats after DequantizeLinear."""
        tensor = self.entry["inputs"][position]
        return "float32" if "quant" in tensor else str(tensor.get("dtype", self.entry["dtype"]))


def find_sites(path: Path, nodes: Sequence[Node]) -> dict[str, Site]:
    """By label. A label that two nodes share names neither."""
    graph = FlatGraph(path)
    tensors = Tensors(graph, ScanRequest(str(path)))
    types, by_label = tensors.types(), defaultdict(list)
    for flat in graph.nodes:
        by_label[flat.label].append(flat)

    def inferred(flat: FlatNode, name: str, rank: int) -> list[int | str]:
        # Inference follows a loop's first iteration only, and the next may have other shapes.
        if name not in types or (flat.scope and graph.iterated):
            return [""] * rank
        return types[name].shape or [""] * rank

    sites = {}
    for node in nodes:
        flat, *others = by_label[node.name]
        own = flat.node
        if not node.entry or others or own.domain or own.op_type not in (*RESIZES, *OPERATIONS):
            continue
        ranks = [len(tensor["shape"]) for tensor in node.entry["inputs"]]
        ends = [*zip(own.input, ranks, strict=False), (own.output[0], max(ranks))]
        shapes = {name: inferred(flat, name, rank) for name, rank in ends}
        sites[node.name] = site = Site(
            node.name,
            own,
            node.entry,
            graph.opsets[""],
            in_subgraph=bool(flat.scope),
            lengths={
                name: [n if isinstance(n, int) else None for n in each] for name, each in shapes.items()
            },
            constants=set(filter(tensors.is_constant, own.input)),
        )
        if site.is_resize:
            site.entry = _with_every_changing_axis(site, shapes[own.input[0]], shapes[own.output[0]])
    return sites


def _with_every_changing_axis(site: Site, before: Sequence[int | str], after: Sequence[int | str]) -> Entry:
    """A scan leaves out the first two axes if they keep their length. In another run they may not."""
    entry, shape = dict(site.entry), site.entry["inputs"][0]["shape"]
    key = "size" if "size" in entry else "scale"
    if key == "scale" and site.constants.issuperset(filter(None, site.node.input[1:])):
        return entry
    for axis in set(site.listed_axes) - set(entry["axes"]):
        is_batch = axis == 0 and len(shape) > 3
        if is_batch or (before[axis] and before[axis] == after[axis]):
            continue
        if roi := entry.get("roi"):
            entry["roi"] = [*roi[: len(roi) // 2], 0, *roi[len(roi) // 2 :], 1]
        entry[key] = [*entry[key], shape[axis] if key == "size" else 1]
        entry["axes"] = [*entry["axes"], axis]
    return entry
