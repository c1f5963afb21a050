"""Tries a node, or what would stand in for it, as a model of its own, and has the reference judge it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from onnx import ModelProto, NodeProto, helper, numpy_helper, shape_inference

from conformance.core.tensors import FLOATS, Array
from conformance.formats.nodes import Entry, Node, case_of, translated_node
from conformance.formats.onnx.reading.eltwise import eltwise_entry
from conformance.formats.onnx.reading.resize import resize_entry
from conformance.run.backend import Backend
from conformance.run.model_files import run_model_file
from conformance.tools.fix.resize.geometry import parameter_names, parameter_values
from conformance.tools.fix.sites import Site
from conformance.tools.scan.whole.in_place import judged
from conformance.tools.scan.whole.model import Tensors
from conformance.tools.scan.whole.rounding import FINE, GRAINS

_TIMED_RUNS = 5
_IR_VERSION = 10


class Alone:
    def __init__(self, site: Site, backends: Mapping[Backend, bool], folder: Path) -> None:
        """`backends` says of each whether it runs the model as written, or with its defaults."""
        self.site, self.backends, self.path = site, backends, folder / "alone.onnx"

    @cached_property
    def probes(self) -> list[tuple[Node, Tensors]]:
        """The node at the scanned shapes, and at others if its lengths are open, with all of its inputs."""
        entries = [self.site.entry, *_at_other_lengths(self.site)]
        probes = [(self._node(feeds), feeds) for feeds in (_feeds(self.site, entry) for entry in entries)]
        return [(node, feeds) for node, feeds in probes if node.entry]

    def _node(self, feeds: Tensors) -> Node:
        site = self.site
        inputs = [
            {"shape": list(feeds[name].shape), "dtype": feeds[name].dtype.name} for name in site.operands
        ]

        def translate() -> Entry:
            if not site.is_resize:
                return eltwise_entry(site.node, inputs, site.opset)
            entry = resize_entry(site.node, site.opset, inputs[0]["shape"], feeds)
            del entry["shape"]
            return entry | {"dtype": site.dtype(), "inputs": inputs}

        node = translated_node(site.label, site.node.op_type, translate)
        node.inputs, node.outputs = site.operands, [site.node.output[0]]
        return node

    def is_wrong(self) -> bool:
        return bool(self.probes) and self.seconds([self.site.node]) is None

    def is_wrong_only_at_other_lengths(self) -> bool:
        if not any(_at_other_lengths(self.site)) or not self.is_wrong():
            return False
        return self.seconds([self.site.node], other_lengths=False) is not None

    def seconds(self, nodes: Sequence[NodeProto], other_lengths: bool = True) -> float | None:
        """The time that these nodes take on all the backends, or None unless each gets them right."""
        try:
            model = shape_inference.infer_shapes(self._model(nodes), check_type=True, strict_mode=True)
        except shape_inference.InferenceError:
            return None
        self.path.write_bytes(model.SerializeToString())
        total, fed = 0.0, [value.name for value in model.graph.input]
        for backend, as_written in self.backends.items():
            for position, (node, feeds) in enumerate(self.probes if other_lengths else self.probes[:1]):
                timed_runs = 0 if position else _TIMED_RUNS
                run = run_model_file(
                    backend,
                    self.path,
                    {name: feeds[name] for name in fed},
                    as_written=as_written,
                    timed_runs=timed_runs,
                )
                if run.status != "ok" or not _is_right(node, feeds | run.tensors, backend):
                    return None
                total += min(run.seconds, default=0)
        return total

    def _model(self, nodes: Sequence[NodeProto]) -> ModelProto:
        site, feeds = self.site, self.probes[0][1]
        read = {name for node in nodes for name in node.input}
        graph = helper.make_graph(
            nodes, "alone", [], [helper.make_empty_tensor_value_info(site.node.output[0])]
        )
        for name in (name for name in feeds if name in read):
            if name in site.constants:
                graph.initializer.append(numpy_helper.from_array(feeds[name], name))
                continue
            lengths = site.lengths[name] if name in site.lengths else list(feeds[name].shape)
            shape = [length or f"{name}_{axis}" for axis, length in enumerate(lengths)]
            code = helper.np_dtype_to_tensor_dtype(feeds[name].dtype)
            graph.input.append(helper.make_tensor_value_info(name, code, shape))
        opsets = [helper.make_opsetid("", site.opset)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)


def _is_right(node: Node, tensors: Tensors, backend: Backend) -> bool:
    """As in a scan, a float may be out of range by as much as any other op rounds."""
    if (seen := judged(node, tensors, backend.precision, backend.adapter.open_keys)) is None:
        return False
    dtype = seen.output.dtype.name
    grain = max(GRAINS.get(dtype, FINE), GRAINS[backend.precision.intermediate or "float32"])
    return not seen.judgement.violation or (dtype in FLOATS and seen.gap(grain, False).is_rounding)


def _feeds(site: Site, entry: Entry) -> Tensors:
    seeded = case_of(entry).arrays()
    feeds = {
        name: _real(tensor.get("values", array), tensor)
        for name, tensor, array in zip(site.operands, entry["inputs"], seeded, strict=True)
    }
    if site.is_resize:
        values = parameter_values(site, entry)
        for key, name in parameter_names(site).items():
            feeds[name] = values[key].astype(np.int64 if key == "size" else np.float32)
    return feeds


def _real(array: Array, tensor: Entry) -> Array:
    if quant := tensor.get("quant"):
        return np.asarray((array.astype(np.float32) - quant["zero_point"]) * np.float32(quant["scale"]))
    return array


def _at_other_lengths(site: Site) -> Iterator[Entry]:
    """A resize with its open lengths made longer, and then shorter. Eltwise rewrites depend on no length."""
    if not site.is_resize or "values" in (image := site.entry["inputs"][0]):
        return
    resized = site.entry["axes"]
    inputs, outputs = site.lengths[site.operands[0]], site.lengths[site.node.output[0]]
    open_size = parameter_names(site).get("size") not in (None, *site.constants)
    for factor in (1.5, 0.75):
        shape = [
            int(n * factor) + 1 if axis in resized and not inputs[axis] else n
            for axis, n in enumerate(image["shape"])
        ]
        entry = site.entry | {"inputs": [image | {"shape": shape}]}
        if open_size and "size" in entry:
            entry["size"] = [
                m if outputs[axis] else m + 3 for axis, m in zip(resized, entry["size"], strict=True)
            ]
        if entry != site.entry and translated_node("", "", entry.copy).entry:
            yield entry
