"""The shape, type and value of a flat graph's tensors: from inference, and where that ends, from a run."""

import math
from collections.abc import Callable, Collection, Iterable
from enum import Enum, auto
from importlib.util import find_spec

import numpy as np
from onnx import (
    ModelProto,
    NodeProto,
    TensorProto,
    ValueInfoProto,
    helper,
    numpy_helper,
    shape_inference,
)

from conformance.api import Unsupported
from conformance.core.tensors import Array
from conformance.formats.nodes import Entry, TensorType
from conformance.formats.onnx.reading import runtime
from conformance.formats.onnx.reading.graph import FlatGraph, inner_graphs, is_standard, sources
from conformance.formats.request import Declared, ScanRequest, is_whole

_RANDOM = ("Random", "Bernoulli", "Multinomial")
# Inference reads constants that hold shapes, never weights.
_LARGEST_INFERRED = 1024
# The IR version only gates file features, and a runtime refuses one newer than itself.
_IR_VERSION = 10


class _Source(Enum):
    """What a tensor's values can depend on, beside the model's inputs, which stand by name."""

    SHAPES = auto()
    ITERATION = auto()
    CHANCE = auto()


_Sources = frozenset[str | _Source]


class Tensors:
    def __init__(self, graph: FlatGraph, request: ScanRequest) -> None:
        self.graph, self.request = graph, request
        self.producers = {name: flat for flat in graph.nodes for name in flat.node.output if name}
        self.measured: set[str] = set()
        """The tensors whose shapes come from a run."""
        self._values: dict[str, Array] = {}
        self._failures: dict[str, str] = {}
        self._set_input_shapes()
        self._depends = self._dependences()
        inferred = shape_inference.infer_shapes(self._skeleton(), data_prop=True).graph
        self._types = {
            value.name: _dtype_and_shape(value) for value in (*inferred.value_info, *inferred.input)
        }
        for name, tensor in graph.constants.items():
            self._types[name] = (_dtype(tensor.data_type), list(tensor.dims))

    def _set_input_shapes(self) -> None:
        inputs, request = self.graph.inputs, self.request
        declared = {name: _dtype_and_shape(value)[1] for name, value in inputs.items()}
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

    def _dependences(self) -> dict[str, _Sources]:
        depends: dict[str, _Sources] = {name: frozenset([name]) for name in self.graph.inputs}
        depends |= dict.fromkeys(self.graph.constants, frozenset())
        unknown = frozenset([_Source.CHANCE])
        for node in (flat.node for flat in self.graph.nodes):
            inner = [each for graph in inner_graphs(node) for each in graph.node]
            on = _Sources().union(*(depends.get(name, unknown) for name in sources(node)))
            if node.op_type in ("Shape", "Size") and on:
                on = frozenset([_Source.SHAPES])
            if any(each.op_type.startswith(_RANDOM) for each in (node, *inner)):
                on |= unknown
            for name in node.output:
                depends[name] = on | {_Source.ITERATION} if name in self.graph.iterated else on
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
        nodes = [flat.node for flat in self.graph.nodes]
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
        """Whether a tensor's values are the same in every run at these shapes."""
        return name in self._depends and self._depends[name] <= {_Source.SHAPES}

    def is_constant(self, name: str) -> bool:
        return name in self._depends and not self._depends[name]

    def shape(self, name: str) -> list[int] | None:
        dtype, shape = self._types.get(name, ("", None))
        return [int(length) for length in shape or ()] if dtype and is_whole(shape) else None

    def types(self) -> dict[str, TensorType]:
        return {
            name: TensorType(dtype, None if shape is None else list(shape))
            for name, (dtype, shape) in self._types.items()
            if name not in self.graph.constants
        }

    def operand(self, name: str) -> Entry:
        """The case-file keys of a tensor. Raises `Unsupported` if they are not known."""
        if (shape := self.shape(name)) is None:
            raise Unsupported(
                f"a shape is not known: {self._failures.get(name, self._why_not_computed(name))}"
            )
        tensor: Entry = {"shape": shape, "dtype": self._types[name][0]}
        if self.is_fixed(name):
            tensor["values"] = self.value(name)
            if not self._depends[name]:
                tensor["constant"] = True
        return tensor

    def _why_not_computed(self, name: str) -> str:
        if name in self.graph.iterated:
            return "only the subgraphs of If, Loop and Scan (from opset 9) are followed"
        return "nothing computes it"

    def value(self, name: str) -> Array:
        """A tensor's values. Raises `Unsupported` unless the model and the user's inputs settle them."""
        if name in self.graph.constants:
            return numpy_helper.to_array(self.graph.constants[name], str(self.graph.folder))
        if unknown := self._unknown_sources(name):
            inputs = sorted(own for own in unknown if isinstance(own, str))
            if inputs:
                raise Unsupported(f"a parameter depends on the values of {inputs[0]}; give them with --input")
            raise Unsupported("a parameter is random, or computed by nothing")
        if name not in self._values:
            raise Unsupported(f"a computed constant is not known: {self._failures.get(name, name)}")
        return self._values[name]

    def _unknown_sources(self, name: str) -> _Sources:
        """What a tensor's values depend on that neither the model nor the user gives."""
        return self._depends.get(name, frozenset([_Source.CHANCE])) - {
            _Source.SHAPES,
            _Source.ITERATION,
            *self.request.files,
        }

    def resolve(
        self, operands: Collection[str], parameters: Collection[str], before_run: Callable[[], None]
    ) -> None:
        """Runs as much of the model as it takes to know these tensors, and calls `before_run` first."""
        valued = {name for name in operands if self.is_fixed(name)}
        valued |= {name for name in parameters if not self._unknown_sources(name)}
        shapeless = {name for name in operands if self.shape(name) is None}
        wanted = {name for name in valued | shapeless if name in self._depends} - self.graph.constants.keys()
        if not wanted:
            return
        self._require_input_shapes(wanted)
        absent = "" if find_spec("onnxruntime") else "running the model needs onnxruntime installed"
        if reason := self.request.cannot_run or absent:
            self._failures = dict.fromkeys(wanted, reason)
            return
        before_run()
        self._failures = self._blocked()
        wanted -= self._failures.keys()
        scopes = {name: self.producers[name].scope if name in self.producers else 0 for name in wanted}
        # A branch that these inputs do not take may be unable to run on them.
        if not self._run(wanted, valued) and len(set(scopes.values())) > 1:
            for scope in set(scopes.values()):
                self._run({name for name in wanted if scopes[name] == scope}, valued)

    def _require_input_shapes(self, wanted: set[str]) -> None:
        needed = self._ancestors(wanted)
        open_inputs = {
            name: self._types[name][1]
            for name, value in self.graph.inputs.items()
            if name in needed and self.shape(name) is None and value.type.HasField("tensor_type")
        }
        if open_inputs:
            raise self.request.needs_shapes(open_inputs)

    def _ancestors(self, names: Iterable[str]) -> set[str]:
        found, pending = set[str](), list(names)
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                if name in self.producers:
                    pending += sources(self.producers[name].node)
        return found

    def _blocked(self) -> dict[str, str]:
        """The tensors that no run can compute, with why."""
        kernels = runtime.kernels()
        blocked = {
            name: f"input {name} is not a tensor" for name in self.graph.inputs if not self._types[name][0]
        }
        for node in (flat.node for flat in self.graph.nodes):
            reasons = [
                blocked.get(name, self._why_not_computed(name))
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
        """Learns the shapes of `wanted`, and the values of those in `valued`. False if the run fails."""
        needed = self._ancestors(wanted)
        model = self._model(flat.node for flat in self.graph.nodes if needed.intersection(flat.node.output))
        for name in needed & self.graph.constants.keys():
            _add_constant(model, name, self.graph.constants[name])
        fed = needed & self.graph.inputs.keys()
        model.graph.input.extend(self.graph.inputs[name] for name in fed)
        feeds = {name: self.request.feed(name, self.shape(name) or (), self._types[name][0]) for name in fed}
        # Returning whole activations would keep them all in memory at once.
        by_shape = {name for name in wanted - valued if self._types.get(name, ("",))[0]}
        model.graph.node.extend(helper.make_node("Shape", [name], [f"{name}:shape"]) for name in by_shape)
        names = sorted(wanted)
        model.graph.output.extend(
            ValueInfoProto(name=f"{name}:shape" if name in by_shape else name) for name in names
        )
        try:
            outputs = runtime.session(model, str(self.graph.folder)).run(None, feeds) if names else []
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


def _dtype_and_shape(value: ValueInfoProto) -> tuple[str, Declared]:
    tensor = value.type.tensor_type
    lengths = [
        dim.dim_value if dim.HasField("dim_value") and dim.dim_value >= 0 else str(dim.dim_param)
        for dim in tensor.shape.dim
    ]
    return _dtype(tensor.elem_type), lengths if tensor.HasField("shape") else None
