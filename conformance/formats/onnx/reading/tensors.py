"""The shape, type and value of a flat graph's tensors: from inference, and where that ends, from a run."""

import math
import os
from collections.abc import Callable, Collection, Iterable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
from onnx import (
    ModelProto,
    NodeProto,
    TensorProto,
    ValueInfoProto,
    defs,
    helper,
    numpy_helper,
    shape_inference,
)

from conformance.api import Unsupported
from conformance.core.tensors import Array
from conformance.formats.nodes import Entry
from conformance.formats.onnx.reading.graph import FlatGraph, inner_graphs, is_standard, nested, sources
from conformance.formats.request import Declared, Request, is_whole

# What a tensor's values can depend on, beside the model's inputs, which stand by name.
_SHAPES, _ITERATION, _CHANCE = 0, 1, 2
_RANDOM = ("Random", "Bernoulli", "Multinomial")
# Inference reads constants that hold shapes, never weights.
_LARGEST_INFERRED = 1024
# The IR version only gates file features, and a runtime refuses one newer than itself.
_IR_VERSION = 10
_OLD_OPSET = 18


class Tensors:
    def __init__(self, graph: FlatGraph, request: Request) -> None:
        self.graph, self.request = graph, request
        self.producers = {name: placed for placed in graph.nodes for name in placed.node.output if name}
        self.measured: set[str] = set()
        """Those whose shape comes from a run."""
        self._values: dict[str, Array] = {}
        self._failures: dict[str, str] = {}
        self._set_input_shapes()
        self._depends = self._dependences()
        inferred = shape_inference.infer_shapes(self._skeleton(), data_prop=True).graph
        self._types = {value.name: _described(value) for value in (*inferred.value_info, *inferred.input)}
        for name, tensor in graph.constants.items():
            self._types[name] = (_dtype(tensor.data_type), list(tensor.dims))

    def _set_input_shapes(self) -> None:
        inputs, request = self.graph.inputs, self.request
        declared = {name: _described(value)[1] for name, value in inputs.items()}
        named = {length for shape in declared.values() for length in shape or () if isinstance(length, str)}
        request.check_names(inputs, sorted(named - {""}))
        lengths = {name: shape[0] for name, shape in request.shapes.items() if name not in inputs}
        for name, value in inputs.items():
            if (shape := request.given_shape(name, declared[name])) is not None:
                value.type.CopyFrom(helper.make_tensor_type_proto(value.type.tensor_type.elem_type, shape))
                for own, given in zip(declared[name] or (), shape, strict=False):
                    if isinstance(own, str) and own:
                        lengths.setdefault(own, given)
        for value in (*inputs.values(), *self.graph.declared.values()):
            for dim in value.type.tensor_type.shape.dim:
                if dim.dim_param in lengths:
                    dim.dim_value = lengths[dim.dim_param]
                elif dim.dim_value < 0:
                    dim.ClearField("dim_value")

    def _dependences(self) -> dict[str, frozenset[str | int]]:
        depends: dict[str, frozenset[str | int]] = {name: frozenset([name]) for name in self.graph.inputs}
        depends |= dict.fromkeys(self.graph.constants, frozenset())
        unknown = frozenset([_CHANCE])
        for node in (placed.node for placed in self.graph.nodes):
            inner = [each for graph in inner_graphs(node) for each in graph.node]
            on = frozenset[str | int]().union(*(depends.get(name, unknown) for name in sources(node)))
            if node.op_type in ("Shape", "Size") and on:
                on = frozenset([_SHAPES])
            if any(each.op_type.startswith(_RANDOM) for each in (node, *inner)):
                on |= unknown
            for name in node.output:
                depends[name] = on | {_ITERATION} if name in self.graph.iterated else on
        return depends

    def _model(self, nodes: Iterable[NodeProto]) -> ModelProto:
        model = ModelProto(ir_version=_IR_VERSION)
        model.graph.name = "scan"
        model.graph.node.extend(nodes)
        domains = dict.fromkeys((node.domain for node in model.graph.node), 1) | self.graph.opsets
        model.opset_import.extend(helper.make_opsetid(*pair) for pair in domains.items())
        return model

    def _skeleton(self) -> ModelProto:
        """The model without its weights, which inference would copy twice. It stops at a custom op."""
        nodes = [placed.node for placed in self.graph.nodes]
        model = self._model(filter(is_standard, nodes))
        graph = model.graph
        graph.input.extend(self.graph.inputs.values())
        for name in (name for node in nodes if not is_standard(node) for name in node.output if name):
            graph.input.append(self.graph.declared.get(name, ValueInfoProto(name=name)))
        for name, tensor in self.graph.constants.items():
            if math.prod(tensor.dims) > _LARGEST_INFERRED:
                graph.input.append(helper.make_tensor_value_info(name, tensor.data_type, tensor.dims))
            elif tensor.external_data:
                graph.initializer.append(numpy_helper.from_array(self.value(name), name))
            else:
                _add_constant(model, name, tensor)
        return model

    def is_fixed(self, name: str) -> bool:
        """Whether its values are the same in every run at these shapes."""
        return name in self._depends and self._depends[name] <= {_SHAPES}

    def shape(self, name: str) -> list[int] | None:
        dtype, shape = self._types.get(name, ("", None))
        return [int(length) for length in shape or ()] if dtype and is_whole(shape) else None

    def operand(self, name: str) -> Entry:
        """The case-file keys of a tensor. Raises `Unsupported` if they are not known."""
        if (shape := self.shape(name)) is None:
            raise Unsupported(f"a shape is not known: {self._failures.get(name, self._unsourced(name))}")
        tensor: Entry = {"shape": shape, "dtype": self._types[name][0]}
        if self.is_fixed(name):
            tensor["values"] = self.value(name)
            tensor |= {} if self._depends[name] else {"constant": True}
        return tensor

    def _unsourced(self, name: str) -> str:
        if name in self.graph.iterated:
            return "only the subgraphs of If, Loop and Scan (from opset 9) are followed"
        return "nothing computes it"

    def value(self, name: str) -> Array:
        """Raises `Unsupported` unless the model and the user's inputs settle it."""
        if name in self.graph.constants:
            return numpy_helper.to_array(self.graph.constants[name], str(self.graph.folder))
        if made_up := self._made_up(name):
            inputs = sorted(own for own in made_up if isinstance(own, str))
            if inputs:
                raise Unsupported(f"a parameter depends on the values of {inputs[0]}; give them with --input")
            raise Unsupported("a parameter is random, or computed by nothing")
        if name not in self._values:
            raise Unsupported(f"a computed constant is not known: {self._failures.get(name, name)}")
        return self._values[name]

    def _made_up(self, name: str) -> frozenset[str | int]:
        return self._depends.get(name, frozenset([_CHANCE])) - {_SHAPES, _ITERATION, *self.request.files}

    def resolve(
        self, operands: Collection[str], parameters: Collection[str], running: Callable[[], None]
    ) -> None:
        """Runs as much of the model as it takes to know these, calling `running` first."""
        valued = {name for name in operands if self.is_fixed(name)}
        valued |= {name for name in parameters if not self._made_up(name)}
        wanted = (
            valued | {name for name in operands if self.shape(name) is None}
        ) - self.graph.constants.keys()
        wanted = {name for name in wanted if name in self._depends}
        if not wanted:
            return
        needed = self._ancestors(wanted)
        open_inputs = {
            name: self._types[name][1]
            for name, value in self.graph.inputs.items()
            if name in needed and self.shape(name) is None and value.type.HasField("tensor_type")
        }
        if open_inputs:
            raise self.request.needs_shapes(open_inputs)
        absent = "" if find_spec("onnxruntime") else "running the model needs onnxruntime installed"
        if reason := self.request.cannot_run or absent:
            self._failures = dict.fromkeys(wanted, reason)
            return
        running()
        self._failures = self._blocked()
        wanted -= self._failures.keys()
        scopes = {name: self.producers[name].scope if name in self.producers else 0 for name in wanted}
        # A branch that these inputs do not take may be unable to run on them.
        if not self._run(wanted, valued) and len(set(scopes.values())) > 1:
            for scope in set(scopes.values()):
                self._run({name for name in wanted if scopes[name] == scope}, valued)

    def _ancestors(self, names: Iterable[str]) -> set[str]:
        found, pending = set[str](), list(names)
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending += sources(self.producers[name].node) if name in self.producers else ()
        return found

    def _blocked(self) -> dict[str, str]:
        """The tensors that no run can compute, with why."""
        kernels = {
            (kernel.domain, kernel.op_name) for kernel in _runtime().capi._pybind_state.get_all_opkernel_def()
        }
        blocked = {
            name: f"input {name} is not a tensor" for name in self.graph.inputs if not self._types[name][0]
        }
        for node in (placed.node for placed in self.graph.nodes):
            reasons = [
                blocked.get(name, self._unsourced(name))
                for name in sources(node)
                if name in blocked or name not in self._depends
            ]
            for each in (node, *(each for graph in inner_graphs(node) for each in graph.node)):
                if not is_standard(each) and (each.domain, each.op_type) not in kernels:
                    reasons.append(f"it follows the custom op {each.op_type}, which cannot be run")
            if reasons:
                blocked |= dict.fromkeys(node.output, reasons[0])
        return blocked

    def _run(self, wanted: set[str], valued: set[str]) -> bool:
        needed = self._ancestors(wanted)
        model = self._model(
            placed.node for placed in self.graph.nodes if needed.intersection(placed.node.output)
        )
        for name in needed & self.graph.constants.keys():
            _add_constant(model, name, self.graph.constants[name])
        fed = needed & self.graph.inputs.keys()
        model.graph.input.extend(self.graph.inputs[name] for name in fed)
        feeds = {name: self.request.feed(name, self.shape(name) or (), self._types[name][0]) for name in fed}
        # Returning whole activations would keep them all in memory at once.
        by_shape = {name for name in wanted - valued if self._types.get(name, ("",))[0]}
        model.graph.node.extend(helper.make_node("Shape", [name], [f"{name}:shape"]) for name in by_shape)
        names = sorted(wanted)
        model.graph.output.extend(ValueInfoProto(name=name + ":shape" * (name in by_shape)) for name in names)
        try:
            outputs = _session(model, str(self.graph.folder)).run(None, feeds) if names else []
        except Exception as error:
            message = " ".join(str(error).split())
            self._failures |= dict.fromkeys(wanted, f"the model did not run (see --input): {message[-300:]}")
            return False
        for name, output in zip(names, map(np.asarray, outputs), strict=True):
            if self.shape(name) is None and not self.is_fixed(name):
                self.measured.add(name)
            if name in by_shape:
                self._types[name] = (self._types[name][0], output.tolist())
            else:
                self._types[name] = (output.dtype.name, list(output.shape))
            if name in valued:
                self._values[name] = output
        return True


def _add_constant(model: ModelProto, name: str, tensor: TensorProto) -> None:
    model.graph.initializer.append(tensor)
    model.graph.initializer[-1].name = name


def _dtype(code: int) -> str:
    return helper.tensor_dtype_to_np_dtype(code).name if code else ""


def _described(value: ValueInfoProto) -> tuple[str, Declared]:
    tensor = value.type.tensor_type
    lengths = [
        dim.dim_value if dim.HasField("dim_value") and dim.dim_value >= 0 else str(dim.dim_param)
        for dim in tensor.shape.dim
    ]
    return _dtype(tensor.elem_type), lengths if tensor.HasField("shape") else None


@cache
def _runtime() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    return import_module("onnxruntime")


def _lower_opset(model: ModelProto) -> None:
    """A runtime refuses an opset newer than itself, even if no op in the model has changed since."""
    opset = next(opset for opset in model.opset_import if not opset.domain)
    used = {node.op_type for graph in nested(model.graph) for node in graph.node if not node.domain}
    changed = [defs.get_schema(op, opset.version).since_version for op in used if defs.has(op, opset.version)]
    opset.version = min(opset.version, max([_OLD_OPSET, *changed]))


def _session(model: ModelProto, folder: str) -> Any:
    runtime = _runtime()
    _lower_opset(model)
    options = runtime.SessionOptions()
    options.log_severity_level = 4
    options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.add_session_config_entry("session.disable_prepacking", "1")
    options.add_session_config_entry("session.model_external_initializers_file_folder_path", folder)
    return runtime.InferenceSession(
        model.SerializeToString(), options, ["CPUExecutionProvider"], enable_fallback=0
    )
