"""The tensors of a .tflite file: as it stores them, and where it leaves them open, from a run."""

import contextlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from enum import IntEnum, auto
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from conformance.api import Unsupported
from conformance.core.errors import UserError
from conformance.core.tensors import DTYPES, Array, numpy_dtype
from conformance.formats.nodes import Entry, Reading, TensorType
from conformance.formats.request import FROM_A_RUN, Declared, ScanRequest, is_whole

TensorId = tuple[int, int]
"""The index of a subgraph, and that of a tensor in it."""

_STATEFUL = ("CUSTOM", "RANDOM", "MULTINOMIAL", "READ_VARIABLE", "HASHTABLE", "VAR_HANDLE", "WHILE", "IF")


class _Dependence(IntEnum):
    """What a tensor's values depend on. Each includes those before it, so the greatest decides."""

    NOTHING = auto()
    SHAPES = auto()
    GIVEN_INPUTS = auto()
    ANYTHING = auto()


def names_of(enum: type) -> dict[int, str]:
    return {code: name for name, code in vars(enum).items() if name.isupper()}


def as_list(vector: Any) -> list[Any]:
    """Reads one of the schema's vectors, which may be a list, an array or None."""
    if vector is None:
        return []
    return vector.tolist() if isinstance(vector, np.ndarray) else list(vector)


def text(stored: bytes | None) -> str:
    return (stored or b"").decode(errors="replace")


def unique_names(graph: Any) -> list[str]:
    """A name for each tensor of a subgraph. One that has none of its own gets its index too."""
    names = [text(tensor.name) for tensor in graph.tensors or ()]
    counts = Counter(names)
    return [name if name and counts[name] == 1 else f"{name}#{index}" for index, name in enumerate(names)]


def _schema() -> Any:
    try:
        return import_module("ai_edge_litert.schema_py_generated")
    except ModuleNotFoundError as error:
        raise UserError("reading .tflite files needs: pip install ai-edge-litert") from error


def read_file(path: Path) -> tuple[bytes, Any]:
    """The file's bytes, and its model as the schema's objects."""
    schema, content = _schema(), path.read_bytes()
    if content[4:8] != b"TFL3":
        raise UserError(f"{path}: not a .tflite model")
    return content, schema.ModelT.InitFromPackedBuf(content)


class Tensors:
    def __init__(self, request: ScanRequest, reading: Reading) -> None:
        self.request, self.reading = request, reading
        self.content, self.model = read_file(Path(request.path))
        self.schema = _schema()
        self.graphs = self.model.subgraphs
        builtin = names_of(self.schema.BuiltinOperator)
        codes = [max(code.builtinCode, code.deprecatedBuiltinCode) for code in self.model.operatorCodes]
        self._kinds = [builtin.get(code, "") for code in codes]
        self._dtypes = {code: name.lower() for code, name in names_of(self.schema.TensorType).items()}
        self._producers = {
            (graph, index): operator
            for graph, operator in self.operators()
            for index in as_list(operator.outputs)
        }
        self.names = unique_names(self.graphs[0])
        self._inputs = {self.names[index]: index for index in as_list(self.graphs[0].inputs)}
        request.check_names(self._inputs)
        self._given = {
            name: request.given_shape(name, self._declared((0, index)))
            for name, index in self._inputs.items()
        }
        self._resized = any(
            self._given[name] not in (None, as_list(self.tensor((0, index)).shape))
            for name, index in self._inputs.items()
        )
        self._depends = self._dependences()
        self._shapes: dict[TensorId, list[int]] = {}
        self._values: dict[TensorId, Array] = {}
        self._failure = "it lies in a subgraph that a run may not enter"

    def operators(self) -> Iterator[tuple[int, Any]]:
        for number, graph in enumerate(self.graphs):
            yield from ((number, operator) for operator in graph.operators or ())

    def kind(self, operator: Any) -> str:
        """The name of an operator's op, which is empty if the op is newer than the schema."""
        return self._kinds[int(operator.opcodeIndex)]

    def tensor(self, key: TensorId) -> Any:
        if key[1] < 0:
            raise Unsupported("an input is left out")
        return self.graphs[key[0]].tensors[key[1]]

    def dtype(self, key: TensorId) -> str:
        return self._dtypes.get(self.tensor(key).type, "unknown")

    def _declared(self, key: TensorId) -> Declared:
        tensor = self.tensor(key)
        lengths = as_list(tensor.shapeSignature) or as_list(tensor.shape)
        if not lengths and not tensor.hasRank and key in self._producers:
            return None
        return [length if length >= 0 else "" for length in lengths]

    def shape(self, key: TensorId) -> list[int] | None:
        if key in self._shapes:
            return self._shapes[key]
        # Not every converter marks the lengths that follow an input's.
        stale = self._resized and self._dependence(key) != _Dependence.NOTHING
        return as_list(self.tensor(key).shape) if is_whole(self._declared(key)) and not stale else None

    def _bytes(self, key: TensorId) -> Any:
        buffer = self.model.buffers[self.tensor(key).buffer]
        # Large models keep their data after the flatbuffer.
        return memoryview(self.content)[buffer.offset :][: buffer.size] if buffer.offset > 1 else buffer.data

    def _dependences(self) -> dict[TensorId, _Dependence]:
        depends = {
            (number, index): _Dependence.NOTHING
            for number, graph in enumerate(self.graphs)
            for index, tensor in enumerate(graph.tensors or ())
            if not tensor.isVariable and (data := self._bytes((number, index))) is not None and len(data)
        }
        depends |= {(0, self._inputs[name]): _Dependence.GIVEN_INPUTS for name in self.request.files}
        for graph, operator in self.operators():
            if self.kind(operator).startswith(_STATEFUL):
                level = _Dependence.ANYTHING
            elif self.kind(operator) == "SHAPE":
                level = _Dependence.SHAPES
            else:
                inputs = [(graph, index) for index in as_list(operator.inputs) if index >= 0]
                levels = [depends.get(key, _Dependence.ANYTHING) for key in inputs]
                level = max(levels, default=_Dependence.ANYTHING)
            depends |= {(graph, index): level for index in as_list(operator.outputs)}
        return depends

    def _dependence(self, key: TensorId) -> _Dependence:
        return self._depends.get(key, _Dependence.ANYTHING)

    def _stored(self, key: TensorId) -> Array | None:
        """The values that the file holds, through the DEQUANTIZE that widens float16 weights."""
        if key not in self._producers:
            tensor = self.tensor(key)
            if (
                self._dependence(key) != _Dependence.NOTHING
                or tensor.sparsity
                or self.dtype(key) not in DTYPES
            ):
                return None
            return np.frombuffer(self._bytes(key), numpy_dtype(self.dtype(key))).reshape(
                as_list(tensor.shape)
            )
        operator = self._producers[key]
        source = (key[0], int(operator.inputs[0])) if self.kind(operator) == "DEQUANTIZE" else None
        if source and source not in self._producers and self.dtype(source) == "float16":
            narrow = self._stored(source)
            return None if narrow is None else narrow.astype(np.float32)
        return None

    def value(self, key: TensorId) -> Array:
        if self._dependence(key) == _Dependence.ANYTHING:
            raise Unsupported(
                "a parameter depends on the values of the model's inputs; give them with --input"
            )
        if (values := self._values.get(key, self._stored(key))) is None:
            raise Unsupported(f"a computed constant is not known: {self._failure}")
        return values

    def quant(self, key: TensorId) -> Entry | None:
        stored = self.tensor(key).quantization
        scales = as_list(stored.scale) if stored else []
        if not any(scales) or self.dtype(key).startswith(("float", "bfloat", "bool")):
            return None
        if len(scales) > 1:
            raise Unsupported("it has a scale for each channel")
        return {"scale": scales[0], "zero_point": next(iter(as_list(stored.zeroPoint)), 0)}

    def operand(self, key: TensorId) -> Entry:
        """The case-file keys of a tensor, with its axes as the model has them."""
        tensor: Entry = {"shape": self.shape(key), "dtype": self.dtype(key)}
        if tensor["dtype"] not in DTYPES:
            raise Unsupported(f"element type {tensor['dtype']}")
        if (level := self._dependence(key)) <= _Dependence.SHAPES:
            tensor["values"] = self.value(key)
            tensor["shape"] = list(tensor["values"].shape)
            if level == _Dependence.NOTHING:
                tensor["constant"] = True
        if tensor["shape"] is None:
            raise Unsupported(f"a shape is not known: {self._failure}")
        if quant := self.quant(key):
            tensor["quant"] = quant
        return tensor

    def _needs_run(self, key: TensorId, valued: _Dependence) -> bool:
        """Whether only a run gives a tensor's shape, or its values if they depend on at most `valued`."""
        if self._dependence(key) > valued:
            return self.shape(key) is None
        with contextlib.suppress(ValueError):
            return self._stored(key) is None
        return False

    def resolve(
        self, operands: Collection[TensorId], parameters: Collection[TensorId], before_run: Callable[[], None]
    ) -> None:
        """Runs the model if it takes that to know these tensors, and calls `before_run` first."""
        wanted = {key for key in operands if self._needs_run(key, _Dependence.SHAPES)}
        wanted |= {key for key in parameters if self._needs_run(key, _Dependence.GIVEN_INPUTS)}
        if not wanted:
            return
        shapes = self._input_shapes()
        feeds = {
            index: self.request.feed(name, shapes[name], self.dtype((0, index)))
            for name, index in self._inputs.items()
        }
        if self.request.cannot_run:
            self._failure = self.request.cannot_run
            return
        before_run()
        try:
            self._run(feeds, wanted)
        except (RuntimeError, ValueError) as error:
            self._failure = f"the model did not run: {' '.join(str(error).split())[:300]}"

    def _input_shape(self, name: str) -> Declared:
        """An input's shape as the user gives it, or else as the file does, with its stored batch."""
        key = (0, self._inputs[name])
        declared, stored = self._declared(key), as_list(self.tensor(key).shape)
        if self._given[name] is not None:
            return self._given[name]
        if declared and not is_whole(declared) and is_whole(declared[1:]):
            self.reading.note(f"Input {name} keeps its stored batch of {stored[0]}; --shape changes it.")
            return stored
        return declared

    def _input_shapes(self) -> dict[str, list[int]]:
        shapes = {name: self._input_shape(name) for name in self._inputs}
        if missing := {name: shape for name, shape in shapes.items() if not is_whole(shape)}:
            raise self.request.needs_shapes(missing)
        return {name: [int(length) for length in shape or ()] for name, shape in shapes.items()}

    def types(self) -> dict[str, TensorType]:
        """Of the main graph's tensors, but for its constants."""
        types = {}
        for index, name in enumerate(self.names):
            key = (0, index)
            if not self.is_constant(key):
                shape = self._input_shape(name) if name in self._inputs else self.shape(key)
                lengths = None if shape is None else list(shape)
                types[name] = TensorType(self.dtype(key), lengths, self.is_quantized(key))
        return types

    def is_quantized(self, key: TensorId) -> bool:
        stored = self.tensor(key).quantization
        return bool(stored and any(as_list(stored.scale))) and "int" in self.dtype(key)

    def is_constant(self, key: TensorId) -> bool:
        return self._dependence(key) == _Dependence.NOTHING

    def _entered_graphs(self) -> set[int]:
        """The subgraphs that a run is taken to enter: the main one, and those of its loops."""
        entered = {0}
        for graph, operator in self.operators():
            if graph == 0 and self.kind(operator) == "WHILE":
                loop = operator.builtinOptions
                entered |= {loop.condSubgraphIndex, loop.bodySubgraphIndex}
        return entered

    def _run(self, feeds: dict[int, Array], wanted: set[TensorId]) -> None:
        runtime = import_module("ai_edge_litert.interpreter")
        interpreter = runtime.Interpreter(
            model_content=self.content,
            experimental_op_resolver_type=runtime.OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
            experimental_preserve_all_tensors=True,
        )
        for index, array in feeds.items():
            interpreter.resize_tensor_input(index, array.shape)
        interpreter.allocate_tensors()
        for index, array in feeds.items():
            interpreter.set_tensor(index, array)
        interpreter.invoke()
        entered = self._entered_graphs()
        for graph in entered & {key[0] for key in wanted}:
            for details in interpreter.get_tensor_details(graph):
                self._shapes[graph, details["index"]] = details["shape"].tolist()
        for key in wanted:
            if key[0] in entered and self._dependence(key) < _Dependence.ANYTHING:
                self._values[key] = interpreter.get_tensor(key[1], key[0])
            elif key[0] in entered:
                self.reading.note(FROM_A_RUN)
