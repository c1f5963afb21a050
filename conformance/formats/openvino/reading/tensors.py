"""The shape, type and value of an IR's tensors: from OpenVINO's inference, and where that ends, from a run.

A `Port` is an output of an operation. An input has its layer's name, and any other port also its position,
as in `conv1:0`.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any

import numpy as np

from conformance.api import Unsupported
from conformance.core.errors import UserError
from conformance.core.tensors import Array, numpy_dtype
from conformance.formats.nodes import Entry
from conformance.formats.openvino.operations import TYPES
from conformance.formats.openvino.reading.loading import message_of, runtime
from conformance.formats.request import ScanRequest

Port = Any
Operation = Any

_DTYPES = {short: dtype for dtype, short in TYPES.items()}
_VARYING = ("Parameter", "ReadValue", "RandomUniform", "Multinomial")


def name_of(port: Port) -> str:
    layer = port.get_node()
    name: str = layer.get_friendly_name()
    return name if layer.get_type_name() == "Parameter" else f"{name}:{port.get_index()}"


def dtype_of(port: Port) -> str:
    short = port.get_element_type().to_string()
    return str(_DTYPES.get(short, short))


def set_input_shapes(model: Any, request: ScanRequest) -> None:
    inputs = {name_of(port): port for port in model.inputs}
    request.check_names(inputs)
    # OpenVINO reshapes a model to any input, so the user's shape replaces the file's.
    given = {port: request.given_shape(name, None) for name, port in inputs.items()}
    shapes = {port: runtime().PartialShape(shape) for port, shape in given.items() if shape is not None}
    try:
        if shapes:
            model.reshape(shapes)
    except RuntimeError as error:
        raise UserError(
            f"{request.path}: it does not take these input shapes: {message_of(error)}"
        ) from error


class Tensors:
    """The tensors of one graph: the model, or the body of one of its operations."""

    def __init__(self, model: Any, request: ScanRequest) -> None:
        self.model, self.request = model, request
        self.operations: list[Operation] = model.get_ordered_ops()
        self.measured: dict[Port, list[int]] = {}
        """The shapes that come from a run."""
        self._failure = "it is open inside a loop or a branch"
        self._varying: dict[Operation, frozenset[str]] = {}
        """The inputs, states and random operations that each operation's values depend on."""
        self._shaped: set[Operation] = set()
        """The operations whose values depend on a shape."""
        self._values: dict[Port, Any] = {}
        for operation in self.operations:
            self._record_dependences(operation)

    def _record_dependences(self, operation: Operation) -> None:
        kind, sources = operation.get_type_name(), _sources(operation)
        own = [name_of(operation.output(0))] if kind in _VARYING else []
        varying = frozenset(own).union(*(self._varying[source] for source in sources))
        self._varying[operation] = frozenset() if kind == "ShapeOf" else varying
        if kind == "ShapeOf" or self._shaped.intersection(sources):
            self._shaped.add(operation)

    def is_constant(self, port: Port) -> bool:
        return not self._varying[port.get_node()] and port.get_node() not in self._shaped

    def known_shape(self, port: Port) -> list[int] | None:
        return list(port.get_shape()) if port.get_partial_shape().is_static else self.measured.get(port)

    def shape(self, port: Port) -> list[int]:
        if (shape := self.known_shape(port)) is None:
            raise Unsupported(f"a shape is not known: {self._failure}")
        return shape

    def operand(self, port: Port) -> Entry:
        """The case-file keys of a tensor. Raises `Unsupported` if they are not known."""
        tensor: Entry = {"shape": self.shape(port), "dtype": dtype_of(port)}
        if not self._varying[port.get_node()] and tensor["dtype"] in TYPES:
            tensor["values"] = self.value(port)
            if self.is_constant(port):
                tensor["constant"] = True
        return tensor

    def value(self, port: Port) -> Array:
        """A tensor's values. Raises `Unsupported` unless the model and the user's inputs settle them."""
        if unknown := sorted(self._varying[port.get_node()] - self.request.files.keys()):
            raise Unsupported(f"a parameter depends on the values of {unknown[0]}; give them with --input")
        pending = [port]
        while pending:
            operation = pending[-1].get_node()
            needed = [] if operation.get_type_name() == "ShapeOf" else operation.input_values()
            if missing := [source for source in needed if source not in self._values]:
                pending += missing
            elif pending.pop() not in self._values:
                self._values |= zip(operation.outputs(), self._evaluate(operation), strict=True)
        return np.array(self._values[port].data).view(numpy_dtype(dtype_of(port)))

    def _evaluate(self, operation: Operation) -> Sequence[Any]:
        """Uses OpenVINO's reference code, since its CPU plugin would narrow 64-bit values."""
        kind, result = operation.get_type_name(), operation.output(0)
        if kind == "ShapeOf":
            return [_tensor(np.array(self.shape(operation.input_value(0)), dtype_of(result)), result)]
        if kind == "Parameter":
            return [self._feed(result)]
        outputs = [
            runtime().Tensor(port.get_element_type(), self.known_shape(port) or [0])
            for port in operation.outputs()
        ]
        with suppress(RuntimeError):
            if operation.evaluate(outputs, [self._values[port] for port in operation.input_values()]):
                return outputs
        raise Unsupported(f"a computed constant is not known: OpenVINO cannot fold {kind}")

    def _feed(self, port: Port) -> Any:
        return _tensor(self.request.feed(name_of(port), self.shape(port), dtype_of(port)), port)

    def resolve(self, ports: Collection[Port], before_run: Callable[[], None]) -> None:
        """Runs as much of the model as it takes to know these shapes, and calls `before_run` first."""
        needed = _ancestors(port.get_node() for port in ports)
        shapes_read = [each.input_value(0) for each in needed if each.get_type_name() == "ShapeOf"]
        wanted = [port for port in dict.fromkeys([*ports, *shapes_read]) if self.known_shape(port) is None]
        if not wanted:
            return
        needed = _ancestors(port.get_node() for port in wanted)
        inputs = [port for port in self.model.inputs if port.get_node() in needed]
        if open_inputs := {
            name_of(port): declared(port) for port in inputs if self.known_shape(port) is None
        }:
            raise self.request.needs_shapes(open_inputs)
        if self.request.cannot_run:
            self._failure = self.request.cannot_run
            return
        before_run()
        try:
            self.measured = dict(zip(wanted, self._run(wanted, inputs), strict=True))
        except RuntimeError as error:
            self._failure = f"the model did not run (see --input): {message_of(error)}"

    def _run(self, wanted: Sequence[Port], inputs: Sequence[Port]) -> list[list[int]]:
        ov, ops = runtime(), import_module("openvino.opset15")
        shapes = [ops.shape_of(port).output(0) for port in wanted]
        part = ov.Model(shapes, [port.get_node() for port in inputs])
        compiled = ov.Core().compile_model(part, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
        return [shape.tolist() for shape in compiled(list(map(self._feed, inputs))).to_tuple()]


def _tensor(array: Array, port: Port) -> Any:
    """Copies the bits, since OpenVINO shows bfloat16 to NumPy as float16."""
    tensor = runtime().Tensor(port.get_element_type(), list(array.shape))
    tensor.data[...] = array.view(tensor.data.dtype)
    return tensor


def _sources(operation: Operation) -> list[Operation]:
    return [port.get_node() for port in operation.input_values()]


def _ancestors(operations: Iterable[Operation]) -> set[Operation]:
    found, pending = set[Operation](), list(operations)
    while pending:
        if (operation := pending.pop()) not in found:
            found.add(operation)
            pending += _sources(operation)
    return found


def declared(port: Port) -> list[int | str] | None:
    shape = port.get_partial_shape()
    if shape.rank.is_dynamic:
        return None
    return [length.get_length() if length.is_static else "" for length in shape]
