"""The tensors of a .tflite file: as it stores them, and where it leaves them open, from a run."""

import contextlib
from collections.abc import Callable, Collection, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from conformance.api import Unsupported
from conformance.core.errors import UserError
from conformance.core.tensors import DTYPES, Array, numpy_dtype
from conformance.formats.nodes import Entry, Reading
from conformance.formats.request import FROM_A_RUN, Declared, Request, is_whole

Key = tuple[int, int]
"""A subgraph, and a tensor of it."""

_CONSTANT, _SHAPES, _GIVEN, _VARYING = range(4)
"""What a tensor's values depend on, each including those before it."""
_STATEFUL = ("CUSTOM", "RANDOM", "MULTINOMIAL", "READ_VARIABLE", "HASHTABLE", "VAR_HANDLE", "WHILE", "IF")


def names_of(enum: type) -> dict[int, str]:
    return {code: name for name, code in vars(enum).items() if name.isupper()}


def listed(vector: Any) -> list[Any]:
    """The schema's vectors are lists, arrays or None."""
    return [] if vector is None else vector.tolist() if isinstance(vector, np.ndarray) else list(vector)


def text(stored: bytes | None) -> str:
    return (stored or b"").decode(errors="replace")


class Tensors:
    def __init__(self, request: Request, reading: Reading) -> None:
        try:
            self.schema = import_module("ai_edge_litert.schema_py_generated")
        except ModuleNotFoundError as error:
            raise UserError("reading .tflite files needs: pip install ai-edge-litert") from error
        self.request, self.reading = request, reading
        self.content = Path(request.path).read_bytes()
        if self.content[4:8] != b"TFL3":
            raise UserError(f"{request.path}: not a .tflite model")
        self.model = self.schema.ModelT.InitFromPackedBuf(self.content)
        self.graphs = self.model.subgraphs
        builtin = names_of(self.schema.BuiltinOperator)
        codes = [max(code.builtinCode, code.deprecatedBuiltinCode) for code in self.model.operatorCodes]
        self._kinds = [builtin.get(code, "") for code in codes]
        self._dtypes = {code: name.lower() for code, name in names_of(self.schema.TensorType).items()}
        self._producers = {
            (graph, index): operator
            for graph, operator in self.operators()
            for index in listed(operator.outputs)
        }
        self._inputs = {text(self.tensor((0, index)).name): index for index in listed(self.graphs[0].inputs)}
        request.check_names(self._inputs)
        self._given = {
            name: request.given_shape(name, self._declared((0, index)))
            for name, index in self._inputs.items()
        }
        self._resized = any(
            self._given[name] not in (None, listed(self.tensor((0, index)).shape))
            for name, index in self._inputs.items()
        )
        self._depends = self._dependences()
        self._shapes: dict[Key, list[int]] = {}
        self._values: dict[Key, Array] = {}
        self._failure = "it lies in a subgraph that a run may not enter"

    def operators(self) -> Iterator[tuple[int, Any]]:
        for number, graph in enumerate(self.graphs):
            yield from ((number, operator) for operator in graph.operators or ())

    def kind(self, operator: Any) -> str:
        """Empty for an op that is newer than the schema."""
        return self._kinds[int(operator.opcodeIndex)]

    def tensor(self, key: Key) -> Any:
        if key[1] < 0:
            raise Unsupported("an input is left out")
        return self.graphs[key[0]].tensors[key[1]]

    def dtype(self, key: Key) -> str:
        return self._dtypes.get(self.tensor(key).type, "unknown")

    def _declared(self, key: Key) -> Declared:
        tensor = self.tensor(key)
        lengths = listed(tensor.shapeSignature) or listed(tensor.shape)
        if not lengths and not tensor.hasRank and key in self._producers:
            return None
        return [length if length >= 0 else "" for length in lengths]

    def shape(self, key: Key) -> list[int] | None:
        if key in self._shapes:
            return self._shapes[key]
        # Not every converter marks the lengths that follow an input's.
        stale = self._resized and self._depends.get(key) != _CONSTANT
        return listed(self.tensor(key).shape) if is_whole(self._declared(key)) and not stale else None

    def _bytes(self, key: Key) -> Any:
        buffer = self.model.buffers[self.tensor(key).buffer]
        # Large models keep their data after the flatbuffer.
        return memoryview(self.content)[buffer.offset :][: buffer.size] if buffer.offset > 1 else buffer.data

    def _dependences(self) -> dict[Key, int]:
        depends = {
            (number, index): _CONSTANT
            for number, graph in enumerate(self.graphs)
            for index, tensor in enumerate(graph.tensors or ())
            if not tensor.isVariable and (data := self._bytes((number, index))) is not None and len(data)
        }
        depends |= {(0, self._inputs[name]): _GIVEN for name in self.request.files}
        for graph, operator in self.operators():
            inputs = [
                depends.get((graph, index), _VARYING) for index in listed(operator.inputs) if index >= 0
            ]
            level = _SHAPES if self.kind(operator) == "SHAPE" else max(inputs, default=_VARYING)
            level = _VARYING if self.kind(operator).startswith(_STATEFUL) else level
            depends |= {(graph, index): level for index in listed(operator.outputs)}
        return depends

    def _stored(self, key: Key) -> Array | None:
        """The values that the file holds, through the DEQUANTIZE that widens float16 weights."""
        if key not in self._producers:
            tensor = self.tensor(key)
            if self._depends.get(key) != _CONSTANT or tensor.sparsity or self.dtype(key) not in DTYPES:
                return None
            return np.frombuffer(self._bytes(key), numpy_dtype(self.dtype(key))).reshape(listed(tensor.shape))
        operator = self._producers[key]
        source = (key[0], int(operator.inputs[0])) if self.kind(operator) == "DEQUANTIZE" else None
        if source and source not in self._producers and self.dtype(source) == "float16":
            narrow = self._stored(source)
            return None if narrow is None else narrow.astype(np.float32)
        return None

    def value(self, key: Key) -> Array:
        if self._depends.get(key, _VARYING) == _VARYING:
            raise Unsupported(
                "a parameter depends on the values of the model's inputs; give them with --input"
            )
        if (values := self._values.get(key, self._stored(key))) is None:
            raise Unsupported(f"a computed constant is not known: {self._failure}")
        return values

    def quant(self, key: Key) -> Entry | None:
        stored = self.tensor(key).quantization
        scales = listed(stored.scale) if stored else []
        if not any(scales) or self.dtype(key).startswith(("float", "bfloat", "bool")):
            return None
        if len(scales) > 1:
            raise Unsupported("it has a scale for each channel")
        return {"scale": scales[0], "zero_point": next(iter(listed(stored.zeroPoint)), 0)}

    def operand(self, key: Key) -> Entry:
        """The case-file keys of a tensor, with its axes as the model has them."""
        tensor: Entry = {"shape": self.shape(key), "dtype": self.dtype(key)}
        if tensor["dtype"] not in DTYPES:
            raise Unsupported(f"element type {tensor['dtype']}")
        if (level := self._depends.get(key, _VARYING)) <= _SHAPES:
            tensor["values"] = self.value(key)
            tensor["shape"] = list(tensor["values"].shape)
            tensor |= {"constant": True} if level == _CONSTANT else {}
        if tensor["shape"] is None:
            raise Unsupported(f"a shape is not known: {self._failure}")
        return tensor | ({"quant": quant} if (quant := self.quant(key)) else {})

    def _is_open(self, key: Key, valued: int) -> bool:
        if self._depends.get(key, _VARYING) > valued:
            return self.shape(key) is None
        with contextlib.suppress(ValueError):
            return self._stored(key) is None
        return False

    def resolve(
        self, operands: Collection[Key], parameters: Collection[Key], running: Callable[[], None]
    ) -> None:
        """Runs the model if it takes that to know these, calling `running` first."""
        wanted = {key for key in operands if self._is_open(key, _SHAPES)}
        wanted |= {key for key in parameters if self._is_open(key, _GIVEN)}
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
        running()
        try:
            self._run(feeds, wanted)
        except (RuntimeError, ValueError) as error:
            self._failure = f"the model did not run: {' '.join(str(error).split())[:300]}"

    def _input_shapes(self) -> dict[str, list[int]]:
        shapes, missing = {}, {}
        for name, index in self._inputs.items():
            declared, given = self._declared((0, index)), self._given[name]
            shapes[name] = listed(self.tensor((0, index)).shape) if given is None else given
            if given is not None or is_whole(declared):
                continue
            if declared and is_whole(declared[1:]):
                self.reading.note(
                    f"Input {name} keeps its stored batch of {shapes[name][0]}; --shape changes it."
                )
            else:
                missing[name] = declared
        if missing:
            raise self.request.needs_shapes(missing)
        return shapes

    def _run(self, feeds: dict[int, Array], wanted: set[Key]) -> None:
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
        loops = [
            op.builtinOptions for graph, op in self.operators() if not graph and self.kind(op) == "WHILE"
        ]
        entered = {
            0,
            *(graph for loop in loops for graph in (loop.condSubgraphIndex, loop.bodySubgraphIndex)),
        }
        for graph in entered & {key[0] for key in wanted}:
            for details in interpreter.get_tensor_details(graph):
                self._shapes[graph, details["index"]] = details["shape"].tolist()
        for key in wanted:
            if key[0] in entered and self._depends.get(key, _VARYING) < _VARYING:
                self._values[key] = interpreter.get_tensor(key[1], key[0])
            elif key[0] in entered:
                self.reading.note(FROM_A_RUN)
